//go:build eval

package eval_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"carryover/core"
	"carryover/core/internal/facts/directive/sample"
	"carryover/core/internal/sharedtest"
	"carryover/core/view"
)

const cycles = 22

// resumed is a state's chat with more work after it: a prompt, a long read and an answer.
func (ev evaluator) resumed(session *core.Session, cycle int) *core.Session {
	var messages []json.RawMessage
	ev.must(json.Unmarshal([]byte(ev.export(session, view.Cut{}, within(fullBudget), "openai")), &messages))
	text := func(format string, repeats int) string {
		return string(gjson.AppendJSONString(nil, strings.Repeat(fmt.Sprintf(format, cycle), repeats)))
	}
	for _, message := range []string{
		`{"role":"user","content":` +
			text("Now look at how stage %d of the import handles its errors, and tell me what you find there. ", 2) + `}`,
		fmt.Sprintf(`{"role":"assistant",`+
			`"tool_calls":[{"id":"c%d","function":{"name":"read","arguments":"{\"path\":\"stage%[1]d.go\"}"}}]}`, cycle),
		fmt.Sprintf(`{"role":"tool","tool_call_id":"c%d","content":%s}`, cycle, text("func importStage%d() error { return readBatch() }\n", 800)),
		`{"role":"assistant","content":` + text("Stage %d passes each error up to its caller. ", 30) + `}`,
	} {
		messages = append(messages, json.RawMessage(message))
	}
	data, err := json.Marshal(messages)
	ev.must(err)
	return ev.open("resumed.json", data)
}

// The sample of directives has halves of its own.
func TestDirectivesSurvive(t *testing.T) {
	eachHalf(t, func(ev evaluator) {
		var kept table
		once, always := kept.row("After 1 compaction within 8,000"), kept.row(fmt.Sprint("After ", cycles))
		for _, file := range sample.Files() {
			if len(file.Labels) == 0 || file.HeldOut != (ev.half == heldOut) {
				continue
			}
			first := ev.open(file.Name, sharedtest.Read(ev, "corpus/"+file.Name))
			last := first
			for cycle := 1; cycle < cycles; cycle++ {
				last = ev.resumed(last, cycle)
			}
			afterOne, afterAll := ev.state(first, view.Cut{}, fullBudget), ev.state(last, view.Cut{}, fullBudget)
			for _, label := range file.Labels {
				_, text, err := label.Find(first.Transcript().Items)
				ev.must(err)
				once.count(strings.Contains(afterOne, text))
				if always.count(strings.Contains(afterAll, text)); !strings.Contains(afterAll, text) {
					ev.miss("%s:%d: gone (after one: %t): %s", file.Name, label.Line, !strings.Contains(afterOne, text), text)
				}
			}
		}
		ev.print(&kept, "Directives", "There word for word")
		if !once.atLeast(95, 100) || !always.atLeast(95, 100) {
			ev.Error("under 95% of the directives survive")
		}
	})
}
