package node

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
	"k8s.io/apimachinery/pkg/util/uuid"
)

// hiddenDirs are empty on the node at each boot, whatever the real machine keeps there.
var hiddenDirs = []string{"/run", "/var/log", "/var/lib"}

// machinePlan is the first order to the node's first process. Each later one is a launch.
type machinePlan struct {
	Cgroups []string
	// Disks maps a path on the node to the folder that backs it.
	Disks map[string]string
	// EtcDisk takes what the node changes in /etc, such as the folders of hostPath volumes.
	EtcDisk string
	// WorkDir is where services run; see workdir.go.
	WorkDir string
	// Systemd, if set, takes over as the first process, and no launch follows.
	Systemd *systemdPlan
}

// launch is a service's command line.
type launch struct {
	Args []string
	Log  string
}

func (l launch) start() (*os.Process, error) {
	log, err := os.OpenFile(l.Log, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }()
	cmd := exec.Command(l.Args[0], l.Args[1:]...)
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	err = cmd.Start()
	return cmd.Process, err
}

// runMachine is process 1 of the node. When it returns, the kernel kills every container and
// drops the node's mounts, as a power cut would.
func runMachine(orders *json.Decoder) error {
	var plan machinePlan
	if err := orders.Decode(&plan); err != nil {
		return err
	}
	if err := prepareMachine(plan); err != nil {
		return err
	}
	if plan.Systemd != nil {
		return becomeSystemd(*plan.Systemd)
	}
	return serveAsInit(orders)
}

// prepareMachine turns the new namespaces into a machine, ready for any init system.
func prepareMachine(plan machinePlan) error {
	// This comes first: after it, no mount can reach the real machine.
	if err := mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return err
	}
	if err := mount("proc", "/proc", "proc", 0, ""); err != nil {
		return err
	}
	if err := enterCgroups(plan.Cgroups, plan.Systemd != nil); err != nil {
		return err
	}
	if err := overlay("/etc", plan.EtcDisk); err != nil {
		return err
	}
	for _, dir := range hiddenDirs {
		if err := mount("tmpfs", dir, "tmpfs", 0, "mode=755"); err != nil {
			return err
		}
	}
	for target, source := range plan.Disks {
		if err := errors.Join(os.MkdirAll(source, 0o755), os.MkdirAll(target, 0o755)); err != nil {
			return err
		}
		if err := mount(source, target, "", unix.MS_BIND, ""); err != nil {
			return err
		}
	}
	if err := os.Chdir(plan.WorkDir); err != nil {
		return err
	}
	if err := shadowSysctls(); err != nil {
		return err
	}
	if err := errors.Join(mountWhole("proc"), mountWhole("sysfs")); err != nil {
		return err
	}
	// Volumes with mount propagation need shared mounts.
	return mount("", "/", "", unix.MS_REC|unix.MS_SHARED, "")
}

// overlay keeps a folder's content in view, and sends changes to disk.
func overlay(dir, disk string) error {
	upper, work := filepath.Join(disk, "upper"), filepath.Join(disk, "work")
	if err := errors.Join(os.MkdirAll(upper, 0o755), os.MkdirAll(work, 0o755)); err != nil {
		return err
	}
	return mount("overlay", dir, "overlay", 0, fmt.Sprintf("lowerdir=%s,upperdir=%s,workdir=%s", dir, upper, work))
}

// shadowSysctls shows the kubelet the values that it would otherwise set for the whole real
// machine, and a boot ID by which it can tell a reboot.
func shadowSysctls() error {
	for name, value := range map[string]string{
		"vm/overcommit_memory":      "1",
		"vm/panic_on_oom":           "0",
		"kernel/panic":              "10",
		"kernel/panic_on_oops":      "1",
		"kernel/keys/root_maxkeys":  "1000000",
		"kernel/keys/root_maxbytes": "25000000",
		"kernel/random/boot_id":     string(uuid.NewUUID()),
	} {
		shadow := "/run/sysctl." + strings.ReplaceAll(name, "/", ".")
		if err := os.WriteFile(shadow, []byte(value+"\n"), 0o644); err != nil {
			return err
		}
		if err := mount(shadow, filepath.Join("/proc/sys", name), "", unix.MS_BIND, ""); err != nil {
			return err
		}
	}
	return nil
}

// mountWhole lets a pod with a user namespace mount its /proc or /sys. The kernel allows that only where some
// mount of the kind has nothing mounted over its files.
func mountWhole(kind string) error {
	dir := "/run/whole-" + kind
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	return mount(kind, dir, kind, 0, "")
}

// serveAsInit starts services on order and reaps orphans. It restarts nothing, so that a service
// is down for exactly as long as a test wants.
func serveAsInit(orders *json.Decoder) error {
	exits := make(chan os.Signal, 1)
	signal.Notify(exits, syscall.SIGCHLD)
	go func() {
		for range exits {
			for pid := 1; pid > 0; {
				pid, _ = syscall.Wait4(-1, nil, syscall.WNOHANG, nil)
			}
		}
	}()
	for {
		var service launch
		if err := orders.Decode(&service); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if _, err := service.start(); err != nil {
			return err
		}
	}
}

func mount(source, target, fsType string, flags uintptr, options string) error {
	if err := unix.Mount(source, target, fsType, flags, options); err != nil {
		return fmt.Errorf("mount %s: %w", target, err)
	}
	return nil
}
