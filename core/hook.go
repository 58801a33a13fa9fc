package core

import (
	"strings"

	"carryover/core/internal/audit"
	"carryover/core/internal/facts"
	"carryover/core/internal/read"
	"carryover/core/internal/secret"
	"carryover/core/view"
)

const maskedLine = "A “masked” label in square brackets stands for a credential. Never use it as the value.\n"

// HookReminder is what a hook adds after a compaction, in so many bytes: the user's standing instructions, the goal and the open
// work, as they hold at a transcript's end, with credentials masked. Its last line is given, and should say how to recall the rest.
// It needs no Session, since the agent would have to wait while that counts tokens.
func HookReminder(input view.Input, last string, limit int) (string, error) {
	t, err := read.Transcript(input)
	if err != nil {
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
