// Package redact knows which of the kubelet's words may be passed on: quoted on a pod, or written to a
// snapshot. The others can hold a command line or a container's output.
package redact

import (
	"slices"
	"strings"
)

// quotable are the reasons of the Events whose messages hold neither.
var quotable = []string{
	"Killing", "FailedKillPod", "FailedCreatePodSandBox", "FailedPodSandBoxStatus", "NetworkNotReady",
	"FailedMount", "FailedUnMount", "FailedMapVolume", "FailedUnMapVolume", "ExceededGracePeriod", "Evicted", "BackOff",
}

// probeFailures begin the messages of the probes that lead to a kill. What follows is the probe's output.
var probeFailures = []string{"Liveness probe failed", "Startup probe failed"}

// EventMessage returns as much of an Event's message as may be passed on.
func EventMessage(reason, message string) string {
	if slices.Contains(quotable, reason) {
		return message
	}
	for _, failure := range probeFailures {
		if strings.HasPrefix(message, failure) {
			return failure
		}
	}
	return ""
}
