package kube

import "regexp"

// volatile matches what differs between two attempts that fail in the same way: IDs, ports, a trial's name.
var volatile = regexp.MustCompile(`[0-9a-f]{64}|:\d+->|podmedic-trial-\w+`)

// Cause words an error for a condition's message, which is to change only when the facts do.
func Cause(err error) string { return volatile.ReplaceAllString(err.Error(), "...") }
