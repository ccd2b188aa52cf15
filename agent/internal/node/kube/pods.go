package kube

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"

	"github.com/podmedic/podmedic/internal/trim"
)

// ErrGone says that the API no longer has the pod. Another may have taken its name.
var ErrGone = errors.New("the pod no longer exists")

func (c *Client) onThisNode(options metav1.ListOptions) metav1.ListOptions {
	options.FieldSelector = fields.OneTermEqualSelector("spec.nodeName", c.node).String()
	return options
}

// Pods lists the node's pods, untrimmed.
func (c *Client) Pods(ctx context.Context) ([]corev1.Pod, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	list, err := c.api.CoreV1().Pods("").List(ctx, c.onThisNode(metav1.ListOptions{}))
	if err != nil {
		return nil, err
	}
	return list.Items, nil
}

// Live reads the same pod anew and untrimmed, past every cache.
func (c *Client) Live(ctx context.Context, pod *corev1.Pod) (*corev1.Pod, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	live, err := c.api.CoreV1().Pods(pod.Namespace).Get(ctx, pod.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) || (err == nil && live.UID != pod.UID) {
		return nil, ErrGone
	}
	return live, err
}

// PodHandlers receive what WatchPods learns. The pods are trimmed.
type PodHandlers struct {
	Changed, Gone func(*corev1.Pod)
	// Reached is told whether each attempt to open the watch succeeded.
	Reached func(error)
}

// WatchPods returns an informer on the node's pods, for the caller to run.
func (c *Client) WatchPods(handlers PodHandlers) cache.Controller {
	pods := c.api.CoreV1().Pods("")
	source := &cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			list, err := pods.List(ctx, c.onThisNode(options))
			if err != nil {
				handlers.Reached(err)
			}
			return list, err
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			stream, err := pods.Watch(ctx, c.onThisNode(options))
			handlers.Reached(err)
			return stream, err
		},
	}
	_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: listThenWatch{source},
		ObjectType:    &corev1.Pod{},
		Transform: func(object any) (any, error) {
			if pod, ok := object.(*corev1.Pod); ok {
				return trim.Pod(pod), nil
			}
			return object, nil
		},
		Handler: cache.ResourceEventHandlerFuncs{
			AddFunc: func(object any) { handlers.Changed(object.(*corev1.Pod)) },
			UpdateFunc: func(before, after any) {
				// After a gap in the watch, a pod's namesake arrives as an update.
				if old := before.(*corev1.Pod); old.UID != after.(*corev1.Pod).UID {
					handlers.Gone(old)
				}
				handlers.Changed(after.(*corev1.Pod))
			},
			DeleteFunc: func(object any) {
				if missed, ok := object.(cache.DeletedFinalStateUnknown); ok {
					object = missed.Obj
				}
				if pod, ok := object.(*corev1.Pod); ok {
					handlers.Gone(pod)
				}
			},
		},
	})
	return informer
}

// listThenWatch turns streaming lists off. Most supported API servers refuse them, which would cost
// every agent a request and log an error, and one node's pods make a small list.
type listThenWatch struct{ *cache.ListWatch }

func (listThenWatch) IsWatchListSemanticsUnSupported() bool { return true }
