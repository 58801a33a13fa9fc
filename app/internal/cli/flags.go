//go:build !js

package cli

import (
	"fmt"
	"strings"

	"github.com/alecthomas/kong"

	"carryover/core"
	"carryover/core/view"
)

// catalogVars lets help texts list what the catalog holds.
func catalogVars() kong.Vars {
	catalog := core.Catalog()
	var strategies, presets, formats, inputs []string
	for _, strategy := range catalog.Strategies {
		var ids []string
		for _, preset := range strategy.Presets {
			ids = append(ids, preset.ID)
		}
		strategies, presets = append(strategies, strategy.ID), append(presets, strategy.ID+": "+strings.Join(ids, ", "))
	}
	for _, format := range catalog.Formats {
		formats = append(formats, format.ID)
	}
	for _, format := range catalog.Inputs {
		inputs = append(inputs, format.ID)
	}
	return kong.Vars{
		"strategies": strings.Join(strategies, ", "),
		"presets":    strings.Join(presets, "; "),
		"formats":    strings.Join(formats, ", "),
		"inputs":     strings.Join(inputs, ", "),
	}
}

// positive is a flag such as 200000, 200,000 or 200k.
type positive int

func (p *positive) UnmarshalText(text []byte) error {
	n, ok := view.ParseNumber(string(text))
	if !ok || n < 1 {
		return fmt.Errorf("%q is not a whole number of at least 1", text)
	}
	*p = positive(n)
	return nil
}

type cutFlags struct {
	Window positive `placeholder:"N" help:"The context window, such as 200000 or 200k. Default: the file's own, or its model's."`
	At     positive `placeholder:"REQUEST" help:"Cut just before this request, counted from 1. Default: the transcript's end."`
}

func (f cutFlags) cut() view.Cut { return view.Cut{At: int(f.At), Window: int(f.Window)} }

type maxOutputFlag struct {
	MaxOutput positive `placeholder:"N" help:"The model's output limit, kept free by triggers. Default: the file's; else at most 32000."`
}

type transcriptArg struct {
	File string `arg:"" help:"The transcript, or - for standard input."`
}
