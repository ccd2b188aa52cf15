package node

import (
	"archive/tar"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
)

// pauseImage is the sandbox image that config/containerd.toml names.
const pauseImage = "podmedic.test/pause:1"

// ImportImage loads an OCI or Docker image archive into the node's runtime.
func (n *Node) ImportImage(ctx context.Context, path string) error {
	archive, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = archive.Close() }()
	return n.ImportArchive(ctx, archive)
}

// ImportArchive is ImportImage from a reader.
func (n *Node) ImportArchive(ctx context.Context, archive io.Reader) error {
	cmd := n.NodeCommand(ctx, "ctr", "images", "import", "-")
	cmd.Stdin = archive
	_, err := output(cmd)
	return err
}

func (n *Node) importBaseImages(ctx context.Context, layer []byte) error {
	config := func(command string) []byte {
		return fmt.Appendf(nil, `{"architecture": %q, "os": "linux", "config": {"Env": ["PATH=/bin"], "Cmd": %s},
			"rootfs": {"type": "layers", "diff_ids": ["sha256:%x"]}}`, runtime.GOARCH, command, sha256.Sum256(layer))
	}
	manifest := fmt.Appendf(nil, `[{"Config": "busybox.json", "RepoTags": [%q], "Layers": ["layer.tar"]},
		{"Config": "pause.json", "RepoTags": [%q], "Layers": ["layer.tar"]}]`, Image, pauseImage)
	archive, err := tarball([]tarEntry{
		tarFile("manifest.json", manifest),
		tarFile("busybox.json", config(`["sh"]`)),
		tarFile("pause.json", config(`["sleep", "2147483647"]`)),
		tarFile("layer.tar", layer),
	})
	if err != nil {
		return err
	}
	return n.ImportArchive(ctx, bytes.NewReader(archive))
}

func busyboxLayer(ctx context.Context, busybox string) ([]byte, error) {
	executable, err := os.ReadFile(busybox)
	if err != nil {
		return nil, err
	}
	applets, err := output(exec.CommandContext(ctx, busybox, "--list"))
	if err != nil {
		return nil, err
	}
	entries := []tarEntry{
		{header: tar.Header{Typeflag: tar.TypeDir, Name: "bin/", Mode: 0o755}},
		{header: tar.Header{Typeflag: tar.TypeDir, Name: "etc/", Mode: 0o755}},
		{header: tar.Header{Typeflag: tar.TypeDir, Name: "tmp/", Mode: 0o1777}},
		tarFile("bin/busybox", executable),
	}
	for applet := range strings.FieldsSeq(applets) {
		if applet != "busybox" {
			entries = append(entries, tarEntry{header: tar.Header{Typeflag: tar.TypeSymlink, Name: "bin/" + applet, Linkname: "busybox"}})
		}
	}
	return tarball(entries)
}

type tarEntry struct {
	header  tar.Header
	content []byte
}

func tarFile(name string, content []byte) tarEntry {
	return tarEntry{tar.Header{Typeflag: tar.TypeReg, Name: name, Mode: 0o755, Size: int64(len(content))}, content}
}

func tarball(entries []tarEntry) ([]byte, error) {
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	for _, entry := range entries {
		headerErr := writer.WriteHeader(&entry.header)
		_, contentErr := writer.Write(entry.content)
		if err := errors.Join(headerErr, contentErr); err != nil {
			return nil, err
		}
	}
	err := writer.Close()
	return archive.Bytes(), err
}
