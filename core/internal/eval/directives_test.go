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
	ev.must(json.Unmarshal([]byte(ev.export(session, view.Cut{}, within(8000), "openai")), &messages))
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

func TestDirectivesSurvive(t *testing.T) {
	ev := newEvaluator(t)
	var labelled, once, always [2]int // by half of the sample
	for _, file := range sample.Files() {
		if len(file.Labels) == 0 {
			continue
		}
		first := ev.openFile(sharedtest.Glob(t, "corpus/"+file.Name)[0])
		last := first
		for cycle := 1; cycle < cycles; cycle++ {
			last = ev.resumed(last, cycle)
		}
		half := map[bool]int{true: 1}[file.HeldOut]
		afterOne, afterAll := ev.export(first, view.Cut{}, within(8000), "markdown"), ev.export(last, view.Cut{}, within(8000), "markdown")
		for _, label := range file.Labels {
			_, text, err := label.Find(first.Transcript().Items)
			ev.must(err)
			if labelled[half]++; strings.Contains(afterOne, text) {
				once[half]++
			}
			if strings.Contains(afterAll, text) {
				always[half]++
			}
		}
	}
	fmt.Printf("\nModel-labelled directives that are there word for word, within 8,000 tokens\n\n"+
		"| Half of the sample | Labelled | After 1 compaction | After %d |\n"+
		"|---|--:|--:|--:|\n", cycles)
	for half, name := range []string{"tuning", "held-out"} {
		fmt.Printf("| %s | %d | %d | %d |\n", name, labelled[half], once[half], always[half])
		if 100*min(once[half], always[half]) < 95*labelled[half] {
			t.Errorf("under 95%% survive in the %s half", name)
		}
	}
}
