package state_test

import (
	"archive/zip"
	"bytes"
	"strings"
	"testing"

	"carryover/core/internal/read"
	"carryover/core/view"

	rt "carryover/core/internal/read/readtest"
)

// zipOf stores a state under each name, and states the given size for it.
func zipOf(t *testing.T, size uint64, names ...string) []byte {
	t.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range names {
		file, err := archive.CreateRaw(&zip.FileHeader{Name: name, CompressedSize64: uint64(len(savedState)), UncompressedSize64: size})
		if err == nil {
			_, err = file.Write([]byte(savedState))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

const savedState = `{"format":"carryover-state","version":1,"state":[{"kind":"user","text":"go"}]}`

func TestAZipOpensByItsState(t *testing.T) {
	size := uint64(len(savedState))
	whole := zipOf(t, size, "carryover-a/index.md", "carryover-a/state.json")
	got := rt.Read(t, string(whole))
	rt.Equal(t, "format", got.Format, "zip")
	rt.Same(t, "context", rt.Describe(got.Context(got.End())), []string{"user: go"})

	for want, data := range map[string][]byte{
		"over the limit of 256 MB": zipOf(t, view.MaxInput+1, "state.json"),
		"state.json is damaged":    zipOf(t, 10, "state.json"),
		"without a state.json":     zipOf(t, size, "notes.txt"),
		"with 2 states":            zipOf(t, size, "a/state.json", "b/state.json"),
		"not a whole zip":          whole[:len(whole)/2],
	} {
		if _, err := read.Transcript(view.Input{Data: data}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
