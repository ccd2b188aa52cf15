package cri

import (
	"path"
	"slices"
	"strings"

	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"
)

// mountProgram says how to run the executable as a stand-in in an image that does not have it. One
// built with cgo, as a plain "go install" does, brings the loader and libraries of its memory mappings.
func mountProgram(executable, mappings string) (command []string, mounts []*runtimeapi.Mount) {
	mount := func(hostPath, name string) string {
		mounts = append(mounts, &runtimeapi.Mount{HostPath: hostPath, ContainerPath: "/podmedic/" + name, Readonly: true})
		return "/podmedic/" + name
	}
	command = []string{mount(executable, "podmedic")}
	var loader string
	var libraries []string
	for _, file := range slices.Compact(slices.Sorted(strings.FieldsSeq(mappings))) {
		switch name := path.Base(file); {
		case file == executable || !strings.Contains(name, ".so"):
		case strings.HasPrefix(name, "ld-"):
			loader = mount(file, name)
		default:
			libraries = append(libraries, mount(file, name))
		}
	}
	if loader != "" {
		command = append([]string{loader, "--preload", strings.Join(libraries, ":")}, command...)
	}
	return command, mounts
}
