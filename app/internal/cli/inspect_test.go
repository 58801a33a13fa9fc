//go:build !js

package cli

import (
	"encoding/json"
	"testing"
)

func TestInspectJSONHasThePromisedFields(t *testing.T) {
	out, _ := succeed(t, chat, "inspect", "--json", "-")
	got := decode[struct {
		Format   string                       `json:"format"`
		Counts   map[string]int               `json:"counts"`
		Requests []map[string]json.RawMessage `json:"requests"`
		Warnings json.RawMessage              `json:"warnings"`
	}](t, out)
	if got.Format != "openai" || got.Counts["prompts"] != 2 || len(got.Requests) != 2 || string(got.Warnings) != "[]" {
		t.Fatalf("got %s", out)
	}
	if first := got.Requests[0]; string(first["line"]) != "1" || string(first["recorded"]) != "null" || string(first["estimated"]) != "3" {
		t.Errorf("the first request is %s", first)
	}
}

func TestInspectPrintsTheFindings(t *testing.T) {
	text, _ := succeed(t, "", "inspect", "--window=200k", claudeSample)
	holds(t, text, "One huge result (huge-result), about 24,126 tokens\n          At line 16.")
	data, _ := succeed(t, "", "inspect", "--json", claudeSample)
	holds(t, data, `"check": "huge-result"`)
}

func TestInspectLeadsOneListWithItsAnswer(t *testing.T) {
	text, _ := succeed(t, "", "inspect", root+"samples/chat-bridge.json")
	holds(t, text, "the largest waste is about 6,408 tokens: re-sent history.\n\nFindings\n\n  HIGH    Re-sent history (repeated-text)")
	holds(t, text, "“Recent messages: [09:04]")
	holds(t, text, "LOW     Static metadata")
}

func TestInspectSaysWhereALinkedFileIs(t *testing.T) {
	const source = `[{"role":"user","content":"go"},
		{"role":"assistant","tool_calls":[{"id":"1","function":{"name":"bash","arguments":"{}"}}]},
		{"role":"tool","tool_call_id":"1","content":"...output truncated...\n\nFull output saved to: /gone/b1.txt\n\nthe end"}]`
	out, _ := succeed(t, source, "inspect", "-")
	holds(t, out, "Related files\n  saved result  b1.txt (missing)")

	saved := fileAt(t, "b1.txt", "all rows")
	out, _ = succeed(t, source, "inspect", "--with", saved, "-")
	holds(t, out, "Related files\n  saved result  "+saved)
	state, _ := succeed(t, source, "compact", "--strategy", "masking", "--to", "json", "--with", saved, "-")
	holds(t, state, "all rows")
}

func TestALossyFormatSaysWhatItLacks(t *testing.T) {
	const copied = "User: Rename Foo.\nAssistant: Renamed."
	text, _ := succeed(t, copied, "inspect", "-")
	data, _ := succeed(t, copied, "inspect", "--json", "-")
	_, log := succeed(t, copied, "compact", "-")
	for _, got := range []string{text, data, log} {
		holds(t, got, "only its visible words")
	}
}
