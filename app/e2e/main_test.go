//go:build !js

// Package e2e_test drives the built site in headless Chromium. Run it with
// `make test`, which builds the site and finds or installs the browser.
package e2e_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"carryover/app/internal/chromium"
)

const root = "../.."

var firstTab context.Context

func TestMain(m *testing.M) {
	tab, stop, err := chromium.Start(context.Background())
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer stop()
	firstTab = tab
	m.Run()
}

func sample(name string) string { return filepath.Join(root, "samples", name) }

// shared lists the real transcripts that match the patterns.
func shared(t *testing.T, patterns ...string) []string {
	t.Helper()
	folder := filepath.Join(root, "../shared")
	if _, err := os.Stat(folder); err != nil {
		t.Skip("this test needs the real transcripts in ../shared, beside the repository")
	}
	var paths []string
	for _, pattern := range patterns {
		found, err := filepath.Glob(filepath.Join(folder, pattern))
		if err != nil || len(found) == 0 {
			t.Fatalf("no shared file matches %s (%v)", pattern, err)
		}
		paths = append(paths, found...)
	}
	return paths
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func fileWith(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// carryover runs the built command, whose results the page must equal.
func carryover(t *testing.T, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), filepath.Join(root, "build/out/carryover"), args...)
	var log bytes.Buffer
	command.Stderr = &log
	out, err := command.Output()
	if err != nil {
		t.Fatalf("carryover %v: %v\n%s", args, err, &log)
	}
	return string(out)
}
