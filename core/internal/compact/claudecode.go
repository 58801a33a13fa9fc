package compact

import (
	"fmt"

	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

var claudeCode = Strategy{
	ID: "claude-code", Name: "Claude Code", Default: true,
	About: "A stack of cheap reducers that tries to avoid a summary.",
	Parameters: []view.Parameter{
		number("output_reserve", 20_000, 0, most, observed, "Most that is set aside for the reply; less if the output limit is lower."),
		number("buffer", 13_000, 0, most, observed, "Further room left below the window."),
		number("trigger_percent", 100, 1, 100, documented, "Compact at this percentage of the usable window, if that is below the usual trigger: CLAUDE_AUTOCOMPACT_PCT_OVERRIDE."),
		number("window_cap", 0, 0, most, observed, "Most of the window that is used; 0 for all. CLAUDE_CODE_AUTO_COMPACT_WINDOW."),
		number("shell_limit", 30_000, 1, most, observed, "Characters of shell output kept inline."),
		number("shell_error_limit", 10_000, 1, most, observed, "Characters kept, from both ends, of a failed command's output."),
		number("search_limit", 20_000, 1, most, observed, "Characters of search output kept inline."),
		number("result_limit", 50_000, 1, most, observed, "Characters of any other result kept inline. Reads are exempt."),
		number("preview", 2000, 0, most, observed, "Characters of an offloaded result left as its preview."),
		toggle("clear", 1, fitted, "Clear old results of reads, searches (of files or the web), edits and commands."),
		number("clear_protect", 40_000, 0, most, fitted, "Tokens of the newest such results that are never cleared."),
		number("clear_minimum", 20_000, 0, most, fitted, "Tokens that clearing must save to be worth it."),
		number("clear_early", 0, 0, most, fitted, "In a replay, tokens under the trigger from which it clears; 0 to wait for the trigger."),
		number("instruction", 5500, 0, most, observed, "Characters of instruction added to the summary request."),
		number("files", 5, 0, 100, observed, "Recent files whose paths are re-attached."),
		number("skill_tokens", 5000, 0, most, observed, "Tokens re-attached from the start of each invoked skill."),
		number("skills_total", 25_000, 0, most, documented, "Tokens re-attached for all skills together."),
		summaryTokens,
	},
	Presets: []Preset{
		{"reducers", "Release 2.1.358's limits, with the clearing that 2.1.12 and 2.1.17 recorded.", nil},
		{"2.1.358", "That release as observed: it never clears old results.", map[string]float64{"clear": 0, "window_cap": 400_000}},
		{"2.1.17", "2.1.12 and 2.1.17 as recorded: they compacted at 155,000, and cleared from 135,000.", map[string]float64{"output_reserve": 32_000, "clear_early": 20_000, "result_limit": 100_000}},
		{"2.0.76", "That release as recorded: it compacted at 155,000, and neither offloaded nor cleared.", map[string]float64{
			"output_reserve": 32_000, "clear": 0, "shell_limit": most, "shell_error_limit": most, "search_limit": most, "result_limit": most,
		}},
	},
	Trigger: claudeTrigger,
	Steps: []Step{
		noticeStep,
		{"boundary", boundary, "Start from the last boundary", claudeBoundary},
		{"offload", offload, "Offload large results", claudeOffload},
		{"clear", offload, "Clear old results", claudeClear},
		{"tail", boundary, "Keep the last round", claudeTail},
		{"summarise", apply, "Summarise the rest", claudeSummarise},
		{"reattach", preserve, "Re-attach", claudeReattach},
	},
	Routine: map[string]Moment{"offload": OnArrival, "clear": BeforeRequest},
}

// quarter is Claude Code's estimate, and opencode's: characters ÷ 4, rounded.
func quarter(characters int) int { return (characters + 2) / 4 }

func claudeTokens(e Entry) int {
	switch e.Item.Kind {
	case transcript.Media:
		return e.Tokens
	case transcript.Call:
		return quarter(clip.Units(e.Item.Tool.Name) + e.length())
	default:
		return quarter(e.length())
	}
}

func claudeTrigger(c *Context) Decision {
	window := c.Cut.Window
	if limit := c.Value("window_cap"); limit > 0 {
		window = min(window, limit)
	}
	reserve := min(c.Cut.MaxOutput, c.Value("output_reserve"))
	d := Decision{Counted: estimated, Limit: fmt.Sprintf("%s less %s for the reply and a %s buffer", view.Number(window), view.Number(reserve), view.Number(c.Value("buffer")))}
	d.Threshold = window - reserve - c.Value("buffer")
	if share := (window - reserve) * c.Value("trigger_percent") / 100; share < d.Threshold {
		d.Threshold, d.Limit = share, fmt.Sprintf("%d%% of %s", c.Value("trigger_percent"), view.Number(window-reserve))
	}
	d.Threshold, d.Count = max(0, d.Threshold), c.Size.Total()

	if request, usage, ok := c.lastUsage(); ok {
		d.Count, d.Counted = usage.Prompt+usage.Output, "its last usage, plus characters ÷ 4 since"
		// It counts from the first row of its last reply, so the other rows count twice.
		first := c.Transcript.Requests[request].Sent.Items
		for _, e := range entriesFrom(c.Entries, first+1) {
			d.Count += claudeTokens(e)
		}
	}
	d.Fires = d.Count >= d.Threshold || c.Size.Total() > c.Cut.Window
	return d
}

func claudeBoundary(c *Context) Outcome {
	last := c.boundary()
	if last == nil {
		return skipped("none yet", "Nothing has been compacted yet, so all %s are in play.", view.Plural(len(c.Entries), "item"))
	}
	return Outcome{
		Brief: briefPlace(last.Line),
		Note: fmt.Sprintf("Only what the compaction at %s left, and what came after it, is in play: %s of %s. The rest is never read again.",
			last.Place(), view.Number(len(c.Entries)), view.Plural(c.Point.Items, "item")),
	}
}

// briefPlace is for a Brief, which has no room for the name of an origin.
func briefPlace(line int) string {
	if line == 0 {
		return "inherited"
	}
	return "line " + view.Number(line)
}
