package opencode

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"carryover/core/internal/compact"
	"carryover/core/internal/strategy/steps"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// form is how version 2 sends the history for a summary: in the first of these that fits.
type form int

const (
	whole form = iota
	withoutTail
	asText
)

// stage is how much a turn has lost, in a history that is sent as text.
type stage int

const (
	noReasoning stage = iota
	shortResults
	noResults // and short calls
	onlyPrompts
	nothing
)

// requestRoom is the tokens that the history may take: whole, and in any other form.
func requestRoom(c *compact.Context, h history) (whole, reduced int) {
	// The characters of its instruction, the first time and later, and of a reminder that it may have to add.
	const first, later, reminder = 2723, 3347, 166
	const reply, shareAfterRefusal = 16_000, 85
	reduced = c.Decision.Threshold
	whole = max(reduced, window2(c)-min(reply, c.Cut.MaxOutput))
	if Overflows(c) {
		reduced = min(reduced, c.Decision.Count*shareAfterRefusal/100)
		whole = reduced
	}
	instruction := compact.Quarter(first) + compact.Quarter(reminder)
	if len(h.summary) > 0 {
		instruction = compact.Quarter(later) + compact.Quarter(reminder)
	}
	return whole - instruction, reduced - instruction
}

// headLength is how many of the entries since the checkpoint come before the tail.
func (h history) headLength() int {
	at := slices.IndexFunc(h.since, compact.Stays)
	if at < 0 {
		return len(h.since)
	}
	// A reply's reasoning does not stay, but is part of its message.
	for at > 0 && h.since[at-1].Item.Kind == transcript.Thinking && h.since[at-1].Item.Request == h.since[at].Item.Request {
		at--
	}
	return at
}

func requestForm(c *compact.Context, h history) form {
	size := c.Decision.Count
	if Overflows(c) {
		size = h.estimate(c, len(h.since))
	}
	switch room, reduced := requestRoom(c, h); {
	case size <= room:
		return whole
	case h.estimate(c, h.headLength()) <= reduced:
		return withoutTail
	}
	return asText
}

// cap2 shows the summariser everything, or else as much as fits.
func cap2(c *compact.Context) compact.Outcome {
	h := historyOf(c)
	form := requestForm(c, h)
	if form == whole || !compact.HasConversation(h.since) {
		return compact.Skipped("it all fits", "The summariser is given the whole conversation, with the latest messages and nothing cut.")
	}
	tail := h.since[h.headLength():]
	outcome := compact.Outcome{
		Changes: slices.Concat(compact.Mark(tail, view.Unseen, "the summary request had no room for the latest messages"),
			compact.Mark(compact.Where(tail, compact.Stays), view.Stays, steps.AmongLatest)),
		Brief: "only the older messages",
		Note:  "The whole conversation is too large for the summary request, so the summariser is given only what is not kept.",
	}
	if form == withoutTail {
		return outcome
	}
	turns, fits := reduce(c, h)
	if !fits {
		outcome.Warning = "The summary request cannot be cut down to fit. OpenCode 2 would send it all the same, and may be refused."
		return outcome
	}
	worst := noReasoning
	for _, t := range turns {
		outcome.Changes, worst = append(outcome.Changes, t.marks(c.Value("result_cap"))...), max(worst, t.stage)
	}
	outcome.Brief = "cut down to fit"
	outcome.Note += " That goes as plain text, without " + [...]string{
		"reasoning or attachments.",
		"reasoning, attachments or, from the oldest turn on, the middle of long tool results.",
		"reasoning, attachments or, from the oldest turn on, tool results.",
		"reasoning, attachments, tool results or, from the oldest turn on, replies.",
		"replies, and without the oldest turns.",
	}[worst]
	return outcome
}

// turn is a prompt with its replies, or the last checkpoint's tail, which is sent whole or not at all.
type turn struct {
	entries []compact.Entry
	recent  bool
	stage   stage
	tokens  [nothing + 1]int // at each stage
}

