package tools

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"
)

const (
	kubernetesModule = "k8s.io/kubernetes"
	// progressStep is the number of packages between two lines of progress.
	progressStep = 200
)

// goModule compiles a release of Kubernetes.
type goModule struct {
	logf func(format string, args ...any)
}

func (goModule) String() string { return "its Go module" }

func (goModule) offers(ctx context.Context, release string) error {
	_, err := goModOf(ctx, release)
	return err
}

func (g goModule) install(ctx context.Context, release, dir string) error {
	parsed, err := version.ParseSemantic(release)
	if err != nil {
		return err
	}
	module := filepath.Join(dir, "module")
	if err := writeBuildModule(ctx, module, release); err != nil {
		return err
	}
	var commands []string
	for _, program := range kubernetesPrograms {
		commands = append(commands, kubernetesModule+"/cmd/"+program)
	}
	g.logf("Downloading the source of Kubernetes %s", release)
	packages, err := output(goCommand(ctx, module, append([]string{"list", "-mod=mod", "-deps"}, commands...)...))
	if err != nil {
		return err
	}
	// Without these, the programs call themselves v0.0.0.
	ldflags := fmt.Sprintf("-s -w -X %[1]s.gitVersion=v%[2]s -X %[1]s.gitMajor=%[3]d -X %[1]s.gitMinor=%[4]d",
		"k8s.io/component-base/version", release, parsed.Major(), parsed.Minor())
	args := []string{"build", "-v", "-mod=mod", "-trimpath", "-buildvcs=false", "-ldflags", ldflags, "-o", filepath.Join(dir, "bin") + "/"}
	if err := g.compile(goCommand(ctx, module, append(args, commands...)...), bytes.Count(packages, []byte("\n"))); err != nil {
		return err
	}
	return os.RemoveAll(module)
}

// compile runs "go build -v", which names each package that is not in the build cache.
func (g goModule) compile(build *exec.Cmd, packages int) error {
	g.logf("Compiling up to %d packages. This is done once, and takes about 10 minutes on 2 cores", packages)
	stderr, err := build.StderrPipe()
	if err != nil {
		return err
	}
	if err := build.Start(); err != nil {
		return err
	}
	var complaints strings.Builder
	compiled := 0
	lines := bufio.NewScanner(stderr)
	for lines.Scan() {
		if strings.ContainsAny(lines.Text(), " \t") {
			fmt.Fprintln(&complaints, lines.Text())
		} else if compiled++; compiled%progressStep == 0 {
			g.logf("Compiled %d of up to %d packages", compiled, packages)
		}
	}
	if err := errors.Join(lines.Err(), build.Wait()); err != nil {
		return fmt.Errorf("%s: %w\n%s", build, err, &complaints)
	}
	return nil
}

// writeBuildModule makes a module that requires the release. Kubernetes requires its own libraries
// at v0.0.0 and replaces them with folders, which holds only inside its repository. So each is
// replaced with its published version here.
func writeBuildModule(ctx context.Context, dir, release string) error {
	goMod, err := goModOf(ctx, release)
	if err != nil {
		return err
	}
	description, err := output(goCommand(ctx, os.TempDir(), "mod", "edit", "-json", goMod))
	if err != nil {
		return err
	}
	var upstream struct {
		Replace []struct{ Old, New struct{ Path string } }
	}
	if err := json.Unmarshal(description, &upstream); err != nil {
		return fmt.Errorf("read %s: %w", goMod, err)
	}
	edit := []string{"mod", "edit", "-require=" + kubernetesModule + "@v" + release}
	for _, replace := range upstream.Replace {
		if strings.HasPrefix(replace.New.Path, "./staging/") {
			edit = append(edit, fmt.Sprintf("-replace=%[1]s=%[1]s@v0.%[2]s", replace.Old.Path, strings.TrimPrefix(release, "1.")))
		}
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	if err := run(goCommand(ctx, dir, "mod", "init", "podmedic.test/kubernetes")); err != nil {
		return err
	}
	return run(goCommand(ctx, dir, edit...))
}

// goModOf downloads the release's go.mod and returns its path.
func goModOf(ctx context.Context, release string) (string, error) {
	path, err := output(goCommand(ctx, os.TempDir(), "list", "-m", "-f", "{{.GoMod}}", kubernetesModule+"@v"+release))
	return string(bytes.TrimSpace(path)), err
}

func goCommand(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off")
	return cmd
}
