// Package claudecode models how Claude Code compacts: it offloads and clears results, and summarises if that is not enough.
package claudecode

import (
	"fmt"
	"maps"

	"carryover/core/internal/compact"
	"carryover/core/internal/strategy/steps"
	"carryover/core/view"
)

// Strategy is Claude Code's.
var Strategy = compact.Strategy{
	ID: "claude-code", Name: "Claude Code", Default: true,
	About: "Shrinks and clears tool results first, and summarises if that is not enough.",
	Parameters: []view.Parameter{
		compact.Number("output_reserve", 20_000, 0, view.MaxTokens, compact.Observed,
			"Most that is set aside for the reply; less if the output limit is lower."),
		compact.Number("buffer", 13_000, 0, view.MaxTokens, compact.Observed, "Further room left below the window."),
		compact.Number("trigger_percent", 100, 1, 100, compact.Documented,
			"Compact at this percentage of the usable window, if that is below the usual trigger: CLAUDE_AUTOCOMPACT_PCT_OVERRIDE."),
		compact.Number("window_cap", 0, 0, view.MaxTokens, compact.Observed,
			"Most of the window that is used; 0 for all. CLAUDE_CODE_AUTO_COMPACT_WINDOW."),
		compact.Switch("weigh_characters", 1, compact.Observed,
			"Guess the size of new text from its kinds of character, and not as characters ÷ 4."),
		compact.Number("shell_limit", 30_000, 1, view.MaxTokens, compact.Observed, "Bytes of shell output kept inline."),
		compact.Number("shell_error_limit", 10_000, 1, view.MaxTokens, compact.Observed,
			"Characters kept, from both ends, of a failed command's output."),
		compact.Number("search_limit", 20_000, 1, view.MaxTokens, compact.Observed, "Characters of search output kept inline."),
		compact.Number("result_limit", 50_000, 1, view.MaxTokens, compact.Observed,
			"Characters of any other result kept inline. Reads are exempt."),
		compact.Number("preview", 2000, 0, view.MaxTokens, compact.Observed, "Characters of an offloaded result left as its preview."),
		compact.Switch("clear", 1, compact.Fitted, "Clear old results of reads, searches (of files or the web), edits and commands."),
		compact.Number("clear_protect", 40_000, 0, view.MaxTokens, compact.Fitted, "Tokens of the newest such results that are never cleared."),
		compact.Number("clear_minimum", 20_000, 0, view.MaxTokens, compact.Fitted, "Tokens that clearing must save to be worth it."),
		compact.Number("clear_early", 0, 0, view.MaxTokens, compact.Fitted,
			"In a replay, tokens under the trigger from which it clears; 0 to wait for the trigger."),
		compact.Switch("tail", 1, compact.Observed, "Keep the last reply, with all that follows it."),
		compact.Number("instruction", 5500, 0, view.MaxTokens, compact.Observed, "Characters of instruction added to the summary request."),
		compact.Number("files", 5, 0, 100, compact.Observed, "Recent files whose paths are re-attached."),
		compact.Number("skill_tokens", 5000, 0, view.MaxTokens, compact.Observed, "Tokens re-attached from the start of each invoked skill."),
		compact.Number("skills_total", 25_000, 0, view.MaxTokens, compact.Documented, "Tokens re-attached for all skills together."),
		steps.SummaryTokens,
	},
	Presets: []compact.Preset{
		{ID: "reducers", About: "Release 2.1.358's limits, with the clearing that 2.1.12 and 2.1.17 recorded."},
		{
			ID: "2.1.358", About: "That release as observed: it never clears old results.",
			Values: map[string]float64{"clear": 0, "window_cap": ownCap},
		},
		{
			ID: "2.1.29", About: "2.1.25 to 2.1.39 as recorded: they compacted at 167,000, kept no reply, and did not clear.",
			Values: older(map[string]float64{"clear": 0}),
		},
		{
			ID: "2.1.17", About: "2.1.12 and 2.1.17 as recorded: they compacted at 155,000, and cleared from 135,000.",
			Values: older(map[string]float64{"output_reserve": 32_000, "clear_early": 20_000}),
		},
		{
			ID: "2.0.76", About: "That release as recorded: it compacted at 155,000, and neither offloaded nor cleared.",
			Values: older(map[string]float64{
				"output_reserve": 32_000, "clear": 0,
				"shell_limit": view.MaxTokens, "shell_error_limit": view.MaxTokens, "search_limit": view.MaxTokens, "result_limit": view.MaxTokens,
			}),
		},
	},
	Trigger: trigger,
	Steps: []compact.Step{
		steps.Notice,
		{ID: "boundary", Job: compact.Boundary, Title: "Start from the last compaction", Run: startFromBoundary},
		{ID: "offload", Job: compact.Offload, Title: "Shrink large tool results", Run: offloadLarge},
		{ID: "clear", Job: compact.Offload, Title: "Clear old tool results", Run: clearOld},
		{ID: "tail", Job: compact.Boundary, Title: "Keep the last reply", Run: keepTail},
		{ID: "summarise", Job: compact.Apply, Title: "Summarise the rest", Run: summarise},
		{ID: "reattach", Job: compact.Preserve, Title: "Put back rules and file names", Run: reattach},
	},
	Routine: map[string]compact.CheckPoint{"offload": compact.OnArrival, "clear": compact.BeforeRequest},
	Settings: map[string]compact.Setting{
		"trigger_percent": compact.NumberSetting("export CLAUDE_AUTOCOMPACT_PCT_OVERRIDE=%d"),
		"window_cap":      windowSetting,
		view.WindowKey:    windowSetting,
	},
}

