package node

import (
	"cmp"
	"fmt"
	"os"

	"github.com/podmedic/podmedic/test/internal/tools"
)

// Environment variables that replace the default versions.
const (
	KubernetesEnv = "PODMEDIC_TEST_KUBERNETES"
	ContainerdEnv = "PODMEDIC_TEST_CONTAINERD"
	CRIOEnv       = "PODMEDIC_TEST_CRIO"
)

// Environment variables that replace the default runc and cgroup driver.
const (
	RuncEnv         = "PODMEDIC_TEST_RUNC"
	CgroupDriverEnv = "PODMEDIC_TEST_CGROUP_DRIVER"
)

// Releases are the versions of Kubernetes that the node is known to run, newest first.
var Releases = []string{DefaultKubernetes, "1.36.3", "1.35.4", "1.34.3", "1.33.4", "1.32.2", "1.31.4", "1.30.3", "1.29.4"}

const (
	// DefaultKubernetes is the version of a node for which none is chosen.
	DefaultKubernetes = "1.37.2"
	defaultContainerd = "v2.4.2"
	// DebianContainerd selects the distribution's containerd: 1.6 in Debian 12.
	DebianContainerd = tools.DebianContainerd
)

// CgroupDriver is a way to give each pod a cgroup of its own, as real nodes do.
type CgroupDriver string

// The kubelet's two drivers. With Systemd, that is the node's first process too.
const (
	Cgroupfs CgroupDriver = "cgroupfs"
	Systemd  CgroupDriver = "systemd"
)

// Options describe a cluster. The zero value is a full node of the default versions.
type Options struct {
	// Kubernetes is the version of the kubelet and the control plane, such as "1.30.3".
	Kubernetes string
	// Containerd is DebianContainerd or a version of its Go module, such as "v2.4.2".
	Containerd string
	// CRIO is a folder with crio, pinns and conmon, which then take containerd's place.
	CRIO string
	// ControlPlaneOnly starts only etcd and the API server, with a Node object and no kubelet.
	// No controller changes what a test writes, and pods need no service account.
	ControlPlaneOnly bool
	// PodCgroups is the driver that gives each pod a cgroup with its limits. The default is Cgroupfs.
	PodCgroups CgroupDriver
	// GVisor installs what pods of GVisorRuntimeClass need. It works only with containerd.
	GVisor bool
	// Runc is a version from conda-forge, such as "1.4.1". The default is the distribution's.
	Runc string
	// KubeletConfig is YAML for a KubeletConfiguration. Its keys replace the node's own.
	KubeletConfig string
	// Logf receives progress while tools are installed. The default is standard error.
	Logf func(format string, args ...any)
}

func (o Options) withDefaults() Options {
	o.Kubernetes = cmp.Or(o.Kubernetes, os.Getenv(KubernetesEnv), DefaultKubernetes)
	if o.Containerd == "" {
		o.CRIO = cmp.Or(o.CRIO, os.Getenv(CRIOEnv))
	}
	if o.CRIO == "" {
		o.Containerd = cmp.Or(o.Containerd, os.Getenv(ContainerdEnv), defaultContainerd)
	}
	o.PodCgroups = cmp.Or(o.PodCgroups, CgroupDriver(os.Getenv(CgroupDriverEnv)), Cgroupfs)
	o.Runc = cmp.Or(o.Runc, os.Getenv(RuncEnv), tools.DebianRunc)
	if o.Logf == nil {
		o.Logf = func(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }
	}
	return o
}

// InVM reports whether test/vm/e2e.sh has started the tests.
func InVM() bool { return os.Getenv("PODMEDIC_TEST_IN_VM") != "" }
