package codex

import (
	"fmt"
	"slices"
	"sort"

	"carryover/core/internal/compact"
	"carryover/core/internal/strategy/steps"
	"carryover/core/internal/summary"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// splitHistory splits off the system prompt, and a new prompt that set off the compaction.
func splitHistory(c *compact.Context) (history, waiting []compact.Entry) {
	history = compact.Where(c.Entries, func(e compact.Entry) bool { return !compact.IsSystem(e) })
	if !c.Decision.Fires {
		return history, nil
	}
	at := compact.WaitingPrompt(history)
	return history[:at], history[at:]
}

func requestSummary(c *compact.Context) compact.Outcome {
	history, _ := splitHistory(c)
	if c.On("remote") {
		return requestRemotely(c, history)
	}
	drops := retryDrops(history)
	sizeAfter := func(retries int) int {
		isLost := compact.SetOf(drops[:retries]...)
		left := compact.Where(history, func(e compact.Entry) bool { return !isLost(e) })
		size := c.Measure(slices.Concat(c.System(), left))
		// The request carries no tool definitions, which are most of the fixed overhead.
		return size.Total() - size.Fixed + clip.CodexTokens(c.Value("instruction"))
	}
	whole := sizeAfter(0)
	if whole <= c.Cut.Window {
		return compact.Outcome{
			Brief: "of the whole conversation",
			Note: fmt.Sprintf("The summariser is given the whole conversation, %s, in a request of about %s tokens, which fits the window.",
				view.Plural(len(history), "item"), view.Number(whole)),
		}
	}

	retries := sort.Search(max(0, len(drops)-1), func(n int) bool { return sizeAfter(n) <= c.Cut.Window })
	lost, left := slices.Concat(drops[:retries]...), sizeAfter(retries)
	outcome := compact.Outcome{
		Brief: "the request is too large",
		Note: fmt.Sprintf("The summary request, about %s tokens, is larger than the window, and Codex has no older item to drop.",
			view.Number(whole)),
	}
	if retries > 0 {
		outcome = compact.Outcome{
			Changes: compact.Mark(lost, view.Unseen, "it was among the oldest, for which the summary request had no room"),
			Brief:   view.Plural(len(lost), "oldest item") + " left out",
			Note: fmt.Sprintf("The summary request, about %s tokens, is larger than the window. "+
				"Codex drops the oldest items until it fits, so the summariser never sees %s (about %s tokens).",
				view.Number(whole), view.Plural(len(lost), "item"), view.Number(whole-left)),
		}
	}
	if left > c.Cut.Window {
		outcome.Warning = "Even with one item left, the summary request is larger than the window. " +
			"The real Codex would stop with an error here; this shows what it set out to do."
	}
	return outcome
}

// retryDrops lists what each retry of an overflowing request leaves out: the
// oldest item, and its partner if it is a call or an output.
func retryDrops(history []compact.Entry) [][]compact.Entry {
	var drops [][]compact.Entry
	byTool := map[*transcript.Tool]int{}
	for _, item := range storedItems(history) {
		tool := item[0].Item.Tool
		if at, partnered := byTool[tool]; partnered && tool != nil {
			drops[at] = slices.Concat(drops[at], item)
		} else {
			byTool[tool], drops = len(drops), append(drops, item)
		}
	}
	return drops
}

// requestRemotely blanks outputs from the newest back while the history is too large.
func requestRemotely(c *compact.Context, history []compact.Entry) compact.Outcome {
	const noticeBytes = 61
	size := estimate(slices.Concat(c.System(), history))
	var blanked []compact.Entry
	left := size
	for _, e := range slices.Backward(history) {
		if left <= c.Cut.Window || e.Item.Tool == nil || e.Item.Kind == transcript.Call {
			break
		}
		blanked, left = append(blanked, e), left-clip.CodexTokens(bytesOf(e))+clip.CodexTokens(noticeBytes)
	}
	if len(blanked) == 0 {
		return compact.Outcome{
			Brief: "of the whole conversation",
			Note: fmt.Sprintf("OpenAI's server is given the whole conversation: %s, %s tokens by its count.",
				view.Plural(len(history), "item"), view.Number(size)),
		}
	}
	return compact.Outcome{
		Changes: compact.Mark(blanked, view.Unseen, "it was cleared to fit the request into the window"),
		Brief:   view.Plural(len(blanked), "result") + " left out",
		Note: fmt.Sprintf(
			"The conversation, %s tokens by its count, is over the window, so Codex clears the last %s before OpenAI's server sees it.",
			view.Number(size), view.Plural(len(blanked), "tool result")),
	}
}

// keepMessages spends its budget on user messages, from the newest back, and on each from its last part back.
func keepMessages(c *compact.Context) compact.Outcome {
	history, waiting := splitHistory(c)
	remote, left := c.On("remote"), c.Value("keep_user_tokens")
	budget, cut := view.Number(left), ""
	changes := compact.Mark(waiting, view.Stays, "a new prompt, which follows the new history")
	candidates, kept := 0, 0
	for _, item := range slices.Backward(storedItems(history)) {
		at := slices.IndexFunc(item, func(e compact.Entry) bool { return e.Item.IsPrompt() || remote && e.Item.Kind == transcript.Summary })
		if at < 0 || !remote && item[at].Text == "" {
			continue
		}
		if candidates++; left <= 0 {
			continue
		}
		if !remote { // it leaves out images
			item = item[at : at+1]
		}
		before, marked := left, len(changes)
		for _, part := range slices.Backward(item) {
			cost := estimate([]compact.Entry{part})
			if left <= 0 || cost > left && part.Item.Kind == transcript.Media {
				left = 0
				break
			}
			changes = append(changes, compact.Mark([]compact.Entry{part}, view.Stays, "among the newest "+budget+" tokens of your messages")...)
			if cost > left {
				text := clip.MiddleTokens(part.Text, left)
				changes = append(changes, compact.Replace(part, text, view.Shortened, "cut in the middle to what was left of "+budget+" tokens"))
				cut = ", the oldest cut in the middle"
			}
			left -= cost
		}
		if left = min(left, before-1); len(changes) > marked {
			kept++
		}
	}
	if candidates == 0 {
		return compact.Outcome{
			Changes: changes, Brief: "you have none here",
			Note: "None of your messages is in this part of the conversation, and Codex keeps no reply, tool call or result.",
		}
	}
	return compact.Outcome{
		Changes: changes, Brief: fmt.Sprintf("%s of %s kept", view.Number(kept), view.Number(candidates)),
		Note: fmt.Sprintf("Your newest messages stay, up to %s tokens: %s of %s%s. No reply, tool call or result is kept.",
			budget, view.Number(kept), view.Number(candidates), cut),
	}
}

func keepContext(c *compact.Context) compact.Outcome {
	history, _ := splitHistory(c)
	context := compact.Standing(history)
	if len(context) == 0 {
		return compact.Skipped("none in the file",
			"Codex would send AGENTS.md and its environment again, but this transcript holds neither.")
	}
	place := "the summary"
	if slices.ContainsFunc(history, compact.Stays) {
		place = "your last message"
	}
	return compact.Outcome{
		Changes: compact.Mark(context, view.Stays, "rules or setup, which are sent again"),
		Brief:   view.Plural(len(context), "item") + " sent again",
		Note: fmt.Sprintf("Project rules, permissions and the environment (%s, about %s tokens) are sent again, just above %s.",
			view.Plural(len(context), "item"), view.Number(compact.TokensOf(context)), place),
	}
}

func replaceHistory(c *compact.Context) compact.Outcome {
	history, waiting := splitHistory(c)
	if !slices.ContainsFunc(history, func(e compact.Entry) bool {
		return !compact.Stays(e) && compact.IsConversation(e) || e.Fate == view.Shortened
	}) {
		return steps.NothingToSummarise
	}
	written := steps.Summarise(c, summary.Codex, beforeRetention(c, history))
	outcome := compact.Outcome{Summary: written, SharesPrefix: c.On("remote")} // a local request leaves out the tools, which come first
	item := compact.NewItem(transcript.Summary, "", written.Name(), summary.CodexPrefix+"\n"+written.Text)
	if c.On("remote") && written.Author == view.StandIn && written.Template == summary.Codex && len(written.Warnings) == 0 {
		const bytesPerToken = 12
		written.Text, written.Author = "", view.Encrypted
		item = compact.NewItem(transcript.Opaque, "", written.Name(), "")
		item.Sealed = bytesPerToken * c.Value("remote_summary_tokens")
		outcome.Warning = "Nobody can read a remote summary, and only OpenAI can write one. " +
			"This state has a note in its place; use the preset “local” for one to resume from."
	}

	context := compact.Standing(history)
	kept := compact.Where(history, func(e compact.Entry) bool {
		return compact.Stays(e) && (e.Item.Kind != transcript.Injected || e.Item.IsPrompt())
	})
	last := max(0, len(kept)-1)
	for last > 0 && storedTogether(kept[last-1].Item, kept[last].Item) {
		last--
	}
	end := []compact.Entry{{Entry: transcript.Entry{Item: item, Text: item.Text}}}
	next := slices.Concat(c.System(), kept[:last], context, kept[last:], end)
	outcome.Rebuild = compact.ItemsOf(next, waiting)
	replaced := len(history) - len(kept) - len(context)
	outcome.Brief = view.Plural(replaced, "item") + " replaced"
	outcome.Note = fmt.Sprintf("One %s replaces %s, and is placed last.", written.Name(), view.Plural(replaced, "item"))
	if replaced == 0 {
		outcome.Brief = "summary added"
		outcome.Note = fmt.Sprintf("Only a message had to be cut, and one %s comes after it.", written.Name())
	}
	outcome.Facts = transition(c, history, waiting, estimate(next))
	return outcome
}

// beforeRetention undoes the cut of a kept message, which the summariser had read whole.
func beforeRetention(c *compact.Context, history []compact.Entry) []compact.Entry {
	given := slices.Clone(history)
	for i, e := range given {
		if compact.Stays(e) && e.Fate == view.Shortened {
			given[i].Text = c.Start[slices.IndexFunc(c.Start, func(start transcript.Entry) bool { return start.Item == e.Item })].Text
		}
	}
	return given
}

// transition is the record of the change of state, in Codex's own terms and arithmetic.
func transition(c *compact.Context, history, waiting []compact.Entry, after int) []view.Fact {
	cause, phase := "auto", "mid_turn"
	switch {
	case !c.Decision.Fires:
		cause, phase = "manual", "standalone_turn"
	case len(waiting) > 0 || compact.LastOfConversation(history) == transcript.Assistant:
		phase = "pre_turn" // a final answer waits for the next turn's check
	}
	return []view.Fact{
		{Name: "trigger", Value: cause},
		{Name: "phase", Value: phase},
		{Name: "before", Value: view.Number(c.Decision.Count)},
		{Name: "after", Value: view.Number(after)},
	}
}
