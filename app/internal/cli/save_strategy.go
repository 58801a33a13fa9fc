//go:build !js

package cli

import (
	"cmp"

	"github.com/alecthomas/kong"

	"carryover/core"
)

type saveStrategyCommand struct {
	Strategy string   `placeholder:"ID|FILE" help:"${save_strategy}"`
	Preset   string   `placeholder:"ID" help:"A version or mode of the strategy; the first is the default."`
	Set      []string `sep:"none" placeholder:"KEY=VALUE" help:"Change a parameter; may be repeated."`
	Template string   `placeholder:"ID" help:"A summary template, in place of the strategy's own."`
	configFlags
}

var saveStrategyHelp = kong.Vars{
	"save_strategy": "One of ${strategies}, or a strategy file. Default: claude-code, or oh-my-opencode with --config.",
}

func (*saveStrategyCommand) Help() string {
	return `Example:

  carryover save-strategy --strategy codex --set trigger_percent=70 > mine.json
  carryover compare --strategy codex --strategy mine.json session.jsonl`
}

func (c *saveStrategyCommand) Run(term *terminal) error {
	choice, err := c.readChoice(term, cmp.Or(c.Strategy, c.configuredStrategy(), defaultStrategy), c.Preset, c.Set)
	if err != nil {
		return err
	}
	choice.Template = c.Template
	return term.printSaved(core.SaveStrategy(choice))
}
