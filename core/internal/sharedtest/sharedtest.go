// Package sharedtest reads the real transcripts in ../shared, beside the
// repository. They are other people's text, so they are never copied into it.
package sharedtest

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Glob lists the shared files that match a pattern such as "corpus/codex/*".
// It skips the test if the folder is absent, and fails it if nothing matches.
func Glob(tb testing.TB, pattern string) []string {
	tb.Helper()
	_, source, _, _ := runtime.Caller(0)
	folder := filepath.Join(filepath.Dir(source), "../../../../shared")
	if _, err := os.Stat(folder); err != nil {
		tb.Skip("this test needs the real transcripts in ../shared, beside the repository")
	}
	paths, err := filepath.Glob(filepath.Join(folder, pattern))
	if err != nil || len(paths) == 0 {
		tb.Fatalf("no shared file matches %s (%v)", pattern, err)
	}
	return paths
}

// Read returns the one shared file that matches the pattern.
func Read(tb testing.TB, pattern string) []byte {
	tb.Helper()
	paths := Glob(tb, pattern)
	if len(paths) > 1 {
		tb.Fatalf("%d shared files match %s", len(paths), pattern)
	}
	data, err := os.ReadFile(paths[0])
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

// Case returns one of the project's own small inputs in core/testdata/cases, such as "stuck/empty-text.jsonl".
func Case(tb testing.TB, name string) []byte {
	tb.Helper()
	_, source, _, _ := runtime.Caller(0)
	data, err := os.ReadFile(filepath.Join(filepath.Dir(source), "../../testdata/cases", name))
	if err != nil {
		tb.Fatal(err)
	}
	return data
}
