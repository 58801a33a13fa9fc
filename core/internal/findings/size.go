package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/pathname"
	"carryover/core/transcript"
	"carryover/core/view"
)

var overhead = Check{
	Name: "fixed-overhead",
	Doc:  "A system prompt, tool definitions and project rules that take a quarter of the window or more.",
	Harm: view.Waste,
	Run: func(p *Pass) {
		size := p.estimator.Measure(p.Last)
		f := view.Finding{Title: "Fixed overhead eats the window", Tokens: size.Fixed}
		largest := -1
		for i, e := range p.Last {
			if topic := e.Item.Topic; e.Item.Kind == transcript.System || topic == transcript.Rules || topic == transcript.Setup {
				if f.Tokens += size.Each[i]; largest < 0 || size.Each[i] > size.Each[largest] {
					largest = i
				}
			}
		}
		if 4*f.Tokens < p.Window {
			return
		}
		f.Priority = WastePriority(f.Tokens, min(p.sessionSize, p.Window)) // it is paid again in each window
		f.Explanation = fmt.Sprintf("About %s tokens, %d%% of the window, go with every request, and no compaction frees them.",
			view.Number(f.Tokens), percent(f.Tokens, p.Window))
		if size.Fixed > 0 {
			f.Explanation += fmt.Sprintf(" Of those, %s are in no file: the system prompt and tool definitions, as the recorded usage implies.",
				view.Number(size.Fixed))
		}
		if largest >= 0 && (2*size.Fixed < f.Tokens || len(p.Requests) == 0) {
			f.Positions = append(f.Positions, p.atItem(p.Last[largest].Item))
		} else if len(p.Requests) > 0 {
			f.Positions = append(f.Positions, p.atRequest(0))
		}
		f.Fix = "Switch off the MCP servers and tools that this work does not use, " +
			"and move long project rules into files that are read when needed."
		p.Report(f)
	},
}

// mostApart is how many findings one check makes of things that differ only in size.
const mostApart = 5

// reportLargest reports the largest findings one by one, and the rest together.
func (p *Pass) reportLargest(all []view.Finding, rest func(n int) view.Finding) {
	slices.SortStableFunc(all, func(a, b view.Finding) int { return b.Tokens - a.Tokens })
	if len(all) > mostApart {
		others := rest(len(all) - mostApart + 1)
		for _, f := range all[mostApart-1:] {
			others.Positions, others.Tokens = append(others.Positions, f.Positions...), others.Tokens+f.Tokens
		}
		all = append(all[:mostApart-1], others)
	}
	for _, f := range all {
		p.Report(f)
	}
}

var hugeResult = Check{
	Name: "huge-result",
	Doc:  "One tool result of a tenth of the window, or of 25,000 tokens.",
	Harm: view.Waste,
	Run: func(p *Pass) {
		const fix = "Ask for less: a range of lines, a filter, or the end of the output. Or save it to a file, and search that."
		limit := min(p.Window/10, 25_000)
		var all []view.Finding
		for _, item := range p.Items {
			if item.Kind != transcript.Result || item.Carried || len(item.Text) < limit/2 {
				continue
			}
			size := p.Tokens(item)
			if size < limit {
				continue
			}
			f := view.Finding{
				Title: "One huge result", Tokens: size, Positions: []view.Position{p.atItem(item)},
				Explanation: fmt.Sprintf("%s returned about %s tokens, %d%% of the window, "+
					"and every later request carries them until they are cleared or compacted.",
					p.describe(item.Tool), view.Number(size), percent(size, p.Window)),
				Fix: fix,
			}
			all = append(all, f)
		}
		p.reportLargest(all, func(n int) view.Finding {
			return view.Finding{
				Title: "Many huge results", Fix: fix,
				Explanation: fmt.Sprintf("%s results besides the %d largest are of %s tokens or over.",
					view.Number(n), mostApart-1, view.Number(limit)),
			}
		})
	},
}

// describe names a use of a tool. It quotes whole words only, since half a credential would escape masking.
func (p *Pass) describe(tool *transcript.Tool) string {
	name := clip.Line(cmp.Or(tool.Name, "A tool"), 60)
	if tool.Target == "" {
		return name
	}
	return name + " (" + p.shorten(tool.Target) + ")"
}

func (p *Pass) shorten(target string) string {
	const longest = 100
	var words []string
	length := 0
	for word := range strings.FieldsSeq(pathname.Relative(target, p.Directory)) {
		if length += len(word) + 1; length > longest {
			return strings.Join(append(words, "…"), " ")
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}
