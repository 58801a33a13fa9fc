package read_test

import (
	"errors"
	"strings"
	"testing"

	"carryover/core/internal/read"
	"carryover/core/view"

	rt "carryover/core/internal/read/readtest"
)

func nested(levels int) string { return strings.Repeat("[", levels) + strings.Repeat("]", levels) }

func TestJSONPastTheDepthLimitIsRefused(t *testing.T) {
	const far = 3_000_000 // enough to overflow even a native stack
	deepRow := func(levels int) string { return rt.With(says("b<a", "ok"), `"extra":`+nested(levels-1)) }
	for name, c := range map[string]struct{ in, from, line string }{
		"bare":            {in: nested(far), line: "line 1:"},
		"never closed":    {in: strings.Repeat(`{"a":`, far), line: "line 1:"},
		"under a title":   {in: rt.Lines("My chat", rt.Chat(rt.With(rt.ChatText("user", "go"), `"extra":`+nested(far)))), line: "line 2:"},
		"the first row":   {in: rt.Lines(deepRow(far), types("c<b", "go")), line: "line 1:"},
		"a later row":     {in: rt.Lines(types("a", "go"), deepRow(view.MaxDepth+1)), line: "line 2:"},
		"a chosen format": {in: rt.Lines(types("a", "go"), deepRow(far)), from: "claude-code", line: "line 2:"},
	} {
		_, err := read.Transcript(view.Input{Format: c.from, Data: []byte(c.in)})
		if !errors.Is(err, view.ErrTooDeep) || !strings.HasPrefix(err.Error(), c.line) {
			t.Errorf("%s: got %.200v", name, err)
		}
	}
	colours := strings.Repeat("[0m", 2*view.MaxDepth)
	rt.Check(t, []rt.Rule{
		{Name: "at the limit", In: rt.Lines(types("a", "go"), deepRow(view.MaxDepth)), Context: []string{"user: go", "assistant: ok"}},
		{Name: "brackets in a string", In: rt.Lines(types("a", `\"`+colours)), Context: []string{`user: \"` + colours}},
		{Name: "brackets in a chat", In: "User: " + colours + "\nAssistant: ok", Context: []string{"user: " + colours, "assistant: ok"}},
		{
			Name:     "brackets after a tear",
			In:       rt.Lines(types("a", "go"), `{"type":"us`+says("b<a", colours)),
			Context:  []string{"user: go", "assistant: " + colours},
			Warnings: []string{"line 2: a torn"},
		},
	})
}
