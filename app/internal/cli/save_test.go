//go:build linux

package cli

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestAFileThatDoesNotFitIsNotLeftHalfWritten(t *testing.T) {
	const room = 8 << 20 // the limit binds the whole process, so it is above what the test runner writes
	var usual syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: room, Max: usual.Max}); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "state.md")
	failure := create(path, make([]byte, room+1))
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(path); !errors.Is(failure, syscall.EFBIG) || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("saving gave %v, and looking for the file %v", failure, err)
	}
}

func TestAFullStandardOutputIsAnError(t *testing.T) {
	for _, command := range []string{
		"compact -", "compact --to zip -", "inspect -", "inspect --json -", "count -", "forgotten -", "repeats -", "compare -",
		"strategies", "templates", "save-strategy", "save-config",
	} {
		term := newTerminal(strings.NewReader(chat), fullDisk{}, io.Discard)
		if err := run(strings.Fields(command), term, ""); !errors.Is(err, syscall.ENOSPC) {
			t.Errorf("%s gave %v", command, err)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }
