package compact

import (
	"fmt"

	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

var codex = Strategy{
	ID: "codex", Name: "Codex", Default: true,
	About: "A hard, recorded change of state: the user's messages and a summary replace the history.",
	Parameters: []view.Parameter{
		number("trigger_percent", 90, 1, 95, observed, "Share of the window at which it compacts."),
		number("token_limit", 0, 0, most, observed, "model_auto_compact_token_limit; 0 for none. It can only lower the trigger."),
		number("output_limit", 12_000, 1, most, observed, "Tokens of one tool output kept in history: the model's 10,000, and a fifth."),
		number("instruction", 426, 0, most, observed, "Bytes of instruction added to the summary request."),
		number("keep_user_tokens", 20_000, 0, most, observed, "Tokens of the newest user messages that survive."),
		toggle("remote", 0, observed, "Let OpenAI's server write the summary, which comes back encrypted."),
		number("remote_summary_tokens", 3000, 10, 100_000, fitted, "Size assumed for an encrypted summary."),
		summaryTokens,
	},
	Presets: []Preset{
		{"local", "Release 0.177.3 with a provider other than OpenAI: the model writes a readable summary.", nil},
		{"remote", "Release 0.177.3 with OpenAI, as most people run it: nobody can read the summary.", map[string]float64{"remote": 1, "keep_user_tokens": 64_000}},
	},
	Trigger: codexTrigger,
	Steps: []Step{
		noticeStep,
		{"cut", offload, "Cut long outputs", codexCut},
		{"request", boundary, "Hand over the history", codexRequest},
		{"keep", preserve, "Keep user messages", codexKeep},
		{"context", preserve, "Rebuild the initial context", codexContext},
		{"replace", apply, "Replace the history", codexReplace},
	},
	Routine: map[string]Moment{"cut": OnArrival},
}

func codexTrigger(c *Context) Decision {
	d := Decision{Counted: estimated, Limit: fmt.Sprintf("%d%% of the window", c.Value("trigger_percent"))}
	d.Threshold = c.Cut.Window * c.Value("trigger_percent") / 100
	if limit := c.Value("token_limit"); limit > 0 && limit < d.Threshold {
		d.Threshold, d.Limit = limit, "its configured limit"
	}
	history := c.Entries[:waitingPrompt(c.Entries)] // it checks before it records a new prompt
	d.Count = c.Size.Total() - tokensOf(c.Entries[len(history):])

	if request, usage, ok := c.lastUsage(); ok {
		first := c.Transcript.Requests[request].Sent.Items
		since := where(entriesFrom(history, first), func(e Entry) bool { return !e.Item.FromModel() })
		for i, e := range since {
			if e.Item.Kind == transcript.Result {
				since[i].Text = codexOutput(c, e)
			}
		}
		d.Count, d.Counted = usage.Prompt+usage.Output+codexEstimate(since), "its last usage, plus bytes ÷ 4 since"
		if earlier := codexEarlierReasoning(c, history, usage); earlier > 0 {
			d.Count += earlier
			d.Counted += " and " + view.Number(earlier) + " of earlier turns' reasoning"
		}
	}
	d.Fires = d.Count >= d.Threshold
	return d
}

// codexEarlierReasoning is the reasoning before the last prompt, or message from another agent, if
// the usage leaves it out. Where its ciphertext was stripped, the recorded reasoning tokens stand in.
func codexEarlierReasoning(c *Context, history []Entry, usage transcript.Usage) int {
	const stripped = 100
	if !usage.OmitsOldReasoning {
		return 0
	}
	earlier, turn := 0, 0
	for i := range history {
		switch e := &history[i]; {
		case e.Item.IsPrompt() || e.Item.Kind == transcript.Injected && e.Item.Label == "agent message":
			earlier, turn = earlier+turn, 0
		case e.Item.Kind == transcript.Thinking && e.Item.Sealed > stripped:
			turn += clip.CodexTokens(codexBytes(*e))
		case e.Item.Kind == transcript.Thinking:
			turn += c.Estimator.Reasoning(e.Item)
		}
	}
	return earlier
}

// codexItems groups entries as Codex stores them: the parts of a message together.
func codexItems(entries []Entry) [][]Entry {
	var items [][]Entry
	start := 0
	for i := 1; i <= len(entries); i++ {
		if i == len(entries) || !sameCodexItem(entries[i-1].Item, entries[i].Item) {
			items, start = append(items, entries[start:i]), i
		}
	}
	return items
}

func sameCodexItem(a, b *transcript.Item) bool {
	leadingMedia := a.Kind == transcript.Media && a.Tool == nil && b.IsPrompt()
	return a.Message == b.Message && (b.Kind == transcript.Media || leadingMedia || a.Kind == transcript.Injected && b.Kind == transcript.Injected)
}

// codexEstimate is Codex's count without a tokenizer: bytes ÷ 4, rounded up for each item.
func codexEstimate(entries []Entry) int {
	total := 0
	for _, item := range codexItems(entries) {
		bytes := 0
		for _, e := range item {
			bytes += codexBytes(e)
		}
		total += clip.CodexTokens(bytes)
	}
	return total
}

func codexBytes(e Entry) int {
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
