package core

import (
	"carryover/core/internal/read"
	"carryover/core/internal/strategy"
	"carryover/core/internal/write"
	"carryover/core/view"
)

// Catalog lists the strategies and the export formats.
func Catalog() view.Catalog {
	catalog := view.Catalog{Inputs: read.Formats(), Formats: write.Formats()}
	for _, s := range strategy.All {
		catalog.Strategies = append(catalog.Strategies, s.Describe())
	}
	return catalog
}

// Describe checks a choice, and gives its strategy with the settings of its
// strategy file and config files as the defaults. An error names the mistake.
func Describe(choice view.Choice) (view.Strategy, error) {
	plan, err := strategy.NewPlan(choice)
	if err != nil {
		return view.Strategy{}, err
	}
	return plan.Describe(), nil
}

// SaveStrategy writes a choice as a strategy file, for Choice.File.
func SaveStrategy(choice view.Choice) (view.File, error) { return strategy.Save(choice) }

// SaveConfig writes a choice's changed parameters into the last of its config files,
// whose other keys and comments stay as they are, or into a new one.
func SaveConfig(choice view.Choice) (view.File, error) { return strategy.SaveConfig(choice) }