// reduce takes each turn to the next stage, oldest first, until the history fits. The last turn is never left out.
func reduce(c *compact.Context, h history) (turns []turn, fits bool) {
	size := func(length int) int {
		if length <= 0 {
			return 0
		}
		return compact.Quarter(length) + 1
	}
	if n := size(h.recentLength()); n > 0 {
		turns = append(turns, turn{entries: h.recent, recent: true, tokens: [...]int{n, n, n, n, 0}})
	}
	messages := Messages(h.since[:h.headLength()])
	for from, to := 0, 1; from < len(messages); from, to = to, to+1 {
		for to < len(messages) && !messages[to].user {
			to++
		}
		t := turn{entries: EntriesOf(messages[from:to])}
		for s := range nothing {
			t.tokens[s] = size(t.length(s, c.Value("result_cap")))
		}
		turns = append(turns, t)
	}

	_, room := requestRoom(c, h)
	room -= h.system(c) + compact.Quarter(h.checkpointLength(0))
	omitted := fmt.Sprintf("[%s omitted]\n\n", view.Plural(len(turns), "older exchange"))
	room -= compact.Quarter(len(omitted))
	for _, t := range turns {
		room -= t.tokens[noReasoning]
	}
	for s := shortResults; s <= nothing; s++ {
		for i := 0; i < len(turns) && room < 0; i++ {
			if t := &turns[i]; i < len(turns)-1 || t.tokens[s] > 0 {
				room, t.stage = room+t.tokens[t.stage]-t.tokens[s], s
			}
		}
	}
	return turns, room >= 0 && len(turns) > 0
}

// shown is what the summariser is given of an entry's text at a stage, if anything.
func shown(e compact.Entry, s stage, limit int) (text string, sent bool) {
	kind := e.Item.Kind
	switch {
	case s == nothing, kind == transcript.Thinking, kind == transcript.Media,
		s >= noResults && kind == transcript.Result, s == onlyPrompts && e.Item.FromModel():
		return "", false
	case s == onlyPrompts, s == noResults && kind == transcript.Call, s == shortResults && kind == transcript.Result:
		return bothEnds(e.Text, limit), true
	}
	return e.Text, true
}

func (t turn) length(s stage, limit int) int {
	length := -len("\n")
	for _, e := range t.entries {
		text, sent := shown(e, s, limit)
		label, item := flatLabel(e), e.Item
		switch {
		case label == "", !sent && s == onlyPrompts:
		case item.Kind == transcript.Media && item.Tool == nil:
			length += len("[ omitted]\n") + len(item.Attachment.Type)
		case item.Kind == transcript.Media && s < noResults:
			length += clip.Units(item.Attachment.Label()) + len(label)
		case item.Kind == transcript.Result && !sent:
			length += len(label) + len(" omitted") - len(": ")
		case item.Kind == transcript.Result && isToolError(item):
			length += len(label) + errorLength(text)
		case sent && text != "":
			length += clip.Units(label) + clip.Units(text)
		}
	}
	return length
}

func (t turn) marks(limit int) (changes []compact.Change) {
	const reason = "the summary request had no room for it"
	if t.recent && t.stage < nothing {
		return nil
	}
	for _, e := range t.entries {
		switch text, sent := shown(e, t.stage, limit); {
		case !sent && e.Item.Kind == transcript.Media && t.stage < noResults:
			changes = append(changes, compact.Change{Item: e.Item, Mark: view.Unseen, Reason: steps.LabelOnly(e.Item)})
		case !sent:
			changes = append(changes, compact.Change{Item: e.Item, Mark: view.Unseen, Reason: reason})
		case text != e.Text:
			changes = append(changes, compact.Change{Item: e.Item, Mark: view.Capped, Text: text,
				Reason: "the first and last " + view.Plural(limit/2, "character")})
		}
	}
	return changes
}

// bothEnds cuts the middle out of a text over a limit, in code points.
func bothEnds(text string, limit int) string {
	over := utf8.RuneCountInString(text) - limit
	if over <= 0 {
		return text
	}
	points := []rune(text)
	return fmt.Sprintf("%s\n[… %d characters omitted …]\n%s", string(points[:limit/2]), over, string(points[limit/2+over:]))
}
