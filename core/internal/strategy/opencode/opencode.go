// Package opencode models how opencode compacts: a summary and an exact tail.
// Its steps are exported for the strategies that are built on it.
package opencode

import (
	"fmt"
	"slices"

	"carryover/core/internal/compact"
	"carryover/core/internal/strategy/steps"
	"carryover/core/transcript"
	"carryover/core/view"
)

// unset is the value of an opencode setting that its config leaves out.
const unset = -1

// Parameters are those of version 1, which the exported steps follow.
var Parameters = []view.Parameter{
	compact.Number("output_cap", 32_000, 1, view.MaxTokens, compact.Observed, "Most that is set aside for the reply."),
	compact.Number("input_limit", 0, 0, view.MaxTokens, compact.Observed, "The model's limit.input; 0 for none."),
	compact.Number("reserved", unset, unset, view.MaxTokens, compact.Observed,
		"compaction.reserved: room left below input_limit, and nothing without that limit; -1 for the reply's size."),
	compact.Number("reserved_cap", 20_000, 0, view.MaxTokens, compact.Observed, "Most room left below input_limit when reserved is -1."),
	compact.Switch("overflow", 0, compact.Observed, "Treat the next request as refused for its size, even if it fits."),
	compact.Number("max_lines", float64(stock.lines), 1, view.MaxTokens, compact.Observed,
		"tool_output.max_lines: most lines of a result, other than a file that was read."),
	compact.Number("max_bytes", float64(stock.bytes), 1, view.MaxTokens, compact.Observed, "tool_output.max_bytes: and most bytes."),
	compact.Switch("prune", 0, compact.Observed, "compaction.prune: blank old tool outputs after each answer."),
	compact.Number("prune_protect", 40_000, 0, view.MaxTokens, compact.Observed,
		"Tokens of output, before the last two turns, that are never pruned."),
	compact.Number("prune_minimum", 20_000, 0, view.MaxTokens, compact.Observed, "Tokens that pruning must exceed to be worth it."),
	compact.Number("tail_turns", unset, unset, view.MaxTokens, compact.Observed,
		"compaction.tail_turns: most turns in the tail; -1 for no limit."),
	compact.Number("preserve_recent_tokens", unset, unset, view.MaxTokens, compact.Documented,
		"The tail's budget; -1 to work it out from the next three."),
	compact.Number("tail_percent", 25, 0, 100, compact.Observed, "The tail's share of the usable window."),
	compact.Number("tail_min", 2000, 0, view.MaxTokens, compact.Documented, "Least budget for the tail."),
	compact.Number("tail_max", 15_000, 0, view.MaxTokens, compact.Documented, "Most budget for the tail."),
	compact.Number("result_cap", 2000, 0, view.MaxTokens, compact.Observed,
		"Characters of each result that the summariser sees; in version 2, only if its request is too large."),
	compact.Switch("legacy_prompt", 0, compact.Observed, "Use the headings and the cut notice of 1.17.11."),
	steps.SummaryTokens,
}

// Strategy is opencode's.
var Strategy = compact.Strategy{
	ID: "opencode", Name: "opencode", Default: true,
	About:      "Keeps the latest messages word for word, and summarises the rest.",
	Parameters: slices.Concat(Parameters, parameters2),
	Presets: []compact.Preset{
		{ID: "1.19.5", About: "That release as observed."},
		{
			ID: "1.17.11", About: "That release: a tail of at most two turns and 8,000 tokens, and other headings.",
			Values: map[string]float64{"tail_turns": 2, "tail_max": 8000, "legacy_prompt": 1},
		},
		{
			ID: "2.2.5", About: "OpenCode 2: it counts the next request, and keeps whole turns as plain text, with short results.",
			Values: map[string]float64{"version_2": 1},
		},
	},
	Trigger: byVersion(Trigger, trigger2),
	Steps: []compact.Step{
		steps.Notice,
		{ID: CutStep.ID, Job: CutStep.Job, Title: CutStep.Title, Run: byVersion(CutStep.Run, cutResults(keepStart2, keepEnd2, readFile2))},
		{ID: "prune", Job: compact.Offload, Title: "Clear old tool results", Run: byVersion(Prune,
			lacking("OpenCode 2 never clears old tool results, and has no setting for that."))},
		{ID: "skip", Job: compact.Boundary, Title: "Build on the last summary", Run: Skip},
		{ID: "tail", Job: compact.Boundary, Title: "Keep the latest messages", Run: byVersion(Tail, tail2)},
		{ID: "cap", Job: compact.Offload, Title: "Cut what the summariser sees", Run: byVersion(Cap, cap2)},
		{ID: "summarise", Job: compact.Apply, Title: "Summarise the rest", Run: byVersion(Summarise, summarise2)},
		{ID: "continue", Job: compact.Preserve, Title: "Tell the agent to go on", Run: byVersion(Continue,
			lacking("OpenCode 2 adds no message: after an automatic compaction it goes straight on, and otherwise it waits for you."))},
	},
	Routine: map[string]compact.CheckPoint{CutStep.ID: compact.OnArrival, "prune": compact.AfterTurn},
	Settings: map[string]compact.Setting{
		"output_cap":             compact.NumberSetting("export OPENCODE_EXPERIMENTAL_OUTPUT_TOKEN_MAX=%d"),
		"reserved":               compact.NumberSetting(inConfig + `{"compaction": {"reserved": %d}}`),
		"prune":                  compact.SwitchSetting(inConfig + `{"compaction": {"prune": %t}}`),
		"tail_turns":             compact.NumberSetting(inConfig + `{"compaction": {"tail_turns": %d}}`),
		"preserve_recent_tokens": compact.NumberSetting(inConfig + `{"compaction": {"preserve_recent_tokens": %d}}`),
		"max_lines":              compact.NumberSetting(inConfig + `{"tool_output": {"max_lines": %d}}`),
		"max_bytes":              compact.NumberSetting(inConfig + `{"tool_output": {"max_bytes": %d}}`),
		"buffer_tokens":          compact.NumberSetting(inConfig + `{"compaction": {"buffer": %d}}`),
		"keep_tokens":            compact.NumberSetting(inConfig + `{"compaction": {"keep": {"tokens": %d}}}`),
		view.WindowKey:           compact.NumberSetting(inConfig + "// under provider.<id>.models.<model>.limit\n" + `"context": %d`),
	},
	LacksSetting: func(values map[string]float64, key string) bool {
		if values["version_2"] == 0 {
			return key == "buffer_tokens" || key == "keep_tokens"
		}
		return slices.Contains([]string{"output_cap", "reserved", "prune", "tail_turns", "preserve_recent_tokens"}, key)
	},
}

