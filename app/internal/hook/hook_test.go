//go:build !js

package hook_test

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"

	"carryover/app/internal/hook"
	"carryover/app/internal/load"
)

func TestAHookGivesUpOnInputThatNeverComes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in, agent := io.Pipe()
		defer agent.Close()
		if text, err := hook.Answer(load.ClaudeCode, "carryover", in); text != "" || err == nil || !strings.Contains(err.Error(), "gave up") {
			t.Errorf("got %q and %v", text, err)
		}
	})
}

type faulty struct{}

func (faulty) Read([]byte) (int, error) { panic("out of range") }

func TestAPanicInAHookIsAnError(t *testing.T) {
	text, err := hook.Answer(load.Codex, "carryover", faulty{})
	if text != "" || err == nil || !strings.Contains(err.Error(), "out of range") {
		t.Errorf("got %q and %v", text, err)
	}
}
