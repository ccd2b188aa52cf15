package reconcile_test

import (
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podmedic/podmedic/reconcile"
)

// A pod was deleted, and its containers have stopped, but a finalizer keeps it.
func Example() {
	deleted := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	in := reconcile.Input{
		Now: deleted,
		Pod: &corev1.Pod{ObjectMeta: metav1.ObjectMeta{
			Namespace: "shop", Name: "web", UID: "1234",
			DeletionTimestamp: &metav1.Time{Time: deleted}, Finalizers: []string{"example.com/ip"},
		}},
		Runtime: reconcile.NewRuntimePod(nil),
		Node:    reconcile.Node{RuntimeName: "containerd", RuntimeMatches: true},
	}
	for {
		decision, err := reconcile.Settle(&in, func(needs reconcile.Needs) error {
			if needs.Events > 0 {
				in.Lookups.Events = &reconcile.KubeletEvents{} // A real caller lists the pod's Events.
			}
			return nil
		})
		if err != nil {
			panic(err)
		}
		finding := decision.Findings[0]
		fmt.Println(in.Now.Sub(deleted), finding.Rule, finding.Cause, finding.Concerns.Finalizers, "reported:", finding.Reported)
		if finding.Reported {
			break
		}
		// A real caller writes decision.Conditions, and waits until WakeAt or a change of the pod.
		in.History.Clocks, in.Now = decision.Clocks, decision.WakeAt
	}
	// Output:
	// 0s DeletionBlocked FinalizerNotRemoved [example.com/ip] reported: false
	// 5s DeletionBlocked FinalizerNotRemoved [example.com/ip] reported: false
	// 30s DeletionBlocked FinalizerNotRemoved [example.com/ip] reported: true
}