const inConfig = "// opencode.json\n"

// Trigger fires once the last usage reaches the usable window, or the provider refuses a request.
func Trigger(c *compact.Context) compact.Decision {
	d := compact.Decision{Counted: steps.Estimated}
	output := min(c.Cut.MaxOutput, c.Value("output_cap"))
	d.Threshold, d.Limit = c.Cut.Window-output, fmt.Sprintf("%s less %s for the reply", view.Number(c.Cut.Window), view.Number(output))
	if input := c.Value("input_limit"); input > 0 {
		reserved := c.Value("reserved")
		if reserved == unset {
			reserved = min(c.Value("reserved_cap"), output)
		}
		d.Threshold, d.Limit = input-reserved, fmt.Sprintf("an input limit of %s less %s", view.Number(input), view.Number(reserved))
	}
	d.Threshold, d.Count = max(0, d.Threshold), c.Size.Total()
	if _, usage, ok := c.LastUsage(); ok {
		d.Count, d.Counted = usage.Prompt+usage.Output, "the last recorded size, without the tool results since"
	}
	d.Fires = d.Count >= d.Threshold || c.On("overflow") || c.Size.Total() > c.Cut.Window
	return d
}

// Overflows reports whether it was the provider's refusal that set it off.
func Overflows(c *compact.Context) bool {
	return c.Decision.Fires && c.Decision.Count < c.Decision.Threshold
}

// isToolError tells a tool that failed from a command that merely exited non-zero,
// which opencode stores as completed.
func isToolError(result *transcript.Item) bool {
	return result.Failed && result.Tool.Class != transcript.ShellTool
}

// IsCompactionRecord is true of the marker and the summary that a compaction leaves.
func IsCompactionRecord(e compact.Entry) bool {
	return e.Item.Topic == transcript.Marker || e.Item.Kind == transcript.Summary || e.Item.Kind == transcript.Opaque
}

// Skip hides earlier compactions from the summariser, all but the summary that it builds on.
func Skip(c *compact.Context) compact.Outcome {
	records := compact.Where(c.Entries, IsCompactionRecord)
	if len(records) == 0 {
		return compact.Skipped("none yet", "Nothing has been compacted yet, so there is no summary to build on.")
	}
	var anchor *transcript.Item
	for _, e := range records {
		if e.Item.Kind == transcript.Summary {
			anchor = e.Item
		}
	}
	others := compact.Where(records, func(e compact.Entry) bool { return e.Item != anchor })
	changes := slices.Concat(compact.Mark(others, view.Unseen, "it belongs to a finished compaction"), steps.HideCiphertext(others))
	if anchor == nil {
		return compact.Outcome{
			Changes: changes, Brief: "it cannot be read",
			Note: "The earlier compaction left no summary that opencode could read, so the new one cannot build on it.",
		}
	}
	place := ""
	if anchor.ID >= 0 {
		place = " (" + anchor.Place() + ")"
	}
	return compact.Outcome{
		Changes: changes, Brief: "it gets updated",
		Note: "The last summary" + place + " is given to the summariser, to update with what has happened since.",
	}
}
