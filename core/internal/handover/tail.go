package handover

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"carryover/core/internal/reference"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// largeResult is the size, in bytes, from which a result is worth a line in its place.
const largeResult = 1000

// tail reaches back a round at a time, until one does not fit. A result that
// would take over a third of the room left becomes one line.
func (s *selection) tail() iter.Seq[piece] {
	return func(yield func(piece) bool) {
		for s.tailAt > 0 && s.entries[s.tailAt-1].Item.ID >= s.recent {
			start := s.roundStart()
			var round piece
			for _, e := range s.entries[start:s.tailAt] {
				if !s.belongsInTail(e.Item) {
					continue
				}
				if e.Item.Kind == transcript.Result && len(e.Text) > largeResult && s.isTooLarge(e) {
					e.Text = "[" + s.describeResult(e.Item) + "] " + reference.Item(e.Item, s.Name)
				}
				round.entries = append(round.entries, e)
			}
			if _, fits := s.fits(round); !fits {
				return
			}
			if s.tailAt = start; !yield(round) {
				return
			}
		}
	}
}

func (s *selection) isTooLarge(result transcript.Entry) bool {
	left := s.room - s.indexRoom(s.room) - s.used
	return s.superseded[result.Item] != "" || len(result.Text) > 4*left || 3*s.count(result.Text) > left
}

// roundStart is where the reply or the message that ends at the tail begins, with every call beside its result.
func (s *selection) roundStart() int {
	waiting := map[*transcript.Tool]bool{}
	for i := s.tailAt - 1; i > 0; i-- {
		item, before := s.entries[i].Item, s.entries[i-1].Item
		if item.Kind == transcript.Call {
			delete(waiting, item.Tool)
		} else if s.called[item.Tool] > 0 {
			waiting[item.Tool] = true
		}
		sameReply := item.FromModel() && before.Request == item.Request && item.Request != transcript.NoRequest
		if len(waiting) == 0 && !sameReply && (item.Kind != transcript.Media || before.Message != item.Message) {
			return i
		}
	}
	return 0
}

func (s *selection) belongsInTail(item *transcript.Item) bool {
	if item.Tool != nil && item.Request != transcript.NoRequest && s.called[item.Tool] == 0 { // its call was thinned away
		return false
	}
	switch item.Kind {
	case transcript.User, transcript.Assistant, transcript.Call, transcript.Result, transcript.Media:
		return true
	case transcript.Injected: // such as a subagent's report
		return item.Topic == "" && s.superseded[item] == "" && !strings.HasPrefix(item.Text, "<system-reminder>") && len(item.Text) <= long
	default:
		return false
	}
}

func (p *past) describeResult(result *transcript.Item) string {
	what := result.Tool.Name
	if target := p.targetOf(result.Tool); target != "" {
		what += " `" + target + "`"
	}
	if result.Failed {
		what += ", failed"
	}
	return fmt.Sprintf("%s: %s", what, view.Plural(1+strings.Count(strings.TrimSpace(outputOf(result.Original())), "\n"), "line"))
}

// lastSteps says what the agent was doing for the latest prompt, where the tail is too short to show it.
func lastSteps(most int) func(*selection) iter.Seq[piece] {
	return func(s *selection) iter.Seq[piece] { return s.steps(most) }
}

func (s *selection) steps(most int) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		failed, listed := map[*transcript.Tool]bool{}, map[string]bool{}
		for i, e := range slices.Backward(s.entries) {
			item, tool := e.Item, e.Item.Tool
			if item.Kind == transcript.User || s.age[item.ID] >= most {
				return
			}
			failed[tool] = failed[tool] || item.Failed
			if item.Kind != transcript.Call || i >= s.tailAt || tool.Class == transcript.PlanTool || tool.Target == "" || isPoll(tool) {
				continue
			}
			line := "- " + s.callOf(tool)
			if failed[tool] {
				line += ", failed"
			}
			if !listed[line] && !yield(piece{section: stepsSection, order: item.ID, line: line, source: item, quote: e.Text}) {
				return
			}
			listed[line] = true
		}
	}
}

// isPoll is true of a call that only waits for a command that is running.
func isPoll(tool *transcript.Tool) bool {
	return tool.Name == "wait" || tool.Name == "write_stdin" || strings.Contains(tool.Target, "tools.write_stdin(")
}

// placeOf cannot be taken for a line of the file that the item shows.
func placeOf(item *transcript.Item) string {
	if item.Origin != nil {
		return "at " + item.Place()
	}
	return "transcript " + item.Place()
}

// offloaded gives each large result a line, from the newest.
func (s *selection) offloaded() iter.Seq[piece] {
	return func(yield func(piece) bool) {
		polled := false // of a run of polls, the last tells how the command ended
		for i, e := range slices.Backward(s.entries[:s.tailAt]) {
			item := e.Item
			if item.Kind == transcript.Result {
				again := polled
				if polled = isPoll(item.Tool); polled && again {
					continue
				}
			}
			if item.Kind != transcript.Result || len(e.Text) <= largeResult || s.superseded[item] != "" || s.held[item] != "" ||
				item.Tool.Class == transcript.EditTool || item.Tool.Class == transcript.PlanTool { // these only echo their input
				continue
			}
			_, callIsListed := s.lines[stepsSection][s.called[item.Tool]-1]
			if callIsListed && item.Tool.Class != transcript.OtherTool {
				continue
			}
			line := fmt.Sprintf("- %s, %s", s.describeResult(item), placeOf(item))
			if item.Tool.Class == transcript.OtherTool { // its name says little, and it may not run again
				line += ": “" + clip.Line(outputOf(e.Text), 80) + "”"
			}
			if !yield(piece{section: offloadedSection, order: i, line: line, source: item, quote: e.Text}) {
				return
			}
		}
	}
}
