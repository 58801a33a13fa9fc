//go:build conformance && linux

package conformance_test

import (
	"path/filepath"
	"strings"
	"testing"
)

const (
	stuckCases = "../../core/testdata/cases/stuck/"
	task       = "Tidy the pear ledger. Never edit prices.csv."
)

// stuck lists what the request after a repair must hold, in order, and why the mock refuses the session as it is.
// It refuses none whose cause is its length, or that the pinned agent mends by itself.
var stuck = []struct {
	file, agent, refusal string
	kept                 []string
}{
	{"advisor-result-refused.jsonl", "claude-code", "", []string{task, "I will sort by harvest date.", "Go on.", "Try once more."}},
	{"compact-command-fails.jsonl", "claude-code", "", []string{task, "Go through the rest of it.", "Half of the ledger is sorted."}},
	{"empty-text.jsonl", "claude-code", "", []string{task, "I will begin with the ledger.", "image/png", "Try once more."}},
	{"image-too-wide.jsonl", "claude-code", "8000 pixels", []string{task, "map.png", "[Attached image/png", "Try once more."}},
	{"locked-pdf.jsonl", "claude-code", "password", []string{task, "PDF file read", "[Attached application/pdf", "Try once more."}},
	{"lone-surrogate.jsonl", "claude-code", "", []string{task, "cat crates.txt", "crate \uFFFD list", "pears", "Try once more."}},
	{"many-large-images.jsonl", "claude-code", "2000 pixels", []string{task, "[Attached image/png", "base64", "Try once more."}},
	{"wrong-media-type.jsonl", "claude-code", "media type", []string{task, "image/jpeg", "Try once more."}},
	{"call-without-output.jsonl", "codex", "", []string{task, "I will begin.", "List.", "ls", "Hello?"}},
	{"encrypted-content.jsonl", "codex", "could not be verified", []string{task, "Think.", "Thought.", "Next.", "Try once more."}},
	{"long-argument-key.jsonl", "codex", "property name", []string{task, "Find a tool.", "ledger", "Try once more."}},
	{"ran-out-of-room.jsonl", "codex", "", []string{task, "Go through the rest of it.", "Half of the ledger is sorted."}},
	{"reasoning-with-content.jsonl", "codex", "array too long", []string{task, "Next.", "Try once more."}},
	{"rereads-after-each-compaction.jsonl", "codex", "", []string{"Survey it.", "Survey in progress.", "Surveying."}},
	{"empty-summary.json", "opencode", "", []string{"Go on.", "What is the task?"}},
	{"error-on-the-summary.json", "opencode", "", []string{"Ledger half tidied.", "ledger.py", "Edited.", "Half is done.", "Go on."}},
}

func TestEveryStuckCaseIsListed(t *testing.T) {
	if files, _ := filepath.Glob(stuckCases + "*"); len(files) != len(stuck) {
		t.Errorf("%d files, and %d rows", len(files), len(stuck))
	}
}

func TestARepairedSessionResumesInItsAgent(t *testing.T) {
	for _, c := range stuck {
		t.Run(c.file, func(t *testing.T) {
			t.Parallel()
			m, model := newMachine(t), new(model).start(t)
			if c.agent == "opencode" { // these ran on Claude
				useOpencodeWith(m, model.URL, "@ai-sdk/anthropic")
			} else {
				agents[c.agent](m, model.URL)
			}
			m.resume("--strategy", "repair", "--to", c.agent, m.save(stuckCases+c.file))
			checkSent(t, model.accepted(t, 1)[0], c.kept...)
		})
	}
}

func TestWhatAnEmptySummaryLostIsSentAgain(t *testing.T) {
	m, model := newMachine(t), new(model).start(t)
	useOpencodeWith(m, model.URL, "@ai-sdk/anthropic")
	m.resume("--strategy", "carryover", "--to", "opencode", m.save(stuckCases+"empty-summary.json"))
	checkSent(t, model.accepted(t, 1)[0], task, "Go on.")
}

func TestARefusedSessionResumesInAnotherAgent(t *testing.T) {
	for _, c := range stuck {
		for _, target := range targets() {
			if c.refusal != "" && target != c.agent {
				t.Run(c.file+" to "+target, func(t *testing.T) { checkResume(t, stuckCases+c.file, target, "--strategy", "repair") })
			}
		}
	}
}

func checkSent(t *testing.T, request string, kept ...string) {
	t.Helper()
	rest := conversationOf(request)
	for _, recorded := range []string{"API Error", "invalid_request_error", "Error during compaction", "ran out of room"} {
		if strings.Contains(rest, recorded) {
			t.Errorf("the request holds the recorded error %q", recorded)
		}
	}
	for _, want := range append(kept, nextPrompt) {
		found := false
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%q is missing or out of order", want)
		}
	}
}

// TestAStuckSessionIsRefusedAsItIs is the control. The opencode cases are too bare for its import.
func TestAStuckSessionIsRefusedAsItIs(t *testing.T) {
	const id = "0199aaaa-bbbb-7ccc-8ddd-eeeeffff0001"
	stores := map[string]struct{ file, command string }{
		"claude-code": {"stuck.jsonl", `claude --resume "$HOME/stuck.jsonl"`},
		"codex":       {".codex/sessions/rollout-2026-09-01T10-00-00-" + id + ".jsonl", "codex resume " + id},
	}
	for _, c := range stuck {
		if store, found := stores[c.agent]; found {
			t.Run(c.file, func(t *testing.T) {
				t.Parallel()
				m, model := newMachine(t), new(model).start(t)
				agents[c.agent](m, model.URL)
				session := strings.Replace(m.read(m.save(stuckCases+c.file)), "orchard-gateway", "openai", 1) // the provider now in use
				m.write(filepath.Join(m.home, store.file), session)
				out, _ := m.run("/bin/sh", "-c", m.shell+"\n"+store.command+" 2>&1 || true")
				switch refusal := model.refused(); {
				case c.refusal == "" && (refusal != nil || !strings.Contains(out, "Done.")):
					t.Errorf("want it resumed, and got the refusal %v, and %q", refusal, out)
				case c.refusal != "" && (refusal == nil || !strings.Contains(refusal.Error(), c.refusal)):
					t.Errorf("got the refusal %v, want %q", refusal, c.refusal)
				}
			})
		}
	}
}

func TestARepairKeepsCodexsEncryptedSummary(t *testing.T) {
	const summary = "gAAAAsummary"
	m, model := newMachine(t), (&model{issued: summary}).start(t)
	useCodex(m, model.URL)
	source := m.save(stuckCases + "call-without-output.jsonl")
	header, rest, _ := strings.Cut(m.read(source), "\n")
	history := `[{"type":"compaction","encrypted_content":"` + summary + `"}]`
	m.write(source, header+"\n"+`{"type":"compacted","payload":{"message":"","replacement_history":`+history+"}}\n"+rest)
	m.resume("--strategy", "repair", "--to", "codex", source)
	checkSent(t, model.accepted(t, 1)[0], summary, task, "Hello?")
}
