package target

import (
	"context"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/podmedic/podmedic/agent/internal/client/internal/paged"
	"github.com/podmedic/podmedic/agent/internal/client/internal/phrase"
	"github.com/podmedic/podmedic/agent/internal/client/internal/words"
	"github.com/podmedic/podmedic/internal/text"
	"github.com/podmedic/podmedic/reconcile"
)

const (
	causeSuspended        reconcile.Cause = "Suspended"
	causeNoParallelism    reconcile.Cause = "NoParallelism"
	causeManagedElsewhere reconcile.Cause = "ManagedElsewhere"
	causeScheduleFails    reconcile.Cause = "ScheduleFails"
	causeGivenUp          reconcile.Cause = "GivenUp"

	kueueLabel = "kueue.x-k8s.io/queue-name"
	// maxJobs bounds those of a CronJob that get findings of their own, since each may cost a list of Events.
	maxJobs = 3
)

func (r *reader) job(ctx context.Context) error {
	job, err := r.clients.Batch.Jobs(r.Namespace).Get(ctx, r.Name, metav1.GetOptions{})
	if err == nil {
		err = r.readPodsOf(ctx, job, job.Spec.Selector)
	}
	if err != nil {
		return err
	}
	status := job.Status
	r.say("Its pods: %d active, %d succeeded, %d failed.", status.Active, status.Succeeded, status.Failed)
	r.findDeletion(job)
	r.judgeJob(ctx, job)
	return nil
}

// judgeJob needs the Job's pods to have been read.
func (r *reader) judgeJob(ctx context.Context, job *batchv1.Job) {
	ref := Ref{Job, job.Namespace, job.Name}
	about := func(report reconcile.Report) reconcile.Report {
		report.Concerns.Objects = words.Objects(string(Job), job.Name)
		return report
	}
	complete, failed := jobCondition(job, batchv1.JobComplete), jobCondition(job, batchv1.JobFailed)
	r.FailuresCount = r.FailuresCount || complete == nil
	switch manager, wanted := ptr.Deref(job.Spec.ManagedBy, batchv1.JobControllerName), podsWanted(job); {
	case complete != nil:
		r.say("Job %s was complete at %s.", job.Name, timeOf(complete.LastTransitionTime))
	case failed != nil:
		r.find(about(workload(ruleJobFailed, causeGivenUp)),
			text.Sentences("Job "+job.Name+" failed at "+timeOf(failed.LastTransitionTime)+", and starts no more pods.", says(failed.Message)),
			"Cure the cause, and create the Job again. To see its Events, run:", ref.kubectl("describe"))
	case jobCondition(job, batchv1.JobFailureTarget) != nil:
		r.say("Job %s will fail once its last pod has ended. %s", job.Name, says(jobCondition(job, batchv1.JobFailureTarget).Message))
	case jobCondition(job, batchv1.JobSuccessCriteriaMet) != nil:
		r.say("Job %s will be complete once its last pod has ended.", job.Name)
	case job.DeletionTimestamp != nil:
	case ptr.Deref(job.Spec.Suspend, false) && job.Labels[kueueLabel] != "":
		r.find(about(workload(rulePodsNotCreated, causeSuspended)), "Job "+job.Name+" is suspended until Kueue admits it from queue "+words.Quote(job.Labels[kueueLabel])+".",
			"To see what it waits for, run:", text.CommandLine("kubectl", "describe", "workloads.kueue.x-k8s.io", "-n", job.Namespace, "-l", "kueue.x-k8s.io/job-uid="+string(job.UID)))
	case ptr.Deref(job.Spec.Suspend, false):
		r.find(about(workload(rulePodsNotCreated, causeSuspended)), "Job "+job.Name+" is suspended, so it runs no pod.",
			"Unless a queue is holding it, resume it:", resume(ref))
	case manager != batchv1.JobControllerName:
		if len(r.Pods) == 0 {
			r.find(about(platform(rulePodsNotCreated, causeManagedElsewhere)), "Job "+job.Name+" is managed by "+words.Quote(manager)+", which may run its pods in another cluster.",
				"See that controller. To see what it has reported, run:", ref.kubectl("describe"))
		}
	case ptr.Deref(job.Spec.Parallelism, 1) == 0:
		r.find(about(workload(rulePodsNotCreated, causeNoParallelism)), "Job "+job.Name+" has a parallelism of 0, so it runs no pod.",
			"To let it run, raise that:", ref.kubectl("patch", "--type=merge", "-p", `{"spec":{"parallelism":1}}`))
	case r.findShortfall(ctx, ref, job, wanted):
	case job.Status.Failed > 0 && job.Status.Active < wanted:
		r.say("After a failure, Job %s waits for up to some minutes before it creates the next pod.", job.Name)
	default:
		r.findSilence(ref, job, wanted)
	}
}

func resume(ref Ref) string {
	return ref.kubectl("patch", "--type=merge", "-p", `{"spec":{"suspend":false}}`)
}

