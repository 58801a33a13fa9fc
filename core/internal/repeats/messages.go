package repeats

import (
	"slices"
	"strings"

	"carryover/core/transcript"
)

// longestRead is how much of one message is reviewed, in bytes.
const longestRead = 1 << 20

// message is an item, split for the review.
type message struct {
	item  *transcript.Item
	turn  int // counted from 0
	lines []*line
	// sentApart is set where another prompt of the turn says something new, as when a harness sends its text apart.
	sentApart bool
}

func (m *message) isReply() bool { return m.item.Kind == transcript.Assistant }

// isTyped reports whether a person's own words may be among the text.
func (m *message) isTyped() bool { return m.item.IsPrompt() }

// noteSentApart needs to know which lines are quotations.
func (f *finder) noteSentApart() {
	isNew := func(m *message) bool {
		return slices.ContainsFunc(m.lines, func(l *line) bool { return l.tally.first == m && !l.tally.wasQuoted && l.isProse() })
	}
	news := map[int]bool{}
	for _, m := range f.messages {
		news[m.turn] = news[m.turn] || m.isTyped() && isNew(m)
	}
	for m := range f.inputs {
		m.sentApart = news[m.turn] && !isNew(m)
	}
}

// attached names the injected items that quote a file or a command's output.
// Like tool results they are data, and a line cut from them would mislead.
var attached = []string{
	"file", "edited text file", "selected lines in ide", "directory", "diagnostics", "ide selection", "ide diagnostics",
	"local command stdout", "local command stderr", "bash stdout", "bash stderr",
}

// gather sorts a transcript's items into the system prompt and the messages of
// each turn. A turn starts with a prompt, and with what is injected just before it.
func gather(t *transcript.Transcript) *finder {
	f := &finder{}
	standing := systemPrompt(t)
	// An agent sends its setup again when that changes, which is no repeat unless it is often.
	uses, prompts := map[string]int{}, 0
	for _, item := range t.Items {
		if uses[item.Label]++; item.IsPrompt() {
			prompts++
		}
	}
	turn, sinceReply, answered := 0, 0, false
	for _, item := range t.Items {
		if item.Carried {
			continue
		}
		if item.IsPrompt() || item.Topic == transcript.Continue {
			if answered || len(t.Requests) == 0 && f.turns > 0 {
				turn++
				for _, m := range f.messages[sinceReply:] {
					m.turn = turn
				}
			}
			f.turns, answered = turn+1, false
		}
		from, to := 0, min(len(item.Text), longestRead)
		switch item.Kind {
		case transcript.System, transcript.Injected:
			if standing[item] {
				f.prompt, to = append(f.prompt, item), 0
			} else if slices.Contains(attached, item.Label) || item.Topic == transcript.Setup && uses[item.Label] < max(2*fewestCopies, prompts/2) {
				to = 0
			}
		case transcript.Result:
			from, to = trailingReminders(item.Text), len(item.Text)
		case transcript.User, transcript.Assistant:
		default:
			to = 0
		}
		if from < to {
			f.messages = append(f.messages, &message{item: item, turn: turn, lines: split(item.Text[:to], from)})
		}
		if item.FromModel() || item.Kind == transcript.Result || len(t.Requests) == 0 && item.IsPrompt() {
			sinceReply, answered = len(f.messages), f.turns > 0
		}
	}
	f.turns = max(1, f.turns)
	return f
}

// systemPrompt is the standing instructions ahead of the first reply.
func systemPrompt(t *transcript.Transcript) map[*transcript.Item]bool {
	standing := map[*transcript.Item]bool{}
	var leading []*transcript.Item
	replied, later := false, 0
	for _, item := range t.Items {
		replied = replied || item.FromModel()
		switch isPlain := item.Kind == transcript.System && item.Topic == ""; {
		case isPlain && replied:
			later++
		case isPlain:
			leading, standing[item] = append(leading, item), true
		case item.Kind == transcript.System || item.Topic == transcript.Rules:
			standing[item] = !replied
		}
	}
	// Where each turn brings system messages of its own, so did the first.
	if later >= fewestCopies-1 {
		for _, item := range leading[min(1, len(leading)):] {
			standing[item] = false
		}
	}
	return standing
}

// trailingReminders is where the reminders that a harness appended to a result
// start, or the result's end.
func trailingReminders(text string) int {
	const opening, closing, longest = "<system-reminder>", "</system-reminder>", 1 << 14
	from, floor := len(text), max(0, len(text)-longest)
	for strings.HasSuffix(strings.TrimSpace(text[floor:from]), closing) {
		at := strings.LastIndex(text[floor:from], opening)
		if at < 0 {
			break
		}
		from = floor + at
	}
	return from
}
