package config

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/podmedic/podmedic/internal/text"
	"github.com/podmedic/podmedic/reconcile"
)

// A reader checks a value and converts it. Readers take the text as it was typed, not the type
// that YAML guesses for it, so a namespace called "no" or "1e3" stays that.
type reader[T any] func(*yaml.Node) (T, error)

// maxQuoted bounds how much of a wrong value an error repeats.
const maxQuoted = 80

func scalar(node *yaml.Node, want string) (string, error) {
	if node.Kind != yaml.ScalarNode {
		return "", mismatch(node, want)
	}
	return strings.TrimSpace(node.Value), nil
}

func mismatch(node *yaml.Node, want string) error {
	got := quote(node.Value)
	switch node.Kind {
	case yaml.MappingNode:
		got = "a map"
	case yaml.SequenceNode:
		got = "a list"
	}
	return fmt.Errorf("want %s, not %s", want, got)
}

func quote(s string) string {
	return strconv.Quote(text.Clip(s, maxQuoted))
}

func boolean(node *yaml.Node) (bool, error) {
	// Kubernetes manifests take YAML 1.1's words too.
	switch s, _ := scalar(node, ""); strings.ToLower(s) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, mismatch(node, "true or false")
}

func oneOf[T ~string](choices ...T) reader[T] {
	return func(node *yaml.Node) (T, error) {
		s, _ := scalar(node, "")
		for _, choice := range choices {
			if strings.EqualFold(s, string(choice)) {
				return choice, nil
			}
		}
		return "", mismatch(node, alternatives(choices))
	}
}

func modeOf(info reconcile.RuleInfo) reader[reconcile.Mode] {
	return func(node *yaml.Node) (reconcile.Mode, error) {
		mode, err := oneOf(modes...)(node)
		if mode == reconcile.ModeAct && len(info.Actions) == 0 {
			return "", fmt.Errorf("%s has no remedy, so it cannot Act; use Report or Disabled", info.Rule)
		}
		return mode, err
	}
}

func listOf[T any](read reader[T]) reader[[]T] {
	return func(node *yaml.Node) ([]T, error) {
		if node.Kind != yaml.SequenceNode {
			return nil, mismatch(node, "a list such as [a, b]")
		}
		var list []T
		for i, item := range node.Content {
			v, err := read(resolve(item))
			if err != nil {
				return nil, fmt.Errorf("item %d: %w", i+1, err)
			}
			list = append(list, v)
		}
		return list, nil
	}
}

// objectName reads the name of a namespace or a container. Neither can hold a capital letter.
func objectName(node *yaml.Node) (string, error) {
	const want = "a name of at most 63 letters, digits and inner hyphens"
	s, _ := scalar(node, want)
	s = strings.ToLower(s)
	if len(validation.IsDNS1123Label(s)) > 0 {
		return "", mismatch(node, want)
	}
	return s, nil
}

func selector(node *yaml.Node) (string, error) {
	s, err := scalar(node, `a label selector such as "team=data"`)
	if err != nil {
		return "", err
	}
	if _, err := labels.Parse(s); err != nil {
		return "", fmt.Errorf("%s is not a label selector: %s", quote(s), text.Clip(err.Error(), 4*maxQuoted))
	}
	return s, nil
}

func endpoint(node *yaml.Node) (string, error) {
	const want = "a socket such as unix:///run/containerd/containerd.sock"
	s, err := scalar(node, want)
	if s != "" && !strings.HasPrefix(strings.TrimPrefix(s, "unix://"), "/") {
		return "", mismatch(node, want)
	}
	return s, err
}

func duration(node *yaml.Node) (metav1.Duration, error) {
	const want = "a duration such as 30s, 5m or 1h30m"
	s, _ := scalar(node, want)
	d, err := time.ParseDuration(strings.ToLower(s))
	if err != nil {
		if _, err := time.ParseDuration(s + "s"); err == nil && strings.Trim(s, "0123456789.") == "" {
			return metav1.Duration{}, fmt.Errorf("the duration %s has no unit; write %ss for seconds", s, s)
		}
		return metav1.Duration{}, mismatch(node, want)
	}
	if d < 0 {
		return metav1.Duration{}, errors.New("a duration cannot be negative")
	}
	return metav1.Duration{Duration: d}, nil
}

// alternatives returns "a, b or c".
func alternatives[T ~string](choices []T) string {
	var list strings.Builder
	for i, choice := range choices {
		switch {
		case i > 0 && i == len(choices)-1:
			list.WriteString(" or ")
		case i > 0:
			list.WriteString(", ")
		}
		list.WriteString(string(choice))
	}
	return list.String()
}

// nearest returns the name that typed is likely a misspelling of.
func nearest(typed string, names []string) (string, bool) {
	typed = strings.ToLower(text.Clip(typed, maxQuoted))
	distance := func(name string) int { return levenshtein.ComputeDistance(typed, strings.ToLower(name)) }
	best := slices.MinFunc(names, func(a, b string) int { return distance(a) - distance(b) })
	return best, distance(best) <= len(best)/2
}
