package core

import (
	"slices"
	"strings"

	"carryover/core/internal/audit"
	"carryover/core/internal/facts"
	"carryover/core/internal/notes"
	"carryover/core/internal/read"
	"carryover/core/internal/secret"
	"carryover/core/transcript"
	"carryover/core/view"
)

const maskedLine = "A “masked” label in square brackets stands for a credential. Never use it as the value.\n"

// HookReminder is what a hook adds after a compaction, in so many bytes: the user's standing instructions, the goal and the open
// work, as they hold at a transcript's end, with credentials masked. Its last line is given, and should say how to recall the rest.
// It needs no Session, since the agent would have to wait while that counts tokens.
//
// It is empty if the context has one already. Of a session that is only being resumed, it is also empty unless that was compacted.
func HookReminder(input view.Input, resumed bool, last string, limit int) (string, error) {
	t, err := read.Transcript(input)
	if err != nil || !needsReminder(t, resumed) {
		return "", err
	}
	t = secret.Search(input.Name, t).Transcript(t)
	index := audit.NewIndex(t, facts.Lazy(t), nil)
	text := index.HookReminder(last, limit)
	if strings.Contains(text, "[masked ") {
		text = index.HookReminder(maskedLine+last, limit)
	}
	return text, nil
}

func needsReminder(t *transcript.Transcript, resumed bool) bool {
	if resumed {
		compaction := t.Boundary(t.End())
		return compaction != nil && compaction.From > 0 && !slices.ContainsFunc(t.Items[compaction.From:], notes.IsReminder)
	}
	// Codex runs a hook at the next prompt, once for each compaction since the last. The others have yet to store the compaction.
	if t.Agent != "Codex" {
		return true
	}
	for _, item := range slices.Backward(t.Items) {
		if item.Kind != transcript.Injected && item.Kind != transcript.System || item.Carried {
			break
		} else if notes.IsReminder(item) {
			return false
		}
	}
	return true
}
