package write_test

import (
	"strings"
	"testing"

	"carryover/core/internal/read"
	"carryover/core/internal/write"
	"carryover/core/view"
)

const rollout = `{"type":"session_meta","payload":{"id":"s","cwd":"/srv/tides","model_provider":"openai"}}
{"type":"compacted","payload":{"message":"","replacement_history":[{"type":"compaction","encrypted_content":"gAAAAsummary=="}]}}
{"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"Go on."}]}}
{"type":"response_item","payload":{"type":"message","role":"assistant","phase":"commentary","content":[{"text":"On it."}]}}
{"type":"response_item","payload":{"type":"function_call","namespace":"collaboration","name":"wait","call_id":"c","arguments":"{}"}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"c","output":"done"}}
`

func rolloutBy(t *testing.T, strategy string) write.State {
	t.Helper()
	source, err := read.Transcript(view.Input{Data: []byte(rollout)})
	if err != nil {
		t.Fatal(err)
	}
	return write.State{Source: source, Past: source.Items, Entries: source.Context(source.End()), Trace: view.Trace{Strategy: strategy}}
}

func TestCodexGetsItsOwnItemsBackAsTheyWere(t *testing.T) {
	file := export(t, rolloutBy(t, "repair"), view.Export{Format: "codex"})
	const want = `[{"encrypted_content":"gAAAAsummary=="},{"role":"user"},` +
		`{"role":"assistant","phase":"commentary"},{"namespace":"collaboration"},{}]`
	got := field(file, `#(type=="response_item")#.payload.{role,phase,namespace,encrypted_content}`)
	if got != want || len(file.Warnings) > 0 {
		t.Errorf("got %s, with the warnings %q\nwant %s", got, file.Warnings, want)
	}
}

func TestOnlyAnUnmaskedRepairForTheSameProviderCarriesAnEncryptedSummary(t *testing.T) {
	for _, c := range []struct {
		strategy string
		options  view.Export
	}{
		{"masking", view.Export{Format: "codex"}},
		{"repair", view.Export{Format: "codex", Provider: "own"}},
		{"repair", view.Export{Format: "codex", MaskSecrets: true}},
		{"repair", view.Export{Format: "claude-code"}},
	} {
		file := export(t, rolloutBy(t, c.strategy), c.options)
		if strings.Contains(string(file.Data), "gAAAA") {
			t.Errorf("%+v carries it", c)
		}
		checkHolds(t, "the warnings", strings.Join(file.Warnings, "\n"), "Cannot carry 1 encrypted summary")
	}
}