// podsWanted is how many pods the Job should run at once, by now.
func podsWanted(job *batchv1.Job) int32 {
	parallelism := ptr.Deref(job.Spec.Parallelism, 1)
	switch {
	case job.Spec.Completions != nil:
		return min(parallelism, *job.Spec.Completions-job.Status.Succeeded)
	case job.Status.Succeeded > 0:
		return 0
	}
	return parallelism
}

func jobCondition(job *batchv1.Job, kind batchv1.JobConditionType) *batchv1.JobCondition {
	for i, c := range job.Status.Conditions {
		if c.Type == kind && c.Status == corev1.ConditionTrue {
			return &job.Status.Conditions[i]
		}
	}
	return nil
}

func (r *reader) cronJob(ctx context.Context) error {
	cronJob, err := r.clients.Batch.CronJobs(r.Namespace).Get(ctx, r.Name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	active, last, err := r.jobsOf(ctx, cronJob)
	if err != nil {
		return err
	}
	r.sayRuns(cronJob, active)
	r.findDeletion(cronJob)
	r.findWhyNoRun(ctx, cronJob, len(active) > 0)

	jobs := active
	if len(active) == 0 && last != nil {
		jobs = []*batchv1.Job{last}
	}
	if len(jobs) == 0 {
		return nil
	}
	owners, options := sets.New[types.UID](), metav1.ListOptions{}
	for _, job := range jobs {
		owners.Insert(job.UID)
	}
	if len(jobs) == 1 {
		options = selecting(jobs[0].Spec.Selector)
	}
	if err := r.readPods(ctx, r.Namespace, options, func(pod *corev1.Pod) bool {
		controller := metav1.GetControllerOfNoCopy(pod)
		return controller != nil && owners.Has(controller.UID)
	}); err != nil {
		return err
	}
	for _, job := range jobs[:min(len(jobs), maxJobs)] {
		r.judgeJob(ctx, job)
	}
	return nil
}

// jobsOf returns the CronJob's unfinished Jobs, oldest first, and the newest of the others.
func (r *reader) jobsOf(ctx context.Context, cronJob *batchv1.CronJob) (active []*batchv1.Job, last *batchv1.Job, err error) {
	err = paged.Each(ctx, r.clients.Batch.Jobs(r.Namespace).List, metav1.ListOptions{}, func(job *batchv1.Job) {
		switch {
		case !metav1.IsControlledBy(job, cronJob):
		case jobCondition(job, batchv1.JobComplete) == nil && jobCondition(job, batchv1.JobFailed) == nil:
			job.ManagedFields, job.Spec.Template = nil, corev1.PodTemplateSpec{}
			active = append(active, job.DeepCopy())
		case last == nil || last.CreationTimestamp.Before(&job.CreationTimestamp):
			last = job.DeepCopy()
		}
	})
	slices.SortStableFunc(active, func(a, b *batchv1.Job) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) })
	return active, last, err
}

func (r *reader) sayRuns(cronJob *batchv1.CronJob, active []*batchv1.Job) {
	if last := cronJob.Status.LastScheduleTime; last != nil {
		r.say("Its schedule is %q, and its last run was that of %s.", words.Quote(cronJob.Spec.Schedule), timeOf(*last))
	} else {
		r.say("Its schedule is %q, and it has not started a Job yet.", words.Quote(cronJob.Spec.Schedule))
	}
	var names []string
	for _, job := range active {
		names = append(names, job.Name)
	}
	switch {
	case len(active) == 0:
		r.say("No Job of it is active.")
	case cronJob.Spec.ConcurrencyPolicy == batchv1.ForbidConcurrent && len(cronJob.Status.Active) > 0:
		r.say("It starts no other until %s has finished, because its concurrencyPolicy is Forbid.", phrase.Named("Job", names))
	default:
		r.say("Active: %s.", phrase.Named("Job", names))
	}
}

func (r *reader) findWhyNoRun(ctx context.Context, cronJob *batchv1.CronJob, busy bool) {
	if ptr.Deref(cronJob.Spec.Suspend, false) {
		r.find(workload(rulePodsNotCreated, causeSuspended), "The CronJob is suspended, so it starts no Job.", "To resume it, which may start a missed run at once, run:", resume(r.Ref))
		return
	}
	// These are the reasons in pkg/controller/cronjob. A run that an active Job has held up is missed too.
	reasons := []string{reasonFailedCreate, "UnparseableSchedule", "InvalidSchedule", "UnknownTimeZone"}
	if !busy {
		reasons = append(reasons, "MissSchedule")
	}
	// An Event from around the time of the last run may be about an attempt before the one that worked.
	switch warning := r.lastWarning(ctx, cronJob, ptr.Deref(cronJob.Status.LastScheduleTime, metav1.Time{}).Add(controllerTime), reasons...); {
	case warning == nil:
	case warning.Reason == reasonFailedCreate:
		r.findRefusal(r.Ref, "a Job", warning.Message)
	default:
		r.find(workload(rulePodsNotCreated, causeScheduleFails), text.Sentences("The CronJob has not started its last run.", says(warning.Message)),
			"Check its schedule, timeZone and startingDeadlineSeconds:", r.kubectl("describe"))
	}
}
