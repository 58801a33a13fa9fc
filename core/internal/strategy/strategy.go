// Package strategy is the table of strategies.
package strategy

import (
	"carryover/core/internal/compact"
	"carryover/core/view"
)

// All lists the strategies.
var All = compact.Strategies

// NewPlan checks a choice.
func NewPlan(choice view.Choice) (compact.Plan, error) { return compact.NewPlan(choice) }

// Save writes a choice as a strategy file.
func Save(choice view.Choice) (view.File, error) { return compact.SaveStrategy(choice) }

// SaveConfig writes a choice into its agent's config file.
func SaveConfig(choice view.Choice) (view.File, error) { return compact.SaveConfig(choice) }
