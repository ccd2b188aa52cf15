package node

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/yaml"
)

const (
	etcdURL = "http://127.0.0.1:2379"
	// emptyDir, in the cluster's folder, stays empty.
	emptyDir = "empty"
)

//go:embed config
var configFiles embed.FS

func (n *Node) writeConfiguration() error {
	for _, dir := range []string{n.path("log"), n.path(emptyDir), n.StaticPodDir(), n.CNIBinDir(), n.CNIConfDir()} {
		if err := os.Mkdir(dir, 0o755); err != nil {
			return err
		}
	}
	variables := strings.NewReplacer(
		"${DIR}", n.dir,
		"${CGROUP_DRIVER}", string(n.Options.PodCgroups),
		"${SYSTEMD}", strconv.FormatBool(n.Options.PodCgroups == Systemd),
		"${RUNTIME_SOCKET}", n.Options.runtime().socket,
		"${CRIO}", n.Options.CRIO,
		"${RUNC}", n.ociRuntime(),
	)
	files := map[string]string{"cni.conflist": filepath.Join(n.CNIConfDir(), "10-pods.conflist")}
	for _, name := range append([]string{"audit.yaml", "kubelet.yaml"}, n.Options.runtime().configFiles...) {
		files[name] = n.path(name)
	}
	for name, path := range files {
		template, err := configFiles.ReadFile("config/" + name)
		if err != nil {
			return err
		}
		content := []byte(variables.Replace(string(template)))
		if name == "kubelet.yaml" {
			if content, err = overlayYAML(content, n.kubeletConfigOfVersion(), []byte(n.Options.KubeletConfig)); err != nil {
				return fmt.Errorf("read Options.KubeletConfig: %w", err)
			}
		}
		mode := os.FileMode(0o644)
		if bytes.HasPrefix(content, []byte("#!")) {
			mode = 0o755
		}
		if err := os.WriteFile(path, content, mode); err != nil {
			return err
		}
	}
	if n.Options.ControlPlaneOnly {
		return nil
	}
	for _, plugin := range []string{"bridge", "host-local", "loopback"} {
		if err := os.Symlink(filepath.Join(n.programs.cniPlugins, plugin), filepath.Join(n.CNIBinDir(), plugin)); err != nil {
			return err
		}
	}
	return nil
}

// kubeletConfigOfVersion holds the keys that older kubelets do not know.
func (n *Node) kubeletConfigOfVersion() []byte {
	if release, err := version.ParseGeneric(n.Options.Kubernetes); err == nil && release.LessThan(version.MajorMinor(1, 35)) {
		return nil
	}
	// From 1.35 the kubelet refuses a machine with cgroup v1.
	return []byte("failCgroupV1: false")
}

// overlayYAML joins mappings; a later one's top-level keys win.
func overlayYAML(documents ...[]byte) ([]byte, error) {
	merged := map[string]json.RawMessage{}
	for _, document := range documents {
		var keys map[string]json.RawMessage
		if err := yaml.Unmarshal(document, &keys); err != nil {
			return nil, err
		}
		maps.Copy(merged, keys)
	}
	return yaml.Marshal(merged)
}

func (n *Node) flags(service Service) []string {
	certificate, key := n.path("api.crt"), n.path("api.key")
	controller := []string{"--kubeconfig=" + n.Kubeconfig(), "--leader-elect=false", "--secure-port=0"}
	switch service {
	case Etcd:
		return []string{"--data-dir=" + n.path("disk", "etcd"), "--unsafe-no-fsync",
			"--listen-client-urls=" + etcdURL, "--advertise-client-urls=" + etcdURL}
	case APIServer:
		flags := []string{
			"--etcd-servers=" + etcdURL, "--advertise-address=" + IP, "--secure-port=443",
			"--tls-cert-file=" + certificate, "--tls-private-key-file=" + key,
			"--token-auth-file=" + n.path("tokens.csv"), "--authorization-mode=Node,RBAC",
			"--enable-admission-plugins=NodeRestriction", "--allow-privileged",
			"--service-account-key-file=" + key, "--service-account-signing-key-file=" + key,
			"--service-account-issuer=https://kubernetes.default.svc",
			"--service-cluster-ip-range=" + serviceIP + "/24", "--kubelet-preferred-address-types=InternalIP",
			"--audit-policy-file=" + n.path("audit.yaml"), "--audit-log-path=" + n.auditPath(),
			"--audit-log-maxsize=100000", // In megabytes: never rotate.
		}
		if n.Options.ControlPlaneOnly {
			flags = append(flags, "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition")
		}
		return flags
	case ControllerManager:
		return append(controller, "--service-account-private-key-file="+key, "--root-ca-file="+certificate,
			"--flex-volume-plugin-dir="+n.path("volume-plugins"), "--kube-api-qps=200", "--kube-api-burst=200")
	case Scheduler:
		return controller
	case Runtime:
		return n.Options.runtime().flags(n.dir)
	case Kubelet:
		return []string{"--config=" + n.path("kubelet.yaml"), "--kubeconfig=" + n.path("kubelet.kubeconfig"),
			"--hostname-override=" + Name, "--node-ip=" + IP, "-v=2"}
	default:
		return nil
	}
}
