// Package criproxy stands between an agent and a real runtime, so that a test can catch the agent
// between two calls.
package criproxy

import (
	"errors"
	"io"
	"net"
	"os"
	"path"
	"path/filepath"
	"sync"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/emptypb"
)

// Proxy passes on every call that has one request, streams of replies included.
type Proxy struct {
	// Endpoint is the address for the agent.
	Endpoint string

	runtime *grpc.ClientConn

	mu      sync.Mutex
	replies map[string]int
	hold    map[string]int
}

// New serves on a socket below dir until the test ends.
func New(t *testing.T, dir, runtimeSocket string) *Proxy {
	t.Helper()
	dir, err := os.MkdirTemp(dir, "proxy-")
	if err != nil {
		t.Fatal(err)
	}
	socket := filepath.Join(dir, "cri.sock")
	p := &Proxy{Endpoint: "unix://" + socket, replies: map[string]int{}, hold: map[string]int{}}
	if p.runtime, err = grpc.NewClient("unix://"+runtimeSocket, grpc.WithTransportCredentials(insecure.NewCredentials())); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.runtime.Close() })
	listener, err := net.Listen("unix", socket)
	if err != nil {
		t.Fatal(err)
	}
	server := grpc.NewServer(grpc.UnknownServiceHandler(func(_ any, call grpc.ServerStream) error { return p.forward(call) }))
	t.Cleanup(server.Stop)
	go func() { _ = server.Serve(listener) }()
	return p
}

// HoldReply keeps the nth successful reply to a method, such as "CreateContainer", from the caller
// for good. The function that it returns reports whether the runtime has given that reply.
func (p *Proxy) HoldReply(method string, nth int) (reached func() bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hold[method] = nth
	return func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		return p.replies[method] >= nth
	}
}

func (p *Proxy) countReply(method string) (held bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.replies[method]++
	return p.replies[method] == p.hold[method]
}

func (p *Proxy) forward(call grpc.ServerStream) error {
	method, _ := grpc.MethodFromServerStream(call)
	upstream, err := p.runtime.NewStream(call.Context(), &grpc.StreamDesc{ServerStreams: true}, method)
	if err != nil {
		return err
	}
	// A message keeps the fields that it does not know, so the empty one carries any other.
	var message emptypb.Empty
	if err := call.RecvMsg(&message); err != nil {
		return err
	}
	if err := upstream.SendMsg(&message); err != nil {
		return err
	}
	for {
		if err := upstream.RecvMsg(&message); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if p.countReply(path.Base(method)) {
			<-call.Context().Done()
			return call.Context().Err()
		}
		if err := call.SendMsg(&message); err != nil {
			return err
		}
	}
}
