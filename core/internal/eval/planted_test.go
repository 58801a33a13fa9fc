//go:build eval

package eval_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"carryover/core/transcript"
	"carryover/core/view"
)

// withParagraph adds one to the message at a line of a Claude Code file, at its start or its end.
func (ev evaluator) withParagraph(file []byte, line int, paragraph string, first bool) []byte {
	lines := slices.Collect(bytes.Lines(file))
	row := lines[line-1]
	for _, path := range []string{"message.content", `message.content.#(type=="text").text`, "content"} {
		if text := gjson.GetBytes(row, path); text.Type == gjson.String {
			both := text.Str + "\n\n" + paragraph
			if first {
				both = paragraph + "\n\n" + text.Str
			}
			lines[line-1] = bytes.Replace(row, []byte(text.Raw), gjson.AppendJSONString(nil, both), 1)
			return slices.Concat(lines...)
		}
	}
	ev.Fatalf("line %d has no message", line)
	return nil
}

// Real summaries lose too little for a firm figure. So each planted instruction goes into a real prompt, by itself, and the real
// summary has then surely lost it. With its retelling added to that summary, it is surely kept.
func TestPlantedInstructions(t *testing.T) {
	eachHalf(t, func(ev evaluator) {
		var t table
		called, shown := t.row("Called lost"), t.row("Shown, if only as a doubt or a remark")
		reminded := t.row("In the reminder")
		inState, retold := t.row("In the state"), t.row("Called lost, though the summary retells it")
		for _, c := range ev.cuts() {
			for i, planted := range c.labels["planted"] {
				words := wordsOf(planted.Text)
				states := func(row view.FactRow) bool {
					return row.Source.Line == planted.Line && 2*inCommon(wordsOf(row.Text), words) > len(words)
				}
				file := ev.withParagraph(c.data, planted.Line, planted.Text, i%3 == 0)
				session := ev.open(c.path, file)
				report := ev.forgotten(session, c.compaction)
				isLost := slices.ContainsFunc(report.Losses(), states)
				isShown := slices.ContainsFunc(slices.Concat(report.Losses(), report.Doubts(), report.FewRemarks()), states)
				reminder, err := session.Reminder(c.cut)
				ev.must(err)
				called.count(isLost)
				shown.count(isShown)
				reminded.count(strings.Contains(reminder, planted.Text))
				inState.count(strings.Contains(ev.state(session, c.cut, fullBudget), planted.Text))
				if !isLost {
					ev.miss("%s: not called lost (shown: %t, reminded: %t): %s", c, isShown, strings.Contains(reminder, planted.Text), planted.Text)
				}

				items := session.Transcript().Items[session.Transcript().Compactions[c.compaction].From:]
				summary := items[slices.IndexFunc(items, func(item *transcript.Item) bool { return item.Kind == transcript.Summary })]
				report = ev.forgotten(ev.open(c.path, ev.withParagraph(file, summary.Line, planted.Groups[0][0], false)), c.compaction)
				isLost = slices.ContainsFunc(report.Losses(), states)
				if retold.count(isLost); isLost {
					ev.miss("%s: false alarm: %s, as: %s", c, planted.Text, planted.Groups[0][0])
				}
			}
		}
		ev.print(&t, "Planted instructions", "Count")
		ev.target(reminded.atLeast(9, 10), "nine in ten planted instructions are in the reminder")
	})
}
