// Package strategy is the table of strategies. It makes a plan from a user's
// choice, and reads and writes strategy files. Each strategy has a package below it.
package strategy

import (
	"slices"

	"carryover/core/internal/compact"
	"carryover/core/internal/strategy/carryover"
	"carryover/core/internal/strategy/claudecode"
	"carryover/core/internal/strategy/codex"
	"carryover/core/internal/strategy/masking"
	"carryover/core/internal/strategy/memorytransfer"
	"carryover/core/internal/strategy/omo"
	"carryover/core/internal/strategy/opencode"
	"carryover/core/internal/strategy/repair"
	"carryover/core/internal/strategy/slidingwindow"
	"carryover/core/internal/strategy/steps"
)

// All is every strategy, in the order in which they are offered.
var All = withStepNames(
	claudecode.Strategy,
	codex.Strategy,
	opencode.Strategy,
	carryover.Strategy,
	omo.Strategy,
	memorytransfer.Strategy,
	masking.Strategy,
	slidingwindow.Strategy,
	repair.Strategy,
)

// withStepNames names each step STRATEGY/STEP. A notice has no name: it comes with its trigger.
func withStepNames(strategies ...compact.Strategy) []*compact.Strategy {
	var all []*compact.Strategy
	for _, s := range strategies {
		s.Steps = slices.Clone(s.Steps)
		for i, step := range s.Steps {
			if step.ID != steps.Notice.ID {
				s.Steps[i].Name = s.ID + "/" + step.ID
			}
		}
		all = append(all, &s)
	}
	return all
}

func strategyID(s *compact.Strategy) string { return s.ID }
