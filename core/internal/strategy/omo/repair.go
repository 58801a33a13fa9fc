package omo

import (
	"fmt"
	"slices"
	"strings"

	"carryover/core/internal/compact"
	"carryover/core/internal/provider"
	"carryover/core/internal/strategy/steps"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// defect is what makes a provider refuse a history, however often it is sent.
type defect struct {
	cause    string // empty for none
	line     int
	recorded bool // the transcript holds the provider's error
	thinking bool
}

func findDefect(c *compact.Context) defect {
	if c.Past != nil { // a replay's next reply is fixed, so it cannot be stuck
		return defect{}
	}
	stuck := provider.StuckAt(c.Transcript, c.Point)
	if stuck.Cause.IsThinking() || stuck.Cause == provider.MissingResult || stuck.Cause == provider.MissingCall {
		return defect{string(stuck.Cause), stuck.Line, true, stuck.Cause.IsThinking()}
	}
	if faults := provider.ThinkingFaults(c.Transcript, compact.Plain(c.Entries)); len(faults) > 0 {
		return defect{faults[0].String(), faults[0].Item.Line, false, true}
	}
	return defect{}
}

func (d defect) sentence() string {
	if d.recorded {
		return fmt.Sprintf("At line %s the provider refused the history for %s.", view.Number(d.line), d.cause)
	}
	return fmt.Sprintf("Line %s holds %s, which the provider will refuse.", view.Number(d.line), d.cause)
}

// repair removes thinking where the plugin adds some: a block that it invents has
// no signature, and newer models tie each signature to all the history before it.
func repair(c *compact.Context) compact.Outcome {
	defect := findDefect(c)
	switch {
	case defect.cause == "":
		return compact.Skipped("not stuck", "The session is not stuck on an error about a thinking block or a missing result.")
	case !c.On(recoveryHook):
		return compact.Skipped("off", "%s The hook %s is disabled, so nothing repairs that.", defect.sentence(), recoveryHook)
	}
	isRefused := func(e compact.Entry) bool { return defect.thinking && e.Item.Kind == transcript.Thinking }
	outcome := steps.Drop(c.Entries, isRefused, "thinking, which the provider refuses")
	var did []string
	if removed := len(outcome.Changes); removed > 0 {
		did = append(did, "removed "+view.Plural(removed, "thinking block"))
	}
	kept := len(outcome.Rebuild)
	if outcome.Rebuild = withEveryResult(outcome.Rebuild); len(outcome.Rebuild) > kept {
		did = append(did, "answered "+view.Plural(len(outcome.Rebuild)-kept, "call")+" as cancelled")
	}
	if len(did) == 0 {
		outcome.Brief = "saving it afresh is enough"
		outcome.Note = defect.sentence() + " No item has to go: " +
			"an export writes the history afresh, and a new message then ends the broken turn."
		return outcome
	}
	outcome.Brief = did[0]
	outcome.Note = defect.sentence() + " The repair " + strings.Join(did, " and ") + ", and left every prompt, reply and result as it was."
	return outcome
}

// withEveryResult answers each open call, after the last item of its reply.
func withEveryResult(items []*transcript.Item) []*transcript.Item {
	entries, last := make([]transcript.Entry, len(items)), map[int]*transcript.Item{}
	for i, item := range items {
		entries[i].Item, last[item.Request] = item, item
	}
	answers := map[*transcript.Item][]*transcript.Item{}
	for _, fault := range transcript.Validate(entries) {
		if call := fault.Item; call.Kind == transcript.Call {
			answer := compact.NewItem(transcript.Result, "", "cancelled", "[The call was cancelled before it returned.]")
			answer.Tool, answer.Request, answer.Failed = call.Tool, call.Request, true
			answers[last[call.Request]] = append(answers[last[call.Request]], answer)
		}
	}
	whole := make([]*transcript.Item, 0, len(items))
	for _, item := range items {
		whole = append(append(whole, item), answers[item]...)
	}
	return whole
}

func resume(c *compact.Context) compact.Outcome {
	const longest = 2000
	text := "[The session was repaired. Go on with the task.]"
	note := "With auto_resume, the plugin adds a message that tells the agent to go on."
	for _, e := range slices.Backward(c.Entries) {
		if !e.Item.IsPrompt() || e.Text == "" {
			continue
		}
		quoted := clip.Head(e.Text, longest)
		if quoted != e.Text {
			quoted += "…"
		}
		text = "[The session was repaired. Go on from the last user message, which was:]\n" + quoted
		note = "With auto_resume, the plugin quotes your last message, and tells the agent to go on from it."
		break
	}
	return compact.Outcome{Rebuild: steps.WithMessage(c, transcript.Continue, "resume", text), Brief: "1 message added", Note: note}
}
