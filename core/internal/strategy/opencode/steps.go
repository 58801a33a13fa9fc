package opencode

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"carryover/core/internal/compact"
	"carryover/core/internal/strategy/steps"
	"carryover/core/internal/summary"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// failedTurn splits off the turn whose request was refused, if it is to be replayed.
func failedTurn(c *compact.Context, messages []Message) (earlier, failed []Message) {
	turns := TurnStarts(messages)
	if !Overflows(c) || len(turns) < 2 {
		return messages, nil
	}
	last := turns[len(turns)-1]
	return messages[:last], messages[last:]
}

// TurnStarts lists the messages that start a turn.
func TurnStarts(messages []Message) []int {
	var starts []int
	for i, m := range messages {
		if m.user {
			starts = append(starts, i)
		}
	}
	return starts
}

// EntriesOf lists the entries of some messages.
func EntriesOf(messages []Message) []compact.Entry {
	groups := make([][]compact.Entry, len(messages))
	for i, m := range messages {
		groups[i] = m.entries
	}
	return slices.Concat(groups...)
}

// tailChoice is where the tail starts; at the end of the list if there is none.
type tailChoice struct {
	start, turns, tokens int
	split                int // messages kept of the turn that did not fit
}

func chooseTail(messages []Message, budget, mostTurns int) tailChoice {
	choice := tailChoice{start: len(messages)}
	for _, turn := range slices.Backward(TurnStarts(messages)) {
		if choice.turns == mostTurns || choice.tokens >= budget {
			break
		}
		end, length := choice.start, 0
		for choice.start > turn {
			longer := length + messages[choice.start-1].length()
			if choice.tokens+estimate(longer) > budget {
				break
			}
			choice.start, length = choice.start-1, longer
		}
		if choice.start < end {
			choice.tokens += estimate(length)
		}
		if choice.start > turn {
			choice.split = end - choice.start
			break
		}
		choice.turns++
	}
	return choice
}

// Tail marks the newest messages that fit the tail's budget to stay.
func Tail(c *compact.Context) compact.Outcome {
	budget := c.Value("preserve_recent_tokens")
	if budget == unset {
		budget = min(max(c.Decision.Threshold*c.Value("tail_percent")/100, c.Value("tail_min")), c.Value("tail_max"))
	}
	messages, failed := failedTurn(c, withRefused(c, Messages(c.Entries)))
	choice := chooseTail(messages, budget, c.Value("tail_turns"))
	if choice.start == 0 || choice.start == len(messages) {
		why := fmt.Sprintf("Not even the last message fits in %s tokens", view.Number(budget))
		if c.Value("tail_turns") == 0 || len(TurnStarts(messages)) == 0 {
			why = "No turn may be kept"
		} else if choice.start == 0 {
			why = fmt.Sprintf("The whole conversation fits in %s tokens, but opencode never keeps all of it",
				view.Number(budget))
		}
		note := why + ", so everything is summarised."
		if failed != nil {
			note = why + ", so none is kept. The earlier turns are summarised, and the work of the refused turn is lost."
		}
		return compact.Outcome{
			Changes: compact.Mark(EntriesOf(failed), view.Unseen, "it is part of the turn whose request was refused"), Brief: "none kept",
			Note: note,
		}
	}

	// The tail is a range of stored messages, so an older compaction inside it is sent again.
	tail := EntriesOf(slices.Concat(messages[choice.start:], failed))
	first := messages[choice.start].firstID()
	tail = append(tail, compact.Where(c.Entries, func(e compact.Entry) bool {
		return isOwnRecord(c) && IsCompactionRecord(e) && e.Item.ID >= first
	})...)
	var kept []string
	if choice.turns > 0 {
		kept = append(kept, view.Plural(choice.turns, "turn"))
	}
	if choice.split > 0 {
		kept = append(kept, view.Plural(choice.split, "message"))
	}
	what := strings.Join(kept, " and ")
	if choice.split > 0 {
		what += " from the end of a longer turn"
	}
	note := fmt.Sprintf("It keeps %s word for word, from %s on: %s of the %s tokens that it allows.",
		what, tail[0].Item.Place(), view.Number(choice.tokens), view.Number(budget))
	if failed != nil {
		note += " The turn that was refused stays too, on top of that."
	}
	return compact.Outcome{
		Changes: compact.Mark(tail, view.Stays, steps.AmongLatest), Brief: strings.Join(kept, " and ") + " kept", Note: note,
	}
}

// isOwnRecord reports whether the items' ids give the order in which the plan's agent stored them.
func isOwnRecord(c *compact.Context) bool {
	return c.Past == nil && c.Transcript.Format == cmp.Or(c.Plan.Extends, c.Plan.ID)
}

func headOf(c *compact.Context) []compact.Entry {
	return compact.Where(EntriesOf(Messages(c.Entries)), func(e compact.Entry) bool { return !compact.Stays(e) })
}

