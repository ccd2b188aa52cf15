package simulation

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes/fake"
	clienttesting "k8s.io/client-go/testing"

	"github.com/podmedic/podmedic/reconcile"
)

const nodeName = "node"

type apiState struct {
	// changes is the history that watches read. A change's place in it is its resource version.
	changes []watch.Event
	events  []corev1.Event
	evicted map[types.UID]eviction
}

type eviction struct {
	at time.Time
	by *agent
}

type podWatch struct {
	*watch.RaceFreeFakeWatcher
	next int
}

func (w *world) publish(p *pod) {
	p.object.ResourceVersion = strconv.Itoa(len(w.api.changes) + 1)
	change := watch.Event{Type: watch.Modified, Object: p.object.DeepCopy()}
	if p.removed {
		change.Type = watch.Deleted
	}
	w.api.changes = append(w.api.changes, change)
}

func (w *world) deliverWatches() {
	for _, a := range w.agents {
		switch {
		case a == nil || a.watch == nil:
		case w.has(apiDown):
			a.watch.Stop()
			a.watch = nil
		case !w.has(watchLate):
			for last := min(len(w.api.changes), a.watch.next+int(watch.DefaultChanSize)/2); a.watch.next < last; a.watch.next++ {
				change := w.api.changes[a.watch.next]
				a.watch.Action(change.Type, change.Object.DeepCopyObject())
			}
		}
	}
}

func (w *world) clientset(a *agent) *fake.Clientset {
	clientset := &fake.Clientset{}
	clientset.AddReactor("*", "*", func(action clienttesting.Action) (bool, runtime.Object, error) {
		w.mu.Lock()
		defer w.mu.Unlock()
		switch verb := action.GetVerb(); {
		case a.dead || w.has(apiDown):
			return true, nil, errAway
		case w.has(apiFlaky) && verb != "get" && verb != "list":
			return true, nil, apierrors.NewInternalError(errors.New("etcd is slow"))
		}
		object, err := w.serve(a, action)
		return true, object, err
	})
	clientset.AddWatchReactor("pods", func(action clienttesting.Action) (bool, watch.Interface, error) {
		w.mu.Lock()
		defer w.mu.Unlock()
		if a.dead || w.has(apiDown) {
			return true, nil, errAway
		}
		from, err := strconv.Atoi(action.(clienttesting.WatchAction).GetWatchRestrictions().ResourceVersion)
		a.watch = &podWatch{watch.NewRaceFreeFake(), from}
		return true, a.watch.RaceFreeFakeWatcher, err
	})
	return clientset
}

func (w *world) serve(a *agent, action clienttesting.Action) (runtime.Object, error) {
	switch action.GetVerb() + " " + action.GetResource().Resource + "/" + action.GetSubresource() {
	case "get nodes/":
		return &corev1.Node{Status: corev1.NodeStatus{NodeInfo: corev1.NodeSystemInfo{KubeletVersion: "v1.37.2"}}}, nil
	case "get leases/":
		return &coordinationv1.Lease{Spec: coordinationv1.LeaseSpec{RenewTime: &metav1.MicroTime{Time: w.kubelet.renewedAt}}}, nil
	case "create selfsubjectaccessreviews/":
		return &authorizationv1.SelfSubjectAccessReview{Status: authorizationv1.SubjectAccessReviewStatus{Allowed: true}}, nil
	case "list events/":
		about := action.(clienttesting.ListAction).GetListRestrictions().Fields
		return &corev1.EventList{Items: slices.DeleteFunc(slices.Clone(w.api.events), func(e corev1.Event) bool {
			return !about.Matches(fields.Set{"involvedObject.uid": string(e.InvolvedObject.UID)})
		})}, nil
	case "create events/":
		return nil, w.createEvent(a, action.(clienttesting.CreateAction).GetObject().(*corev1.Event))
	case "list pods/":
		list := &corev1.PodList{ListMeta: metav1.ListMeta{ResourceVersion: strconv.Itoa(len(w.api.changes))}}
		for _, p := range w.pods {
			if !p.removed {
				list.Items = append(list.Items, *p.object.DeepCopy())
			}
		}
		return list, nil
	case "get pods/":
		p, err := w.named(action.(clienttesting.GetAction).GetName())
		if err != nil {
			return nil, err
		}
		return p.object.DeepCopy(), nil
	case "patch pods/status":
		return nil, w.patch(a, action.(clienttesting.PatchAction))
	case "create pods/eviction":
		request := action.(clienttesting.CreateAction).GetObject().(*policyv1.Eviction)
		return nil, w.withPod(request.Name, request.DeleteOptions.Preconditions.UID, func(p *pod) { w.evict(a, p) })
	case "delete pods/":
		request := action.(clienttesting.DeleteAction)
		return nil, w.withPod(request.GetName(), request.GetDeleteOptions().Preconditions.UID, func(p *pod) { w.forceDelete(a, p) })
	}
	w.t.Errorf("a request that the agent has no right to: %v", action)
	return nil, errAway
}

