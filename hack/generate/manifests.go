package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podmedic/podmedic/reconcile"
)

// rulesThat sets a Helm variable to the rules that need the right to take the action.
func rulesThat(action reconcile.Action) []string {
	var names strings.Builder
	for _, info := range reconcile.Rules() {
		if slices.Contains(info.Actions, action) {
			fmt.Fprintf(&names, " %q", info.Rule)
		}
	}
	return []string{"{{- $rules := list" + names.String() + " }}"}
}

// ownConditions is the admission policy's CEL list of the conditions that the agent may write.
func ownConditions() []string {
	var quoted []string
	for _, condition := range reconcile.Conditions() {
		quoted = append(quoted, "'"+string(condition)+"'")
	}
	return strings.Split("expression: >-\n  ["+strings.Join(quoted, ",\n  ")+"]", "\n")
}
