package install

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	authorizationv1 "k8s.io/api/authorization/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	coordinationapply "k8s.io/client-go/applyconfigurations/coordination/v1"
	"k8s.io/client-go/kubernetes"
	coordinationclient "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/rest"

	"github.com/podmedic/podmedic/test/internal/node"
)

const (
	pauseLease     = "podmedic-pause"
	evictionsLease = "podmedic-evictions"
)

// leaseUser makes requests for the Leases of kube-node-lease as one user.
type leaseUser struct {
	t *testing.T
	coordinationclient.LeaseInterface
}

func leasesAs(t *testing.T, client kubernetes.Interface) leaseUser {
	return leaseUser{t, client.CoordinationV1().Leases(corev1.NamespaceNodeLease)}
}

// apply is the only way to create that RBAC can confine to a name.
func (u leaseUser) apply(name string) error {
	_, err := u.Apply(u.t.Context(), coordinationapply.Lease(name, corev1.NamespaceNodeLease), metav1.ApplyOptions{FieldManager: "test"})
	return err
}

func (u leaseUser) annotate(name string) error {
	_, err := u.Patch(u.t.Context(), name, types.MergePatchType, []byte(`{"metadata":{"annotations":{"note":"a"}}}`), metav1.PatchOptions{})
	return err
}

func (u leaseUser) cannotWrite(names ...string) {
	u.t.Helper()
	for _, name := range names {
		lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Name: name}}
		_, create := u.Create(u.t.Context(), lease, metav1.CreateOptions{})
		_, update := u.Update(u.t.Context(), lease, metav1.UpdateOptions{})
		for verb, err := range map[string]error{
			"create": create, "update": update, "apply": u.apply(name), "patch": u.annotate(name),
			"delete":           u.Delete(u.t.Context(), name, metav1.DeleteOptions{}),
			"deletecollection": u.DeleteCollection(u.t.Context(), metav1.DeleteOptions{}, metav1.ListOptions{FieldSelector: "metadata.name=" + name}),
		} {
			if !apierrors.IsForbidden(err) {
				u.t.Errorf("%s %s: got %v, want a refusal", verb, name, err)
			}
		}
	}
}

// testLeases makes real writes, since an apply that creates takes other rights than one that changes.
func testLeases(t *testing.T, n *node.Node, agentClient kubernetes.Interface) {
	agent, onCallClient := leasesAs(t, agentClient), bindOnCall(t, n)
	onCall := leasesAs(t, onCallClient)
	check(t, leasesAs(t, n.Client).apply(node.Name))

	check(t, agent.apply(evictionsLease))
	check(t, agent.annotate(evictionsLease))
	agent.cannotWrite(pauseLease, node.Name, "absent")

	byName := metav1.ListOptions{FieldSelector: "metadata.name=" + pauseLease}
	list, err := agent.List(t.Context(), byName)
	check(t, err)
	byName.ResourceVersion, byName.TimeoutSeconds = list.ResourceVersion, new(int64(90))
	stream, err := agent.Watch(t.Context(), byName)
	check(t, err)
	defer stream.Stop()
	agentSees := func(want watch.EventType) {
		t.Helper()
		if event := <-stream.ResultChan(); event.Type != want {
			t.Fatalf("the agent's watch gives %+v, want %s", event, want)
		}
	}

	// The binding takes a moment to count.
	eventually(t, func() error { return onCall.apply(pauseLease) })
	agentSees(watch.Added)
	agent.cannotWrite(pauseLease)
	_, err = onCall.Get(t.Context(), pauseLease, metav1.GetOptions{})
	check(t, err)
	check(t, onCall.Delete(t.Context(), pauseLease, metav1.DeleteOptions{}))
	agentSees(watch.Deleted)

	onCall.cannotWrite(evictionsLease, node.Name, "absent")
	for namespace, want := range map[string][]string{
		corev1.NamespaceNodeLease: {"[get create patch delete] [leases] [" + pauseLease + "]"},
		"podmedic":                nil,
	} {
		common := rulesOf(t, impersonating(t, n, "nobody"), namespace)
		added := slices.DeleteFunc(rulesOf(t, onCallClient, namespace), func(rule string) bool { return slices.Contains(common, rule) })
		if !slices.Equal(want, added) {
			t.Errorf("on-call's rights in %s (-want +got):\n%s", namespace, cmp.Diff(want, added))
		}
	}
}

// bindOnCall binds the pause's Role as docs/install.md does, and returns the client of one who has it.
func bindOnCall(t *testing.T, n *node.Node) kubernetes.Interface {
	t.Helper()
	kubectl(t, n, "create", "rolebinding", "podmedic-pause", "--namespace=kube-node-lease", "--role=podmedic-pause", "--group=on-call")
	return impersonating(t, n, "operator", "on-call")
}

func impersonating(t *testing.T, n *node.Node, user string, groups ...string) kubernetes.Interface {
	t.Helper()
	config := rest.CopyConfig(n.Config)
	config.Impersonate = rest.ImpersonationConfig{UserName: user, Groups: groups}
	client, err := kubernetes.NewForConfig(config)
	check(t, err)
	return client
}

func rulesOf(t *testing.T, client kubernetes.Interface, namespace string) []string {
	t.Helper()
	review, err := client.AuthorizationV1().SelfSubjectRulesReviews().Create(t.Context(),
		&authorizationv1.SelfSubjectRulesReview{Spec: authorizationv1.SelfSubjectRulesReviewSpec{Namespace: namespace}}, metav1.CreateOptions{})
	check(t, err)
	var rules []string
	for _, rule := range review.Status.ResourceRules {
		rules = append(rules, fmt.Sprint(rule.Verbs, rule.Resources, rule.ResourceNames))
	}
	return rules
}