// Cap shows the summariser only the start of long results, and labels for media.
func Cap(c *compact.Context) compact.Outcome {
	var changes []compact.Change
	limit, capped, media := c.Value("result_cap"), 0, 0
	for _, e := range headOf(c) {
		switch length := e.Length(); {
		case e.Mark == view.Unseen:
		case e.Item.Kind == transcript.Media:
			media++
			changes = append(changes, compact.Change{Item: e.Item, Mark: view.Unseen, Reason: steps.LabelOnly(e.Item)})
		case e.Item.Kind == transcript.Thinking && length == 0:
			changes = append(changes, compact.Change{Item: e.Item, Mark: view.Unseen, Reason: "it has no readable text"})
		case e.Item.Kind == transcript.Result && !isToolError(e.Item) && length > limit:
			capped++
			note := clip.Truncated
			if c.Plan.Values["legacy_prompt"] != 0 { // not every strategy with this step has the switch
				note = fmt.Sprintf("\n[Tool output truncated for compaction: omitted %d chars]", length-limit)
			}
			changes = append(changes, compact.Change{Item: e.Item, Mark: view.Capped, Text: clip.Head(e.Text, limit) + note,
				Reason: fmt.Sprintf("the first %s of %s characters", view.Number(limit), view.Number(length))})
		}
	}
	if capped+media == 0 {
		outcome := compact.Skipped("nothing to cut",
			"The summariser gets no attachment, and no tool result over %s characters.", view.Number(limit))
		outcome.Changes = changes
		return outcome
	}
	var sees []string
	if capped > 0 {
		sees = append(sees, fmt.Sprintf("the first %s characters of %s", view.Number(limit), view.Plural(capped, "long result")))
	}
	if media > 0 {
		sees = append(sees, "the name of "+view.Plural(media, "attachment"))
	}
	return compact.Outcome{
		Changes: changes, Brief: view.Plural(capped+media, "item") + " cut short",
		Note: "The summariser sees only " + strings.Join(sees, ", and only ") + ". What is cut off cannot reach the summary.",
	}
}

// RequestTooLarge is the warning where the summary itself would be refused.
const RequestTooLarge = "The summary request is larger than the window. " +
	"The real opencode would stop with an error here; this shows what it set out to do."

// Summarise is SummariseTo, with opencode's own template.
func Summarise(c *compact.Context) compact.Outcome {
	if c.On("legacy_prompt") {
		return SummariseTo(c, summary.OpencodeLegacy)
	}
	return SummariseTo(c, summary.Opencode)
}

// SummariseTo replaces all but the tail by a marker and a summary.
func SummariseTo(c *compact.Context, template *summary.Template) compact.Outcome {
	head := headOf(c)
	given := slices.Concat(compact.Where(c.Entries, IsCompactionRecord), head)
	if !compact.HasConversation(head) {
		if summary.Previous(compact.Plain(given)) == "" {
			return steps.NothingToSummarise
		}
		head = given // it summarises its own summary
	}
	written := steps.Summarise(c, template, given)
	// The characters of its system prompt and instructions, and of more that come with an anchor.
	characters, anchoring := clip.Units(written.Template.Prompt.Text()), 922
	switch written.Template {
	case summary.Opencode:
		characters = 630 + 1250
	case summary.OpencodeLegacy:
		characters, anchoring = 823+1006, 130
	}
	for _, e := range compact.Where(given, func(e compact.Entry) bool { return !e.Hidden }) {
		if characters += clip.Units(e.Seen()); e.Item.Kind == transcript.Summary {
			characters += anchoring
		}
	}
	tail := compact.Where(c.Entries, compact.Stays)
	if isOwnRecord(c) {
		slices.SortStableFunc(tail, func(a, b compact.Entry) int { return a.Item.ID - b.Item.ID })
	}
	outcome := compact.Outcome{
		Rebuild: slices.Concat(compact.ItemsOf(c.System(), compact.Standing(c.Entries)), []*transcript.Item{
			compact.NewItem(transcript.Injected, transcript.Marker, "compaction marker", summary.MarkerQuestion),
			compact.NewItem(transcript.Summary, "", written.Name(), written.Text),
		}, compact.ItemsOf(tail)),
		Summary: written, Brief: view.Plural(len(head), "item") + " replaced",
		Note: fmt.Sprintf(
			"One %s, from a request of about %s tokens, replaces %s. They stay in the saved session, but the model no longer sees them.",
			written.Name(), view.Number(compact.Quarter(characters)), view.Plural(len(head), "item")),
	}
	if compact.Quarter(characters) > c.Cut.Window {
		outcome.Warning = RequestTooLarge
	}
	return outcome
}

// Continue adds the message that sets the agent going after an automatic compaction.
func Continue(c *compact.Context) compact.Outcome {
	if !c.Summarised() {
		return compact.Skipped("not needed", "With no summary, there is nothing to continue from.")
	}
	if !c.Decision.Fires {
		return compact.Skipped("waits for you", "Only an automatic compaction adds a message; otherwise opencode waits for you.")
	}
	if _, failed := failedTurn(c, Messages(c.StartEntries())); failed != nil {
		return compact.Outcome{
			Rebuild: append(compact.ItemsOf(c.Entries), copyOf(failed[0])...),
			Brief:   "your message is sent again", Note: "After a refused request, opencode sends your last message again, without attachments.",
		}
	}
	text := summary.ContinuePrompt
	if Overflows(c) {
		text = summary.OverflowPrompt + text
	}
	return compact.Outcome{
		Rebuild: steps.WithMessage(c, transcript.Continue, "continue", text),
		Brief:   "1 message added", Note: "opencode adds a message that tells the agent to go on, even if it had already given its answer.",
	}
}

// copyOf is a user's message part by part, with labels in place of its media.
func copyOf(m Message) (items []*transcript.Item) {
	for _, e := range m.entries {
		item := compact.NewItem(transcript.Injected, "", e.Item.Label, e.Text)
		switch {
		case e.Item.Kind == transcript.Media:
			item.Label, item.Text = "replayed attachment", e.Item.Attachment.Label()
		case e.Item.IsPrompt():
			item.Topic, item.Label = transcript.Replay, "replayed prompt"
		case e.Item.Topic == transcript.Continue:
			item.Topic = transcript.Continue
		}
		if item.Text != "" {
			items = append(items, item)
		}
	}
	return items
}
