package reconcile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/internal/text"
)

// A message is read by someone who is tired and has never read the manual. It says what is wrong, names
// the thing, says what podmedic does about it, and ends with a step that works. A command comes last and
// has no full stop after it, so that it can be pasted. No message holds a duration that grows, since each
// change costs a write.

const (
	// maxMessage is the API's limit for the note of an Event.
	maxMessage = 1024
	// maxQuote and maxNames keep foreign text from crowding out the next step.
	maxQuote = 300
	maxNames = 200
	// Only names of unusual length come near these.
	maxCommand, maxNextStep, leastProblem = 600, 700, 200
)

const (
	skippedStaticPod      = "It is a static pod, which only the kubelet manages."
	skippedForeignSandbox = "It has a sandbox that the kubelet did not make."
	skippedTooLarge       = "It is past podmedic's limit for one pod: 1,000 containers or volumes, or 4,000 sandboxes and containers in the runtime."
	skippedOtherRuntime   = "The container runtime shows none of this node's pods, so it may not be the one that the kubelet uses."
)

// subject is all that the words about a piece of evidence are made from.
type subject struct {
	diagnosis
	pod     *podModel
	lookups Lookups
}

// description is those words.
type description struct {
	// problem says what is wrong, response what podmedic does about it, and nextStep what an operator can do.
	problem, response, nextStep string
	// command ends the next step, if that has one.
	command string
}

func (r *ruleRun) subjectOf(e evidence) subject {
	return subject{e.diagnosis, r.podModel, r.lookups.Lookups}
}

func (r *ruleRun) describeFinding(finding *Finding, e evidence, state findingState) {
	s := r.subjectOf(e)
	words := r.rule.describe(s)
	switch {
	case e.obstacle.kind != noObstacle:
		blocked := describeObstacle(s, e.obstacle, e.remedy)
		if words.response = blocked.response; blocked.nextStep != "" {
			words.nextStep, words.command = blocked.nextStep, blocked.command
		}
	case state == stateStillReported && e.remedy != nil && r.policy.DryRun:
		words.response = describeObstacle(s, obstacle{kind: dryRun}, e.remedy).response
	case state == stateStillReported && e.remedy != nil:
		words.response = fmt.Sprintf("podmedic will %s at %s, if the pod is still stuck then.", e.remedy.Step, timeOfDay(finding.DueAt))
	case state == stateReported && e.remedy != nil && !r.clocks.fromTimestamps:
		words.response = "podmedic will now " + e.remedy.Step + "."
	}
	if len(e.instances) > 0 && r.rule.Rule != RuntimeStalled {
		r.withdrawStopAdvice(&words, s)
	}
	// The end of the message is what an operator needs most, so the rest gives way to it.
	finding.Command = text.Clip(words.command, maxCommand)
	finding.NextStep = text.Sentences(text.Clip(words.nextStep, maxNextStep-len(finding.Command)), finding.Command)
	ending := text.Sentences(text.Clip(words.response, maxMessage-leastProblem-len(finding.NextStep)), finding.NextStep)
	finding.Message = text.Sentences(text.Clip(text.Sentences(words.problem, r.disruptionNote()), maxMessage-len(ending)-1), ending)
	// Each attempt fails with another port or request ID, which is not worth a write.
	report, _ := r.reportOf(finding.Rule)
	if (e.said != "" || e.lastWarning.Reason != "") && finding.Plan == nil && !r.clocks.fromTimestamps && report.NextStep == finding.NextStep &&
		fmt.Sprint(report.Concerns) == fmt.Sprint(*finding.Concerns) && numbers.ReplaceAllString(report.Message, "") == numbers.ReplaceAllString(finding.Message, "") {
		finding.Message = report.Message
	}
}

// numbers matches ports, addresses and IDs.
var numbers = regexp.MustCompile(`[\w-]*\d[\w-]*`)

