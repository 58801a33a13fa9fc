package facts

import (
	"slices"
	"sort"
	"strings"

	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// Turn is a prompt, and what the agent did until the next.
type Turn struct {
	Prompt    *transcript.Item   // nil for what precedes the first
	Expansion *transcript.Item   // the text that a slash command stands for
	Replies   []*transcript.Item // the agent's messages and calls
}

// IsRequest tells what was asked of the model from a command that the harness ran itself, such as /model.
func (t *Turn) IsRequest() bool {
	return t.Prompt != nil && (len(t.Replies) > 0 || t.Expansion != nil || !prose.StartsWithAny(prose.Typed(t.Prompt.Text), "/", "!"))
}

// Report is the message with which the agent closed the turn, or nil if its last act was a call.
func (t *Turn) Report() *transcript.Item {
	if n := len(t.Replies); n > 0 && t.Replies[n-1].Kind == transcript.Assistant {
		return t.Replies[n-1]
	}
	return nil
}

// Edits reports whether the agent called a tool that changes files.
func (t *Turn) Edits() bool {
	return slices.ContainsFunc(t.Replies, func(item *transcript.Item) bool {
		return item.Tool != nil && item.Tool.Class == transcript.EditTool
	})
}

// Turns lists the turns as they stood after so many items.
func (x *Index) Turns(items int) []*Turn {
	n := sort.Search(len(x.turns), func(i int) bool { return x.turns[i].start().ID >= items })
	if n == 0 {
		return nil
	}
	last := *x.turns[n-1]
	last.Replies = last.Replies[:sort.Search(len(last.Replies), func(i int) bool { return last.Replies[i].ID >= items })]
	if last.Expansion != nil && last.Expansion.ID >= items {
		last.Expansion = nil
	}
	return append(x.turns[:n-1:n-1], &last)
}

func (t *Turn) start() *transcript.Item {
	if t.Prompt == nil {
		return t.Replies[0]
	}
	return t.Prompt
}

// turn is the one being read, or with back = 1 the one before it. It is empty if there is none.
func (b *builder) turn(back int) *Turn {
	if back >= len(b.turns) {
		return &Turn{}
	}
	return b.turns[len(b.turns)-1-back]
}

// follow places an item in its turn. A compaction's copy of a prompt starts none, unless the original is not in the transcript.
func (b *builder) follow(item *transcript.Item) {
	switch t, blank := b.turn(0), func() bool { return strings.TrimSpace(item.Text) == "" }; {
	case item.Kind == transcript.User && !blank():
		if !item.Carried || t.Prompt == nil || t.Prompt.Carried {
			b.turns = append(b.turns, &Turn{Prompt: item})
		}
	case item.Kind == transcript.Call && !slices.Contains(spokenTools, item.Tool.Name) || item.Kind == transcript.Assistant && !blank():
		if t.Replies = append(t.Replies, item); len(b.turns) == 0 {
			b.turns = append(b.turns, t)
		}
	case item.Kind == transcript.Injected && t.Prompt != nil && b.past[len(b.past)-1] == t.Prompt:
		if strings.HasPrefix(prose.Typed(t.Prompt.Text), "/") && !strings.HasPrefix(item.Text, "<local-command-") {
			t.Expansion = item
		}
	}
}

// endsTurn reports whether the message being read is the last of a reply that waits for no tool. It looks no further than
// that reply and its results, as a cut may follow them. What a compaction wrote or copied is no reply,
// and only a prompt tells that it ended a turn.
func (b *builder) endsTurn() bool {
	isReply := b.current.Request != transcript.NoRequest
	for _, next := range b.rest {
		switch {
		case next.IsPrompt():
			return true
		case next.Kind == transcript.Summary:
			return isReply
		case next.FromModel() || next.Kind == transcript.Result:
			return isReply && next.Request != b.current.Request
		}
	}
	return isReply
}
