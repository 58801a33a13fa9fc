package read_test

import (
	"errors"
	"strings"
	"testing"

	"carryover/core/internal/read"
	"carryover/core/view"
)

func nested(levels int) string { return strings.Repeat("[", levels) + strings.Repeat("]", levels) }

func TestJSONPastTheDepthLimitIsRefused(t *testing.T) {
	const far = 3_000_000 // enough to overflow even a native stack
	deepRow := func(levels int) string { return with(says("b<a", "ok"), `"extra":`+nested(levels-1)) }
	for name, c := range map[string]struct{ in, from, line string }{
		"bare":            {in: nested(far), line: "line 1:"},
		"never closed":    {in: strings.Repeat(`{"a":`, far), line: "line 1:"},
		"under a title":   {in: lines("My chat", chat(with(chatText("user", "go"), `"extra":`+nested(far)))), line: "line 2:"},
		"the first row":   {in: lines(deepRow(far), types("c<b", "go")), line: "line 1:"},
		"a later row":     {in: lines(types("a", "go"), deepRow(view.MaxDepth+1)), line: "line 2:"},
		"a chosen format": {in: lines(types("a", "go"), deepRow(far)), from: "claude-code", line: "line 2:"},
	} {
		if _, err := read.Transcript(view.Input{Format: c.from, Data: []byte(c.in)}); !errors.Is(err, view.ErrTooDeep) || !strings.HasPrefix(err.Error(), c.line) {
			t.Errorf("%s: got %.200v", name, err)
		}
	}
	colours := strings.Repeat("[0m", 2*view.MaxDepth)
	checkRules(t, []rule{
		{name: "at the limit", in: lines(types("a", "go"), deepRow(view.MaxDepth)), context: list("user: go", "assistant: ok")},
		{name: "brackets in a string", in: lines(types("a", `\"`+colours)), context: list(`user: \"` + colours)},
		{name: "brackets in a chat", in: "User: " + colours + "\nAssistant: ok", context: list("user: "+colours, "assistant: ok")},
		{name: "brackets after a tear", in: lines(types("a", "go"), `{"type":"us`+says("b<a", colours)), context: list("user: go", "assistant: "+colours), warnings: list("line 2: a torn")},
	})
}
