// Package codex models how Codex compacts: the user's messages and a summary replace the history.
package codex

import (
	"fmt"
	"slices"

	"carryover/core/internal/compact"
	"carryover/core/internal/strategy/steps"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Strategy is Codex's.
var Strategy = compact.Strategy{
	ID: "codex", Name: "Codex", Default: true,
	About: "Keeps your latest messages, and replaces all the rest with a summary.",
	Parameters: []view.Parameter{
		compact.Number("trigger_percent", 90, 1, 95, compact.Observed, "Share of the window at which it compacts."),
		compact.Number("token_limit", 0, 0, view.MaxTokens, compact.Observed,
			"model_auto_compact_token_limit; 0 for none. It can only lower the trigger."),
		compact.Number("output_limit", 12_000, 1, view.MaxTokens, compact.Observed,
			"Tokens of one tool output kept in history: the model's 10,000, and a fifth. A command's output gets no fifth."),
		compact.Number("instruction", 426, 0, view.MaxTokens, compact.Observed, "Bytes of instruction added to the summary request."),
		compact.Number("keep_user_tokens", 20_000, 0, view.MaxTokens, compact.Observed, "Tokens of the newest user messages that survive."),
		compact.Switch("remote", 0, compact.Observed, "Let OpenAI's server write the summary, which comes back encrypted."),
		compact.Number("remote_summary_tokens", 3000, 10, 100_000, compact.Fitted, "Size assumed for an encrypted summary."),
		steps.SummaryTokens,
	},
	Presets: []compact.Preset{
		{ID: "local", About: "Release 0.177.3 with a provider other than OpenAI: the model writes a readable summary."},
		{
			ID: "remote", About: "Release 0.177.3 with OpenAI, as most people run it: nobody can read the summary.",
			Values: map[string]float64{"remote": 1, "keep_user_tokens": 64_000},
		},
	},
	Trigger: trigger,
	Steps: []compact.Step{
		steps.Notice,
		{ID: "cut", Job: compact.Offload, Title: "Cut long tool results", Run: cutOutputs},
		{ID: "request", Job: compact.Boundary, Title: "Ask for a summary", Run: requestSummary},
		{ID: "keep", Job: compact.Preserve, Title: "Keep your messages", Run: keepMessages},
		{ID: "context", Job: compact.Preserve, Title: "Put back rules and setup", Run: keepContext},
		{ID: "replace", Job: compact.Apply, Title: "Summarise the rest", Run: replaceHistory},
	},
	Routine: map[string]compact.CheckPoint{"cut": compact.OnArrival},
	Settings: map[string]compact.Setting{
		"trigger_percent": compact.Setting(percentSetting).Between(1, 90), // its limit can only lower the trigger
		"token_limit":     compact.NumberSetting(limitSetting).Between(1, 1e9),
		"output_limit": func(tokens float64, _ int) string { // history keeps a fifth more than the setting
			return fmt.Sprintf(inConfig+"tool_output_token_limit = %d", int(tokens)*5/6)
		},
		view.WindowKey: compact.NumberSetting(inConfig + "model_context_window = %d"),
	},
}

// Release is the one that both presets model.
const Release = "0.177.3"

// PresetOf tells the preset of a rollout by its last compaction, or else by its provider.
func PresetOf(t *transcript.Transcript) string {
	remote := t.Provider == "openai"
	if last := t.Boundary(t.End()); last != nil {
		remote = !slices.ContainsFunc(last.Entries, func(e transcript.Entry) bool { return e.Item.Kind == transcript.Summary })
	}
	if remote {
		return "remote"
	}
	return "local"
}

const (
	inConfig     = "# ~/.codex/config.toml, or $CODEX_HOME/config.toml\n"
	limitSetting = inConfig + "model_auto_compact_token_limit = %d"
)

func percentSetting(percent float64, window int) string {
	return fmt.Sprintf(limitSetting, window*int(percent)/100)
}

func trigger(c *compact.Context) compact.Decision {
	d := compact.Decision{Counted: steps.Estimated, Limit: fmt.Sprintf("%d%% of the window", c.Value("trigger_percent"))}
	d.Threshold = c.Cut.Window * c.Value("trigger_percent") / 100
	if limit := c.Value("token_limit"); limit > 0 && limit < d.Threshold {
		d.Threshold, d.Limit = limit, "its configured limit"
	}
	history := c.Entries[:compact.WaitingPrompt(c.Entries)] // it checks before it records a new prompt
	d.Count = c.Size.Total() - compact.TokensOf(c.Entries[len(history):])

	if request, usage, ok := c.LastUsage(); ok {
		first := c.Transcript.Requests[request].Sent.Items
		since := compact.Where(compact.EntriesFrom(history, first), func(e compact.Entry) bool { return !e.Item.FromModel() })
		for i, e := range since {
			if e.Item.Kind == transcript.Result {
				since[i].Text = storedOutput(c, e)
			}
		}
		d.Count, d.Counted = usage.Prompt+usage.Output+estimate(since), "the last recorded size, plus a guess at what came since"
		if earlier := earlierReasoning(c, history, usage); earlier > 0 {
			d.Count += earlier
			d.Counted += " and " + view.Number(earlier) + " of earlier reasoning"
		}
	} else if c.LastCompaction() != nil && compact.LastRequest(history) == transcript.NoRequest {
		d.Count, d.Counted = estimate(history), "its own guess at what the last compaction left"
	}
	d.Fires = d.Count >= d.Threshold
	return d
}

// earlierReasoning is the reasoning before the last prompt, or message from another agent, if
// the usage leaves it out. Where its ciphertext was stripped, the recorded reasoning tokens stand in, with its envelope.
func earlierReasoning(c *compact.Context, history []compact.Entry, usage transcript.Usage) int {
	const stripped = 100
	const envelope = 55 // tokens, fitted to four public compactions
	if !usage.OmitsOldReasoning {
		return 0
	}
	earlier, turn := 0, 0
	for i := range history {
		switch e := &history[i]; {
		case e.Item.IsPrompt() || e.Item.Kind == transcript.Injected && e.Item.Label == "agent message":
			earlier, turn = earlier+turn, 0
		case e.Item.Kind == transcript.Thinking && e.Item.Sealed > stripped:
			turn += clip.CodexTokens(bytesOf(*e))
		case e.Item.Kind == transcript.Thinking:
			turn += c.Estimator.Reasoning(e.Item) + envelope
		}
	}
	return earlier
}

// storedItems groups entries as Codex stores them: the parts of a message together.
func storedItems(entries []compact.Entry) [][]compact.Entry {
	var items [][]compact.Entry
	start := 0
	for i := 1; i <= len(entries); i++ {
		if i == len(entries) || !storedTogether(entries[i-1].Item, entries[i].Item) {
			items, start = append(items, entries[start:i]), i
		}
	}
	return items
}

func storedTogether(a, b *transcript.Item) bool {
	leadingMedia := a.Kind == transcript.Media && a.Tool == nil && b.IsPrompt()
	bothInjected := a.Kind == transcript.Injected && b.Kind == transcript.Injected
	return a.Message == b.Message && (b.Kind == transcript.Media || leadingMedia || bothInjected)
}

// estimate is Codex's count without a tokenizer: bytes ÷ 4, rounded up for each item.
func estimate(entries []compact.Entry) int {
	total := 0
	for _, item := range storedItems(entries) {
		bytes := 0
		for _, e := range item {
			bytes += bytesOf(e)
		}
		total += clip.CodexTokens(bytes)
	}
	return total
}

func bytesOf(e compact.Entry) int {
	const namespace, image, mostPatches = len("functions"), 7373, 10_000
	switch item := e.Item; item.Kind {
	case transcript.Call:
		return len(item.Tool.Name) + namespace + len(e.Text)
	case transcript.Thinking:
		return max(0, 3*item.Sealed/4-650)
	case transcript.Opaque:
		return (item.Sealed + 2) / 3
	case transcript.Media:
		if a := item.Attachment; a.Detail == "original" && a.Width > 0 {
			return 4 * min(mostPatches, ((a.Width+31)/32)*((a.Height+31)/32))
		}
		return image
	case transcript.Result:
		return len(e.Text) + len(item.Tool.CallID) + (9*item.Sealed+15)/16
	default:
		return len(e.Text) + (9*item.Sealed+15)/16
	}
}
