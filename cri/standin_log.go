package cri

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"time"

	"github.com/podmedic/podmedic/reconcile"
)

// rotationCheck is shorter than the least time between a container's exit and the deletion of its log.
const rotationCheck = 100 * time.Millisecond

// KeepLog follows the rotations of a draining sidecar's log until ctx ends, so that the stand-in's log,
// which is the one that "kubectl logs" shows, ends with the sidecar's last lines.
func (c *Client) KeepLog(ctx context.Context, sidecar, standIn reconcile.ContainerID) error {
	// A drain can be over before these are read.
	from, err := c.containerStatus(context.WithoutCancel(ctx), sidecar)
	if err != nil {
		return ignoreNotFound(err)
	}
	to, err := c.containerStatus(context.WithoutCancel(ctx), standIn)
	if err != nil {
		return ignoreNotFound(err)
	}
	for last := false; ; last = sleep(ctx, rotationCheck) != nil {
		if err := linkLog(from.GetLogPath(), to.GetLogPath()); err != nil || last {
			return err
		}
	}
}

func ignoreNotFound(err error) error {
	if notFound(err) {
		return nil
	}
	return err
}

// linkLog makes the stand-in's log a hard link to the sidecar's, which the kubelet deletes as soon as
// the sidecar exits. A sidecar has no log before its start, in mid-rotation, and once it is deleted.
func linkLog(sidecarLog, standInLog string) error {
	if _, err := os.Stat(path.Dir(sidecarLog)); err != nil {
		return err
	}
	current, err := os.Stat(sidecarLog)
	if linked, _ := os.Stat(standInLog); err == nil && !os.SameFile(current, linked) {
		next := standInLog + ".next"
		_ = os.Remove(next) // left by an agent that was killed
		if err = os.Link(sidecarLog, next); err == nil {
			err = os.Rename(next, standInLog)
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
