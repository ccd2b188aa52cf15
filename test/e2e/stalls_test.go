package e2e

import (
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/test/internal/scene"
	"github.com/podmedic/podmedic/test/internal/workload"
)

var stalls = []scene.Scenario{
	{Name: "start-hangs", Play: startHangs},
	{Name: "start-is-slow", Play: startIsSlow},
	{Name: "frozen-shim", Play: frozenShim},
}

// While a CNI plugin hangs, the kubelet says nothing but ContainerCreating.
func startHangs(s *scene.Scene) {
	mend := breakCNI(s, firstSetUpHangs)
	createReplicaSet(s, workload.NewPod("web", obedient("work")))
	pod := s.AwaitPods(1, anyPod)[0]
	pod.Await(waiting("work", "ContainerCreating"))
	s.Await(scene.Arranged)
	pod.ExpectNotes("work")

	s.Await(scene.AgentUp)
	s.ExpectContains("the Event", pod.AwaitEvent(startStalled).Message, "work should have been started", "gives no reason")
	s.AwaitPods(2, anyPod)[1].Await(scene.Ready)
	mend()
	pod.Await(scene.Gone)
	expectEvictions(s, 1)
}

// Each of these pods waits for longer than the rule's after, and for a good reason.
func startIsSlow(s *scene.Scene) {
	image := endlessRegistry(s) + "/large:1"
	pulling := s.CreatePod(workload.NewPod("pulling", obedient("work").With(func(c *corev1.Container) { c.Image = image })))
	crashing := s.CreatePod(workload.NewPod("crashing", workload.Task("work", "exit 1")).Restart(corev1.RestartPolicyAlways))
	probing := s.CreatePod(workload.NewPod("probing", obedient("proxy").StartupProbe().Native(), obedient("work")))
	awaitKubeletEvent(s, pulling, "Pulling")
	probing.AwaitNotes("proxy", start)
	crashing.Await(scene.Restarted("work", 1))

	s.Await(scene.Finale)
	pulling.Expect(waiting("work", "ContainerCreating"))
	probing.ExpectNotes("work")
	s.ExpectNoAgentWrites()
}

// endlessRegistry serves, in the cluster's network, manifests whose download never ends.
func endlessRegistry(s *scene.Scene) (address string) {
	s.Helper()
	server := &httptest.Server{Config: &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/vnd.oci.image.manifest.v1+json")
		w.Header().Set("Content-Length", "1000")
		w.Header().Set("Docker-Content-Digest", "sha256:"+strings.Repeat("0", 64))
		if r.Method == http.MethodGet && http.NewResponseController(w).Flush() == nil {
			<-r.Context().Done()
		}
	})}}
	s.Must(s.Node.InNetwork(func() (err error) {
		server.Listener, err = net.Listen("tcp", "127.0.0.1:0")
		return err
	}))
	server.Start()
	s.Cleanup(func() { s.Must(server.Config.Close()) })
	return server.Listener.Addr().String()
}

// containerd answers every read from memory, so a frozen shim shows only in a stop that does not end.
func frozenShim(s *scene.Scene) {
	pod := s.CreatePod(workload.NewPod("pod", obedient("work")).Grace(1))
	pod.Await(scene.Ready)
	pod.AwaitNotes("work", start)
	thaw := sandboxOf(s, pod).freezeShim()
	pod.Delete()
	pod.Await(scene.Overdue(3 * time.Second))

	s.Await(scene.AgentUp)
	pod.Await(reports(runtimeStalled, "work", "still runs", "hung shim"))
	pod.ExpectNotes("work", start)
	expectDisruptions(s, 0)
	thaw()
	pod.Await(scene.Gone)
}
