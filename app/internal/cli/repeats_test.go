//go:build !js

package cli

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestRepeatsProjectsEachBlock(t *testing.T) {
	out, _ := succeed(t, "", "repeats", "--json", "--turns", "1k", root+"samples/chat-bridge.json")
	var review struct {
		PerTurn   int `json:"tokens_per_turn"`
		Projected int
		Blocks    []struct {
			Text, Priority string
			PerTurn        int `json:"tokens_per_turn"`
		}
	}
	if err := json.Unmarshal([]byte(out), &review); err != nil {
		t.Fatal(err)
	}
	sum, priorities := 0, ""
	for _, block := range review.Blocks {
		sum, priorities = sum+block.PerTurn, priorities+block.Priority+" "
	}
	if priorities != "high high high medium medium " || sum != review.PerTurn || review.Projected != 1000*sum || !strings.HasPrefix(review.Blocks[0].Text, "Reminders:") {
		t.Errorf("got %+v", review)
	}
	if out, _ := succeed(t, chat, "repeats", "--json", "-"); !strings.Contains(out, `"blocks": []`) {
		t.Errorf("a clean chat: got %s", out)
	}
}

func TestInspectPrintsTheFindings(t *testing.T) {
	for flag, want := range map[string]string{"--json": `"check": "huge-result"`, "--window=200k": "One huge result (huge-result), about 24,126 tokens\n          At line 16."} {
		if out, _ := succeed(t, "", "inspect", flag, root+"samples/claude-code.jsonl"); !strings.Contains(out, want) {
			t.Errorf("%s: %q is missing", flag, want)
		}
	}
}
