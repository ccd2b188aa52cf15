package tools

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// officialRelease is the Kubernetes project's own download.
type officialRelease struct {
	url string
	// patience bounds the first request, since a firewall may drop it without an answer.
	patience time.Duration
}

func (officialRelease) String() string { return "the official download" }

func (o officialRelease) offers(ctx context.Context, version string) error {
	ctx, cancel := context.WithTimeout(ctx, o.patience)
	defer cancel()
	return get(ctx, o.programURL(version, "kubelet")+".sha256", io.Discard)
}

func (o officialRelease) install(ctx context.Context, version, dir string) error {
	bin := filepath.Join(dir, "bin")
	if err := os.MkdirAll(bin, 0o755); err != nil {
		return err
	}
	for _, program := range kubernetesPrograms {
		if err := downloadVerified(ctx, o.programURL(version, program), filepath.Join(bin, program)); err != nil {
			return err
		}
	}
	return nil
}

func (o officialRelease) programURL(version, program string) string {
	return fmt.Sprintf("%s/v%s/bin/linux/%s/%s", o.url, version, runtime.GOARCH, program)
}

// downloadVerified makes the file executable only once it matches the checksum published beside it.
func downloadVerified(ctx context.Context, url, path string) error {
	var published strings.Builder
	if err := get(ctx, url+".sha256", &published); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	hash := sha256.New()
	if err := errors.Join(get(ctx, url, io.MultiWriter(file, hash)), file.Close()); err != nil {
		return err
	}
	want, _, _ := strings.Cut(strings.TrimSpace(published.String()), " ")
	if got := hex.EncodeToString(hash.Sum(nil)); got != want {
		return fmt.Errorf("%s has checksum %s, but %.64q is published", url, got, want)
	}
	return os.Chmod(path, 0o755)
}

func get(ctx context.Context, url string, body io.Writer) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, http.NoBody)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("GET %s: %s", url, response.Status)
	}
	if _, err := io.Copy(body, response.Body); err != nil {
		return fmt.Errorf("GET %s: %w", url, err)
	}
	return nil
}
