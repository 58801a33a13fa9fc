//go:build !js

package cli

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"carryover/core/view"
)

// endless is a pipe that never closes.
type endless struct{}

func (endless) Read(buffer []byte) (int, error) { return len(buffer), nil }

func TestInputPastALimitIsRefused(t *testing.T) {
	huge := fileWith(t, "")
	if err := os.Truncate(huge, 8*view.MaxInput); err != nil {
		t.Fatal(err)
	}
	for _, command := range []string{"inspect", "compact", "compare", "repeats", "forgotten", "count"} {
		if _, _, err := try("", command, huge); !errors.Is(err, view.ErrTooLarge) {
			t.Errorf("%s: got %v", command, err)
		}
	}
	if err := run([]string{"inspect", "-"}, &terminal{in: endless{}, out: io.Discard, log: io.Discard}, ""); !errors.Is(err, view.ErrTooLarge) {
		t.Errorf("an endless pipe: got %v", err)
	}
	if _, _, err := try(strings.Repeat("[", 1_000_000), "inspect", "-"); !errors.Is(err, view.ErrTooDeep) {
		t.Errorf("deep JSON: got %v", err)
	}
}
