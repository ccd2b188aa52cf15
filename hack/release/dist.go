package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
)

const chartDir = "deploy/chart"

// distribution returns every file of a release. The last holds the others' checksums.
func distribution(repository fs.FS, version string, tag name.Tag, binaries []binary) ([]file, error) {
	license, err := fs.ReadFile(repository, "LICENSE")
	if err != nil {
		return nil, err
	}
	var (
		files  []file
		agents []binary
	)
	for _, from := range binaries {
		archive, err := programArchive(version, from, file{name: "LICENSE", data: license})
		if err != nil {
			return nil, err
		}
		files = append(files, archive)
		if from.os == "linux" {
			agents = append(agents, from)
		}
	}
	if len(agents) > 0 {
		image, err := indexArchive(tag, agents)
		if err != nil {
			return nil, err
		}
		files = append(files, file{name: "podmedic_" + version + "_image.oci.tar", data: image})
	}
	chart, err := chartArchive(repository, version)
	if err != nil {
		return nil, err
	}
	files = append(files, chart)
	return append(files, checksums(files)), nil
}

// programArchive packs the agent for Linux. Elsewhere there is no node to run on, so the
// program takes the name that makes it a kubectl plugin.
func programArchive(version string, from binary, license file) (file, error) {
	program, err := os.ReadFile(from.path)
	if err != nil {
		return file{}, err
	}
	command := "kubectl-podmedic"
	if from.os == "linux" {
		command = "podmedic"
	}
	executable, extension, pack := command, "tar.gz", tarGzipOf
	if from.os == "windows" {
		executable, extension, pack = command+".exe", "zip", zipOf
	}
	data, err := pack(file{name: executable, data: program, executable: true}, license)
	return file{name: fmt.Sprintf("%s_%s_%s_%s.%s", command, version, from.os, from.arch, extension), data: data}, err
}

// chartArchive packs the chart under the names that `helm package` gives.
func chartArchive(repository fs.FS, version string) (file, error) {
	files, err := readTree(repository, chartDir, "podmedic")
	if err != nil {
		return file{}, fmt.Errorf("read %s: %w", chartDir, err)
	}
	data, err := tarGzipOf(files...)
	return file{name: "podmedic-" + strings.TrimPrefix(version, "v") + ".tgz", data: data}, err
}

// checksums returns a list for `sha256sum --check`.
func checksums(files []file) file {
	sums := file{name: "SHA256SUMS"}
	for _, f := range files {
		sums.data = fmt.Appendf(sums.data, "%x  %s\n", sha256.Sum256(f.data), f.name)
	}
	return sums
}
