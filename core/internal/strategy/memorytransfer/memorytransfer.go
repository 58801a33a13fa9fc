// Package memorytransfer is opencode's compaction, with a handover in place of its summary.
package memorytransfer

import (
	"slices"

	"carryover/core/internal/compact"
	"carryover/core/internal/strategy/opencode"
	"carryover/core/internal/strategy/steps"
	"carryover/core/internal/summary"
	"carryover/core/view"
)

// Strategy is the memory transfer.
var Strategy = compact.Strategy{
	ID: "memory-transfer", Name: "Memory transfer",
	About: "A handover to an agent that will know nothing else, with the latest messages kept as in opencode.",
	Parameters: append(slices.DeleteFunc(slices.Clone(opencode.Parameters), isOpencodesOwn),
		compact.Switch("general", 0, compact.Chosen, "Use the sections for research, design and writing."),
		compact.Number(steps.SummaryTokens.Key, 6000, 100, 100_000, compact.Chosen,
			"Most that the stand-in's handover takes, up to a tenth of the window or 500."),
	),
	Presets: []compact.Preset{
		{ID: "coding", About: "Eight sections, with resolved code, the settled state and the environment."},
		{
			ID: "general", About: "For research, design and writing: sources, findings, decisions and open questions.",
			Values: map[string]float64{"general": 1},
		},
	},
	Trigger: opencode.Trigger,
	Steps: []compact.Step{
		steps.Notice,
		opencode.CutStep,
		{ID: "prune", Job: compact.Offload, Title: "Clear old tool results", Run: opencode.Prune},
		{ID: "skip", Job: compact.Boundary, Title: "Build on the last handover", Run: opencode.Skip},
		{ID: "tail", Job: compact.Boundary, Title: "Keep the latest messages", Run: opencode.Tail},
		{ID: "cap", Job: compact.Offload, Title: "Cut what the summariser sees", Run: opencode.Cap},
		{ID: "summarise", Job: compact.Apply, Title: "Write the handover", Run: writeHandover},
		{ID: "continue", Job: compact.Preserve, Title: "Tell the agent to go on", Run: opencode.Continue},
	},
	Routine: opencode.Strategy.Routine,
}

// isOpencodesOwn is true of the parameters of opencode's summary, which the handover replaces.
func isOpencodesOwn(p view.Parameter) bool {
	return p.Key == "legacy_prompt" || p.Key == steps.SummaryTokens.Key
}

func writeHandover(c *compact.Context) compact.Outcome {
	if c.On("general") {
		return opencode.SummariseTo(c, summary.General)
	}
	return opencode.SummariseTo(c, summary.MemoryTransfer)
}
