// Package criproxy stands between an agent and a real runtime, so that a test can catch the agent
// between two calls, slow it down, or change what it is told.
package criproxy

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/known/emptypb"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"
)

// Hooks see each call. They may block, and run concurrently. The messages of CRI's runtime service
// have their own types, such as *runtimeapi.StartContainerRequest.
type Hooks struct {
	// Before runs before the runtime gets the request.
	Before func(ctx context.Context, request proto.Message)
	// After runs before the caller gets a successful reply, and may change it.
	After func(ctx context.Context, request, reply proto.Message)
}

type proxy struct {
	runtime *grpc.ClientConn
	hooks   Hooks
}

// Serve passes on every call that has one request, streams of replies included, until the test ends.
// It returns the address for the agent, a socket below dir.
func Serve(t *testing.T, dir, runtimeSocket string, hooks Hooks) (endpoint string) {
	t.Helper()
	dir, err := os.MkdirTemp(dir, "proxy-")
	if err != nil {
		t.Fatal(err)
	}
	p := proxy{hooks: hooks}
	if p.runtime, err = grpc.NewClient("unix://"+runtimeSocket, grpc.WithTransportCredentials(insecure.NewCredentials())); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.runtime.Close() })
	socket := filepath.Join(dir, "cri.sock")
	listener, err := net.Listen("unix", socket)
	if err != nil {
		t.Fatal(err)
	}
	server := grpc.NewServer(grpc.UnknownServiceHandler(func(_ any, call grpc.ServerStream) error { return p.forward(call) }))
	t.Cleanup(server.Stop)
	go func() { _ = server.Serve(listener) }()
	return "unix://" + socket
}

func (p proxy) forward(call grpc.ServerStream) error {
	ctx := call.Context()
	method, _ := grpc.MethodFromServerStream(call)
	request, reply, err := messagesOf(method)
	if err != nil {
		return err
	}
	if err := call.RecvMsg(request); err != nil {
		return err
	}
	if p.hooks.Before != nil {
		p.hooks.Before(ctx, request)
	}
	upstream, err := p.runtime.NewStream(ctx, &grpc.StreamDesc{ServerStreams: true}, method)
	if err != nil {
		return err
	}
	if err := upstream.SendMsg(request); err != nil {
		return err
	}
	for {
		if err := upstream.RecvMsg(reply); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if p.hooks.After != nil {
			p.hooks.After(ctx, request, reply)
		}
		if err := call.SendMsg(reply); err != nil {
			return err
		}
	}
}

// messagesOf returns an empty request and reply for a method such as "/runtime.v1.RuntimeService/Version".
func messagesOf(method string) (request, reply proto.Message, err error) {
	if !strings.HasPrefix(method, "/"+runtimeapi.RuntimeService_ServiceDesc.ServiceName+"/") {
		// A message keeps the fields that it does not know, so the empty one carries any other.
		return &emptypb.Empty{}, &emptypb.Empty{}, nil
	}
	name := protoreflect.FullName(runtimeapi.RuntimeService_ServiceDesc.ServiceName).Append(protoreflect.Name(path.Base(method)))
	found, err := protoregistry.GlobalFiles.FindDescriptorByName(name)
	if err != nil {
		return nil, nil, err
	}
	descriptor := found.(protoreflect.MethodDescriptor)
	input, inputErr := protoregistry.GlobalTypes.FindMessageByName(descriptor.Input().FullName())
	output, outputErr := protoregistry.GlobalTypes.FindMessageByName(descriptor.Output().FullName())
	if err := errors.Join(inputErr, outputErr); err != nil {
		return nil, nil, err
	}
	return input.New().Interface(), output.New().Interface(), nil
}
