package findings

import (
	"cmp"
	"fmt"

	"carryover/core/internal/provider"
	"carryover/core/view"
)

var compactionLoop = Check{
	Name: "compaction-loop",
	Doc:  "An automatic compaction within 3 requests of the one before.",
	Harm: view.Waste,
	Run: func(p *Pass) {
		const fewestRequests = 4
		f := view.Finding{Title: "Compaction loops"}
		previous := -1
		for i, c := range p.Compactions {
			if c.Partial {
				continue
			}
			if previous >= 0 && c.Trigger != "manual" && p.requestAfter(i)-p.requestAfter(previous) < fewestRequests && p.underPressure(i) {
				f.Positions, f.Tokens = append(f.Positions, p.atCompaction(i)), f.Tokens+p.sizeBefore(i)
			}
			if c.From > 0 { // one that opens the file happened long before
				previous = i
			}
		}
		f.Explanation = view.Plural(len(f.Positions), "compaction") + " came within 3 requests of the one before. " +
			"Each round sends the whole context to the summariser, and summarises the last summary."
		f.Fix = "Find what refills the context at once, usually one large result or file, and read it in parts. " +
			"If nothing does, the trigger is too close to the fixed overhead: raise it."
		p.Report(f)
	},
}

var weakCompaction = Check{
	Name: "weak-compaction",
	Doc:  "An automatic compaction that leaves more than two thirds of the context.",
	Harm: view.Waste,
	Run: func(p *Pass) {
		f := view.Finding{Title: "Compaction frees too little"}
		for i, c := range p.Compactions {
			if c.Partial || c.From == 0 || c.Trigger == "manual" || !p.underPressure(i) {
				continue
			}
			before, after := p.sizeBefore(i), p.sizeAfter(i)
			if 3*after <= 2*before {
				continue
			}
			if len(f.Positions) == 0 {
				f.Explanation = fmt.Sprintf("The compaction at %s went from %s tokens to %s. "+
					"It paid for a summary and lost detail, for little room in return.",
					c.Place(), view.Number(before), view.Number(after))
			}
			f.Positions, f.Tokens = append(f.Positions, p.atCompaction(i)), f.Tokens+after
		}
		f.Fix = "Keep a shorter tail, re-attach fewer files, or cut the fixed overhead. " +
			"The budget just after the compaction shows which is largest."
		p.Report(f)
	},
}

// underPressure reports whether the agent compacted by itself. Where the file
// does not say, a context under half the window was compacted on request.
func (p *Pass) underPressure(compaction int) bool {
	return p.Compactions[compaction].Trigger == "auto" || 2*p.sizeBefore(compaction) >= p.Window
}

func (p *Pass) sizeBefore(compaction int) int {
	if recorded := p.Compactions[compaction].Tokens; recorded > 0 {
		return recorded
	}
	return p.Size(p.Before(compaction)).Total()
}

// sizeAfter leaves out what arrived between the compaction and the next request.
func (p *Pass) sizeAfter(compaction int) int {
	point := p.Before(compaction)
	point.Items, point.Compactions = p.Compactions[compaction].To, compaction+1
	request := p.requestAfter(compaction)
	if request == len(p.Requests) || p.Requests[request].Sent.Compactions != point.Compactions {
		return p.Size(point).Total()
	}
	size := p.Prompt(request)
	for _, item := range p.Items[point.Items:max(point.Items, p.Requests[request].Sent.Items)] {
		size -= p.Tokens(item)
	}
	return size
}

var summaryOverflow = Check{
	Name: "summary-overflow",
	Doc:  "A history that leaves under 4,500 tokens of the window, which a summary's instruction and answer need.",
	Harm: view.Broken,
	Run: func(p *Pass) {
		const room = 4500
		fix := "Compact earlier, or clear the largest tool results before the summary is asked for."
		size := p.Size(p.End()).Total()
		now := view.Finding{Priority: view.High, Title: "The history is too large for its own summary", Tokens: size}
		now.Strategy, now.Fix = ownStrategy, fix+" The strategy carryover needs no such request."
		if size+room > p.Window && len(p.Last) > 0 && p.Stuck.Cause != provider.TooLong {
			now.Positions = append(now.Positions, p.atItem(p.Last[len(p.Last)-1].Item))
			now.Explanation = fmt.Sprintf("The history ends at about %s tokens, in a window of %s. "+
				"With an instruction and room for the answer, a request to summarise it would be refused, or sent without its oldest part.",
				view.Number(size), view.Number(p.Window))
		}
		p.Report(now)

		past := view.Finding{Priority: view.Medium, Title: "The history was too large for its own summary", Fix: fix}
		for i, c := range p.Compactions {
			if c.Partial || c.From == 0 {
				continue
			}
			if size := p.sizeBefore(i); size+room > p.Window {
				past.Positions, past.Tokens = append(past.Positions, p.atCompaction(i)), past.Tokens+size+room-p.Window
				past.Explanation = cmp.Or(past.Explanation, fmt.Sprintf("At %s the history was about %s tokens, in a window of %s. "+
					"That leaves too little for an instruction and a summary, so the summariser may not have seen all of it.",
					c.Place(), view.Number(size), view.Number(p.Window)))
			}
		}
		p.Report(past)
	},
}
