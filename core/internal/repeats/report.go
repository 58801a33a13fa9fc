package repeats

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

const (
	deleteIt = "Delete it."
	moveIt   = "Move it to the system prompt."
	sendOnce = "Send it only on the first turn and after a compaction."
)

// kinds says how each kind of block is reported.
var kinds = map[kind]view.Repeat{
	ofSystem: {Title: "A copy of the system prompt", Fix: deleteIt},
	ofItself: {Title: "Repeated block", Fix: sendOnce},
	history: {
		Title: "Re-sent history", Duplicates: "earlier messages that the model still had",
		Fix: sendOnce + " In between, send only messages that the model has not seen.",
	},
	metadata: {
		Title: "Static metadata", Duplicates: "the same fields in earlier turns; the fields that change are not counted",
		Fix: "Send these fields only on the first turn, after a compaction and when they change.",
	},
	nearCopy: {
		Title: "Near-duplicate", Duplicates: "the same words in earlier turns, with other numbers",
		Fix: "Move the wording to the system prompt, and send only the values.",
	},
	summarise: {
		Title: "Summary beside the thread", Kind: string(nearCopy),
		Duplicates: "the thread that it summarises, which the model still had",
		Fix:        "Delete it, or send it only on the first turn and after a compaction.",
	},
	growing: {
		Title: "Growing list", Duplicates: "its own earlier entries; a new entry is not counted",
		Fix: "Split it into active and archived entries, and send only the active ones.",
	},
}

// blockTotal adds up one block over the transcript.
type blockTotal struct {
	block         *block
	first         *transcript.Item // that holds it
	tokens, count int              // of the needless copies
	needed        map[int]bool     // by turn: whether all of it was needed there

	example     string
	exampleItem *transcript.Item
}

// Sizer counts tokens, and finds an item's place.
type Sizer struct {
	Count func(string) int
	Place func(*transcript.Item) view.Position
}

// Report sizes each block, and projects it over so many turns. The priorities are left to the caller.
func (r *Review) Report(turns int, sizer Sizer) view.Repeats {
	const longestExample, fewestTokens = 8000, 3
	report := view.Repeats{Turns: r.turns, ProjectedTurns: turns, Blocks: []view.Repeat{}}
	for _, a := range r.totals(sizer.Count) {
		repeat := r.describe(a)
		if repeat.TokensPerTurn < fewestTokens || repeat.Copies < fewestCopies-1 {
			continue
		}
		repeat.Projected, repeat.Position = repeat.TokensPerTurn*turns, sizer.Place(a.exampleItem)
		if repeat.Text = a.example; len(repeat.Text) > longestExample {
			repeat.Text = clip.Head(repeat.Text, longestExample) + "…"
		}
		report.Blocks = append(report.Blocks, repeat)
		report.TokensPerTurn += repeat.TokensPerTurn
		report.Total += repeat.Total
		report.Projected += repeat.Projected
	}
	slices.SortStableFunc(report.Blocks, func(a, b view.Repeat) int { return b.Total - a.Total })
	return report
}

func (r *Review) describe(a *blockTotal) view.Repeat {
	repeat := kinds[a.block.kind]
	repeat.Kind, repeat.Copies, repeat.Total = cmp.Or(repeat.Kind, string(a.block.kind)), a.count, a.tokens
	// The average leaves out the turns in which a copy could not have been needless.
	turns := r.turns
	for _, needed := range a.needed {
		if needed {
			turns--
		}
	}
	if _, inFirstTurn := a.needed[0]; !inFirstTurn && a.block.kind != ofSystem && a.block.kind != ofItself {
		turns--
	}
	turns = max(1, turns)
	repeat.TokensPerTurn = (a.tokens + turns/2) / turns

	switch a.block.kind {
	case ofSystem:
		source := a.block.source
		repeat.Duplicates = fmt.Sprintf("the %s, at %s", clip.Line(cmp.Or(source.Label, "system prompt"), 60), source.Place())
	case ofItself:
		repeat.Duplicates = "its own first copy, at " + a.first.Place()
		if 5*len(a.needed) >= 4*r.turns {
			repeat.Fix = moveIt
		}
	}
	return repeat
}

// totals follows the recorded history, compactions included, as Once would.
func (r *Review) totals(count func(string) int) []*blockTotal {
	var totals []*blockTotal
	byBlock := map[*block]*blockTotal{}
	once, compactions := r.Once(), r.transcript.Compactions
	for _, item := range r.transcript.Items {
		for ; len(compactions) > 0 && compactions[0].From <= item.ID; compactions = compactions[1:] {
			if !compactions[0].Partial {
				once.Compacted(compactions[0].Entries)
			}
		}
		found, needless := once.findNeedless(item)
		if found == nil {
			continue
		}
		examples := map[*blockTotal][]string{}
		for from, to := 0, 0; from < len(needless); from = to {
			b := found.pieces[from].block
			for to = from + 1; to < len(needless) && found.pieces[to].block == b && needless[to] == needless[from] &&
				strings.TrimSpace(item.Text[found.pieces[to-1].to:found.pieces[to].from]) == ""; {
				to++
			}
			a := byBlock[b]
			if a == nil {
				a = &blockTotal{block: b, first: item, needed: map[int]bool{}}
				byBlock[b], totals = a, append(totals, a)
			}
			wasNeeded, seen := a.needed[found.turn]
			if a.needed[found.turn] = !needless[from] && (wasNeeded || !seen); needless[from] {
				text := item.Text[found.pieces[from].from:found.pieces[to-1].to]
				a.tokens, examples[a] = a.tokens+count(text), append(examples[a], text)
			}
		}
		for a, texts := range examples {
			a.count++
			if example := strings.Join(texts, "\n"); len(example) > len(a.example) {
				a.example, a.exampleItem = example, item
			}
		}
	}
	return totals
}
