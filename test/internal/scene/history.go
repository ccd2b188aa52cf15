package scene

import (
	"slices"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
)

// Version is a pod as the API had it at one time.
type Version struct {
	*corev1.Pod
	SeenAt time.Time
	// Gone marks the version with which the pod left the API.
	Gone bool
}

// history keeps every version of every pod. Tests poll it instead of the API server, and can ask
// whether something was ever so, however briefly.
type history struct {
	mu       sync.Mutex
	order    []types.UID
	versions map[types.UID][]Version
}

func recordPods(t *testing.T, client kubernetes.Interface) *history {
	h := &history{versions: map[types.UID][]Version{}}
	_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: cache.NewListWatchFromClient(client.CoreV1().RESTClient(), "pods", metav1.NamespaceAll, fields.Everything()),
		ObjectType:    &corev1.Pod{},
		Handler: cache.ResourceEventHandlerFuncs{
			AddFunc:    func(object any) { h.add(object, false) },
			UpdateFunc: func(_, object any) { h.add(object, false) },
			DeleteFunc: func(object any) { h.add(object, true) },
		},
	})
	go informer.RunWithContext(t.Context())
	if !cache.WaitForCacheSync(t.Context().Done(), informer.HasSynced) {
		t.Fatal("the pod watch did not start")
	}
	return h
}

func (h *history) add(object any, gone bool) {
	if missed, ok := object.(cache.DeletedFinalStateUnknown); ok {
		object = missed.Obj
	}
	pod := object.(*corev1.Pod)
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.versions[pod.UID] == nil {
		h.order = append(h.order, pod.UID)
	}
	h.versions[pod.UID] = append(h.versions[pod.UID], Version{pod, time.Now(), gone})
}

func (h *history) of(uid types.UID) []Version {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.versions[uid])
}

// latest returns the last version of each pod that a namespace has ever had, oldest pod first.
func (h *history) latest(namespace string) []Version {
	h.mu.Lock()
	defer h.mu.Unlock()
	var pods []Version
	for _, uid := range h.order {
		if versions := h.versions[uid]; versions[0].Namespace == namespace {
			pods = append(pods, versions[len(versions)-1])
		}
	}
	return pods
}
