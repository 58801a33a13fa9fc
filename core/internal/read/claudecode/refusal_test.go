package claudecode_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"carryover/core/internal/sharedtest"
	"carryover/core/transcript"

	rt "carryover/core/internal/read/readtest"
)

func syntheticRow(link, text string) string {
	return row(link, "assistant", `"message":{"model":"<synthetic>","content":`+rt.Array(rt.TextBlock(text))+`}`)
}

func retryRow(link, failure string) string {
	return row(link, "system", `"subtype":"api_error","error":`+failure)
}

// refusals gives the line of each, the number of items before it, and its text.
func refusals(t *transcript.Transcript) (lines []string) {
	for _, r := range t.Refusals {
		kind := "request"
		if r.Compaction {
			kind = "compaction"
		}
		lines = append(lines, fmt.Sprintf("%d %s after %d: %s", r.Line, kind, r.Items, r.Text))
	}
	return lines
}

func TestErrorsAreRefusalsAndNoItems(t *testing.T) {
	const failed = "Error during compaction: API Error: 400 no"
	stderr := "<local-command-stderr>" + failed + "</local-command-stderr>"
	streamError := func(text string) string {
		return streamed("", "assistant", rt.With(rt.ChatText("assistant", text), `"model":"<synthetic>"`))
	}
	outcome := func(fields string) string { return `{"type":"result","session_id":"s",` + fields + `}` }
	reply := streamReply("1", "m", 70, rt.TextBlock("ok"))
	for name, c := range map[string]struct {
		in    []string
		items int
		want  []string
	}{
		"the provider's reason follows the advice": {
			[]string{types("u", "go"), rt.With(syntheticRow("e<u", "Try less."), `"isApiErrorMessage":true,"errorDetails":"400 too wide"`)},
			1, []string{"2 request after 1: Try less.\n400 too wide"},
		},
		"an error without a flag": {
			[]string{types("u", "go"), syntheticRow("e<u", "Prompt is too long"), syntheticRow("n<e", "No response requested.")},
			2, []string{"2 request after 1: Prompt is too long"},
		},
		"a model or a user who quotes an error": {[]string{types("u", failed), says("a<u", "API Error: 400 means this")}, 2, nil},
		"retries in each shape, off the branch": {
			[]string{
				types("u", "go"), says("a<u", "ok"),
				retryRow("e<u", `{"status":529,"message":"529 busy"}`),
				retryRow("f<e", `{"status":500,"error":{"type":"error","error":{"message":"down"}}}`),
				retryRow("g<f", `{"cause":{"code":"ECONNRESET"}}`), retryRow("h<g", `{}`),
			},
			2, []string{
				"3 request after 1: API Error: 529 busy", "4 request after 1: API Error: 500 down",
				"5 request after 1: API Error: ECONNRESET", "6 request after 1: API Error",
			},
		},
		"the output of /compact, in both kinds of row": {
			[]string{types("u", "go"), types("e<u", stderr), row("f<e", "system", `"subtype":"local_command","content":`+rt.Quote(stderr))},
			1, []string{"2 compaction after 1: " + failed, "3 compaction after 1: " + failed},
		},
		"an automatic compaction": {
			[]string{types("u", "go"), syntheticRow("e<u", "Prompt is too long · automatic compaction failed: no")},
			1, []string{"2 compaction after 1: Prompt is too long · automatic compaction failed: no"},
		},
		"a stream gives each error once": {
			[]string{
				streamInit, reply, `{"type":"system","subtype":"api_retry","error_status":529,"error":"overloaded"}`,
				rt.With(streamError("No."), `"error":"unknown"`), outcome(`"subtype":"success","is_error":true,"result":"No."`),
				`{"type":"system","subtype":"status","compact_result":"failed","compact_error":"` + failed + `"}`, streamError(failed),
				outcome(`"subtype":"success","result":"` + failed + `"`),
				outcome(`"subtype":"error_during_execution","is_error":true,"errors":["No."]`),
				outcome(`"subtype":"error_max_turns","is_error":true,"errors":["Out of turns"]`),
			},
			1, []string{
				"3 request after 1: API Error: 529 overloaded", "4 request after 1: No.", "6 compaction after 1: " + failed, "9 request after 1: No.",
			},
		},
		"the screen": {
			[]string{
				"❯ go", "  ⎿  API Error: 400 no low", "     surrogate", "⏺ Bash(./probe)", "  ⎿  API Error: printed by the probe",
				"  ⎿  Prompt is too long", "❯ /compact", "  ⎿  Error: " + failed, "⏺ API Error: 500 down", "⏺ Prompt is too long for a title",
			},
			5, []string{
				"2 request after 1: API Error: 400 no low surrogate", "6 request after 3: Prompt is too long",
				"8 compaction after 4: Error: " + failed, "9 request after 4: API Error: 500 down",
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := rt.Read(t, rt.Lines(c.in...))
			rt.Same(t, "refusals", refusals(got), c.want)
			rt.Equal(t, "items", len(got.Items), c.items)
		})
	}
}

func TestStuckSessionsKeepTheirCause(t *testing.T) {
	for name, c := range map[string]struct {
		errors []int
		line   int
		kind   transcript.Kind
	}{
		"advisor-result-refused": {[]int{6, 8}, 3, transcript.Result},
		"compact-command-fails":  {[]int{6, 8}, 7, transcript.User},
		"empty-text":             {[]int{4, 6}, 3, transcript.Media},
		"image-too-wide":         {[]int{6, 8}, 5, transcript.Media},
		"locked-pdf":             {[]int{7, 9}, 6, transcript.Media},
		"lone-surrogate":         {[]int{6, 8}, 5, transcript.Result},
		"many-large-images":      {[]int{4, 6}, 3, transcript.Media},
		"wrong-media-type":       {[]int{6, 8}, 5, transcript.Media},
	} {
		got := rt.Read(t, string(sharedtest.Case(t, "stuck/"+name+".jsonl")))
		var lines []int
		for _, r := range got.Refusals {
			lines = append(lines, r.Line)
			rt.Equal(t, name+": a compaction failed", r.Compaction, strings.HasPrefix(name, "compact"))
		}
		rt.Same(t, name+": errors", lines, c.errors)
		rt.Equal(t, name+": the cause is an item",
			slices.ContainsFunc(got.Items, func(item *transcript.Item) bool { return item.Line == c.line && item.Kind == c.kind }), true)
	}
}
