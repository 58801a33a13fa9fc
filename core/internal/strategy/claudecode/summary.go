package claudecode

import (
	"fmt"
	"slices"
	"sort"

	"carryover/core/internal/compact"
	"carryover/core/internal/strategy/steps"
	"carryover/core/internal/summary"
	"carryover/core/transcript"
	"carryover/core/view"
)

// avoidsSummary reports whether the reducers ended an automatic compaction.
func avoidsSummary(c *compact.Context) bool {
	return c.Decision.Fires && c.Departed && c.Size.Total() < c.Decision.Threshold
}

func noSummary(c *compact.Context) compact.Outcome {
	return compact.Skipped("not needed", "The steps above brought it down to about %s tokens, under %s, so no summary is needed.",
		view.Number(c.Size.Total()), view.Number(c.Decision.Threshold))
}

// roundStarts lists where each reply since the last compaction starts.
func roundStarts(c *compact.Context) []int {
	since := c.SinceCompaction()
	var starts []int
	request := transcript.NoRequest
	for i, e := range c.Entries {
		if e.Item.FromModel() && e.Item.ID >= since && e.Item.Request > request {
			starts, request = append(starts, i), e.Item.Request
		}
	}
	return starts
}

// withTheirCalls moves a cut back until no result after it has its call before it.
func withTheirCalls(entries []compact.Entry, cut int) int {
	calls := map[*transcript.Tool]int{}
	for i, e := range entries {
		if e.Item.Kind == transcript.Call {
			calls[e.Item.Tool] = i
		}
	}
	for i := len(entries) - 1; i >= cut; i-- {
		if call, found := calls[entries[i].Item.Tool]; found {
			cut = min(cut, call)
		}
	}
	return cut
}

// hasOneReply reports whether the context cannot be split between two replies.
func hasOneReply(c *compact.Context) bool {
	last := compact.LastRequest(c.Entries)
	return !slices.ContainsFunc(c.Entries, func(e compact.Entry) bool { return e.Item.FromModel() && e.Item.Request != last })
}

// justCompacted reports whether the last compaction was in this turn, and at most two replies ago.
func justCompacted(c *compact.Context) bool {
	since := c.SinceCompaction()
	isNewPrompt := func(e compact.Entry) bool { return e.Item.ID >= since && e.Item.IsPrompt() }
	return since > 0 && len(roundStarts(c)) <= 2 && !slices.ContainsFunc(c.Entries, isNewPrompt)
}

// whyNoTail is empty where it keeps the last reply.
func whyNoTail(c *compact.Context, rounds []int) string {
	switch {
	case !c.On("tail"):
		return "Keeping the last reply is off, as in releases up to 2.1.39"
	case len(rounds) == 0:
		return "There has been no reply since the start or the last compaction, so there is none to keep"
	case !c.Decision.Fires && hasOneReply(c):
		return "The context holds only one reply, and it never keeps that one"
	case c.Decision.Fires && justCompacted(c):
		return "The context filled up again within two replies of the last compaction, so it keeps no reply"
	}
	return ""
}

