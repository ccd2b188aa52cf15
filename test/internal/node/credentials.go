package node

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"

	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"
)

const apiServerURL = "https://127.0.0.1:443"

// writeCredentials makes the cluster's key, tokens and kubeconfigs, and the administrator's client.
func (n *Node) writeCredentials() error {
	certificate, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", []net.IP{net.ParseIP(IP), net.ParseIP(serviceIP)}, nil)
	if err != nil {
		return err
	}
	admin, kubelet := rand.Text(), rand.Text()
	tokens := fmt.Sprintf("%s,admin,1,system:masters\n%s,system:node:%s,2,system:nodes\n", admin, kubelet, Name)
	n.certificate = certificate
	err = errors.Join(
		os.WriteFile(n.path("api.crt"), certificate, 0o644),
		os.WriteFile(n.path("api.key"), key, 0o600),
		os.WriteFile(n.path("tokens.csv"), []byte(tokens), 0o600),
		n.WriteKubeconfig(n.Kubeconfig(), admin),
		n.WriteKubeconfig(n.path("kubelet.kubeconfig"), kubelet),
	)
	if err != nil {
		return err
	}
	n.Config = &rest.Config{
		Host:            apiServerURL,
		BearerToken:     admin,
		TLSClientConfig: rest.TLSClientConfig{CAData: certificate},
		Dial:            n.DialContext,
		Proxy:           func(*http.Request) (*url.URL, error) { return nil, nil },
		UserAgent:       "test",
		QPS:             -1,
		WarningHandler:  rest.NoWarnings{},
	}
	n.Client, err = kubernetes.NewForConfig(n.Config)
	return err
}

// WriteKubeconfig writes a kubeconfig for a bearer token, such as a service account's.
// It works for commands in the cluster's network.
func (n *Node) WriteKubeconfig(path, token string) error {
	const name = "test"
	return clientcmd.WriteToFile(clientcmdapi.Config{
		CurrentContext: name,
		Clusters:       map[string]*clientcmdapi.Cluster{name: {Server: apiServerURL, CertificateAuthorityData: n.certificate}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {Token: token}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
	}, path)
}