// keptMessage is for a finding that its rule cannot check now. If only a lookup is missing, the pod itself still
// shows the fault, so the words stay unless they announce a remedy. The new words stay too, so they fit either outage.
func (r *ruleRun) keptMessage(report Report) string {
	if report.Cause == "" || (report.Action == "" && r.Runtime.Unreadable != UnreadableTimeout) {
		return report.Message
	}
	what := quote(string(report.Cause))
	name := func(kind string, names []string) {
		if len(names) > 0 {
			what += ", " + plural(kind, names)
		}
	}
	name("container", report.Concerns.Containers)
	name("volume", report.Concerns.Volumes)
	name("device claim", report.Concerns.DeviceClaims)
	name("finalizer", report.Concerns.Finalizers)
	name("image", report.Concerns.Images)
	name("object", report.Concerns.Objects)
	ending := text.Clip(text.Sentences("It cannot check that again until both the container runtime and the API server answer.", report.NextStep), maxMessage-leastProblem)
	return text.Sentences(text.Clip("podmedic found the pod stuck earlier ("+what+").", maxMessage-len(ending)-1), ending)
}

// describeUnconfirmed words a finding that the pod carries, for a single look that cannot check it.
func (r *ruleRun) describeUnconfirmed(finding *Finding) {
	why := "what the rule needs is missing or out of date"
	if failure := r.lookups.failure(); failure != "" {
		why = "a lookup has failed: " + quote(failure)
	}
	finding.Command = r.subjectOf(evidence{}).kubectl("get pod", "-o yaml")
	finding.NextStep = "To read what the pod's conditions say, run: " + finding.Command
	finding.Message = text.Clip("The pod is marked as stuck, but podmedic cannot check that now, because "+why+". "+finding.NextStep, maxMessage)
}

func (r *ruleRun) describeRemedy(e evidence) {
	var targets []string
	for _, target := range e.remedy.Targets {
		targets = append(targets, target.Name)
	}
	targets = slices.Compact(slices.Sorted(slices.Values(targets)))
	var verb, doing, object string
	switch e.remedy.Action {
	case ActionStandIn:
		verb, doing, object = "end", "Ending", plural("sidecar", targets)+" so that the pod can finish"
		if e.cause == causeSidecarFailed {
			verb, doing, object = "set aside", "Setting aside", "the exit code of "+plural("sidecar", targets)+" so that it cannot fail the pod"
		}
	case ActionStop:
		verb, doing, object = "stop", "Stopping", fmt.Sprintf("%s with a grace period of %d s", plural("container", targets), e.remedy.Targets[0].GraceSeconds)
	case ActionEvict:
		verb, doing, object = "evict", "Evicting", "the pod"
	case ActionDelete:
		verb, doing, object = "force-delete", "Force-deleting", "the pod once its sandbox is stopped"
	}
	e.remedy.Step = text.Printable(verb + " " + object)
	e.remedy.Evidence = text.Clip(text.Sentences(r.rule.describe(r.subjectOf(e)).problem, r.disruptionNote()), maxMessage)
	e.remedy.Message = text.Clip(text.Sentences(doing+" "+object+".", e.remedy.Evidence), maxMessage)
}

func (p *podModel) disruptionNote() string {
	if !p.conditionTrue(corev1.DisruptionTarget) {
		return ""
	}
	return "The pod is marked as a DisruptionTarget (" + quote(p.condition(corev1.DisruptionTarget).Reason) + ")."
}

func (p *podModel) conditionMessage(reason conditionReason) string {
	var message string
	switch reason {
	case reasonNoRuleHolds:
		message = "podmedic finds nothing that keeps the pod stuck."
	case reasonRuntimeUnreachable:
		message = "podmedic cannot read the pod's state from the container runtime."
	case reasonMainContainersFinished:
		var exits []string
		for _, c := range p.withRole(RoleMain) {
			exits = append(exits, exitOf(c.Name, c.status.State.Terminated.ExitCode))
		}
		message = "The work is finished: " + strings.Join(exits, ", ") + "."
	case reasonWorkNotFinished:
		message = "A main container has not finished."
	case reasonWorkKilled:
		message = "The kubelet killed a main container."
	case reasonWorkMayBeKilled:
		message = "The main containers have exited, but the kubelet may have killed one."
	case reasonNothingRuns:
		message = "No container runs in any sandbox of the pod."
	case reasonContainersRunning:
		message = "These containers still run: " + list(namesOf(p.containersOfInstances(p.running()))) + "."
	case reasonNotDeleted:
		message = "The pod is not being deleted."
	case reasonInitialized:
		message = "Every init container has run in the pod's current sandbox."
	case reasonInitializing:
		message = "The pod's current sandbox still waits for these init containers: " + list(namesOf(p.initialization().pending)) + "."
	case reasonInitSkipped:
		message = "These init containers never ran in the pod's current sandbox: " + list(namesOf(p.initialization().skipped)) + "."
	case reasonNoActiveSandbox:
		message = "The pod has no sandbox that is ready."
	}
	return text.Clip(message, maxMessage)
}

