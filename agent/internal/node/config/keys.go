package config

import (
	"go.yaml.in/yaml/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podmedic/podmedic/cri"
	"github.com/podmedic/podmedic/reconcile"
)

const (
	apiVersion = "podmedic.io/v1alpha1"
	kind       = "AgentConfiguration"
)

var (
	streams = []cri.Stream{cri.StreamAuto, cri.StreamContainerd, cri.StreamCRI, cri.StreamPoll}
	markers = []reconcile.Marker{reconcile.MarkerOpenKruise, reconcile.MarkerControllerSidecars}
	exits   = []reconcile.SidecarExit{reconcile.SidecarExitIgnore, reconcile.SidecarExitCount}
	modes   = []reconcile.Mode{reconcile.ModeDisabled, reconcile.ModeReport, reconcile.ModeAct}
)

// A field is a key of the file: either a section with fields of its own, or a value.
type field struct {
	name   string
	fields []field
	read   func(*yaml.Node) (apply func(*Config), err error)
	// freeText is true where the first part of a valid value can be another valid value.
	freeText bool
}

// fileFields describes the whole file.
func fileFields() []field {
	return []field{
		value("apiVersion", oneOf(apiVersion), func(*Config, string) {}),
		value("kind", oneOf(kind), func(*Config, string) {}),
		value("dryRun", boolean, func(c *Config, on bool) { c.Policy.DryRun = c.Policy.DryRun || on }),
		section("runtime",
			value("stream", oneOf(streams...), func(c *Config, v cri.Stream) { c.Runtime.Stream = v }),
			value("endpoint", endpoint, func(c *Config, v string) { c.Runtime.Endpoint = v }),
		),
		section("sidecars",
			freeText(value("names", listOf(objectName), func(c *Config, v []string) { c.Policy.Sidecars.Names = v })),
			value("markers", listOf(oneOf(markers...)), func(c *Config, v []reconcile.Marker) { c.Policy.Sidecars.Markers = v }),
			value("exit", oneOf(exits...), func(c *Config, v reconcile.SidecarExit) { c.Policy.Sidecars.Exit = v }),
			freeText(value("linger", duration, func(c *Config, v metav1.Duration) { c.Policy.Sidecars.Linger = &v })),
		),
		section("scope",
			freeText(value("namespaces", listOf(objectName), func(c *Config, v []string) { c.Policy.Scope.Namespaces = v })),
			freeText(value("selector", selector, func(c *Config, v string) { c.Policy.Scope.Selector = v })),
		),
		section("rules", ruleFields()...),
	}
}

func ruleFields() []field {
	var fields []field
	for _, info := range reconcile.Rules() {
		fields = append(fields, section(string(info.Rule),
			value("mode", modeOf(info), func(c *Config, v reconcile.Mode) {
				editRule(c, info.Rule, func(p *reconcile.RulePolicy) { p.Mode = v })
			}),
			freeText(value("after", duration, func(c *Config, v metav1.Duration) {
				editRule(c, info.Rule, func(p *reconcile.RulePolicy) { p.After = &v })
			})),
		))
	}
	return fields
}

func editRule(c *Config, rule reconcile.Rule, edit func(*reconcile.RulePolicy)) {
	if c.Policy.Rules == nil {
		c.Policy.Rules = map[reconcile.Rule]reconcile.RulePolicy{}
	}
	policy := c.Policy.Rules[rule]
	edit(&policy)
	c.Policy.Rules[rule] = policy
}

func section(name string, fields ...field) field {
	return field{name: name, fields: fields}
}

func value[T any](name string, read reader[T], set func(*Config, T)) field {
	return field{name: name, read: func(node *yaml.Node) (func(*Config), error) {
		v, err := read(node)
		return func(c *Config) { set(c, v) }, err
	}}
}

func freeText(f field) field {
	f.freeText = true
	return f
}