func keepTail(c *compact.Context) compact.Outcome {
	if avoidsSummary(c) {
		return noSummary(c)
	}
	rounds := roundStarts(c)
	if why := whyNoTail(c, rounds); why != "" {
		outcome := compact.Skipped("no reply to keep", "%s.", why)
		waiting := len(c.Entries)
		for waiting > 0 && !compact.ClosesPrompts(c.Entries[waiting-1].Item) {
			waiting--
		}
		prompts := compact.Where(c.Entries[waiting:], func(e compact.Entry) bool { return e.Item.IsPrompt() || e.Item.Kind == transcript.Media })
		outcome.Changes = slices.Concat(steps.HideCiphertext(c.Entries), compact.Mark(prompts, view.Stays, "a prompt that awaits its reply"))
		return outcome
	}

	// The summary request must fit the window, or more rounds move into the tail.
	excess := func(round int) int {
		return c.Measure(c.Entries[:rounds[round]]).Total() + compact.Quarter(c.Value("instruction")) - c.Cut.Window
	}
	last := len(rounds) - 1
	first, outcome := last, compact.Outcome{}
	if excess(last) > 0 {
		first = sort.Search(last, func(round int) bool { return excess(round) > 0 }) - 1
		if first < 0 || c.Measure(c.Entries[rounds[first]:]).Total() >= c.Decision.Threshold {
			first = last
			outcome.Warning = "This history is too large for one summary request in this window. " +
				"Claude Code would need several passes; they are shown as one."
		}
	}
	cut := withTheirCalls(c.Entries, rounds[first])
	tail := c.Entries[cut:]
	size := fmt.Sprintf("%s, about %s tokens", view.Plural(len(tail), "item"), view.Number(compact.TokensOf(tail)))
	outcome.Brief = view.Plural(len(tail), "item") + " kept"
	outcome.Changes = slices.Concat(steps.HideCiphertext(c.Entries[:cut]), compact.Mark(tail, view.Stays, steps.AmongLatest))
	outcome.Note = "The last reply and all that follows it stay word for word: " + size +
		". Your message that led to that reply survives only in the summary."
	if first < last {
		outcome.Note = fmt.Sprintf("The summary request was about %s tokens over the window, so the last %s replies stay word for word: %s.",
			view.Number(excess(last)), view.Number(len(rounds)-first), size)
	}
	return outcome
}

// isSentAsText is true of what Claude Code sends in the user's name, and does not fold into a result as it does a reminder.
func isSentAsText(e compact.Entry) bool {
	return e.Item.IsPrompt() || e.Item.Label == "added by the agent" ||
		e.Item.Topic == transcript.Skill && e.Item.Label != earlierSkills && e.Item.ID >= 0
}

// alsoGiven is what the summariser reads of the tail. It reads the last reply with its results, unless they are
// large, if a new prompt set it off or if its instruction would otherwise follow text of the user's.
func alsoGiven(c *compact.Context, head, tail []compact.Entry) []compact.Entry {
	const mostTokens = 15_000
	before := compact.Where(head, func(e compact.Entry) bool { return compact.IsConversation(e) || isSentAsText(e) })
	byPrompt := c.Decision.Fires && compact.WaitingPrompt(tail) < len(tail)
	for len(tail) > 0 && !compact.ClosesPrompts(tail[len(tail)-1].Item) {
		tail = tail[:len(tail)-1]
	}
	size := 0
	for _, e := range tail {
		size += estimate(e)
	}
	if size > mostTokens || !byPrompt && before[len(before)-1].Item.Tool != nil {
		return nil
	}
	return tail
}

func summarise(c *compact.Context) compact.Outcome {
	if avoidsSummary(c) {
		return noSummary(c)
	}
	head := compact.Where(c.Entries, func(e compact.Entry) bool { return !compact.Stays(e) && !compact.IsSystem(e) })
	tail := compact.Where(c.Entries, func(e compact.Entry) bool { return compact.Stays(e) && !compact.IsSystem(e) })
	if !compact.HasConversation(head) {
		return steps.NothingToSummarise
	}
	written := steps.Summarise(c, summary.ClaudeCode, slices.Concat(head, alsoGiven(c, head, tail)))
	framed := summary.FrameClaudeCode(written.Text, c.Name, len(tail) > 0, c.Decision.Fires)
	item := compact.NewItem(transcript.Summary, "", written.Name(), framed)
	shape := "which Claude Code asks for in nine sections"
	if written.Template != summary.ClaudeCode {
		shape = "written to your template in place of Claude Code's"
	}
	why := "A manual compaction always summarises"
	if c.Decision.Fires {
		why = "The conversation is still too large"
	}
	return compact.Outcome{
		Rebuild:      slices.Concat(compact.ItemsOf(c.System()), []*transcript.Item{item}, compact.ItemsOf(tail)),
		SharesPrefix: true,
		Summary:      written, Brief: view.Plural(len(head), "item") + " replaced",
		Note: fmt.Sprintf("%s, so one %s, %s, replaces %s (about %s tokens).",
			why, written.Name(), shape, view.Plural(len(head), "item"), view.Number(compact.TokensOf(head))),
	}
}
