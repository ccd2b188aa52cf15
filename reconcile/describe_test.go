package reconcile_test

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/podmedic/podmedic/reconcile"
)

// describe words a decision for a scenario file, with times counted from zero.
func describe(d reconcile.Decision, zero time.Time) string {
	var out strings.Builder
	line := func(words string) { out.WriteString("  " + words + "\n") }
	if d.Skipped != "" {
		line("skipped: " + d.Skipped)
	}
	for _, f := range d.Findings {
		if f.Reported {
			line(fmt.Sprintf("STUCK %s/%s%s: %s", f.Rule, f.Cause, describeConcerns(f.Concerns), f.Message))
		} else {
			line(fmt.Sprintf("suspect %s/%s, due at %s", f.Rule, f.Cause, f.DueAt.Sub(zero).Round(time.Second)))
		}
	}
	if d.Remedy != nil {
		line("REMEDY " + describeRemedy(d.Remedy))
		line("  " + d.Remedy.Message)
	}
	if d.DryRun != nil {
		line("dry run " + describeRemedy(d.DryRun))
	}
	if d.Pull != nil && !d.Pull.Since.IsZero() {
		line("pull since " + d.Pull.Since.Sub(zero).String())
	}
	for _, target := range d.Cover {
		line("COVER " + string(target.ID))
	}
	if len(d.Discard) > 0 {
		line(fmt.Sprint("DISCARD ", d.Discard))
	}
	if len(d.Release) > 0 {
		line(fmt.Sprint("RELEASE ", d.Release))
	}
	for _, e := range d.Events {
		if !slices.ContainsFunc(d.Findings, func(f reconcile.Finding) bool { return f.Message == e.Message }) {
			line("event " + e.Reason + ": " + e.Message)
		} else {
			line("event " + e.Reason)
		}
	}
	for _, c := range d.Conditions {
		words := fmt.Sprintf("write %s=%s (%s)", strings.TrimPrefix(string(c.Type), "podmedic.io/"), c.Status, c.Reason)
		if c.Type != reconcile.ConditionStuck && c.Type != reconcile.ConditionFindings {
			words += ": " + c.Message
		}
		if c.ObservedGeneration > 0 {
			words += fmt.Sprintf(" [generation %d]", c.ObservedGeneration)
		}
		line(words)
	}
	for _, need := range []struct {
		name   string
		maxAge time.Duration
	}{{"Lease", d.Needs.Lease}, {"Events", d.Needs.Events}, {"owner", d.Needs.Owner}, {"kubelet version", d.Needs.KubeletVersion}, {"host", d.Needs.Host}} {
		if need.maxAge > 0 {
			line("read " + need.name)
		}
	}
	if !d.WakeAt.IsZero() {
		line("wake at " + d.WakeAt.Sub(zero).Round(time.Second).String())
	}
	if out.Len() == 0 {
		line("nothing")
	}
	return out.String()
}

func describeRemedy(r *reconcile.Remedy) string {
	words := fmt.Sprintf("%s: %s", r.Rule, r.Action)
	for _, target := range r.Targets {
		words += fmt.Sprintf(" [%s", target.Name)
		if target.ID != "" {
			words += " " + string(target.ID)
		}
		if r.Action == reconcile.ActionStop {
			words += ", grace " + target.Grace().String()
		}
		if target.PreStop {
			words += ", hook"
		}
		if target.HandOver {
			words += ", hand-over"
		}
		words += "]"
	}
	return words
}

func describeConcerns(c *reconcile.Concerns) string {
	names := slices.Concat(c.Containers, c.Volumes, c.DeviceClaims, c.Finalizers, c.Images, c.ReadinessGates, c.Objects)
	for _, pid := range c.PIDs {
		names = append(names, fmt.Sprint(pid))
	}
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprint(" ", names)
}
