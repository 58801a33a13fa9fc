//go:build !js

package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOutputSavesANewSessionEachTimeAndNeverOverwrites(t *testing.T) {
	folder, source := t.TempDir(), fileWith(t, chat)
	_, log := succeed(t, "", "compact", "--to", "codex", "--provider", "own", "--output", folder, source)
	saved, _ := filepath.Glob(filepath.Join(folder, "rollout-*.jsonl"))
	if len(saved) != 1 || !strings.Contains(log, "cp -n "+saved[0]) || !strings.Contains(log, "codex resume ") {
		t.Fatalf("saved %q, and said %q", saved, log)
	}
	if data, err := os.ReadFile(saved[0]); err != nil || !strings.Contains(string(data), `"model_provider":"own"`) {
		t.Errorf("got %.300s (%v)", data, err)
	}
	succeed(t, "", "compact", "--to", "codex", "--output", folder, source)
	if saved, _ = filepath.Glob(filepath.Join(folder, "*")); len(saved) != 2 {
		t.Errorf("after a second export there are %q", saved)
	}
	_, _, err := try("", "compact", "--output", source, source)
	if data, _ := os.ReadFile(source); err == nil || string(data) != chat {
		t.Errorf("saving over the transcript gave %v, and left %q", err, data)
	}
}

func TestMaskSecrets(t *testing.T) {
	token := "ghp_" + strings.Repeat("aB3d", 9)
	source := strings.Replace(chat, "Done.", "Use "+token, 1)
	if out, log := succeed(t, source, "compact", "-"); !strings.Contains(out, token) || !strings.Contains(log, "Holds credentials: GitHub token") || strings.Contains(log, token) {
		t.Errorf("unmasked, got %q and %q", out, log)
	}
	if out, log := succeed(t, source, "compact", "--mask-secrets", "-"); strings.Contains(out+log, token) || !strings.Contains(log, "Masked: GitHub token") {
		t.Errorf("masked, got %q and %q", out, log)
	}
}

func TestAReferenceToAPipedTranscriptIsWarnedOf(t *testing.T) {
	_, piped := succeed(t, chat, "compact", "-")
	_, saved := succeed(t, "", "compact", fileWith(t, chat))
	if !strings.Contains(piped, "in no file") || strings.Contains(saved, "in no file") {
		t.Errorf("piped, it says %q; from a file, %q", piped, saved)
	}
}
