package compact

import (
	"fmt"
	"slices"
	"strings"

	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// unset is the value of an opencode setting that its config leaves out.
const unset = -1

var opencode = Strategy{
	ID: "opencode", Name: "opencode", Default: true,
	About: "A summary and an exact tail, as a projection of a transcript that stays whole.",
	Parameters: []view.Parameter{
		number("output_cap", 32_000, 1, most, observed, "Most that is set aside for the reply."),
		number("input_limit", 0, 0, most, observed, "The model's limit.input; 0 for none."),
		number("reserved", unset, unset, most, observed, "compaction.reserved: room left below input_limit, and nothing without that limit; -1 for the reply's size."),
		number("reserved_cap", 20_000, 0, most, observed, "Most room left below input_limit when reserved is -1."),
		toggle("overflow", 0, observed, "Treat the next request as refused for its size, even if it fits."),
		toggle("prune", 0, observed, "compaction.prune: blank old tool outputs after each answer."),
		number("prune_protect", 40_000, 0, most, observed, "Tokens of output, before the last two turns, that are never pruned."),
		number("prune_minimum", 20_000, 0, most, observed, "Tokens that pruning must exceed to be worth it."),
		number("tail_turns", unset, unset, most, observed, "compaction.tail_turns: most turns in the tail; -1 for no limit."),
		number("preserve_recent_tokens", unset, unset, most, documented, "The tail's budget; -1 to work it out from the next three."),
		number("tail_percent", 25, 0, 100, observed, "The tail's share of the usable window."),
		number("tail_min", 2000, 0, most, documented, "Least budget for the tail."),
		number("tail_max", 15_000, 0, most, documented, "Most budget for the tail."),
		number("result_cap", 2000, 0, most, observed, "Characters of each result that the summariser sees."),
		toggle("legacy_prompt", 0, observed, "Use the headings and the cut notice of 1.17.11."),
		summaryTokens,
	},
	Presets: []Preset{
		{"1.19.5", "That release as observed.", nil},
		{"1.17.11", "That release: a tail of at most two turns and 8,000 tokens, and other headings.", map[string]float64{"tail_turns": 2, "tail_max": 8000, "legacy_prompt": 1}},
	},
	Trigger: opencodeTrigger,
	Steps: []Step{
		noticeStep,
		{"prune", offload, "Prune old outputs", opencodePrune},
		{"skip", boundary, "Skip finished compactions", opencodeSkip},
		{"tail", boundary, "Choose the tail", opencodeTail},
		{"cap", offload, "Cap the summariser's input", opencodeCap},
		{"summarise", apply, "Summarise the head", opencodeSummarise},
		{"continue", preserve, "Continue", opencodeContinue},
	},
	Routine: map[string]Moment{"prune": AfterTurn},
}

func opencodeTrigger(c *Context) Decision {
	d := Decision{Counted: estimated}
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
	if _, usage, ok := c.lastUsage(); ok {
		d.Count, d.Counted = usage.Prompt+usage.Output, "its last usage, without the results since"
	}
	d.Fires = d.Count >= d.Threshold || c.On("overflow") || c.Size.Total() > c.Cut.Window
	return d
}

// opencodeOverflows reports whether it was the provider's refusal that set it off.
func opencodeOverflows(c *Context) bool {
	return c.Decision.Fires && c.Decision.Count < c.Decision.Threshold
}

func opensTurn(item *transcript.Item) bool {
	return item.IsPrompt() || item.Topic == transcript.Continue
}

func opencodePrune(c *Context) Outcome {
	if !c.On("prune") {
		return skipped("off", "Pruning is off by default. Switched on, it blanks old outputs after each answer, however full the window is.")
	}
	spared, turnsSpared := 2, "the last two turns"
	if lastOfConversation(c.Entries) != transcript.Assistant { // it last ran when the previous turn ended
		spared, turnsSpared = 3, "the unfinished turn, the two before it"
	}
	since := 0
	if last := c.boundary(); last != nil {
		since = last.To
	}
	var changes []Change
	turns, total, saved := 0, 0, 0
	pruned := map[*transcript.Tool]bool{}
	var prompt *transcript.Item
	for _, e := range slices.Backward(c.Entries) {
		if opensTurn(e.Item) && (prompt == nil || prompt.Message != e.Item.Message) {
			turns, prompt = turns+1, e.Item
		}
		if turns < spared || e.Item.Kind != transcript.Result || strings.EqualFold(e.Item.Tool.Name, "skill") || isToolError(e.Item) {
			continue
		}
		if e.Item.ID < since || e.Text == clip.Cleared {
			break
		}
		size := quarter(e.length())
		if total += size; total > c.Value("prune_protect") {
			saved, pruned[e.Item.Tool] = saved+size, true
		}
	}
	protect := view.Number(c.Value("prune_protect"))
	if saved <= c.Value("prune_minimum") {
		return skipped("too little to gain", "Beyond %s and the newest %s tokens of output, pruning would save %s, not more than the %s that it asks for.",
			turnsSpared, protect, view.Number(saved), view.Number(c.Value("prune_minimum")))
	}
	for _, e := range where(c.Entries, func(e Entry) bool { return pruned[e.Item.Tool] && e.Item.Kind != transcript.Call }) {
		changes = append(changes, replace(e, clip.Cleared, view.Offloaded, "pruned; the stored session keeps it, and its call can be run again"))
	}
	return Outcome{
		Changes: changes, Brief: view.Plural(len(pruned), "output"),
		Note: fmt.Sprintf("Blanked %s (%s tokens by its count) beyond %s and the newest %s tokens of output. That cannot avert a compaction.",
			view.Plural(len(pruned), "output"), view.Number(saved), turnsSpared, protect),
	}
}

// isToolError tells a tool that failed from a command that merely exited non-zero,
// which opencode stores as completed.
func isToolError(result *transcript.Item) bool {
	return result.Failed && result.Tool.Class != transcript.ShellTool
}

func isCompactionRecord(e Entry) bool {
	return e.Item.Topic == transcript.Marker || e.Item.Kind == transcript.Summary || e.Item.Kind == transcript.Opaque
}

func opencodeSkip(c *Context) Outcome {
	records := where(c.Entries, isCompactionRecord)
	if len(records) == 0 {
		return skipped("none yet", "Nothing has been compacted yet, so there is no summary to build on.")
	}
	var anchor *transcript.Item
	for _, e := range records {
		if e.Item.Kind == transcript.Summary {
			anchor = e.Item
		}
	}
	others := where(records, func(e Entry) bool { return e.Item != anchor })
	changes := slices.Concat(mark(others, view.Unseen, "it belongs to a finished compaction"), hideCiphertext(others))
	if anchor == nil {
		return Outcome{Changes: changes, Brief: "no summary to anchor", Note: "The earlier compaction left no summary that opencode could read, so the new one cannot build on it."}
	}
	if anchor.ID < 0 {
		return Outcome{Changes: changes, Brief: "anchor its last summary", Note: "The earlier compaction is left out of the conversation, and its summary is given to the summariser to update."}
	}
	return Outcome{
		Changes: changes, Brief: "anchor " + briefPlace(anchor.Line),
		Note: fmt.Sprintf("The earlier compaction is left out of the conversation, and its summary (%s) is given to the summariser to update.", anchor.Place()),
	}
}
