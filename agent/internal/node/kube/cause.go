package kube

import "regexp"

// volatile matches what differs between two attempts that fail in the same way: IDs, ports, the random names of podmedic's containers.
var volatile = regexp.MustCompile(`[0-9a-f]{64}|:\d+->|podmedic-(trial|cover|stand-in)-\w+`)

// Cause words an error for a condition's message, which is to change only when the facts do.
func Cause(err error) string { return volatile.ReplaceAllString(err.Error(), "...") }
