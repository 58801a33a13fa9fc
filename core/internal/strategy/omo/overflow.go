package omo

import (
	"fmt"
	"slices"

	"carryover/core/internal/compact"
	"carryover/core/internal/strategy/opencode"
	"carryover/core/internal/strategy/steps"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// overflowSteps are those that answer an overflow, ahead of a summary.
var overflowSteps = []string{"dcp", "old-outputs", "largest"}

// providerLimit is the size, on our scale, that the provider accepts, and whether the context is over it.
func providerLimit(c *compact.Context) (limit int, overflows bool) {
	limit, _ = steps.ProviderLimit(c, c.On("overflow"))
	return limit, c.Size.Total() > limit
}

// answersOverflow reports whether the plugin is answering an overflow.
func answersOverflow(c *compact.Context) bool {
	_, overflows := providerLimit(c)
	return c.On(overflowHook) && (overflows || c.Acted(overflowSteps...))
}

// cutEnough reports whether cutting has brought the context under the trigger.
func cutEnough(c *compact.Context) bool {
	limit, _ := providerLimit(c)
	return c.Decision.Fires && (c.Acted(overflowSteps...) || c.Acted(opencode.CutStep.ID, "truncate")) &&
		c.Size.Total() < min(limit, c.Decision.Threshold*limit/c.Cut.Window)
}

// skipUnlessOverflow says why a step that answers an overflow does not apply, if it does not.
func skipUnlessOverflow(c *compact.Context, option string) (compact.Outcome, bool) {
	switch {
	case !c.On(overflowHook):
		return compact.Skipped("off", "The hook %s is disabled, so opencode itself deals with a request that is too long.", overflowHook), true
	case !c.On(option):
		return compact.Skipped("off",
			"The setting %s is off. Switched on, it acts when the provider refuses a request as too long.", option), true
	case !answersOverflow(c):
		return compact.Skipped("it fits",
			"This acts only when the provider refuses a request as too long, and about %s tokens fit the window.", view.Number(c.Size.Total())), true
	}
	return compact.Outcome{}, false
}

func cutLargest(c *compact.Context) compact.Outcome {
	if outcome, skip := skipUnlessOverflow(c, "aggressive_truncation"); skip {
		return outcome
	}
	if cutEnough(c) {
		return compact.Skipped("not needed", "The steps above brought it down to about %s tokens, which is enough.", view.Number(c.Size.Total()))
	}
	limit, _ := providerLimit(c)
	target := limit * c.Value("truncation_target") / 100
	type output struct {
		tool   *transcript.Tool
		length int
	}
	var outputs []output
	for _, e := range compact.Results(c.Entries) {
		if len(e.Text) > len(clip.Cleared) {
			outputs = append(outputs, output{e.Item.Tool, clip.Units(e.Text)})
		}
	}
	slices.SortStableFunc(outputs, func(a, b output) int { return b.length - a.length })

	needed, freed, reasons := 4*(c.Size.Total()-target), 0, map[*transcript.Tool]string{}
	for _, o := range outputs {
		if freed >= needed {
			break
		}
		freed += o.length
		reasons[o.tool] = fmt.Sprintf("at %s characters, among the largest results; its call stays, and can be run again", view.Number(o.length))
	}
	changes, cut := steps.ClearOutputs(c.Entries, reasons)
	if cut == 0 {
		return compact.Skipped("none to clear", "There is no tool result to clear on the way down to %s tokens.", view.Number(target))
	}
	verdict := "which reaches"
	if freed < needed {
		verdict = "all that there is, but short of"
	}
	return compact.Outcome{
		Changes: changes, Brief: view.Plural(cut, "result") + " cleared",
		Note: fmt.Sprintf("Cleared %s, largest first and whatever their age: %s tokens by its count, %s its target of %s.",
			view.Plural(cut, "tool result"), view.Number(compact.Quarter(freed)), verdict, view.Number(target)),
	}
}

func revert(c *compact.Context) compact.Outcome {
	const attempts = 3
	if outcome, skip := skipUnlessOverflow(c, "aggressive_truncation"); skip {
		return outcome
	}
	limit, overflows := providerLimit(c)
	if !overflows || c.Summarised() && c.Size.Total() <= c.Cut.Window {
		return compact.Skipped("not needed", "The context, about %s tokens, now fits, so no turn has to be undone.", view.Number(c.Size.Total()))
	}
	messages := opencode.Messages(c.Entries)
	starts := slices.DeleteFunc(opencode.TurnStarts(messages), func(start int) bool {
		return start == 0 && !slices.ContainsFunc(c.Entries, opencode.IsCompactionRecord)
	})
	const givesUp = "Nothing that the plugin can do makes this context fit. It gives up, and tells you to start a new session."
	if len(starts) == 0 {
		outcome := compact.Skipped("gives up", "There is no earlier turn to go back to, so the plugin gives up.")
		outcome.Warning = givesUp
		return outcome
	}
	var undone []compact.Entry
	turns := 0
	for turns < min(attempts, len(starts)) && c.Size.Total()-compact.TokensOf(undone) > limit {
		turns++
		undone = opencode.EntriesOf(messages[starts[len(starts)-turns]:])
	}
	outcome := steps.Drop(c.Entries, compact.SetOf(undone), "its turn was undone")
	outcome.Brief = view.Plural(turns, "turn") + " undone"
	outcome.Note = fmt.Sprintf("As a last resort, undid %s from the end, each your message and all after it: %s, about %s tokens.",
		view.Plural(turns, "turn"), view.Plural(len(undone), "item"), view.Number(compact.TokensOf(undone)))
	if c.Size.Total()-compact.TokensOf(undone) > limit {
		outcome.Brief, outcome.Warning = outcome.Brief+", then gives up", givesUp
	}
	return outcome
}
