package facts

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/transcript"
)

// PlanItem is one line of the agent's plan.
type PlanItem struct {
	Call   *transcript.Item // the last to give its text
	Text   string
	Status string // in the agents' own words: pending, in_progress, completed, cancelled or deleted
}

// Open reports whether the item is still to be done.
func (p *PlanItem) Open() bool {
	return p.Status != "completed" && p.Status != "cancelled" && p.Status != "deleted"
}

// Plan replays the calls of the agents' plan tools, and returns the plan as they left it.
func Plan(entries []transcript.Entry) []*PlanItem {
	p := newPlanner()
	for _, e := range entries {
		p.follow(e)
	}
	return p.items
}

type planner struct {
	items  []*PlanItem
	byID   map[string]*PlanItem
	byTool map[*transcript.Tool]*PlanItem
}

func newPlanner() *planner {
	return &planner{byID: map[string]*PlanItem{}, byTool: map[*transcript.Tool]*PlanItem{}}
}

// follow applies one entry. It returns the items that this took off the plan or
// changed, as they were, and those that it put there or changed.
func (p *planner) follow(e transcript.Entry) (old, fresh []*PlanItem) {
	tool := e.Item.Tool
	if tool == nil || tool.Class != transcript.PlanTool {
		return nil, nil
	}
	if e.Item.Kind == transcript.Result { // a task's number is only in the result
		if _, rest, found := strings.Cut(e.Text, "#"); found && p.byTool[tool] != nil {
			id, _, _ := strings.Cut(rest, " ")
			p.byID[id] = p.byTool[tool]
		}
		return nil, nil
	}
	input := gjson.Parse(e.Text).Map()
	list, subject := input["todos"], input["subject"].Str
	if !list.IsArray() {
		list = input["plan"]
	}
	switch known := p.byID[input["taskId"].String()]; {
	case list.IsArray():
		old, p.items = p.items, nil
		for _, item := range list.Array() {
			text := cmp.Or(item.Get("content").Str, item.Get("step").Str, item.Get("description").Str)
			p.items = append(p.items, &PlanItem{Call: e.Item, Text: text, Status: item.Get("status").Str})
		}
		return old, p.items
	case known != nil:
		was := *known
		if known.Status = cmp.Or(input["status"].Str, known.Status); subject != "" {
			known.Call, known.Text = e.Item, subject
		}
		return []*PlanItem{&was}, []*PlanItem{known}
	case subject != "":
		p.byTool[tool] = &PlanItem{Call: e.Item, Text: subject}
		p.items = append(p.items, p.byTool[tool])
		return nil, p.items[len(p.items)-1:]
	}
	return nil, nil
}
