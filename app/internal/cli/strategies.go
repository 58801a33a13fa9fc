//go:build !js

package cli

import (
	"fmt"
	"strings"

	"carryover/core"
	"carryover/core/view"
)

type strategiesCommand struct{}

const parametersIntro = "# Parameters\n\n" +
	"Change one under a column's ⚙, or with `--set KEY=VALUE`. `carryover strategies` prints this page.\n" +
	"A source is *observed* in runs of the agent, *documented* by its makers or its published program, " +
	"*fitted* to real transcripts, or *chosen* here, where there is no agent to follow.\n"

// Run prints what is also the second half of docs/reference.md.
func (*strategiesCommand) Run(term *terminal) error {
	var out strings.Builder
	out.WriteString(parametersIntro)
	for _, strategy := range core.Catalog().Strategies {
		fmt.Fprintf(&out, "\n## `%s`\n\n%s\n\n", strategy.ID, strategy.About)
		fmt.Fprintf(&out, "Steps, for a [strategy file](choose.md#a-strategy-of-your-own): `%s`.\n\n", strings.Join(strategy.Steps, "`, `"))
		for _, preset := range strategy.Presets {
			fmt.Fprintf(&out, "- Preset `%s`: %s\n", preset.ID, preset.About)
		}
		fmt.Fprintf(&out, "\n%s", parameterTable(strategy.Presets))
	}
	return term.print(out.String())
}

func parameterTable(presets []view.Preset) view.Table {
	table := view.Table{Head: []string{"Key"}, Right: func(column int) bool { return column > 0 && column <= len(presets) }}
	for _, preset := range presets {
		table.Head = append(table.Head, "`"+preset.ID+"`")
	}
	table.Head = append(table.Head, "Range", "Source", "Meaning")
	for i, parameter := range presets[0].Parameters {
		row := []string{"`" + parameter.Key + "`"}
		for _, preset := range presets {
			row = append(row, parameter.Text(preset.Parameters[i].Default))
		}
		table.Rows = append(table.Rows, append(row, rangeOf(parameter), parameter.Source, parameter.About))
	}
	return table
}

func rangeOf(p view.Parameter) string {
	switch {
	case p.Switch:
		return "true, false"
	case p.Max == view.MaxTokens:
		return "from " + p.Text(p.Min)
	}
	return p.Text(p.Min) + " to " + p.Text(p.Max)
}
