//go:build !js

package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCompactKeepsTheStateAndTheRemarksApart(t *testing.T) {
	summary := fileWith(t, "\ufeffMy\r\nsummary.")
	out, log := succeed(t, chat, "compact", "--strategy", "codex", "--to", "openai", "--trace", "--summary", summary, "-")
	decode[json.RawMessage](t, out)
	holds(t, out, `My\nsummary.`)
	lacks(t, out, "Renamed.")
	holds(t, log, "1. Check the size")
}

func TestBudgetPinAndDrop(t *testing.T) {
	long := strings.Repeat("The tide is high. ", 200)
	source := `[{"role":"user","content":"Fix it."},{"role":"assistant","content":"ok"},
		{"role":"user","content":"` + long + `"},
		{"role":"user","content":"A private remark."},
		{"role":"assistant","content":"ok"},{"role":"user","content":"Go on."}]`
	out, log := succeed(t, source, "compact", "--budget", "1k", "-")
	holds(t, out, "private")
	lacks(t, out, long)
	holds(t, log, "line 2, shortened: The tide")

	out, _ = succeed(t, source, "compact", "--budget", "1300", "--pin", "2", "--drop", "3", "-")
	holds(t, out, long)
	lacks(t, out, "private")

	refuse(t, "the least that works is", source, "compact", "--budget", "10", "-")
	refuse(t, "starts at line 9", source, "compact", "--pin", "9", "-")
	refuse(t, "need --strategy carryover", source, "compact", "--strategy", "codex", "--pin", "2", "-")
}

func TestOutputSavesANewSessionEachTimeAndNeverOverwrites(t *testing.T) {
	folder, source := t.TempDir(), fileWith(t, chat)
	_, log := succeed(t, "", "compact", "--to", "codex", "--provider", "own", "--output", folder, source)
	saved, _ := filepath.Glob(filepath.Join(folder, "rollout-*.jsonl"))
	if len(saved) != 1 || !strings.Contains(log, "file="+saved[0]) || !strings.Contains(log, "codex resume ") {
		t.Fatalf("saved %q, and said %q", saved, log)
	}
	holds(t, contentOf(t, saved[0]), `"model_provider":"own"`)
	succeed(t, "", "compact", "--to", "codex", "--output", folder, source)
	if saved, _ = filepath.Glob(filepath.Join(folder, "*")); len(saved) != 2 {
		t.Errorf("after a second export there are %q", saved)
	}
	_, _, err := try("", "compact", "--output", source, source)
	if data, _ := os.ReadFile(source); err == nil || string(data) != chat {
		t.Errorf("saving over the transcript gave %v, and left %q", err, data)
	}
}

func TestAReferenceToAPipedTranscriptIsWarnedOf(t *testing.T) {
	_, piped := succeed(t, chat, "compact", "-")
	_, saved := succeed(t, "", "compact", fileWith(t, chat))
	if !strings.Contains(piped, "in no file") || strings.Contains(saved, "in no file") {
		t.Errorf("piped, it says %q; from a file, %q", piped, saved)
	}
}

func TestALongListOfCutMessagesSaysHowToSeeTheRest(t *testing.T) {
	turns := make([]string, 40)
	for i := range turns {
		turns[i] = fmt.Sprintf(`{"role":"user","content":"Log %d: %s"},{"role":"assistant","content":"ok"}`, i, strings.Repeat("tide ", 300))
	}
	source := "[" + strings.Join(turns, ",\n") + "]"
	_, log := succeed(t, source, "compact", "--budget", "2k", "-")
	holds(t, log, "earlier, which --trace lists")
	lacks(t, log, "line 3, ")
	_, log = succeed(t, source, "compact", "--budget", "2k", "--trace", "-")
	holds(t, log, "line 3, ")
	lacks(t, log, "earlier, which")
}
