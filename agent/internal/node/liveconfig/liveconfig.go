// Package liveconfig lets a command on the node ask the running agent for its configuration in force,
// which differs from the files after a refused reload.
//
// The agent answers on an abstract Unix socket, which needs no port and leaves nothing on disk. It
// reads nothing from a connection: it writes one Answer as JSON, and closes it.
package liveconfig

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/podmedic/podmedic/agent/internal/node/config"
)

const (
	// timeout keeps a frozen peer from holding up the other side.
	timeout     = 3 * time.Second
	retryPeriod = time.Second
	// maxAnswer is far above what a few files of 1 MiB can set.
	maxAnswer = 16 << 20
)

// ErrNoAgent says that nothing listens on the socket.
var ErrNoAgent = errors.New("no agent runs with this node name and these configuration files")

// Answer is what an agent says. The command that asks may be of another release, so fields may only be added.
type Answer struct {
	Version string        `json:"version"`
	Config  config.Config `json:"config"`
	// Refusal says why the agent has refused a file, if it has.
	Refusal string `json:"refusal,omitempty"`
}

// Socket is the name of an abstract Unix socket.
type Socket string

// SocketFor names the socket of the agent that runs with these files. So a command that is given
// other files, to try them out, finds no agent.
func SocketFor(node string, paths []string) Socket {
	identity := []string{node}
	for _, path := range paths {
		if absolute, err := filepath.Abs(path); err == nil {
			path = absolute
		}
		identity = append(identity, path)
	}
	return Socket(fmt.Sprintf("@podmedic/config/%x", sha256.Sum256(fmt.Appendf(nil, "%q", identity))))
}

// Serve answers until ctx ends. The agent works without the socket, so if another process has the
// name, Serve warns once and takes the name when it is free.
func (s Socket) Serve(ctx context.Context, log *slog.Logger, answer func() Answer) {
	warned := false
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		if err := s.listen(ctx, answer); ctx.Err() == nil && !warned {
			warned = true
			log.Warn("For now, explain and snapshot cannot ask this agent for its configuration; see whether another agent runs on the node", "error", err)
		}
	}, retryPeriod)
}

func (s Socket) listen(ctx context.Context, answer func() Answer) error {
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: string(s)})
	if err != nil {
		return err
	}
	defer listener.Close()
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()
	for {
		conn, err := listener.AcceptUnix()
		if err != nil {
			return err
		}
		if checkPeer(conn) == nil && conn.SetDeadline(time.Now().Add(timeout)) == nil {
			_ = json.NewEncoder(conn).Encode(answer()) // The command reports an answer that is cut short.
		}
		_ = conn.Close()
	}
}

// Ask returns the agent's answer, or ErrNoAgent.
func (s Socket) Ask() (Answer, error) {
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: string(s)})
	if err != nil {
		if errors.Is(err, syscall.ECONNREFUSED) || runtime.GOOS != "linux" {
			err = ErrNoAgent
		}
		return Answer{}, err
	}
	defer conn.Close()
	if err := errors.Join(checkPeer(conn), conn.SetDeadline(time.Now().Add(timeout))); err != nil {
		return Answer{}, err
	}
	var answer Answer
	switch err := json.NewDecoder(io.LimitReader(conn, maxAnswer)).Decode(&answer); {
	case errors.Is(err, io.EOF):
		return Answer{}, errors.New("it answers only root and its own user")
	case errors.Is(err, os.ErrDeadlineExceeded):
		return Answer{}, fmt.Errorf("it gave no answer within %s", timeout)
	case err != nil:
		return Answer{}, fmt.Errorf("its answer cannot be read: %w", err)
	}
	return answer, nil
}

// checkPeer does the work of a file's mode: any user can bind an abstract socket, or connect to one.
func checkPeer(conn *net.UnixConn) error {
	uid, err := peerUID(conn)
	if err == nil && uid != 0 && uid != os.Geteuid() {
		return fmt.Errorf("its socket belongs to user %d, who is neither root nor you", uid)
	}
	return err
}
