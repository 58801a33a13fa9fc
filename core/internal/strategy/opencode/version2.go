package opencode

import (
	"fmt"
	"slices"

	"carryover/core/internal/compact"
	"carryover/core/internal/strategy/steps"
	"carryover/core/internal/summary"
	"carryover/core/transcript"
	"carryover/core/view"
)

// OpenCode 2 replaces the history by a checkpoint: one message of the summary, and the tail as plain text.
// As in a file that was read, the tail's entries stay those of their own items.

var parameters2 = []view.Parameter{
	compact.Switch("version_2", 0, compact.Observed, "Compact as OpenCode 2 does, by the next six. "+
		"Of those above, it has only input_limit, overflow, max_lines, max_bytes, result_cap and summary_tokens."),
	compact.Number("buffer_tokens", unset, unset, view.MaxTokens, compact.Observed,
		"Version 2's compaction.buffer: room left below the window; -1 to work it out from the next two."),
	compact.Number("buffer_percent", 15, 0, 100, compact.Observed, "The share of the window that version 2 leaves."),
	compact.Number("buffer_min", 16_000, 0, view.MaxTokens, compact.Observed, "Least that it leaves, in a window of twice that or more."),
	compact.Number("keep_tokens", 15_000, 0, view.MaxTokens, compact.Observed,
		"Version 2's compaction.keep.tokens: the tail's size, before it is widened to whole turns."),
	compact.Number("system_tokens", 2180, 0, view.MaxTokens, compact.Observed, "Version 2's count of its system prompt, which no file holds."),
	compact.Number("tools_tokens", 3140, 0, view.MaxTokens, compact.Observed, "And of its tools' definitions."),
}

// byVersion is a step or a trigger that differs between the versions.
func byVersion[T any](first, second func(*compact.Context) T) func(*compact.Context) T {
	return func(c *compact.Context) T {
		if c.On("version_2") {
			return second(c)
		}
		return first(c)
	}
}

// lacking is a step that version 2 does not have.
func lacking(note string) func(*compact.Context) compact.Outcome {
	return func(*compact.Context) compact.Outcome { return compact.Skipped("not in version 2", "%s", note) }
}

func window2(c *compact.Context) int {
	if input := c.Value("input_limit"); input > 0 {
		return min(input, c.Cut.Window)
	}
	return c.Cut.Window
}

// trigger2 fires once the next request would reach the window less a buffer, or the provider refuses it.
func trigger2(c *compact.Context) compact.Decision {
	window, buffer := window2(c), c.Value("buffer_tokens")
	if buffer == unset || buffer >= window {
		if buffer = window * c.Value("buffer_percent") / 100; window >= 2*c.Value("buffer_min") {
			buffer = max(buffer, c.Value("buffer_min"))
		}
	}
	d := compact.Decision{Counted: steps.Estimated, Limit: fmt.Sprintf("%s less a buffer of %s", view.Number(window), view.Number(buffer))}
	d.Threshold, d.Count = window-buffer, c.Size.Total()
	if request, usage, ok := c.LastUsage(); ok {
		d.Count, d.Counted = usage.Prompt+usage.Output, "the last recorded size, and an estimate of what has come since"
		for _, e := range compact.EntriesFrom(c.Entries, c.Transcript.Requests[request].Sent.Items) {
			if !e.Item.FromModel() {
				d.Count += estimate2(e)
			}
		}
	} else if h := historyOf(c); !slices.ContainsFunc(h.since, func(e compact.Entry) bool { return e.Item.FromModel() }) {
		d.Count, d.Counted = h.estimate(c, len(h.since)), "its own estimate, as no reply has given a size"
	}
	d.Fires = d.Count >= d.Threshold || c.On("overflow") || c.Size.Total() > c.Cut.Window
	return d
}

// history is a context as version 2 holds it.
type history struct {
	standing        []compact.Entry // part of its system prompt
	summary, recent []compact.Entry // the last checkpoint
	since           []compact.Entry
}

