package recall

import (
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// ending is a statement that is no longer true.
type ending struct {
	*facts.Fact
	words string
	by    int // the entry that ended it
}

// findEndings lists the statements that ended and were not made again.
func (p *past) findEndings() {
	last, start := map[string]int{}, 0
	for _, source := range p.sources {
		index, items := source.Facts(), source.Transcript.Items
		for _, f := range index.All() {
			words := strings.TrimSpace(prose.Plain(f.Quote))
			isEnded := f.Until < len(items) && isOverturned(f, items[f.Until], index)
			if at, known := last[words]; known && (isEnded || f.Until > p.ended[at].by-start) && f.Kind == p.ended[at].Kind {
				p.ended[at].words = ""
			}
			if isEnded {
				last[words], p.ended = len(p.ended), append(p.ended, ending{f, words, start + f.Until})
			}
		}
		start += len(items)
	}
}

// isOverturned tells a fact that an item made untrue from one that only lost its interest there.
func isOverturned(f *facts.Fact, by *transcript.Item, index *facts.Index) bool {
	switch {
	case f.Revised:
		return false
	case f.Failed || f.Kind == view.FailureFact:
		failed := slices.ContainsFunc(index.StatedBy(by), func(g *facts.Fact) bool { return g.Failed || g.Kind == view.FailureFact })
		return by.Kind == transcript.Result && !by.Failed && !failed
	case f.IsInstruction():
		return !f.Doubtful && by.Kind != transcript.Summary
	}
	return f.Kind == view.DecisionFact || f.Kind == view.PlanFact || f.Kind == view.AgreedFact
}

// endingsOf lists what has ended of some text of an entry. A summary or a reply may repeat a statement, so its words count too.
func (p *past) endingsOf(at int, text string) (found []ending) {
	const telling, most, searched = 25, 3, 100_000
	item := p.entries[at].Item
	text = prose.Plain(clip.Head(text, searched))
	for _, e := range p.ended {
		if e.by <= at || e.words == "" || len(found) == most {
			continue
		}
		states := slices.Contains(e.Sources, item) || e.IsInstruction() && item.IsPrompt() // as in an origin
		isWhole := e.Failed || e.Kind == view.FailureFact || e.Kind == view.AgreedFact && item.Kind == transcript.Call
		if states && isWhole || (states || len(e.words) >= telling) && strings.Contains(text, clip.Head(e.words, 60)) {
			found = append(found, e)
		}
	}
	return found
}

func (p *past) endings(at int, text string) (lines string) {
	for _, e := range p.endingsOf(at, text) {
		by, what := &p.entries[e.by], "“"+clip.Line(e.words, 50)+"”"
		if e.Failed || e.Kind == view.FailureFact {
			what = "this failure"
		}
		if line := "[ended at " + p.place(by.file, by.line) + ": " + what + "]\n"; !strings.Contains(lines, line) {
			lines += line
		}
	}
	return lines
}
