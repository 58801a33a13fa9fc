package column

import (
	"slices"
	"strings"

	"carryover/app/internal/protocol"
	"carryover/core"
	"carryover/core/transcript"
)

// parts tells which of protocol.Parts an item is in, by the context before the first step.
type parts struct{ turn, plan map[*transcript.Item]bool }

func newParts(start []core.Entry) parts {
	p := parts{turn: map[*transcript.Item]bool{}, plan: map[*transcript.Item]bool{}}
	for _, e := range slices.Backward(start) {
		item := e.Item
		if item.Kind == transcript.Summary || item.Kind == transcript.Opaque { // the turn began before it
			break
		}
		if item.Kind != transcript.System && item.Kind != transcript.Injected || item.IsPrompt() {
			p.turn[item] = true
		}
		if item.IsPrompt() {
			break
		}
	}
	// Each call of most tools gives the whole plan anew. Those named task… add to a list, one entry at a time.
	seen := map[string]bool{}
	for _, e := range slices.Backward(start) {
		if item := e.Item; item.Kind == transcript.Call && item.Tool.Class == transcript.PlanTool {
			name := strings.ToLower(item.Tool.Name)
			reads := slices.Contains([]string{"todoread", "tasklist", "taskget"}, name)
			p.plan[item], seen[name] = !reads && (!seen[name] || strings.HasPrefix(name, "task")), true
		}
	}
	return p
}

func (p parts) has(part protocol.Part, item *transcript.Item) bool {
	switch part {
	case protocol.Prompts:
		return item.IsPrompt()
	case protocol.Turn:
		return p.turn[item]
	case protocol.Plan:
		return item.Topic == transcript.Plan || item.Kind == transcript.Call && p.plan[item]
	}
	return item.Kind == transcript.Result
}
