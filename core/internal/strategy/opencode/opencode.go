// Package opencode models how opencode compacts: a summary and an exact tail.
// Its steps are exported for the strategies that are built on it.
package opencode

import (
	"fmt"
	"slices"
	"strings"

	"carryover/core/internal/compact"
	"carryover/core/internal/strategy/steps"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// unset is the value of an opencode setting that its config leaves out.
const unset = -1

// Strategy is opencode's.
var Strategy = compact.Strategy{
	ID: "opencode", Name: "opencode", Default: true,
	About: "Keeps the latest messages word for word, and summarises the rest.",
	Parameters: []view.Parameter{
		compact.Number("output_cap", 32_000, 1, view.MaxTokens, compact.Observed, "Most that is set aside for the reply."),
		compact.Number("input_limit", 0, 0, view.MaxTokens, compact.Observed, "The model's limit.input; 0 for none."),
		compact.Number("reserved", unset, unset, view.MaxTokens, compact.Observed,
			"compaction.reserved: room left below input_limit, and nothing without that limit; -1 for the reply's size."),
		compact.Number("reserved_cap", 20_000, 0, view.MaxTokens, compact.Observed, "Most room left below input_limit when reserved is -1."),
		compact.Switch("overflow", 0, compact.Observed, "Treat the next request as refused for its size, even if it fits."),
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
		compact.Number("result_cap", 2000, 0, view.MaxTokens, compact.Observed, "Characters of each result that the summariser sees."),
		compact.Switch("legacy_prompt", 0, compact.Observed, "Use the headings and the cut notice of 1.17.11."),
		steps.SummaryTokens,
	},
	Presets: []compact.Preset{
		{ID: "1.19.5", About: "That release as observed."},
		{
			ID: "1.17.11", About: "That release: a tail of at most two turns and 8,000 tokens, and other headings.",
			Values: map[string]float64{"tail_turns": 2, "tail_max": 8000, "legacy_prompt": 1},
		},
	},
	Trigger: Trigger,
	Steps: []compact.Step{
		steps.Notice,
		{ID: "prune", Job: compact.Offload, Title: "Clear old tool results", Run: Prune},
		{ID: "skip", Job: compact.Boundary, Title: "Build on the last summary", Run: Skip},
		{ID: "tail", Job: compact.Boundary, Title: "Keep the latest messages", Run: Tail},
		{ID: "cap", Job: compact.Offload, Title: "Cut what the summariser sees", Run: Cap},
		{ID: "summarise", Job: compact.Apply, Title: "Summarise the rest", Run: Summarise},
		{ID: "continue", Job: compact.Preserve, Title: "Tell the agent to go on", Run: Continue},
	},
	Routine: map[string]compact.CheckPoint{"prune": compact.AfterTurn},
	Settings: map[string]compact.Setting{
		"output_cap":             compact.NumberSetting("export OPENCODE_EXPERIMENTAL_OUTPUT_TOKEN_MAX=%d"),
		"reserved":               compact.NumberSetting(inConfig + `{"compaction": {"reserved": %d}}`),
		"prune":                  compact.SwitchSetting(inConfig + `{"compaction": {"prune": %t}}`),
		"tail_turns":             compact.NumberSetting(inConfig + `{"compaction": {"tail_turns": %d}}`),
		"preserve_recent_tokens": compact.NumberSetting(inConfig + `{"compaction": {"preserve_recent_tokens": %d}}`),
		view.WindowKey:           compact.NumberSetting(inConfig + "// under provider.<id>.models.<model>.limit\n" + `"context": %d`),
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

// Prune blanks old outputs, if it is switched on.
func Prune(c *compact.Context) compact.Outcome {
	if !c.On("prune") {
		return compact.Skipped("off",
			"The setting prune is off, as by default. Switched on, it clears old tool results after each answer, however full the window is.")
	}
	spared, turnsSpared := 2, "the last two turns"
	if compact.LastOfConversation(c.Entries) != transcript.Assistant { // it last ran when the previous turn ended
		spared, turnsSpared = 3, "the unfinished turn, the two before it"
	}
	since := 0
	if last := c.LastCompaction(); last != nil {
		since = last.To
	}
	turns, total, saved := 0, 0, 0
	pruned := map[*transcript.Tool]bool{}
	var prompt *transcript.Item
	for _, e := range slices.Backward(c.Entries) {
		if compact.OpensTurn(e.Item) && (prompt == nil || prompt.Message != e.Item.Message) {
			turns, prompt = turns+1, e.Item
		}
		if turns < spared || e.Item.Kind != transcript.Result || strings.EqualFold(e.Item.Tool.Name, "skill") || isToolError(e.Item) {
			continue
		}
		if e.Item.ID < since || e.Text == clip.Cleared {
			break
		}
		size := compact.Quarter(e.Length())
		if total += size; total > c.Value("prune_protect") {
			saved, pruned[e.Item.Tool] = saved+size, true
		}
	}
	protect := view.Number(c.Value("prune_protect"))
	if saved <= c.Value("prune_minimum") {
		return compact.Skipped("too little to gain",
			"Beyond %s and the newest %s tokens of tool results, clearing would save %s. It has to save over %s.",
			turnsSpared, protect, view.Number(saved), view.Number(c.Value("prune_minimum")))
	}
	const reason = "cleared; the stored session keeps it, and its call can be run again"
	var changes []compact.Change
	for _, e := range compact.Where(c.Entries, func(e compact.Entry) bool { return pruned[e.Item.Tool] && e.Item.Kind != transcript.Call }) {
		changes = append(changes, compact.Replace(e, clip.Cleared, view.Offloaded, reason))
	}
	return compact.Outcome{
		Changes: changes, Brief: view.Plural(len(pruned), "result") + " cleared",
		Note: fmt.Sprintf("Cleared %s (%s tokens by its count), sparing %s and the newest %s tokens of results. A summary follows all the same.",
			view.Plural(len(pruned), "old result"), view.Number(saved), turnsSpared, protect),
	}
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
