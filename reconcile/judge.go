package reconcile

import (
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/internal/text"
)

// settleTime is how long something must have held before it is first written to a pod.
const settleTime = 5 * time.Second

// evidence is what a rule's detector found.
type evidence struct {
	// started is when the wait began, and allowance is how much of it is normal: a grace period,
	// a back-off. The evidence counts from the end of that, and not before notBefore.
	started   time.Time
	allowance time.Duration
	notBefore time.Time
	// minAfter raises the rule's after.
	minAfter time.Duration

	// facts says what is seen, and advice what an operator can do.
	facts, advice string
	// remedy is nil if there is none. Then obstacle may say why.
	remedy   *Remedy
	obstacle string
	// notKubelets marks a remedy that no kubelet would ever carry out, so need not be waited for.
	notKubelets bool
}

func (e evidence) from() time.Time { return latest(e.started.Add(e.allowance), e.notBefore) }

// judge turns a rule's evidence into a finding and, if its time has come and all is safe, a remedy.
func (p *podView) judge(rule RuleInfo, e evidence) {
	if e.remedy != nil {
		if e.obstacle = p.prohibition(rule); e.obstacle != "" {
			e.remedy = nil
		}
	}
	if e.remedy != nil && !e.notKubelets {
		e.started = p.restartAfterOutage(e.started)
	}
	from := e.from()
	finding := Finding{Rule: rule.Rule, Since: from, DueAt: from.Add(max(rule.After, e.minAfter))}
	if e.remedy != nil {
		e.remedy.Rule, e.remedy.Evidence, e.remedy.Since = rule.Rule, p.compose(e.facts), from
		if !p.Policy.DryRun {
			finding.Plan = e.remedy
		}
	}

	// A finding that is on the pod stays there while its clock starts again, as after a restart.
	finding.Reported = strings.HasPrefix(p.reportedMessage(rule.Rule), text.Clip(e.facts, maxMessage))
	due := p.reached(finding.DueAt)
	if due {
		inHand := false
		if e.remedy != nil {
			inHand, e.obstacle = p.attempt(e)
		}
		finding.Reported = finding.Reported || (!inHand && p.reached(from.Add(settleTime)))
	}
	if !finding.Reported && from.After(p.Now) {
		return
	}
	finding.Message = p.compose(e.facts, e.obstacle, e.advice)
	// What stands in a remedy's way is known only once it is due. Until then the pod's own words stay,
	// unless it is the kubelet's return that has started the clock again.
	if finding.Reported && !due && e.remedy != nil && !strings.Contains(p.reportedMessage(rule.Rule), kubeletSilent) {
		finding.Message = text.Clip(p.reportedMessage(rule.Rule), maxMessage)
	}
	p.out.Findings = append(p.out.Findings, finding)
	if finding.Reported && !p.alreadyReported(rule.Rule) {
		p.announce(finding)
	}
}

// prohibition says why the rule may not act on this pod, if it may not.
func (p *podView) prohibition(rule RuleInfo) string {
	switch {
	case rule.Mode != ModeAct:
		return "podmedic is not acting, because this rule's mode is Report."
	case p.Pod.UID == p.Node.AgentPod:
		return "podmedic never acts on its own pod."
	case p.wishes.ignore:
		return "podmedic is not acting, because the pod has " + AnnotationIgnore + "."
	case len(p.wishes.problems) > 0:
		return "podmedic is not acting, because of a wrong annotation: " + p.wishes.problems[0] + "."
	case !p.Policy.Scope.covers(p.Pod.Namespace, p.Pod.Labels):
		return "podmedic is not acting, because the pod is outside its scope."
	}
	return ""
}

// attempt issues a due remedy if it can. Otherwise the matter is either in hand, and nothing needs
// to be said, or there is an obstacle.
func (p *podView) attempt(e evidence) (inHand bool, obstacle string) {
	remedy := *e.remedy
	if remedy.Action == ActionStop {
		var underway bool
		if remedy.Targets, underway = p.stoppableNow(remedy.Targets); len(remedy.Targets) == 0 {
			if underway {
				return true, ""
			}
			return false, fmt.Sprintf("podmedic's %d stops had no effect.", maxStops)
		}
	}
	if !e.notKubelets {
		if renewed, silence := p.kubeletRenewedSince(remedy.Since); !renewed {
			return silence == "", silence
		}
	}
	if p.Lookups.Error != "" {
		return false, "podmedic is not acting, because a lookup failed: " + quote(p.Lookups.Error) + "."
	}
	if p.Policy.DryRun {
		if p.out.DryRun == nil {
			p.out.DryRun = &remedy
		}
		return false, "Without dryRun, podmedic would " + remedy.Step + "."
	}
	failure, failed := p.History.Failures[remedy.Rule]
	if p.reached(failure.RetryAt) && p.out.Remedy == nil {
		p.out.Remedy = &remedy
	}
	if failed {
		return false, "podmedic could not " + remedy.Step + ", and will try again: " + quote(failure.Cause) + "."
	}
	return true, ""
}

func (p *podView) announce(finding Finding) {
	// The Warning about the annotation already says why the sidecars run on.
	if finding.Rule == SidecarsOutliveWork && len(p.wishes.problems) > 0 {
		return
	}
	// The condition's last transition tells this occurrence from the one before.
	key := fmt.Sprint(finding.Rule, "/", p.condition(ConditionStuck).LastTransitionTime.Unix())
	p.out.Events = append(p.out.Events, Event{Key: key, Reason: string(finding.Rule), Message: finding.Message})
}

func (p *podView) disruption() string {
	if !p.conditionTrue(corev1.DisruptionTarget) {
		return ""
	}
	return "The pod is a DisruptionTarget (" + quote(p.condition(corev1.DisruptionTarget).Reason) + ")."
}
