package strategy

import (
	"fmt"
	"slices"

	"carryover/core/internal/compact"
	"carryover/core/view"
)

// withInjectOnce returns a copy of the strategy that has the step, after its first.
func withInjectOnce(s compact.Strategy) *compact.Strategy {
	step := compact.Step{ID: injectStep, Job: compact.Offload, Title: "Remove repeated text", Run: dropRepeats}
	s.Steps = slices.Insert(slices.Clone(s.Steps), 1, step)
	return &s
}

func dropRepeats(c *compact.Context) compact.Outcome {
	if c.Past != nil {
		return compact.Skipped("as it comes", "In a replay, repeated text is left out as it comes.")
	}
	after := compact.Plain(c.Entries)
	var changes []compact.Change
	for i, text := range c.Repeats().Strip(after, c.Transcript.Boundary(c.Point)) {
		if text != after[i].Text {
			after[i].Text = text
			changes = append(changes, compact.Replace(c.Entries[i], text, view.Shortened, "what it repeats is still in the context"))
		}
	}
	if len(changes) == 0 {
		return compact.Skipped("no repeats", "Nothing that the agent added repeats what the model already has.")
	}
	saved := c.Size.Total() - c.Estimator.Measure(after).Total()
	return compact.Outcome{
		Brief: "from " + view.Plural(len(changes), "message"), Changes: changes,
		Note: fmt.Sprintf("Takes repeated text out of %s, which saves about %s tokens (%.0f%% of the context). "+
			"The first copy of each stays, as does the first after a compaction.",
			view.Plural(len(changes), "message"), view.Number(saved), 100*float64(saved)/float64(max(1, c.Size.Total()))),
	}
}
