package main

import (
	"bytes"
	"io"
	"os"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// newImage returns the image that the Dockerfile describes.
func newImage(from binary) (v1.Image, error) {
	program, err := os.ReadFile(from.path)
	if err != nil {
		return nil, err
	}
	root, err := tarOf(file{name: "podmedic", data: program, executable: true})
	if err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(root)), nil }
	layer, err := tarball.LayerFromOpener(open, tarball.WithMediaType(types.OCILayer), tarball.WithCompressedCaching)
	if err != nil {
		return nil, err
	}
	base := mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON)
	base, err = mutate.ConfigFile(base, &v1.ConfigFile{
		OS:           from.os,
		Architecture: from.arch,
		Created:      v1.Time{Time: epoch},
		RootFS:       v1.RootFS{Type: "layers"},
		Config: v1.Config{
			Entrypoint: []string{"/podmedic"},
			Env:        []string{"PATH=/"},
			User:       "65534:65534",
			Labels: map[string]string{
				"org.opencontainers.image.licenses": "Apache-2.0",
				"org.opencontainers.image.title":    "podmedic",
			},
		},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(base, layer)
}

// imageArchive returns one platform's image as `docker save` would write it, the format
// that ctr, docker, podman, kind, crane and skopeo all read.
func imageArchive(tag name.Tag, from binary) ([]byte, error) {
	image, err := newImage(from)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = tarball.Write(tag, image, &out)
	return out.Bytes(), err
}

// indexArchive returns a multi-architecture image as a tar of an OCI image layout.
func indexArchive(tag name.Tag, binaries []binary) ([]byte, error) {
	var index v1.ImageIndex = empty.Index
	for _, from := range binaries {
		image, err := newImage(from)
		if err != nil {
			return nil, err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{
			Add:        image,
			Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: from.os, Architecture: from.arch}},
		})
	}
	dir, err := os.MkdirTemp("", "podmedic-image-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	store, err := layout.Write(dir, empty.Index)
	if err != nil {
		return nil, err
	}
	err = store.AppendIndex(index, layout.WithAnnotations(map[string]string{
		"io.containerd.image.name":          tag.Name(),
		"org.opencontainers.image.ref.name": tag.TagStr(),
	}))
	if err != nil {
		return nil, err
	}
	files, err := readTree(os.DirFS(dir), ".", "")
	if err != nil {
		return nil, err
	}
	return tarOf(files...)
}
