//go:build !js

package cli

import (
	"cmp"
	"fmt"

	"github.com/alecthomas/kong"

	"carryover/core/view"
)

type compactCommand struct {
	Strategy string `placeholder:"ID|FILE" help:"${compact_strategy}"`
	Preset   string `placeholder:"ID" help:"A version or mode of the strategy; the first is the default (${presets})."`
	To       string `default:"markdown" placeholder:"FORMAT" help:"${compact_to}"`
	cutFlags
	budgetFlags
	configFlags
	summaryFlags `group:"The summary:"`
	maxOutputFlag
	Set      []string `sep:"none" placeholder:"KEY=VALUE" help:"Change a parameter; may be repeated. \"carryover strategies\" lists them."`
	Provider string   `placeholder:"ID" help:"${provider}"`
	Output   string   `short:"o" placeholder:"PATH" help:"Save to this new file, or into this folder, in place of standard output."`
	Trace    bool     `help:"Also explain each step, on standard error."`
	transcriptArg
}

var compactHelp = kong.Vars{
	"compact_strategy": "One of ${strategies}, or a strategy file; ID:PRESET names a preset. " +
		"Default: claude-code; oh-my-opencode with --config; carryover with --budget, --pin or --drop.",
	"compact_to": "One of ${formats}. opencode is for the version on the PATH, or else the transcript's; " +
		"opencode-1 is always for version 1. Default: markdown.",
	"provider": "With --to codex: the model_provider in your config.toml. Default: a Codex source's own, or openai.",
}

func (*compactCommand) Help() string {
	return `Under its trigger, a strategy gives what a manual compaction would.

Examples:

  carryover compact --strategy codex session.jsonl > state.md
  carryover compact --strategy opencode --set prune=true --to openai rollout.jsonl
  carryover compact --strategy carryover --budget 8k --to codex --output ~/Downloads session.jsonl
  carryover compact --strategy memory-transfer --endpoint http://localhost:11434 --model qwen3 --send session.jsonl
  carryover compact --preset 2.1.358 --at 120 --trace --to json session.jsonl`
}

func (c *compactCommand) Run(term *terminal) error {
	choice, err := c.choice(term)
	if err != nil {
		return err
	}
	session, err := term.files.openOriginal(c.File)
	if err != nil {
		return err
	}
	cut := c.cut()
	cut.MaxOutput = int(c.MaxOutput)
	result, err := c.summarised(term, session, cut, choice)
	if result == nil {
		return err
	}
	overview := session.Overview()
	if term.warnOfReading(overview); overview.Unchecked != "" && result.Trace().Strategy == overview.Nearest.Strategy {
		term.note(overview.Unchecked)
	}
	return c.export(term, result, overview)
}

func (c *compactCommand) choice(term *terminal) (view.Choice, error) {
	strategy := cmp.Or(c.Strategy, c.configuredStrategy(), c.budgetedStrategy(), defaultStrategy)
	choice, err := c.readChoice(term, strategy, c.Preset, c.Set)
	if err == nil {
		err = c.choose(term, &choice)
	}
	if err == nil {
		_, err = term.describe(choice)
	}
	return choice, err
}

func explain(term *terminal, trace view.Trace) {
	for i, step := range trace.Steps {
		term.note(fmt.Sprintf("%d. %s (about %s → %s)\n   %s", i+1, step.Title, view.Number(step.Before), view.Number(step.After), step.Note))
		for _, fact := range step.Facts {
			term.note("   " + fact.Name + ": " + fact.Value)
		}
	}
}
