package findings

import (
	"fmt"
	"slices"
	"strings"

	"carryover/core/internal/summary"
	"carryover/core/transcript"
	"carryover/core/view"
)

var emptySummary = Check{
	Name: "empty-summary",
	Doc:  "A compaction whose summary has no text, or is only an error message.",
	Harm: view.Broken,
	Run: func(p *Pass) {
		f := view.Finding{Priority: view.Medium, Title: "An empty summary"}
		var places []string
		for i, c := range p.Compactions {
			isEmpty := func(e transcript.Entry) bool {
				return e.Item.Kind == transcript.Summary && e.Item.ID >= c.From && saysNothing(e.Text)
			}
			if c.Partial || c.From == 0 || !slices.ContainsFunc(c.Entries, isEmpty) {
				continue
			}
			places, f.Positions, f.Tokens = append(places, c.Place()), append(f.Positions, p.atCompaction(i)), f.Tokens+p.sizeBefore(i)
			if &p.Compactions[i] == p.Boundary(p.End()) {
				f.Priority = view.High
			}
		}
		f.Explanation = fmt.Sprintf("The summary at %s is empty, so the history that it replaced was lost to the model. "+
			"This file still holds it.", listed(places))
		p.remedy(&f, ownStrategy, "It builds a state from the whole transcript, with no summary request.")
		p.Report(f)
	},
}

func saysNothing(framed string) bool {
	const longestError = 500
	// Unframed always leaves a line, so it is given one, or a closing notice would pass for the summary.
	text := strings.TrimSpace(summary.Unframed(strings.Replace(framed, "\n", "\nSummary:\n", 1)))
	if len(text) > longestError {
		return false
	}
	for _, frame := range []string{"Summary:", "<summary>", "</summary>", "(no summary available)", "(no content)"} {
		text = strings.TrimSpace(strings.ReplaceAll(text, frame, ""))
	}
	return text == "" || strings.HasPrefix(text, "API Error") || strings.HasPrefix(text, "Prompt is too long")
}

var rereadLoop = Check{
	Name: "reread-loop",
	Doc:  "Two compactions in a row after which the agent edits nothing, and mostly reads again what it had read before.",
	Harm: view.Broken,
	Run: func(p *Pass) {
		const fewestRounds = 2
		rounds := p.rounds()
		var loop, run []round
		for _, r := range rounds {
			if run = append(run, r); !r.repeats() {
				run = nil
			} else if len(run) >= fewestRounds {
				loop = run
			}
		}
		if len(loop) == 0 {
			return
		}
		f := view.Finding{Priority: view.Medium, Title: "The session goes round in a loop"}
		isEdited := func(r round) bool { return r.edits > 0 && r.compaction > loop[0].compaction }
		if loop[len(loop)-1].compaction >= rounds[len(rounds)-2].compaction && !slices.ContainsFunc(rounds, isEdited) {
			f.Priority = view.High
		}
		var places, files []string
		for _, r := range loop {
			places, f.Positions = append(places, p.Compactions[r.compaction].Place()), append(f.Positions, p.atCompaction(r.compaction))
			for _, result := range r.again {
				f.Tokens += p.Tokens(result)
			}
		}
		for _, result := range loop[0].again {
			files = append(files, p.shorten(result.Tool.Paths[0]))
		}
		f.Explanation = fmt.Sprintf("After the compactions at %s, the agent edited nothing, and read again what it had just lost: %s. "+
			"That fills the window, so the next compaction takes it away again.", listed(places), listed(slices.Compact(files)))
		f.Fix = "Give it a smaller step: fewer files at a time, or parts of them, with what it finds written to a file as it goes. " +
			"Or use a model with a larger window."
		p.Report(f)
	},
}

// round is what the agent did between a full compaction and the next.
type round struct {
	compaction   int
	calls, edits int
	again        []*transcript.Item // reads of what an earlier round had read
}

func (r round) repeats() bool { return r.edits == 0 && len(r.again) > 0 && 2*len(r.again) >= r.calls }

func (p *Pass) rounds() []round {
	if len(p.Compactions) < 2 {
		return nil
	}
	rounds, next := []round{{compaction: -1}}, 0
	firstRead := map[string]int{} // the round, counted from 1, in which each line was first read
	for _, item := range p.Items {
		for ; next < len(p.Compactions) && p.Compactions[next].From <= item.ID; next++ {
			if !p.Compactions[next].Partial {
				rounds = append(rounds, round{compaction: next})
			}
		}
		if item.Kind != transcript.Result || item.Carried || item.Failed || item.Tool.Class == transcript.PlanTool {
			continue
		}
		r := &rounds[len(rounds)-1]
		if r.calls++; item.Tool.Class == transcript.EditTool {
			r.edits++
		} else if len(item.Tool.Paths) > 0 {
			known, all := 0, 0
			for line := range strings.Lines(item.Text) {
				line = withoutNumber(line)
				if all += len(line); firstRead[line] == 0 {
					firstRead[line] = len(rounds)
				} else if firstRead[line] < len(rounds) {
					known += len(line)
				}
			}
			if all > 0 && 3*known >= 2*all {
				r.again = append(r.again, item)
			}
		}
	}
	return rounds
}