func historyOf(c *compact.Context) history {
	h := history{standing: compact.Standing(c.Entries)}
	isStanding, end := compact.SetOf(h.standing), 0
	if last := c.LastCompaction(); last != nil {
		if end = slices.IndexFunc(c.Entries, func(e compact.Entry) bool { return e.Item.ID >= last.To }); end < 0 {
			end = len(c.Entries)
		}
	}
	for i, e := range c.Entries {
		switch {
		case compact.IsSystem(e) || isStanding(e):
		case IsCompactionRecord(e):
			h.summary = append(h.summary, e)
		case i < end:
			h.recent = append(h.recent, e)
		default:
			h.since = append(h.since, e)
		}
	}
	return h
}

// tailStart is the index of the first message to keep, or their number.
func tailStart(messages []Message, keep int, keptBefore bool) int {
	fits := len(messages)
	for ; fits > 0; fits-- {
		if keep -= compact.Quarter(messages[fits-1].flatLength()); keep < 0 {
			break
		}
	}
	turns := TurnStarts(messages)
	if after, _ := slices.BinarySearch(turns, fits+1); after > 0 && turns[after-1] > 0 {
		return turns[after-1]
	} else if len(turns) > 0 && turns[len(turns)-1] > 0 {
		return turns[len(turns)-1]
	} else if keptBefore {
		return 0
	}
	return len(messages)
}

// tail2 marks whole turns to stay, from the one in which the budget runs out.
func tail2(c *compact.Context) compact.Outcome {
	h, keep := historyOf(c), c.Value("keep_tokens")
	messages := slices.DeleteFunc(Messages(h.since), func(m Message) bool { return m.flatLength() == 0 })
	kept := messages[tailStart(messages, keep, len(h.recent) > 0):]
	if len(kept) == 0 {
		return compact.Outcome{Brief: "none kept", Note: "OpenCode 2 keeps whole turns but not the first, and there is no other."}
	}
	tokens, what := 0, view.Plural(len(kept), "message")
	for _, m := range kept {
		tokens += compact.Quarter(m.flatLength())
	}
	if kept[0].user {
		what = view.Plural(len(TurnStarts(kept)), "turn")
	}
	rule := "It allows " + view.Number(keep) + ", and the rest of the turn in which they run out."
	if tokens < keep && len(kept) < len(messages) {
		rule = "The " + view.Number(keep) + " that it allows would reach into the first turn, and then it keeps only the last."
	}
	tail := compact.Where(EntriesOf(kept), func(e compact.Entry) bool { return flatLabel(e) != "" })
	return compact.Outcome{
		Changes: compact.Mark(tail, view.Stays, steps.AmongLatest), Brief: what + " kept",
		Note: fmt.Sprintf("It keeps %s, from %s on: %s tokens, without reasoning and with long tool results cut short. %s",
			what, tail[0].Item.Place(), view.Number(tokens), rule),
	}
}

// summarise2 replaces the history by a checkpoint.
func summarise2(c *compact.Context) compact.Outcome {
	h := historyOf(c)
	if !compact.HasConversation(h.since) {
		return steps.NothingToSummarise
	}
	given := slices.Concat(h.summary, h.recent, h.since)
	tail := compact.Where(given, func(e compact.Entry) bool { return compact.Stays(e) && flatLabel(e) != "" })
	if len(tail) == len(given) { // steps of another strategy have kept everything
		return steps.NothingToSummarise
	}
	written, replaced := steps.Summarise(c, summary.Opencode2, given), view.Plural(len(given)-len(tail), "item")
	outcome := compact.Outcome{
		Rebuild: slices.Concat(compact.ItemsOf(c.System(), h.standing),
			[]*transcript.Item{compact.NewItem(transcript.Summary, "", written.Name(), written.Text)}, compact.ItemsOf(tail)),
		Summary: written, Brief: replaced + " replaced", Note: fmt.Sprintf("One %s replaces %s.", written.Name(), replaced),
	}
	if len(tail) > 0 {
		outcome.Note += " What is kept follows it in the same message, as plain text."
	}
	for _, e := range tail {
		if text := flatText(e); text != e.Text {
			outcome.Changes = append(outcome.Changes, compact.Replace(e, text, view.Shortened,
				"among the latest messages, which keep only the start of a result and the name of an attachment"))
		}
	}
	sent := requestForm(c, h)
	outcome.SharesPrefix, outcome.SeesTail = sent != asText, sent == whole
	return outcome
}
