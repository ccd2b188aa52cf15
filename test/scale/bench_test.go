package scale

import (
	"fmt"
	"os"
	"testing"

	"github.com/podmedic/podmedic/test/internal/fakenode"
)

// BenchmarkAgent reports the agent's own CPU time and memory. It polls, so that a relist comes every second.
func BenchmarkAgent(b *testing.B) {
	const cpu, relists = "process_cpu_seconds_total", 20
	for _, size := range sizes {
		b.Run(fmt.Sprint("pods=", size), func(b *testing.B) {
			n := fakenode.New(b)
			pods := fill(n, size)
			for b.Loop() {
				from := len(n.Runtime.Calls())
				agent := n.StartAgent("runtime: {stream: Poll}")
				awaitRead(n, pods, from)
				awaitRest(n)
				atStart := agent.Metric(cpu)
				n.AwaitLists(relists)
				b.ReportMetric(atStart*1000, "start-cpu-ms")
				b.ReportMetric((agent.Metric(cpu)-atStart)*1000/relists, "cpu-ms/relist")

				status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", agent.PID()))
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(number(b, string(status), `RssAnon:\s+(\d+) kB`)/1024, "anon-MiB")
				b.ReportMetric(liveHeap(b, agent)/(1<<20), "live-heap-MiB")
				agent.Kill()
			}
			b.ReportMetric(0, "ns/op") // The wall time is that of the waits.
		})
	}
}
