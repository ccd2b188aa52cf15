package bench

import (
	"slices"
	"time"

	"github.com/prometheus/procfs"

	"github.com/podmedic/podmedic/test/internal/node"
)

const (
	// settling lets the kubelet clean up after the finished pods.
	settling    = 10 * time.Second
	restWindow  = 45 * time.Second
	scrapeEvery = 30 * time.Second
)

type restCost struct {
	// The CPU figures are fractions of a core.
	agentCPU, kubeletCPU    float64
	anonymous, peakResident uint64
	requests                int
}

func (r *rig) measureRest() restCost {
	r.awaitRunning(bystanders)
	time.Sleep(settling)
	kubeletPID, err := r.node.PID(node.Kubelet)
	r.must(err)
	kubelet, err := procfs.NewProc(kubeletPID)
	r.must(err)
	agent := r.agentProcess()

	var cost restCost
	before, began, agentBefore, kubeletBefore := len(r.requests()), time.Now(), r.cpuSeconds(agent), r.cpuSeconds(kubelet)
	for elapsed := time.Duration(0); elapsed < restWindow; elapsed += time.Second {
		if elapsed%scrapeEvery == 0 {
			_, _, err := r.agent.Get(r.Context(), "/metrics")
			r.must(err)
		}
		time.Sleep(time.Second)
		status, err := agent.NewStatus()
		r.must(err)
		cost.anonymous, cost.peakResident = max(cost.anonymous, status.RssAnon), status.VmHWM
	}
	window := time.Since(began).Seconds()
	cost.agentCPU, cost.kubeletCPU = (r.cpuSeconds(agent)-agentBefore)/window, (r.cpuSeconds(kubelet)-kubeletBefore)/window
	cost.requests = len(slices.DeleteFunc(r.requests()[before:], func(request node.Request) bool { return request.Verb == "watch" }))
	return cost
}

func (r *rig) cpuSeconds(process procfs.Proc) float64 {
	stat, err := process.Stat()
	r.must(err)
	return stat.CPUTime()
}

// agentProcess finds the agent by its pod's UID, which is in its environment.
func (r *rig) agentProcess() procfs.Proc {
	pod, err := r.agent.Pod(r.Context())
	r.must(err)
	processes, err := procfs.AllProcs()
	r.must(err)
	at := slices.IndexFunc(processes, func(p procfs.Proc) bool {
		name, _ := p.Comm()
		if name != "podmedic" {
			return false
		}
		environment, _ := p.Environ()
		return slices.Contains(environment, "POD_UID="+string(pod.UID))
	})
	if at < 0 {
		r.Fatal("the agent has no process")
	}
	return processes[at]
}
