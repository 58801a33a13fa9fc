package opencode

import (
	"fmt"
	"slices"
	"strings"

	"carryover/core/internal/compact"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Prune blanks old outputs, if it is switched on.
func Prune(c *compact.Context) compact.Outcome {
	if !c.On("prune") {
		return compact.Skipped("off",
			"The setting prune is off, as by default. Switched on, it clears old tool results after each answer, however full the window is.")
	}
	const spared = 2
	entries, turnsSpared := c.Entries, "the last two turns"
	// A turn goes on through a compaction that its answer sets off. Until it ends, pruning last ran ahead of its prompt.
	_, _, counted := c.LastUsage()
	if compact.LastOfConversation(entries) != transcript.Assistant || c.Past == nil && counted && c.Decision.Count >= c.Decision.Threshold {
		entries, turnsSpared = beforeLastPrompt(entries), "the unfinished turn, the two before it"
	}
	since := c.SinceCompaction()
	turns, total, saved := 0, 0, 0
	pruned := map[*transcript.Tool]bool{}
	var prompt *transcript.Item
	for _, e := range slices.Backward(entries) {
		if compact.OpensTurn(e.Item) && (prompt == nil || prompt.Message != e.Item.Message) {
			turns, prompt = turns+1, e.Item
		}
		if turns < spared || e.Item.Kind != transcript.Result || strings.EqualFold(e.Item.Tool.Name, "skill") || isToolError(e.Item) {
			continue
		}
		if e.Item.ID < since || e.Text == clip.Cleared {
			break
		}
		size := compact.Quarter(e.Length())
		if total += size; total > c.Value("prune_protect") {
			saved, pruned[e.Item.Tool] = saved+size, true
		}
	}
	protect := view.Number(c.Value("prune_protect"))
	if saved <= c.Value("prune_minimum") {
		return compact.Skipped("too little to gain",
			"Beyond %s and the newest %s tokens of tool results, clearing would save %s. It has to save over %s.",
			turnsSpared, protect, view.Number(saved), view.Number(c.Value("prune_minimum")))
	}
	const reason = "cleared; the stored session keeps it, and its call can be run again"
	var changes []compact.Change
	for _, e := range compact.Where(c.Entries, func(e compact.Entry) bool { return pruned[e.Item.Tool] && e.Item.Kind != transcript.Call }) {
		changes = append(changes, compact.Replace(e, clip.Cleared, view.Offloaded, reason))
	}
	return compact.Outcome{
		Changes: changes, Brief: view.Plural(len(pruned), "result") + " cleared",
		Note: fmt.Sprintf("Cleared %s (%s tokens by its count), sparing %s and the newest %s tokens of results. A summary follows all the same.",
			view.Plural(len(pruned), "old result"), view.Number(saved), turnsSpared, protect),
	}
}

// beforeLastPrompt is the entries ahead of the last message that the user typed.
func beforeLastPrompt(entries []compact.Entry) []compact.Entry {
	for i, e := range slices.Backward(entries) {
		if e.Item.Kind == transcript.User {
			for i > 0 && entries[i-1].Item.Message == e.Item.Message {
				i--
			}
			return entries[:i]
		}
	}
	return nil
}