func invalidAnnotationsMessage(problems []string) string {
	return text.Clip(strings.Join(problems, "; "), maxMessage-100) + ". podmedic will not act on this pod until that is corrected."
}

func quote(foreign string) string {
	return strings.TrimSuffix(text.Abridge(strings.TrimSpace(foreign), maxQuote), ".")
}

// clutter is what an error of the runtime carries that tells an operator nothing.
var clutter = regexp.MustCompile(`rpc error: code = \w+ desc = | \\?"[0-9a-f]{64}\\?"| k8s_\S+\([0-9a-f]{64}\)|time="[^"]*" level=\w+ msg="`)

// says quotes what Kubernetes has said about the matter, if anything.
func (s subject) says(who string) string {
	if s.said == "" {
		return ""
	}
	return who + " says: " + quote(clutter.ReplaceAllString(s.said, "")) + "."
}

// sinceThen dates the step that has not ended, if that is known.
func (s subject) sinceThen() string {
	if s.since.IsZero() {
		return ""
	}
	return " since " + timeOfDay(s.since)
}

func list(names []string) string { return text.Clip(strings.Join(names, ", "), maxNames) }

// plural names things of one kind, as in "sidecar proxy" or "sidecars proxy, logger".
func plural(kind string, names []string) string {
	return agree(len(names), kind, kind+"s") + " " + list(names)
}

// agree picks the words that go with that many things.
func agree(count int, one, several string) string {
	if count > 1 {
		return several
	}
	return one
}

func timeOfDay(moment time.Time) string { return moment.UTC().Format(time.DateTime + " MST") }

func exitOf(name string, code int32) string { return fmt.Sprintf("%s exited with code %d", name, code) }

func exitsOf(containers []container) string {
	exits := make([]string, len(containers))
	for i, c := range containers {
		exits[i] = exitOf(c.Name, c.newest().ExitCode)
	}
	return text.Clip(strings.Join(exits, ", "), maxQuote)
}

// named gives the containers concerned, with their kind in front.
func (s subject) named(kind string) string { return plural(kind, namesOf(s.containers)) }

// verb picks the form that agrees with the containers concerned.
func (s subject) verb(one, several string) string { return agree(len(s.containers), one, several) }

// kubectl returns a command about the pod, such as "kubectl delete pod -n shop web".
func (s subject) kubectl(command string, arguments ...string) string {
	return text.Sentences(slices.Concat([]string{"kubectl", command, "-n", quote(s.pod.Pod.Namespace), quote(s.pod.Pod.Name)}, arguments)...)
}

// kubectlAbout returns a command about another object in the pod's namespace.
func (s subject) kubectlAbout(verb string, o object, arguments ...string) string {
	return text.CommandLine(slices.Concat([]string{"kubectl", verb, strings.ToLower(string(o.kind)), "-n", quote(s.pod.Pod.Namespace), quote(o.name)}, arguments)...)
}

func (s subject) crictlStop() string {
	return "crictl stop --timeout 30 " + text.Clip(strings.Join(shortIDs(s.instances), " "), maxNames)
}

func (s subject) stopByHand() (nextStep, command string) {
	return "To stop " + agree(len(s.instances), "it", "them") + " by hand, run this on the node:", s.crictlStop()
}

func (s subject) kubeletLog() string { return "journalctl -u kubelet --grep " + quote(s.pod.Pod.Name) }

// runtimeLog reads both logs if the runtime is not known, as from the API alone.
func (s subject) runtimeLog() string {
	return "journalctl -u " + cmp.Or(s.pod.traits.Unit, "containerd -u crio")
}

// nodePods lists the pods of the pod's node, among which are those of its network plugin and its drivers.
func (s subject) nodePods() string {
	return "kubectl get pods -A -o wide --field-selector spec.nodeName=" + quote(s.pod.Pod.Spec.NodeName)
}
