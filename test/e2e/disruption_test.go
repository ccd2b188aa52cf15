package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/podmedic/podmedic/test/internal/node"
	"github.com/podmedic/podmedic/test/internal/scene"
	"github.com/podmedic/podmedic/test/internal/workload"
)

var disruptions = []scene.Scenario{
	{Name: "held-by-prestop-sleep", Play: heldByPreStopSleep},
	{Name: "budget-refuses", Play: budgetRefuses},
	{Name: "once-per-owner", Play: oncePerOwner},
	{Name: "rate-limit", Play: rateLimit},
}

func createBudget(s *scene.Scene, app string, minAvailable int32) {
	s.Helper()
	_, err := s.Node.Client.PolicyV1().PodDisruptionBudgets(s.Namespace).Create(s.Context(), &policyv1.PodDisruptionBudget{
		ObjectMeta: metav1.ObjectMeta{Name: app},
		Spec:       policyv1.PodDisruptionBudgetSpec{Selector: appSelector(app), MinAvailable: new(intstr.FromInt32(minAvailable))},
	}, metav1.CreateOptions{})
	s.Must(err)
}

func heldByPreStopSleep(s *scene.Scene) {
	if s.KubeletBefore("1.30.0") {
		s.Skip("the sleep hook needs Kubernetes 1.30")
	}
	endWork := s.Gate("work")
	pod := s.CreatePod(workload.NewPod("pod", gatedWork.PreStopSleep(hour-10)).Grace(hour))
	pod.Await(scene.Ready)
	pod.Delete()
	awaitKubeletEvent(s, pod, "Killing")
	endWork()
	pod.AwaitNotes("work", done)
	s.Await(scene.Arranged)
	pod.Expect(scene.Terminating)

	s.Await(scene.AgentUp)
	pod.Await(reports(deletionBlocked, "preStop sleep of work", "deploy/components/delete"))

	s.Await(grantRights)
	pod.Await(scene.Gone)
	expectDisruptions(s, 1)
}

// A pod that is Running but not Ready goes only while its budget is met, or says AlwaysAllow.
func budgetRefuses(s *scene.Scene) {
	set := createStatefulSet(s, "db", workload.Task("db", "exit 1").ReadinessProbe())
	createBudget(s, "db", 1)
	pod := set.first()
	pod.Await(scene.Phase(corev1.PodRunning), scene.Restarted("db", 1))

	// Attempts without the right to evict would only lengthen the agent's back-off.
	s.Await(grantRights)
	set.rollOut(mendedDB)
	pod.Await(reports(rolloutBlocked, "PodDisruptionBudget refuses", "budget db needs 1 healthy", "will try again"))
	s.Eventually("a second refusal", func() bool {
		return len(slices.DeleteFunc(agentDisruptions(s), func(r node.Request) bool { return r.Response.Code != http.StatusTooManyRequests })) >= 2
	})
	pod.ExpectNever(scene.Terminating)

	s.Kubectl("patch", "poddisruptionbudget", "db", "--patch", `{"spec": {"unhealthyPodEvictionPolicy": "AlwaysAllow"}}`)
	pod.Await(scene.Gone)
	set.awaitLater(1, scene.Ready)
}

// The new agent has no memory of the first eviction, and must learn of it from the API.
func oncePerOwner(s *scene.Scene) {
	set := createStatefulSet(s, "db", brokenDB)
	set.first().Await(noDBImage)
	set.rollOut(brokenDB.With(func(c *corev1.Container) { c.Image += "-still" }))

	s.Await(grantRights)
	second := set.awaitLater(1, noDBImage)[0]

	s.Await(replaceAgent)
	set.rollOut(mendedDB)
	second.Await(reports(rolloutBlocked, "at most once in 10 minutes"))

	s.Await(scene.Finale)
	second.ExpectNever(scene.Terminating)
	expectEvictions(s, 1)
}

func rateLimit(s *scene.Scene) {
	const limit, wedged = 5, 7
	var sets []statefulSet
	for i := range wedged {
		sets = append(sets, createStatefulSet(s, fmt.Sprint("db", i), brokenDB))
	}
	for _, set := range sets {
		set.first().Await(noDBImage)
	}

	s.Await(manyAtOnce)
	for _, set := range sets {
		// Another missing image spares the node the start of the new pods.
		set.rollOut(brokenDB.With(func(c *corev1.Container) { c.Image += "-still" }))
	}
	heldBack := reports(rolloutBlocked, "limit of 5 disruptions a minute")
	s.Eventually("every pod to be evicted or held back", func() bool {
		return len(agentDisruptions(s)) >= limit && !slices.ContainsFunc(sets, func(set statefulSet) bool {
			latest := set.first().Latest()
			return latest.DeletionTimestamp == nil && !heldBack.Holds(latest)
		})
	})

	s.Await(scene.Finale)
	evictions := agentDisruptions(s)
	slices.SortFunc(evictions, func(a, b node.Request) int { return a.ReceivedAt.Compare(b.ReceivedAt) })
	for i := limit; i < len(evictions); i++ {
		// The agent counts from a little before each request.
		if span := evictions[i].ReceivedAt.Sub(evictions[i-limit].ReceivedAt); span < 50*time.Second {
			s.Errorf("%d evictions within %s", limit+1, span)
		}
	}
}
