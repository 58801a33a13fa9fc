package provider

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"carryover/core/internal/read"
	"carryover/core/transcript"
	"carryover/core/view"
)

const badSignature = "messages.1.content.0: Invalid `signature` in `thinking` block"

func TestTheSizesInARefusal(t *testing.T) {
	for text, want := range map[string][2]int{
		"400 prompt is too long: 210000 tokens > 200000 maximum":    {210_000, 200_000},
		"maximum context length is 128000 tokens. You sent 130500.": {130_500, 128_000},
		"prompt is too long: 210000 tokens":                         {0, 0},
	} {
		stuck := Stuck{Refusal: transcript.Refusal{Text: text}}
		if size, limit := stuck.Sizes(); [2]int{size, limit} != want {
			t.Errorf("%q: got %d and %d, want %v", text, size, limit, want)
		}
	}
}

func mustRead(t *testing.T, text string) *transcript.Transcript {
	t.Helper()
	got, err := read.Transcript(view.Input{Data: []byte(text)})
	if err != nil {
		t.Fatal(err)
	}
	return got
}

// session chains Claude Code rows.
func session(rows ...string) string {
	rows = slices.Clone(rows)
	for i, fields := range rows {
		rows[i] = fmt.Sprintf(`{"uuid":"%d","parentUuid":"%d",%s}`, i+1, i, fields)
	}
	return strings.Join(rows, "\n")
}

const (
	prompt   = `"type":"user","message":{"role":"user","content":"go on"}`
	signed   = `{"type":"thinking","thinking":"hm","signature":"c2ln"}`
	unsigned = `{"type":"thinking","thinking":"hm","signature":""}`
	text     = `{"type":"text","text":"done"}`
)

func reply(blocks ...string) string {
	return `"type":"assistant","message":{"model":"claude-opus-4-5","content":[` + strings.Join(blocks, ",") + `]}`
}

func apiError(message string) string {
	return `"type":"assistant","isApiErrorMessage":true,` +
		`"message":{"model":"<synthetic>","content":[{"type":"text","text":` + strconv.Quote("API Error: 400 "+message) + `}]}`
}

func export(failure string) string {
	return `{"info":{"id":"ses_1"},"messages":[{"info":{"role":"user"},"parts":[{"type":"text","text":"go"}]},` + "\n" +
		`{"info":{"role":"assistant","error":` + failure + `},"parts":[]}]}`
}

func TestASessionIsStuckUntilAReplyFollowsTheRefusal(t *testing.T) {
	const altered = ThinkingAltered
	refused, overloaded := apiError(badSignature), apiError("Overloaded")
	failed := func(fields string) string { return export(`{"name":"APIError","data":{` + fields + `}}`) }
	for name, c := range map[string]struct {
		in   string
		line int
		want Cause
	}{
		"it ends the file":            {session(prompt, reply(signed, text), prompt, refused), 4, altered},
		"the user tried again":        {session(prompt, refused, prompt, overloaded, prompt), 2, altered},
		"a reply got through":         {session(prompt, refused, prompt, reply(text)), 0, ""},
		"the error was a passing one": {session(prompt, overloaded), 0, ""},
		"opencode's message":          {failed(`"message":` + strconv.Quote(badSignature)), 2, altered},
		"a gateway's response body":   {failed(`"message":"Bad Request","responseBody":` + strconv.Quote(badSignature)), 2, altered},
		"opencode's overflow":         {export(`{"name":"ContextOverflowError","data":{}}`), 2, TooLong},
		"an unknown 400":              {session(prompt, apiError("The flux is low.")), 2, Unknown},
		"a known error, then another": {session(prompt, refused, prompt, apiError("The flux is low.")), 2, altered},
		"the user's abort":            {export(`{"name":"MessageAbortedError","data":{}}`), 0, ""},
	} {
		in := mustRead(t, c.in)
		if got := StuckAt(in, in.End()); got.Cause != c.want || got.Line != c.line {
			t.Errorf("%s: got %q at line %d, want %q at line %d", name, got.Cause, got.Line, c.want, c.line)
		}
	}
}

func TestThinkingFaults(t *testing.T) {
	for _, c := range []struct{ in, want string }{
		{session(prompt, reply(signed, text, signed, text)), ""},
		{session(prompt, reply(unsigned, text), prompt, reply(signed, text)), "2: a thinking block without its signature"},
		{session(prompt, reply(unsigned, text)), ""},
		{session(prompt, reply(`{"type":"text","text":"\n\n"}`, signed, text)), ""},
		{session(prompt, reply(text, signed, text)), "2: " + string(ThinkingOrder) + " (it does not open its reply)"},
		{session(prompt, reply(signed), prompt), "2: " + string(ThinkingOrder) + " (it ends its reply)"},
		{session(prompt, reply(signed), prompt, reply(text)), ""},
	} {
		in, got := mustRead(t, c.in), ""
		for _, fault := range ThinkingFaults(in, in.Context(in.End())) {
			got += fmt.Sprintf("%d: %s", fault.Item.Line, fault)
		}
		if got != c.want {
			t.Errorf("got %q, want %q in:\n%s", got, c.want, c.in)
		}
	}
}
