package handover

import (
	"fmt"
	"slices"
	"strings"

	"carryover/core/internal/facts/shell"
	"carryover/core/internal/reference"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// extendTail reaches back a round at a time, within the last request that the agent worked on, and short of what is no longer true.
// A result that is superseded, or would take over a third of the room left, becomes one line.
func (s *selection) extendTail(limit int) {
	const largeResult = 600  // bytes, from which a result is worth a line in its place
	const bytesPerToken = 40 // of the items that a tail could reach, most of whose results become lines
	first, size, earliest := s.tailAt, 0, s.lastAnsweredRequest()
	for ; first > 0 && size < bytesPerToken*s.room && s.Past[first-1].ID >= earliest; first-- {
		size += min(len(s.Past[first-1].Text), largeResult)
	}
	superseded := Superseded(s.Past[first:])
	for s.tailAt > first {
		start, left := s.roundStart(), limit-s.used
		if slices.ContainsFunc(s.Past[start:s.tailAt], s.isPartlyStruck) || s.handsOverPlan(s.Past[start]) {
			return
		}
		var round piece
		for _, item := range s.Past[start:s.tailAt] {
			e, stale := transcript.Entry{Item: item, Text: item.Text}, superseded[item] != ""
			isLarge := item.Kind == transcript.Result && len(e.Text) > largeResult
			if isLarge && (stale || len(e.Text) > 4*left || 3*s.count(e.Text) > left) {
				e.Text = s.offloaded(item)
			}
			if belongsInTail(item, stale) {
				round.entries = append(round.entries, e)
			}
		}
		if !s.tryTake(round, limit) {
			return
		}
		s.tailAt = start
	}
}

func (p *past) lastAnsweredRequest() int {
	for _, t := range slices.Backward(p.turns) {
		if t.Prompt != nil && len(t.Replies) > 0 {
			return t.Prompt.ID
		}
	}
	return 0
}

func (p *past) isPartlyStruck(item *transcript.Item) bool {
	d := p.documentOf[item]
	return d != nil && slices.Contains(d.struck, true)
}

// lastResults offers whole those of the last round, which the agent has yet to act on.
func (s *selection) lastResults() []piece {
	var pieces []piece
	for _, item := range slices.Backward(s.Past[s.tailAt:]) {
		if item.FromModel() {
			break
		}
		if item.Kind == transcript.Result {
			pieces = append(pieces, wholly(item))
		}
	}
	return pieces
}

// roundStart is where the reply or the message that ends at the tail begins, with every call beside its result.
func (s *selection) roundStart() int {
	waiting := map[*transcript.Tool]bool{}
	for i := s.tailAt - 1; i > 0; i-- {
		item, before := s.Past[i], s.Past[i-1]
		if item.Kind == transcript.Call {
			delete(waiting, item.Tool)
		} else if item.Tool != nil && item.Request != transcript.NoRequest {
			waiting[item.Tool] = true
		}
		sameReply := item.FromModel() && before.Request == item.Request && item.Request != transcript.NoRequest
		if len(waiting) == 0 && !sameReply && (item.Kind != transcript.Media || before.Message != item.Message) {
			return i
		}
	}
	return 0
}

func belongsInTail(item *transcript.Item, superseded bool) bool {
	const longestNotice = 6000
	switch item.Kind {
	case transcript.User, transcript.Assistant, transcript.Call, transcript.Result, transcript.Media:
		return true
	case transcript.Injected: // such as a subagent's report
		return item.Topic == "" && !superseded && !strings.HasPrefix(item.Text, "<system-reminder>") && len(item.Text) <= longestNotice
	default:
		return false
	}
}

// offloaded is the line that stands for a result.
func (p *past) offloaded(result *transcript.Item) string {
	what := p.callOf(result.Tool)
	if result.Failed {
		what += ", failed"
	}
	lines := view.Plural(1+strings.Count(strings.TrimSpace(result.Original()), "\n"), "line")
	return fmt.Sprintf("[%s: %s, starting “%s”] %s", what, lines, p.opening(result), reference.Item(result, p.Name))
}

func (p *past) opening(result *transcript.Item) string {
	const shown = 140
	return p.line(strings.Join(shell.OutputLines(clip.Head(shell.Output(result), 1000)), " "), shown)
}
