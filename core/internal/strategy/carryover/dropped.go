package carryover

import (
	"maps"
	"slices"
	"strings"

	"carryover/core/internal/compact"
	"carryover/core/internal/notes"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// dropped is what the user has removed, with what the harness made of it.
type dropped struct {
	items     map[*transcript.Item]bool
	summaries map[*transcript.Item]bool // that may quote one of the items
	quotes    []string                  // the sentences of the dropped messages, by which a summary's line is known to repeat one
}

// shortestQuote keeps a dropped "yes" from taking every text that has the word.
const shortestQuote = 12

// longestQuote lets a sentence be known where the notes have shortened it.
const longestQuote = 60

func findDropped(past []*transcript.Item, pins map[int]bool) dropped {
	d := dropped{items: map[*transcript.Item]bool{}, summaries: map[*transcript.Item]bool{}}
	var texts []string
	tools, pinned := map[*transcript.Tool]bool{}, map[*transcript.Item]bool{}
	for _, id := range slices.Sorted(maps.Keys(pins)) {
		switch {
		case id < 0 || id >= len(past):
		case pins[id]:
			pinned[past[id]] = true
		default:
			item := past[id]
			d.items[item], tools[item.Tool] = true, item.Tool != nil
			if texts = append(texts, prose.Typed(item.Text)); item.IsPrompt() || item.Kind == transcript.Assistant {
				d.quotes = append(d.quotes, quotesOf(prose.Typed(item.Text))...)
			} else if item.Tool != nil && item.Tool.Class == transcript.ShellTool {
				d.quotes = append(d.quotes, quotesOf(item.Tool.Target)...)
			}
		}
	}
	if len(d.items) == 0 {
		return d
	}
	for _, item := range past {
		if tools[item.Tool] && !d.items[item] { // a copy of a result goes with its call too
			texts = append(texts, item.Text)
		}
	}
	seen := false
	for i, item := range past {
		switch {
		case d.items[item] || tools[item.Tool]:
			d.items[item], seen = true, true
		case pinned[item]:
		case item.Kind == transcript.Summary && seen && !notes.Are(item): // a model may have put it in any words
			d.items[item] = true
		case item.Kind == transcript.Summary:
			if notes.Are(item) || d.strike(item.Text) != item.Text { // notes also tell of the tail below them
				d.summaries[item] = true
			}
		case isCopy(item, texts) || i > 0 && d.items[past[i-1]] && expands(item, past[i-1]):
			d.items[item] = true
		}
	}
	return d
}

// isCopy reports whether the harness has repeated one of the texts in an item.
func isCopy(item *transcript.Item, texts []string) bool {
	return (item.Carried || item.Kind == transcript.Injected) && slices.ContainsFunc(texts, func(text string) bool {
		return text != "" && prose.Typed(item.Text) == text || len(text) >= shortestQuote && strings.Contains(item.Text, text)
	})
}

// expands reports whether an item is what the slash command before it stands for, which holds its arguments.
func expands(item, command *transcript.Item) bool {
	return item.Kind == transcript.Injected && command.Kind == transcript.User && strings.HasPrefix(command.Text, "<command-")
}

func quotesOf(text string) []string {
	quotes := prose.Sentences(text)
	for line := range strings.Lines(text) {
		quotes = append(quotes, line)
	}
	for i, quote := range quotes {
		quotes[i] = clip.Head(strings.TrimRight(strings.TrimSpace(quote), ".!?"), longestQuote)
	}
	return slices.DeleteFunc(quotes, func(quote string) bool { return len(quote) < shortestQuote || strings.HasPrefix(quote, "#") })
}

// strike removes the lines of a summary that quote a dropped message.
func (d dropped) strike(summary string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(summary, "\n"), func(line string) bool {
		return slices.ContainsFunc(d.quotes, func(quote string) bool { return strings.Contains(line, quote) })
	}), "\n")
}

func (d dropped) has(e compact.Entry) bool { return d.items[e.Item] }

// hides is true of what a model that writes the narrative must not see.
func (d dropped) hides(e compact.Entry) bool { return d.items[e.Item] || d.summaries[e.Item] }

// removeFrom takes what was dropped out of all that a state is made from. A drop wins over any pin.
func (d dropped) removeFrom(past []*transcript.Item) []*transcript.Item {
	if len(d.items) == 0 {
		return past
	}
	var kept []*transcript.Item
	for _, item := range past {
		switch {
		case d.items[item]:
		case d.summaries[item]:
			edited := *item
			edited.Text, edited.Full, edited.Pinned = d.strike(item.Text), "", false
			kept = append(kept, &edited)
		default:
			kept = append(kept, item)
		}
	}
	return kept
}

func (d dropped) ids() []int {
	var ids []int
	for _, set := range []map[*transcript.Item]bool{d.items, d.summaries} {
		for item := range set {
			ids = append(ids, item.ID)
		}
	}
	slices.Sort(ids)
	return ids
}
