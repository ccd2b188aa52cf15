package e2e

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"

	"github.com/podmedic/podmedic/test/internal/scene"
	"github.com/podmedic/podmedic/test/internal/workload"
)

func appSelector(name string) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: map[string]string{"app": name}}
}

func ofApp(name string) func(*corev1.Pod) bool {
	return func(pod *corev1.Pod) bool { return pod.Labels["app"] == name }
}

// appTemplate returns the pod's name, and a template that has it as its label "app".
func appTemplate(s *scene.Scene, pod workload.Pod) (string, corev1.PodTemplateSpec) {
	name, template := pod.Object(s.Journal).Name, pod.Restart(corev1.RestartPolicyAlways).Grace(1).Template(s.Journal)
	template.Labels = appSelector(name).MatchLabels
	return name, template
}

func createReplicaSet(s *scene.Scene, pod workload.Pod) {
	s.Helper()
	name, template := appTemplate(s, pod)
	_, err := s.Node.Client.AppsV1().ReplicaSets(s.Namespace).Create(s.Context(), &appsv1.ReplicaSet{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec:       appsv1.ReplicaSetSpec{Selector: appSelector(name), Template: template},
	}, metav1.CreateOptions{})
	s.Must(err)
}

// statefulSet follows an OrderedReady StatefulSet whose pods have one container.
type statefulSet struct {
	scene *scene.Scene
	name  string
}

func createStatefulSet(s *scene.Scene, name string, container workload.Container, changes ...func(*appsv1.StatefulSetSpec)) statefulSet {
	s.Helper()
	_, template := appTemplate(s, workload.NewPod(name, container))
	set := &appsv1.StatefulSet{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec:       appsv1.StatefulSetSpec{ServiceName: name, Selector: appSelector(name), Template: template},
	}
	for _, change := range changes {
		change(&set.Spec)
	}
	_, err := s.Node.Client.AppsV1().StatefulSets(s.Namespace).Create(s.Context(), set, metav1.CreateOptions{})
	s.Must(err)
	return statefulSet{s, name}
}

// first returns the first pod that the set has ever had.
func (set statefulSet) first() scene.Pod {
	set.scene.Helper()
	return set.scene.AwaitPods(1, ofApp(set.name))[0]
}

// awaitLater returns the pods after the first that are in the state, once there are so many. It does not
// count on the very next one: the controller deletes a failed pod by name, and may hit its successor.
func (set statefulSet) awaitLater(count int, state scene.State) []scene.Pod {
	set.scene.Helper()
	first := set.first()
	return set.scene.AwaitPods(count, func(pod *corev1.Pod) bool {
		return ofApp(set.name)(pod) && pod.UID != first.UID && pod.DeletionTimestamp == nil && state.Holds(scene.Version{Pod: pod})
	})
}

// rollOut changes the template, and returns once the controller has seen that.
func (set statefulSet) rollOut(container workload.Container) {
	s := set.scene
	s.Helper()
	sets := s.Node.Client.AppsV1().StatefulSets(s.Namespace)
	s.Must(retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		live, err := sets.Get(s.Context(), set.name, metav1.GetOptions{})
		if err == nil {
			live.Spec.Template.Spec.Containers[0] = container.Spec()
			_, err = sets.Update(s.Context(), live, metav1.UpdateOptions{})
		}
		return err
	}))
	s.Eventually("the controller to see the new template", func() bool {
		live, err := sets.Get(s.Context(), set.name, metav1.GetOptions{})
		s.Must(err)
		return live.Status.ObservedGeneration == live.Generation
	})
}
