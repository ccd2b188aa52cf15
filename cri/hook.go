package cri

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"

	"github.com/podmedic/podmedic/reconcile"
)

// RunPreStop runs the target's preStop hook, for at most its grace period. The pod must be whole.
func (c *Client) RunPreStop(ctx context.Context, pod *corev1.Pod, target reconcile.Target) error {
	containers := slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers)
	at := slices.IndexFunc(containers, func(c corev1.Container) bool {
		return c.Name == target.Name && c.Lifecycle != nil && c.Lifecycle.PreStop != nil
	})
	if at < 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, target.Grace())
	defer cancel()
	switch hook := containers[at].Lifecycle.PreStop; {
	case hook.Exec != nil:
		return c.execHook(ctx, target, hook.Exec.Command)
	case hook.Sleep != nil:
		return sleep(ctx, time.Duration(hook.Sleep.Seconds)*time.Second)
	case hook.HTTPGet != nil:
		address, err := c.podAddress(ctx, pod, target.ID)
		if err != nil {
			return err
		}
		return httpHook(ctx, address, &containers[at], hook.HTTPGet)
	}
	return errors.New("the hook is neither exec, httpGet nor sleep")
}

// execHook keeps the command and its output out of the error, since they may hold secrets.
func (c *Client) execHook(ctx context.Context, target reconcile.Target, command []string) error {
	reply, err := c.runtime.ExecSync(ctx, &runtimeapi.ExecSyncRequest{ContainerId: string(target.ID), Cmd: command, Timeout: target.GraceSeconds})
	if err == nil && reply.GetExitCode() != 0 {
		return fmt.Errorf("the hook exited with code %d", reply.GetExitCode())
	}
	return failed("run the hook", err)
}

// podAddress asks the runtime: the API has no address yet while the kubelet is in a postStart hook.
func (c *Client) podAddress(ctx context.Context, pod *corev1.Pod, id reconcile.ContainerID) (string, error) {
	if pod.Spec.HostNetwork {
		return pod.Status.HostIP, nil
	}
	containers, err := c.listContainers(ctx, &runtimeapi.ContainerFilter{Id: string(id)})
	if len(containers) == 0 {
		return "", err
	}
	return c.address(ctx, reconcile.SandboxID(containers[0].GetPodSandboxId()))
}

// httpHook calls only the pod's own address and follows no redirect, so that a pod's author cannot
// aim the agent at anything else.
func httpHook(ctx context.Context, address string, container *corev1.Container, get *corev1.HTTPGetAction) error {
	if address == "" {
		return errors.New("the pod has no address")
	}
	if get.Host != "" && get.Host != address {
		return fmt.Errorf("the hook names host %q, and podmedic calls only the pod's own address", get.Host)
	}
	port, err := hookPort(container, get.Port)
	if err != nil {
		return err
	}
	target, err := url.Parse(get.Path)
	if err != nil {
		return fmt.Errorf("the hook's path: %w", err)
	}
	target.Scheme, target.Host, target.Opaque = cmp.Or(strings.ToLower(string(get.Scheme)), "http"), net.JoinHostPort(address, strconv.Itoa(port)), ""
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), http.NoBody)
	if err != nil {
		return err
	}
	for _, header := range get.HTTPHeaders {
		request.Header.Add(header.Name, header.Value)
	}
	request.Host = request.Header.Get("Host")
	// Like the kubelet: no proxy, and no check of the pod's certificate.
	transport := &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

func hookPort(container *corev1.Container, port intstr.IntOrString) (int, error) {
	if number := port.IntValue(); number > 0 {
		return number, nil
	}
	for _, named := range container.Ports {
		if named.Name == port.StrVal {
			return int(named.ContainerPort), nil
		}
	}
	return 0, fmt.Errorf("the container has no port named %q", port.StrVal)
}
