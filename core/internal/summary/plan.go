package summary

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/facts"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
)

// gatherPlan lists the agent's plan, and returns the open items.
func (f *findings) gatherPlan(seen []transcript.Entry) (open []string) {
	items := facts.Plan(seen)
	if len(items) > 0 {
		f.earlier[plan], f.earlier[tally] = nil, nil
	}
	completed, started := 0, 0
	for _, item := range items {
		switch text := clip.Line(item.Text, 240); item.Status {
		case "completed":
			f.add(done, planDone+text)
			completed++
		case "cancelled", "deleted":
		case "in_progress":
			f.add(plan, planStarted+text)
			started++
			open = slices.Insert(open, 0, text)
		default:
			f.add(plan, planOpen+text)
			open = append(open, text)
		}
	}
	if len(items) > 0 {
		f.add(tally, fmt.Sprintf("%s%d completed, %d in progress and %d remaining.", planTally, completed, started, len(open)-started))
	}
	return open
}

// gatherAgreedPlan outlines the latest written plan that the user gave or approved.
func (f *findings) gatherAgreedPlan(seen []transcript.Entry) {
	text, proposed := "", map[*transcript.Tool]string{}
	for _, e := range seen {
		switch tool := e.Item.Tool; {
		case e.Item.Topic == transcript.Plan || e.Item.IsPrompt() && givesPlan(e.Text):
			text = e.Text
		case e.Item.Kind == transcript.Call && tool.Class == transcript.PlanTool:
			proposed[tool] = gjson.Get(e.Text, "plan").Str
		case e.Item.Kind == transcript.Result && !e.Item.Failed && proposed[tool] != "":
			text = proposed[tool]
		}
	}
	var steps []string
	for _, heading := range headingsOf(clip.Head(text, 40_000)) {
		steps = append(steps, strings.TrimLeft(heading, "# "))
	}
	if len(steps) > 1 {
		f.earlier[agreed] = nil
		f.add(agreed, agreedPlan+f.relative(strings.Join(steps, "; ")))
	}
}

// givesPlan reports whether a prompt opens by naming a plan, and goes on with headings.
func givesPlan(prompt string) bool {
	return strings.Contains(strings.ToLower(clip.Head(prompt, 80)), " plan") && strings.Contains(prompt, "\n#")
}
