//go:build !js

package cli

import (
	"strings"
	"testing"
)

func TestRepeatsProjectsEachBlock(t *testing.T) {
	out, _ := succeed(t, "", "repeats", "--json", "--turns", "1k", root+"samples/chat-bridge.json")
	review := decode[struct {
		PerTurn   int `json:"tokens_per_turn"`
		Projected int
		Blocks    []struct {
			Text, Priority string
			PerTurn        int `json:"tokens_per_turn"`
		}
	}](t, out)
	sum, priorities := 0, ""
	for _, block := range review.Blocks {
		sum, priorities = sum+block.PerTurn, priorities+block.Priority+" "
	}
	if priorities != "high medium medium medium low " || !strings.HasPrefix(review.Blocks[0].Text, "Recent messages:") {
		t.Errorf("got %+v", review.Blocks)
	}
	if sum != review.PerTurn || review.Projected != 1000*sum {
		t.Errorf("the blocks add up to %d, but the review says %d a turn and %d in all", sum, review.PerTurn, review.Projected)
	}
	if out, _ := succeed(t, chat, "repeats", "--json", "-"); !strings.Contains(out, `"blocks": []`) {
		t.Errorf("a clean chat: got %s", out)
	}
}
