// Package scale shows how the agent's work and memory grow with a node's pods. The tests assert on counts,
// and the benchmarks report time and memory.
package scale

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podmedic/podmedic/test/internal/fakecri"
	"github.com/podmedic/podmedic/test/internal/fakenode"
)

func TestMain(m *testing.M) { os.Exit(fakenode.Main(m)) }

const (
	sidecar          = "proxy"
	exitedContainers = 10
)

var sizes = []int{110, 1100}

// fill runs pods that each have a main container, a sidecar and ten init containers that have exited.
func fill(n *fakenode.Node, size int) []*fakenode.Pod {
	pods := make([]*fakenode.Pod, size)
	for i := range pods {
		spec := fakenode.NewPod(fmt.Sprint("pod-", i), sidecar)
		for j := range exitedContainers {
			spec.Spec.InitContainers = append(spec.Spec.InitContainers, corev1.Container{Name: fmt.Sprint("init-", j), Image: spec.Spec.Containers[0].Image})
		}
		pods[i] = n.Run(spec)
	}
	return pods
}

// awaitRead waits until the agent has begun to read each pod since the call with that index.
func awaitRead(n *fakenode.Node, pods []*fakenode.Pod, from int) {
	unread := sets.New[types.UID]()
	for _, pod := range pods {
		unread.Insert(pod.UID)
	}
	n.Await("every pod to be read", func() bool {
		for _, call := range n.Runtime.Calls()[from:] {
			if from++; call.Method == fakecri.ListPodSandbox {
				unread.Delete(call.Pod)
			}
		}
		return unread.Len() == 0
	})
}

// awaitRest waits until the agent has made no call about a pod from one list of the runtime to the next.
func awaitRest(n *fakenode.Node) {
	n.Await("the agent to come to rest", func() bool {
		lists, calls := 0, n.Runtime.Calls()
		for i := len(calls) - 1; i >= 0 && calls[i].Pod == ""; i-- {
			if calls[i].Method == fakecri.Version {
				lists++
			}
		}
		return lists >= 2
	})
}

// liveHeap returns the bytes that survive a collection. It takes two, since pools outlive one.
func liveHeap(tb testing.TB, agent *fakenode.Agent) float64 {
	agent.Get("/debug/pprof/heap?gc=1&debug=1")
	_, profile := agent.Get("/debug/pprof/heap?gc=1&debug=1")
	return number(tb, profile, `# HeapAlloc = (\d+)`)
}

func number(tb testing.TB, text, pattern string) float64 {
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		tb.Fatalf("no %s in:\n%s", pattern, text)
	}
	value, err := strconv.ParseFloat(match[1], 64)
	if err != nil {
		tb.Fatal(err)
	}
	return value
}