// older adds what all releases up to 2.1.39 have in common.
func older(values map[string]float64) map[string]float64 {
	all := map[string]float64{"result_limit": 100_000, "weigh_characters": 0, "tail": 0}
	maps.Copy(all, values)
	return all
}

// ownCap is the most of a window that 2.1.358 uses by itself. A percentage lifts it, but not a cap that the user has set.
const ownCap = 400_000

var windowSetting = compact.NumberSetting("export CLAUDE_CODE_AUTO_COMPACT_WINDOW=%d").Between(100_000, 1_000_000)

func trigger(c *compact.Context) compact.Decision {
	window := c.Cut.Window
	if limit := c.Value("window_cap"); limit > 0 && (limit != ownCap || c.Value("trigger_percent") == 100) {
		window = min(window, limit)
	}
	reserve, buffer := min(c.Cut.MaxOutput, c.Value("output_reserve")), c.Value("buffer")
	d := compact.Decision{Counted: steps.Estimated}
	d.Threshold = window - reserve - buffer
	d.Limit = fmt.Sprintf("%s less %s for the reply and %s to spare", view.Number(window), view.Number(reserve), view.Number(buffer))
	if share := (window - reserve) * c.Value("trigger_percent") / 100; share < d.Threshold {
		d.Threshold, d.Limit = share, fmt.Sprintf("%d%% of %s", c.Value("trigger_percent"), view.Number(window-reserve))
	}
	d.Threshold, d.Count = max(0, d.Threshold), c.Size.Total()

	request, usage, recorded := c.LastUsage()
	if recorded {
		d.Count, d.Counted = count(c, request, usage), "the last recorded size, plus a guess at what came since"
	}
	refused := c.Size.Total() > c.Cut.Window
	d.Fires = d.Count >= d.Threshold || refused
	if d.Fires && !refused && recorded && c.On("tail") && hasOneReply(c) && !justCompacted(c) {
		d.Fires, d.Waits = false, "It never compacts unasked before the context holds a second reply"
	}
	return d
}

func startFromBoundary(c *compact.Context) compact.Outcome {
	last := c.LastCompaction()
	if last == nil {
		return compact.Skipped("none yet", "Nothing has been compacted yet, so it works on the whole conversation.")
	}
	return compact.Outcome{
		Brief: "what came before is already gone",
		Note: fmt.Sprintf("It works only on what the compaction at %s left, and what came after it: %s of %s. The rest is never read again.",
			last.Place(), view.Number(len(c.Entries)), view.Plural(c.Point.Items, "item")),
	}
}
