package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// project puts a file into a volume by the steps of the kubelet's pkg/volume/util/atomic_writer.go.
func project(t *testing.T, volume, name, content string) {
	t.Helper()
	must(t, os.MkdirAll(volume, 0o755))
	old, _ := os.Readlink(filepath.Join(volume, "..data"))
	version, err := os.MkdirTemp(volume, time.Now().UTC().Format("..2006_01_02_15_04_05."))
	must(t, err)
	write(t, filepath.Join(version, name), content)
	must(t, os.Symlink(filepath.Base(version), filepath.Join(volume, "..data_tmp")))
	must(t, os.Rename(filepath.Join(volume, "..data_tmp"), filepath.Join(volume, "..data")))
	if old != "" {
		must(t, os.RemoveAll(filepath.Join(volume, old)))
		return
	}
	visible, _, _ := strings.Cut(name, "/")
	must(t, os.Symlink(filepath.Join("..data", visible), filepath.Join(volume, visible)))
}

func TestRunningAndRestartedAgentsAgreeOnAConfigMap(t *testing.T) {
	const header = "kind: AgentConfiguration\n"
	for name, edit := range map[string]struct{ before, after string }{
		"scope deleted":    {header + scoped("pilot"), header},
		"selector deleted": {"scope: {selector: a=b}\n", header},
		"dryRun deleted":   {"dryRun: true\n", header},
		"mode deleted":     {"rules: {GraceExpired: {mode: Report}}\n", header},
		"after deleted":    {"rules: {GraceExpired: {after: 1h}}\n", header},
		"sidecars deleted": {"sidecars: {exit: Count, linger: 1m}\n", header},
		"emptied":          {scoped("pilot"), ""},
		"no line break":    {header, "scope:\n  selector: a=b"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, layout := range []struct{ item, path string }{
				{"config.yaml", "volume/config.yaml"},
				{"config.yaml", "volume/..data/config.yaml"},
				{"fleet/config.yaml", "volume/fleet/config.yaml"},
				{"config.yaml", "link.yaml"},
			} {
				dir := t.TempDir()
				volume, paths := filepath.Join(dir, "volume"), []string{filepath.Join(dir, layout.path)}
				must(t, os.Symlink("volume/config.yaml", filepath.Join(dir, "link.yaml")))
				project(t, volume, layout.item, edit.before)
				w, err := NewWatcher(paths)
				must(t, err)
				project(t, volume, layout.item, edit.after)
				got, changed := w.reload(time.Now(), quietPeriod)
				restarted, err := Load(paths)
				must(t, err)
				if diff := cmp.Diff(restarted, got.Config); got.Err != nil || !changed || diff != "" {
					t.Errorf("%s: error %v, changed %t (-restarted +running):\n%s", layout.path, got.Err, changed, diff)
				}
			}

			// A plain file may be half-written, even if it lies in the volume's folder.
			volume := t.TempDir()
			project(t, volume, "config.yaml", header)
			plain := filepath.Join(volume, "..plain", "config.yaml")
			write(t, plain, edit.before)
			w, err := NewWatcher([]string{plain})
			must(t, err)
			before := w.Status().Config
			write(t, plain, edit.after)
			if got, _ := w.reload(time.Now(), 0); got.Err == nil || !cmp.Equal(before, got.Config) {
				t.Errorf("the same edit of a plain file gives %+v", got)
			}
		})
	}
}

func TestAWrongConfigMapKeepsItsLastGoodContent(t *testing.T) {
	volume := t.TempDir()
	project(t, volume, "config.yaml", "dryRun: true\n")
	path := filepath.Join(volume, "config.yaml")
	w, err := NewWatcher([]string{path})
	must(t, err)
	project(t, volume, "config.yaml", "dryrun: false\n")
	if got, _ := w.reload(time.Now(), quietPeriod); got.Err == nil || !strings.HasPrefix(got.Err.Error(), path+":1:") || !got.Config.DryRun {
		t.Errorf("got %+v", got)
	}
}
