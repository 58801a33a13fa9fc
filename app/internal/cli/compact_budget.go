//go:build !js

package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/alecthomas/kong"

	"carryover/core"
	"carryover/core/view"
)

type budgetFlags struct {
	Budget positive   `placeholder:"N" help:"${budget}"`
	Pin    []positive `placeholder:"LINE" help:"${pin}"`
	Drop   []positive `placeholder:"LINE" help:"For the carryover strategy: ignore what starts at this line; may be repeated."`
}

var budgetHelp = kong.Vars{
	"budget": "For the carryover strategy: the most tokens in the state's Markdown. " +
		"Default: the lesser of " + view.Number(view.DefaultBudget) + " and a tenth of the window, with any pins on top.",
	"pin": "For the carryover strategy: keep what starts at this line of the transcript whole; may be repeated.",
}

var errNoBudget = errors.New("--budget, --pin and --drop need --strategy " + budgetStrategy)

func (f budgetFlags) given() bool { return f.Budget > 0 || len(f.Pin)+len(f.Drop) > 0 }

// budgetedStrategy is the strategy that the flags imply, if one was given.
func (f budgetFlags) budgetedStrategy() string {
	if f.given() {
		return budgetStrategy
	}
	return ""
}

// compact runs a choice with the budget and the pins.
func (f budgetFlags) compact(session *core.Session, cut view.Cut, choice view.Choice) (*core.Result, error) {
	if f.Budget > 0 {
		strategy, err := core.Describe(choice)
		if _, has := findParameter(strategy, view.BudgetKey); !has {
			return nil, cmp.Or(err, errNoBudget)
		}
		choice.Set[view.BudgetKey] = strconv.Itoa(int(f.Budget))
	}
	choice.Pins = map[int]bool{}
	if err := cmp.Or(pinLines(session, choice.Pins, f.Drop, false), pinLines(session, choice.Pins, f.Pin, true)); err != nil {
		return nil, err
	}
	result, err := session.Compact(cut, choice)
	if err == nil && f.given() && result.Trace().Handover == nil {
		return nil, errNoBudget
	}
	return result, err
}

// warnOfLeftOut tells which prompts did not fit the budget.
func warnOfLeftOut(term *terminal, result *core.Result, all bool) {
	handover := result.Trace().Handover
	if handover == nil {
		return
	}
	listed := 5
	if all {
		listed = len(handover.LeftOut)
	}
	if n := len(handover.LeftOut); n > 0 {
		term.warn(fmt.Sprintf("The budget cuts or leaves out %s of yours. --pin LINE keeps one whole.", view.Plural(n, "message")))
	}
	if earlier := len(handover.LeftOut) - listed; earlier > 0 {
		term.note("  (" + view.Number(earlier) + " earlier, which --trace lists)")
	}
	for _, row := range result.LeftOut(listed) {
		term.note(fmt.Sprintf("  %s, %s: %.70s", row.Place(), row.Fate, row.Preview))
	}
}

func pinLines(session *core.Session, pins map[int]bool, lines []positive, keep bool) error {
	for _, line := range lines {
		found := false
		for _, item := range session.Transcript().Items {
			if item.Line == int(line) {
				pins[item.ID], found = keep, true
			}
		}
		if !found {
			return fmt.Errorf("no message, call or result starts at line %d", line)
		}
	}
	return nil
}
