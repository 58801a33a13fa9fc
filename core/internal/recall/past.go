package recall

import (
	"cmp"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/facts/shell"
	"carryover/core/internal/notes"
	"carryover/core/internal/summary"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/markdown"
	"carryover/core/internal/text/pathname"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// past is the items of every source, in the order of time.
type past struct {
	sources []Source
	entries []entry
	ended   []ending
	budget  int
	count   func(string) int
}

// entry is an item, with its place in the past.
type entry struct {
	*transcript.Item
	source int
	file   string // that holds it, which for an inherited item is not its source's
	line   int

	text       string // what is searched
	first, end int    // its passages
}

func newPast(sources []Source, budget int, count func(string) int) *past {
	p := &past{sources: sources, budget: budget, count: count}
	for i, source := range sources {
		for _, item := range source.Transcript.Items {
			e := entry{Item: item, source: i, file: source.Name, line: item.Line}
			if item.Origin != nil {
				e.file, e.line = item.Origin.File, item.Origin.Line
			}
			p.entries = append(p.entries, e)
		}
	}
	p.findEndings()
	return p
}

// name is that of the session that asks.
func (p *past) name() string { return p.sources[len(p.sources)-1].Name }

// read gives each entry the text to search, unless it is a trace of recall or a copy of an earlier entry.
func (p *past) read() {
	seen, recalls := map[string]int{}, map[*transcript.Tool]int{}
	for i := range p.entries {
		e := &p.entries[i]
		if isTrace(e.Item) || recalls[e.Tool] > 0 {
			if e.Tool != nil {
				recalls[e.Tool]++
			}
			continue
		}
		const brief = 20 // bytes: a "yes" is said again, not copied
		text := readable(e.Item)
		at, known := seen[text]
		known = known && (e.isCopy() || len(text) > brief && p.entries[at].source < e.source && p.entries[at].Kind == e.Kind)
		if !known && !p.abridges(e) {
			e.text, seen[text] = text, i
		}
	}
}

func (e *entry) isCopy() bool { return e.Carried || e.Topic == transcript.Replay }

// abridges reports whether an entry is what a state made of an earlier source: its notes, or an item cut short.
func (p *past) abridges(e *entry) bool {
	if e.source == 0 || e.Kind == transcript.Summary {
		return e.source > 0 && notes.Are(e.Item)
	}
	match := wholePointer.Groups(clip.Tail(e.Text, 1000))
	if match == nil {
		return false
	}
	for _, earlier := range p.sources[:e.source] {
		if isNamed(earlier.Name, strings.TrimSuffix(match[2], ".")) {
			return true
		}
	}
	return false
}

// readable is an item's text without the frame that the agent stores it in.
func readable(item *transcript.Item) string {
	text := item.Original()
	switch {
	case item.Attachment != nil:
		return item.Attachment.Label()
	case item.IsPrompt():
		return prose.Typed(text)
	case item.Kind == transcript.Summary:
		return summary.Unframed(text)
	case item.Kind == transcript.Call:
		return facts.InputText(text)
	case item.Kind == transcript.Result && item.Tool.Class == transcript.ShellTool && item.Full == "":
		text = cmp.Or(shell.Output(item), text)
	}
	if item.Kind == transcript.Result && strings.Contains(clip.Head(text, 100), `{"`) { // JSON, whose strings may be whole reports
		return facts.Unescaped(text)
	}
	return text
}

// isSpoken reports whether the user or the agent said it to the other.
func (e *entry) isSpoken() bool { return e.IsPrompt() || e.Kind == transcript.Assistant }

func (p *past) speaker(e *entry) string {
	switch {
	case e.IsPrompt():
		return "user"
	case e.Kind == transcript.Assistant:
		return "agent"
	case e.Kind == transcript.Thinking:
		return "agent's thinking"
	case e.Kind == transcript.Summary:
		return "summary"
	case e.Kind == transcript.Media:
		return "attachment"
	case e.Tool == nil:
		return "harness"
	}
	speaker := clip.Line(e.Tool.Name, 40) + " " + string(e.Kind)
	if e.Failed {
		speaker = "failed " + speaker
	}
	// A command is the text of its call, so only its result repeats it.
	if target := p.relative(e, e.Tool.Target); target != "" && (e.Kind == transcript.Result || e.Tool.Class == transcript.EditTool) {
		const longest = 70
		if short := clip.Tail(target, longest); short != target && e.Tool.Class != transcript.ShellTool && len(e.Tool.Paths) == 1 {
			target = "…" + short // a path says most at its end
		}
		speaker += " " + markdown.Span(clip.Line(target, longest+1))
	}
	return speaker
}

func (p *past) relative(e *entry, text string) string {
	return pathname.Relative(text, p.sources[e.source].Transcript.Directory)
}
