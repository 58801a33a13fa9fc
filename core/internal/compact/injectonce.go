package compact

import (
	"fmt"
	"slices"

	"carryover/core/view"
)

// injectOnce is a parameter of every strategy.
var injectOnce = toggle("inject_once", 0, chosen, "Send injected text once, and again only after a compaction. No agent does this: it shows what a harness could save.")

// InjectsOnce reports whether the plan leaves out repeated injections. Its step
// does so for one context. A replay takes Input.Repeats().Once(), sends each
// arriving item as Admit returns it, and calls Compacted after each compaction.
func (p Plan) InjectsOnce() bool { return p.Values[injectOnce.Key] != 0 }

// withInjectOnce returns a copy of the strategy that has the step, after its first.
func (s *Strategy) withInjectOnce() *Strategy {
	with := *s
	with.Steps = slices.Insert(slices.Clone(s.Steps), min(1, len(s.Steps)), Step{"inject-once", offload, "Inject once", dropRepeats})
	return &with
}

func dropRepeats(c *Context) Outcome {
	if c.Past != nil {
		return skipped("on arrival", "In a replay, repeated injections are left out as they come.")
	}
	after := Plain(c.Entries)
	var changes []Change
	for i, text := range c.Repeats().Strip(after, c.Transcript.Boundary(c.Point)) {
		if text != after[i].Text {
			after[i].Text = text
			changes = append(changes, replace(c.Entries[i], text, view.Shortened, "what it repeats is still in the context"))
		}
	}
	if len(changes) == 0 {
		return skipped("no repeats", "No injected text in this context repeats what the model already has.")
	}
	saved := c.Size.Total() - c.Estimator.Measure(after).Total()
	return Outcome{
		Brief: view.Plural(len(changes), "message"), Changes: changes,
		Note: fmt.Sprintf("Takes repeated injections out of %s, which saves about %s tokens (%.0f%% of the context). The first copy of each stays, as does the first after a compaction.",
			view.Plural(len(changes), "message"), view.Number(saved), 100*float64(saved)/float64(max(1, c.Size.Total()))),
	}
}
