package facts

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/notes"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/pattern"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

var (
	// planPrompt opens the prompt that Claude Code or Codex writes when a plan is accepted into a fresh context.
	planPrompt = pattern.New(`^(?:Implement the following plan:|PLEASE IMPLEMENT THIS PLAN:|`+
		`A previous agent produced the plan below.*)`, " plan", " PLAN")
	// approvedPlan heads Claude Code's copy of the plan, which has the user's edits.
	approvedPlan = pattern.New(`\n## Approved Plan.*:\n`)
	heading      = pattern.New(`(?m)^#+ +(?:(?:Implementation )?Plan ?[:–—-] *)?(.+)`)
)

// planIn is the plan that a prompt hands over, if it does.
func planIn(typed string) string {
	opening := planPrompt.Find(clip.Head(typed, 1000))
	if opening == "" {
		return ""
	}
	plan, _, _ := strings.Cut(typed[len(opening):], "If you need specific details from before exiting plan mode")
	return strings.TrimSpace(plan)
}

// titleOf is a plan's opening heading, or else its first sentence.
func titleOf(plan string) string {
	if match := heading.Groups(clip.Head(plan, 300)); match != nil && len(prose.Words(match[1])) > 1 {
		return clip.Line(match[1], 200)
	}
	for _, sentence := range firstSentences(plan, 4) {
		if len(prose.Words(sentence)) > 1 {
			return clip.Line(sentence, 200)
		}
	}
	return clip.Line(plan, 200)
}

// agreement follows a plan from its proposal to its end.
type agreement struct {
	pending
	proposed string // by Codex, in a message
	drafted  string // in a plan file
	accepted string // the last, which a compaction may attach again after it has ended
	listed   bool   // the agent has kept a to-do list since
	rounds   int    // the turns since in which it edited files
	worked   int    // the request of the first of those
}

func readAgreed(x *exchange) func() {
	a := agreement{pending: pending{exchange: x, kind: view.AgreedFact}}
	return func() {
		if a.age(); x.isNotes {
			a.endAbridged()
		}
		if plan := strings.TrimSpace(a.accepts(x.item)); plan != "" {
			a.endAll()
			a.accepted, a.proposed, a.listed, a.rounds = plan, "", false, 0
			a.add(x.item, Fact{Author: User, Text: titleOf(plan), Quote: plan, Weight: 1}, forever)
			return
		}
		a.listed = a.listed || x.item.Kind == transcript.Call && x.item.Tool.Class == transcript.PlanTool
		if len(a.entries) == 0 {
			return
		}
		if x.item.Kind == transcript.Call && x.item.Tool.Class == transcript.EditTool {
			a.entries[0].terms = nil // once work has begun, a remark on its subject does not call it off
		}
		x.calledOff = x.calledOff || x.asks && cancelsPlan(x.typed) || x.closer != nil && x.callsOff(a.entries[0].terms)
		const movedOn = 5 // requests
		if x.calledOff || x.closer != nil && a.isCarriedOut() || a.rounds > 0 && x.number-a.worked > movedOn {
			a.endAll()
		}
	}
}

// accepts is the plan that an item accepts, if any.
func (a *agreement) accepts(item *transcript.Item) string {
	switch {
	case a.isNotes:
		return strings.Join(a.noted(notes.Agreed, ""), "\n")
	case a.asks && a.typed == "Implement the plan.":
		return a.proposed
	case a.asks:
		return planIn(a.typed)
	case item.Kind == transcript.Assistant:
		if _, rest, found := strings.Cut(item.Text, "<proposed_plan>"); found {
			a.proposed, _, _ = strings.Cut(rest, "</proposed_plan>")
		}
	case item.Topic == transcript.Plan && a.accepted == "" && a.drafted == "":
		return withoutReminder(item.Text)
	case item.Kind == transcript.Result && !item.Failed && a.calls[item.Tool] != nil:
		return a.readResult(item, a.calls[item.Tool].Text)
	}
	return ""
}

func (a *agreement) readResult(result *transcript.Item, input string) string {
	switch tool := result.Tool; {
	case tool.Class == transcript.EditTool && strings.HasSuffix(tool.Target, ".md") && prose.ContainsAny(tool.Target, "/plans/", `\plans\`):
		fields := gjson.GetMany(input, "content", "[old_string,oldString].0", "[new_string,newString].0")
		const longest = 200_000 // as each edit copies it
		a.drafted = clip.Head(cmp.Or(fields[0].Str, strings.Replace(a.drafted, fields[1].Str, fields[2].Str, 1)), longest)
	case tool.Name != "ExitPlanMode" && tool.Name != "exit_plan_mode" && tool.Name != "plan_exit":
	case prose.StartsWithAny(result.Text, "User has approved", "User approved", "Plan approved"):
		if heading := approvedPlan.Find(result.Text); heading != "" {
			_, plan, _ := strings.Cut(result.Text, heading)
			return withoutReminder(plan)
		}
		return cmp.Or(gjson.Get(input, "plan").Str, a.drafted)
	}
	return ""
}

// withoutReminder takes a plan out of the words that Claude Code puts around it.
func withoutReminder(text string) string {
	if _, plan, found := strings.Cut(text, "Plan contents:\n"); found && strings.HasPrefix(text, "<system-reminder>") {
		text, _, _ = strings.Cut(plan, "If this plan is relevant")
	}
	text, _, _ = strings.Cut(text, "\n<system-reminder>")
	return strings.TrimSuffix(strings.TrimSpace(text), "</system-reminder>")
}

// isCarriedOut goes by the agent's word or its to-do list. Where neither tells,
// a plan loses weight with the first turn of work that leaves nothing open, and outlasts a few more.
func (a *agreement) isCarriedOut() bool {
	const patience = 3
	if !a.edited || a.plansLeft() || len(a.left) > 0 {
		return false
	}
	if a.rounds++; a.rounds == 1 {
		a.entries[0].faded, a.worked = a.item, a.number
	}
	a.planDone = true
	return saysFinished(a.report.Text) || a.listed && len(a.report.Asks) == 0 || a.rounds > patience
}

func (x *exchange) plansLeft() bool { return len(x.todo.entries) > 0 }
