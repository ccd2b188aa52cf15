package tools

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

// Each fake source has the version that all have, and one of its own. Its programs say where they are from.
const (
	everywhere   = "1.2.0"
	onlyOfficial = "1.2.1"
	onlyConda    = "1.2.2"
	onlyModule   = "1.2.3"
	// corrupt is in every source too, but the official kubelet does not match its checksum.
	corrupt = "1.2.4"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fakeOfficial(t *testing.T) officialRelease {
	mux := http.NewServeMux()
	for _, version := range []string{everywhere, onlyOfficial, corrupt} {
		mux.HandleFunc("/v"+version+"/bin/linux/"+runtime.GOARCH+"/", func(w http.ResponseWriter, r *http.Request) {
			program, wantsChecksum := strings.CutSuffix(path.Base(r.URL.Path), ".sha256")
			content := []byte("#!/bin/sh\nprintf 'official " + program + "'\n")
			if wantsChecksum {
				content = fmt.Appendf(nil, "%x\n", sha256.Sum256(content))
			} else if version == corrupt && program == "kubelet" {
				content = content[:len(content)-1]
			}
			_, _ = w.Write(content)
		})
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return officialRelease{url: server.URL, patience: time.Minute}
}

// silentOfficial never answers, like a host behind a firewall.
func silentOfficial(t *testing.T) officialRelease {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	t.Cleanup(server.Close)
	return officialRelease{url: server.URL, patience: 10 * time.Millisecond}
}

func fakeConda(t *testing.T) condaForge {
	script := fmt.Sprintf(`#!/bin/sh
[ "$1" != search ] || exec echo '{"result": {"pkgs": [{"version": %q}, {"version": %q}, {"version": %q}]}}'
while [ "$1" != --prefix ]; do shift; done
mkdir -p "$2/bin" && cd "$2/bin" || exit
for program in %s; do echo "#!/bin/sh
printf 'conda $program'" >$program; done
chmod +x *
`, everywhere, onlyConda, corrupt, strings.Join(kubernetesPrograms, " "))
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "micromamba"), []byte(script), 0o755))
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	return condaForge{}
}

// fakeModule is laid out as Kubernetes is: it cannot be built unless its library is replaced.
func fakeModule(t *testing.T) goModule {
	proxy := t.TempDir()
	const library = "k8s.io/component-base"
	for _, version := range []string{everywhere, onlyModule, corrupt} {
		files := map[string]string{"go.mod": fmt.Sprintf("module %s\nrequire %[2]s v0.0.0\nreplace %[2]s => ./staging/src/%[2]s\n", kubernetesModule, library)}
		for _, program := range kubernetesPrograms {
			files["cmd/"+program+"/main.go"] = fmt.Sprintf("package main\nimport %q\nfunc main() { print(version.Get(), %q) }\n", library+"/version", " "+program)
		}
		publish(t, proxy, kubernetesModule, "v"+version, files)
		publish(t, proxy, library, "v0"+version[1:], map[string]string{
			"go.mod":             "module " + library + "\n",
			"version/version.go": "package version\nvar gitVersion string\nfunc Get() string { return gitVersion }\n",
		})
	}
	t.Setenv("GOPROXY", "file://"+proxy)
	t.Setenv("GOSUMDB", "off")
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("GOFLAGS", "-modcacherw")
	return goModule{logf: t.Logf}
}

// publish adds a module to a folder that serves as a GOPROXY.
func publish(t *testing.T, proxy, module, version string, files map[string]string) {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for name, content := range files {
		file, err := writer.Create(module + "@" + version + "/" + name)
		must(t, err)
		_, err = file.Write([]byte(content))
		must(t, err)
	}
	base := filepath.Join(proxy, module, "@v", version)
	must(t, errors.Join(writer.Close(), os.MkdirAll(filepath.Dir(base), 0o755)))
	must(t, errors.Join(
		os.WriteFile(base+".zip", archive.Bytes(), 0o644),
		os.WriteFile(base+".mod", []byte(files["go.mod"]), 0o644),
		os.WriteFile(base+".info", fmt.Appendf(nil, `{"Version": %q}`, version), 0o644),
	))
}

func TestKubernetesTakesTheFirstSourceThatHasIt(t *testing.T) {
	official, conda, module := fakeOfficial(t), fakeConda(t), fakeModule(t)
	for name, test := range map[string]struct {
		official      officialRelease
		version, want string
	}{
		"the official download":      {official, everywhere, "official"},
		"it does not answer":         {silentOfficial(t), everywhere, "conda"},
		"it lacks the version":       {official, onlyConda, "conda"},
		"conda-forge lacks that too": {official, onlyModule, "v" + onlyModule},
	} {
		t.Run(name, func(t *testing.T) {
			cache := Cache{Dir: t.TempDir(), Logf: t.Logf}
			dir, err := cache.kubernetesFrom(t.Context(), test.version, []kubernetesSource{test.official, conda, module})
			must(t, err)
			for _, program := range kubernetesPrograms {
				got, err := exec.CommandContext(t.Context(), filepath.Join(dir, program)).CombinedOutput()
				if want := test.want + " " + program; string(got) != want {
					t.Errorf("%s printed %q (error: %v), want %q", program, got, err, want)
				}
			}
		})
	}
}

func TestKubernetesRefuses(t *testing.T) {
	sources := []kubernetesSource{fakeOfficial(t), fakeConda(t), fakeModule(t)}
	for version, wants := range map[string][]string{
		corrupt: {"kubelet has checksum"},
		"1.9.9": {"404 Not Found", "is not packaged", "its Go module"},
	} {
		dir, err := Cache{Dir: t.TempDir(), Logf: t.Logf}.kubernetesFrom(t.Context(), version, sources)
		for _, want := range wants {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: error is %v, want %q", version, err, want)
			}
		}
		if _, err := exec.LookPath(filepath.Join(dir, "kubelet")); err == nil {
			t.Errorf("%s: a kubelet was left", version)
		}
	}
}

func TestNewestPrebuiltKubernetes(t *testing.T) {
	cache := Cache{Dir: t.TempDir(), Logf: t.Logf}
	official, conda := fakeOfficial(t), fakeConda(t)
	expect := func(want string, sources ...kubernetesSource) {
		t.Helper()
		got, err := cache.newestFrom(t.Context(), []string{onlyModule, onlyConda, onlyOfficial, everywhere}, sources)
		if got != want || (err != nil) != (want == "") {
			t.Errorf("from %v it takes %q (error: %v), want %q", sources, got, err, want)
		}
	}
	expect(onlyConda, official, conda)
	expect(onlyOfficial, official)
	expect("", silentOfficial(t))

	t.Setenv("PATH", t.TempDir())
	expect(onlyOfficial, official, conda)

	_, err := cache.ensure(t.Context(), kubernetesFolder(onlyModule), func(dir string) error { return os.Mkdir(dir, 0o755) })
	must(t, err)
	expect(onlyModule, official)
}