func (w *world) named(name string) (*pod, error) {
	if at := slices.IndexFunc(w.pods, func(p *pod) bool { return !p.removed && p.object.Name == name }); at >= 0 {
		return w.pods[at], nil
	}
	return nil, apierrors.NewNotFound(corev1.Resource("pods"), name)
}

var errConflict = apierrors.NewConflict(corev1.Resource("pods"), "", errors.New("a precondition failed"))

func (w *world) withPod(name string, uid *types.UID, write func(*pod)) error {
	p, err := w.named(name)
	if err != nil {
		return err
	}
	w.require(uid != nil && *uid != "", p, "a write that is not tied to a UID")
	if uid != nil && *uid != p.object.UID {
		return errConflict
	}
	write(p)
	return nil
}

func (w *world) patch(a *agent, request clienttesting.PatchAction) error {
	var patch struct {
		Metadata struct {
			UID             types.UID
			ResourceVersion string
			Annotations     map[string]string
		}
		Status struct{ Conditions []corev1.PodCondition }
	}
	decoder := json.NewDecoder(bytes.NewReader(request.GetPatch()))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&patch); err != nil {
		w.t.Errorf("a patch of more than conditions and annotations: %v", err)
	}
	var conflict error
	err := w.withPod(request.GetName(), &patch.Metadata.UID, func(p *pod) {
		if version := patch.Metadata.ResourceVersion; version != "" && version != p.object.ResourceVersion {
			conflict = errConflict
			return
		}
		w.requireMayWrite(p)
		for key := range patch.Metadata.Annotations {
			w.require(key == reconcile.AnnotationPreStopClaimed, p, "a write of annotation "+key)
		}
		maps.Copy(p.object.Annotations, patch.Metadata.Annotations)
		for _, c := range patch.Status.Conditions {
			w.require(reconcile.OwnsCondition(c.Type), p, "a write of condition "+string(c.Type))
			p.object.Status.Conditions = append(slices.DeleteFunc(p.object.Status.Conditions, func(old corev1.PodCondition) bool { return old.Type == c.Type }), c)
		}
		w.publish(p)
		w.acted(a, p, "patch "+string(request.GetPatch()))
	})
	return errors.Join(err, conflict)
}

func (w *world) createEvent(a *agent, event *corev1.Event) error {
	if slices.ContainsFunc(w.api.events, func(e corev1.Event) bool { return e.Name == event.Name }) {
		return apierrors.NewAlreadyExists(corev1.Resource("events"), event.Name)
	}
	event.CreationTimestamp = metav1.Now()
	w.api.events = append(w.api.events, *event)
	if at := slices.IndexFunc(w.pods, func(p *pod) bool { return p.object.UID == event.InvolvedObject.UID }); at >= 0 {
		w.requireMayWrite(w.pods[at])
		w.acted(a, w.pods[at], "event "+event.Reason)
	}
	return nil
}

func (w *world) evict(a *agent, p *pod) {
	w.require(p.kind == initSkipped && *p.object.Spec.Priority == 0, p, "an eviction of a healthy or critical pod")
	if w.t.Failed() {
		return
	}
	w.requireKubeletUp(p)
	w.requireWithinRate(a, p)
	// Agents learn of each other's evictions from the Event, which comes a moment later or, after a kill, never.
	owner := p.object.OwnerReferences[0].UID
	last := w.api.evicted[owner]
	recorded := slices.ContainsFunc(w.api.events, func(e corev1.Event) bool {
		return e.Labels["podmedic.io/evicted-owner"] == string(owner) && e.CreationTimestamp.Time.Equal(last.at) && time.Now().After(last.at)
	})
	w.require(time.Since(last.at) >= 10*time.Minute || (last.by != a && !recorded), p, "its owner has just lost a pod")
	w.api.evicted[owner] = eviction{time.Now(), a}
	w.deletePod(p, *p.object.Spec.TerminationGracePeriodSeconds)
	w.acted(a, p, "evict")
}

func (w *world) forceDelete(a *agent, p *pod) {
	w.require(p.object.DeletionTimestamp != nil && len(p.running()) == 0 && !p.sandbox.Ready, p, "a deletion of a pod that is not stopped")
	w.requireKubeletUp(p)
	w.requireWithinRate(a, p)
	w.deletePod(p, 0)
	w.acted(a, p, "delete")
}
