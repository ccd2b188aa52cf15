package scale

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/cri"
	"github.com/podmedic/podmedic/test/internal/fakenode"
)

const (
	churnPods = 20_000
	batchSize = 100
	// heapSlack is 25 bytes a pod, which is less than its UID.
	heapSlack = 25 * churnPods
)

// churn has pods come, end and go, with the agent looking at each while it runs and after it has ended.
// One in each batch is finished by a stand-in.
func churn(n *fakenode.Node, count int) {
	for first := 0; first < count; first += batchSize {
		from := len(n.Runtime.Calls())
		pods := []*fakenode.Pod{n.Run(fakenode.NewPod(fmt.Sprint("short-", first), sidecar))}
		for len(pods) < batchSize {
			pods = append(pods, n.Run(fakenode.NewPod(fmt.Sprint("short-", first+len(pods)))))
		}
		awaitRead(n, pods, from)

		from = len(n.Runtime.Calls())
		for _, pod := range pods {
			pod.Exit(fakenode.Work, 0)
			// A burst of events overflows into the next list, which is too slow a pace for this test.
			n.API.Update(pod.Key, func(*corev1.Pod) {})
		}
		awaitRead(n, pods, from)
		pods[0].AwaitStandIn(sidecar)
		for _, pod := range pods {
			n.Runtime.RemovePod(pod.UID)
			n.API.Delete(pod.Key, 0)
		}
	}
}

func TestChurnLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	n := fakenode.New(t)
	resident := fill(n, 1)
	agent := n.StartAgent("")
	agent.AwaitStream(cri.StreamContainerd)
	// The first pods fill what is made on first use: codecs, metrics and the maps' buckets.
	churn(n, 10*batchSize)
	resident[0].AwaitDecision()
	heap, goroutines := liveHeap(t, agent), agent.Metric("go_goroutines")

	churn(n, churnPods)
	defer func() {
		t.Logf("live heap %.0f KiB, then %.0f KiB; goroutines %.0f, then %.0f", heap/1024, liveHeap(t, agent)/1024, goroutines, agent.Metric("go_goroutines"))
	}()
	n.Await("the goroutines to end", func() bool { return agent.Metric("go_goroutines") <= goroutines })
	n.Await("the heap to shrink", func() bool { return liveHeap(t, agent) <= heap+heapSlack })
}
