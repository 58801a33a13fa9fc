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
func (g *gatherer) gatherPlan(seen []transcript.Entry) (open []string) {
	items := facts.Plan(seen)
	if len(items) > 0 {
		g.earlier[plan], g.earlier[planCounts] = nil, nil
	}
	completed, started := 0, 0
	for _, item := range items {
		switch text := clip.Line(item.Text, 240); item.Status {
		case "completed":
			g.add(done, planDone+text)
			completed++
		case "cancelled", "deleted":
		case "in_progress":
			g.add(plan, planStarted+text)
			started++
			open = slices.Insert(open, 0, text)
		default:
			g.add(plan, planOpen+text)
			open = append(open, text)
		}
	}
	if len(items) > 0 {
		g.add(planCounts, fmt.Sprintf("%s%d completed, %d in progress and %d remaining.", planSteps, completed, started, len(open)-started))
	}
	return open
}

// gatherAgreedPlan outlines the latest written plan that the user gave or approved.
func (g *gatherer) gatherAgreedPlan(seen []transcript.Entry) {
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
		g.earlier[agreed] = nil
		g.add(agreed, agreedPlan+g.relative(strings.Join(steps, "; ")))
	}
}

// givesPlan reports whether a prompt opens by naming a plan, and goes on with headings.
func givesPlan(prompt string) bool {
	return strings.Contains(strings.ToLower(clip.Head(prompt, 80)), " plan") && strings.Contains(prompt, "\n#")
}
