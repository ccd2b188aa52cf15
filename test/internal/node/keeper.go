package node

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// cleanUpTimeout bounds the wait for killed processes to leave.
const cleanUpTimeout = time.Minute

// keeperPlan is what the keeper removes at the end.
type keeperPlan struct {
	Dir     string
	Cgroups []string
	// Owner is the process that started the cluster. Its threads visit the network to dial.
	Owner int
}

// startKeeper makes the cluster's folder and starts the process that holds its network namespace.
// The namespace has no name and the cluster mounts nothing outside the node, so both end with
// their last process.
func (n *Node) startKeeper() error {
	base, err := filepath.Abs(os.TempDir())
	if err != nil {
		return err
	}
	if err := checkVisible(base, "TMPDIR"); err != nil {
		return err
	}
	if n.dir, err = os.MkdirTemp(base, "podmedic-node-"); err != nil {
		return err
	}
	if n.cgroups, err = planCgroups(filepath.Base(n.dir)); err == nil {
		n.keeper, err = startHelper(roleKeeper, syscall.CLONE_NEWNET, nil)
	}
	if err != nil {
		return errors.Join(err, os.Remove(n.dir))
	}
	return send(n.keeper, keeperPlan{Dir: n.dir, Cgroups: n.cgroups, Owner: os.Getpid()})
}

func runKeeper(orders *json.Decoder) error {
	var plan keeperPlan
	if err := orders.Decode(&plan); err != nil {
		return err
	}
	if _, err := io.Copy(io.Discard, os.Stdin); err != nil {
		return err
	}
	return errors.Join(
		retry(func() error { return killNetworkMembers(plan.Owner) }),
		retry(func() error { return removeCgroups(plan.Cgroups) }),
		retry(func() error { return os.RemoveAll(plan.Dir) }),
	)
}

// killNetworkMembers kills what else is in the keeper's network namespace, which is exactly what
// was started for this cluster. It returns an error for as long as it finds any.
func killNetworkMembers(owner int) error {
	members, err := networkMembers(os.Getpid())
	if err != nil {
		return err
	}
	var found []int
	for _, pid := range members {
		if pid != os.Getpid() && pid != owner {
			_ = syscall.Kill(pid, syscall.SIGKILL) // It may have just exited.
			found = append(found, pid)
		}
	}
	if len(found) > 0 {
		return fmt.Errorf("processes %v are still there", found)
	}
	return nil
}

func retry(step func() error) error {
	deadline := time.Now().Add(cleanUpTimeout)
	for {
		err := step()
		if err == nil || time.Now().After(deadline) {
			return err
		}
		time.Sleep(20 * time.Millisecond)
	}
}
