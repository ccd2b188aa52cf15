package node

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// When the kubelet removes a container that has no log path, it deletes the entries of its own working
// directory. In "/" that would be the real machine's /bin. So the node's services run in a folder of
// their own, with one file in it whose loss fails the test.

const canary = "canary"

func (n *Node) workDir() string { return n.path("workdir") }

// prepareWorkDir leaves the folder of an earlier boot as it is, so that a reboot hides no loss.
func (n *Node) prepareWorkDir() error {
	if err := os.Mkdir(n.workDir(), 0o755); errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(n.workDir(), canary), nil, 0o644)
}

func (n *Node) checkWorkDir() error {
	if _, err := os.Stat(filepath.Join(n.workDir(), canary)); err != nil && !n.Options.ControlPlaneOnly {
		return errors.New("the kubelet has emptied its working directory: something made a container without a log path")
	}
	return nil
}
