package state_test

import (
	"strings"
	"testing"

	"carryover/core/internal/read"
	rt "carryover/core/internal/read/readtest"
	"carryover/core/view"
)

func stateOf(items ...string) string {
	return `{"format":"carryover-state","version":1,"state":` + rt.Chat(items...) + `}`
}

func TestJSONState(t *testing.T) {
	const tool = `"tool":{"call_id":"1","name":"ls"}`
	rt.Check(t, []rt.Rule{
		{
			Name: "the items of one request are one reply",
			In: stateOf(
				`{"kind":"assistant","request":4,"text":"Look."}`,
				`{"kind":"call","request":4,"text":"a",`+tool+`}`,
				`{"kind":"result","request":4,"text":"A",`+tool+`}`,
				`{"kind":"assistant","request":5,"text":"ok"}`,
			),
			Context: []string{"assistant: Look.", "call a", "result a: A", "assistant: ok"},
			Prompts: []int{0, 0},
		},
		{
			Name:     "an item that cannot be read is reported",
			In:       stateOf(`{"kind":"user","text":"go"}`, `{"kind":"video"}`, `{"kind":"media"}`),
			Context:  []string{"user: go"},
			Warnings: []string{`line 3: skipped an item of kind "video"`, `line 4: skipped an item of kind "media"`},
		},
	})
}

func TestAFieldOfTheWrongTypeIsRefused(t *testing.T) {
	_, err := read.Transcript(view.Input{Data: []byte(stateOf(`{"kind":"user","id":"one"}`))})
	if err == nil || !strings.Contains(err.Error(), "a field has the wrong type") {
		t.Errorf("got %v", err)
	}
}
