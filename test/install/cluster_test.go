package install

import (
	"fmt"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podmedic/podmedic/test/internal/node"
)

func kubectl(t *testing.T, n *node.Node, args ...string) string {
	t.Helper()
	return output(t, n.Command(t.Context(), "kubectl", args...))
}

// helm runs Helm against the cluster, with the values as YAML on its standard input.
func helm(t *testing.T, n *node.Node, values string, args ...string) {
	t.Helper()
	cmd := n.Command(t.Context(), toolPath(t, "helm"), append(args, "--namespace=podmedic")...)
	cmd.Env = []string{"HOME=" + t.TempDir(), "KUBECONFIG=" + n.Kubeconfig()}
	cmd.Stdin = strings.NewReader(values)
	output(t, cmd)
}

// startJob makes a namespace with a Job that its sidecar holds up for good.
func startJob(t *testing.T, n *node.Node, namespace string) {
	t.Helper()
	_, err := n.Client.CoreV1().Namespaces().Create(t.Context(),
		&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}, metav1.CreateOptions{})
	check(t, err)
	eventually(t, func() error {
		_, err := n.Client.CoreV1().ServiceAccounts(namespace).Get(t.Context(), "default", metav1.GetOptions{})
		return err
	})
	_, err = n.Client.BatchV1().Jobs(namespace).Create(t.Context(), &batchv1.Job{
		ObjectMeta: metav1.ObjectMeta{Name: "job"},
		Spec: batchv1.JobSpec{
			BackoffLimit: new(int32(0)),
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{"podmedic.io/sidecars": "proxy"}},
				Spec: corev1.PodSpec{
					RestartPolicy: corev1.RestartPolicyNever,
					Containers: []corev1.Container{
						{Name: "main", Image: node.Image, Command: []string{"true"}},
						// It fails when signalled, so a plain stop cannot pass for a stand-in.
						{Name: "proxy", Image: node.Image, Command: []string{"sh", "-c", "trap 'exit 1' TERM; sleep 3600 & wait"}},
					},
				},
			},
		},
	}, metav1.CreateOptions{})
	check(t, err)
}

func onlyPod(t *testing.T, n *node.Node, namespace string) (corev1.Pod, error) {
	pods, err := n.Client.CoreV1().Pods(namespace).List(t.Context(), metav1.ListOptions{})
	if err != nil {
		return corev1.Pod{}, err
	}
	if len(pods.Items) != 1 {
		return corev1.Pod{}, fmt.Errorf("namespace %s has %d pods, want 1", namespace, len(pods.Items))
	}
	return pods.Items[0], nil
}

// awaitPod waits until the namespace's one pod is in the phase and has the condition True.
func awaitPod(t *testing.T, n *node.Node, namespace string, phase corev1.PodPhase, condition corev1.PodConditionType) corev1.Pod {
	t.Helper()
	var pod corev1.Pod
	eventually(t, func() (err error) {
		if pod, err = onlyPod(t, n, namespace); err != nil {
			return err
		}
		for _, c := range pod.Status.Conditions {
			if c.Type == condition && c.Status == corev1.ConditionTrue && pod.Status.Phase == phase {
				return nil
			}
		}
		return fmt.Errorf("want the pod in %s to be %s with %s, got %v", namespace, phase, condition, &pod.Status)
	})
	return pod
}

func awaitStuck(t *testing.T, n *node.Node, namespace string) {
	t.Helper()
	awaitPod(t, n, namespace, corev1.PodRunning, "podmedic.io/Stuck")
}

func awaitFinished(t *testing.T, n *node.Node, namespace string) {
	t.Helper()
	awaitPod(t, n, namespace, corev1.PodSucceeded, "podmedic.io/WorkCompleted")
}
