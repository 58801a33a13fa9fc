package core_test

import (
	"encoding/base64"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"carryover/core/internal/sharedtest"
	"carryover/core/transcript"
	"carryover/core/view"
	"carryover/core/wiretest"
)

var stuckCases = []struct {
	file, title string
	lines       []int // that its first positions have
	says        string
	strategy    string
}{
	{"advisor-result-refused.jsonl", "Stuck on a server tool's result", []int{3}, "the result of advisor", "repair"},
	{"call-without-output.jsonl", "Stuck on a call without its result", []int{11}, "No tool output found", "repair"},
	{"compact-command-fails.jsonl", "Stuck on a compaction that fails", []int{6, 8}, "/compact failed", "carryover"},
	{"empty-summary.json", "An empty summary", []int{122}, "was lost", "carryover"},
	{"empty-text.jsonl", "Stuck on an empty text block", []int{3}, "must be non-empty", "repair"},
	{"encrypted-content.jsonl", "Stuck on encrypted content", []int{11}, "the reasoning", "repair"},
	{"error-on-the-summary.json", "Stuck on a call without its result", []int{64}, "the call toolu_1", "repair"},
	{"image-too-wide.jsonl", "Stuck on an image that is too wide", []int{5}, "9,000 pixels", "repair"},
	{"locked-pdf.jsonl", "Stuck on a password-protected PDF", []int{6}, "PDF is password protected", "repair"},
	{"lone-surrogate.jsonl", "Stuck on half a surrogate pair", []int{4, 5}, "no low surrogate", "repair"},
	{"long-argument-key.jsonl", "Stuck on an argument name", []int{11}, "400 characters", "repair"},
	{"many-large-images.jsonl", "Stuck on images too large", []int{3}, "22 images", "repair"},
	{"ran-out-of-room.jsonl", "Stuck on a history that is too long", []int{16, 20}, "ran out of room", "carryover"},
	{"reasoning-with-content.jsonl", "Stuck on reasoning", []int{6}, "array too long", "repair"},
	{"rereads-after-each-compaction.jsonl", "The session goes round in a loop", []int{26, 43}, "part0.py", ""},
	{"wrong-media-type.jsonl", "Stuck on an image with the wrong media type", []int{5}, "image/jpeg", "repair"},
}

func TestAStuckSessionsFirstFindingNamesTheCause(t *testing.T) {
	for _, c := range stuckCases {
		session := open(t, sharedtest.Case(t, "stuck/"+c.file))
		f := findingsOf(t, session)[0]
		var lines []int
		for _, at := range f.Positions[:min(len(f.Positions), len(c.lines))] {
			lines = append(lines, at.Line)
		}
		if f.Priority != view.High || !strings.HasPrefix(f.Title, c.title) || !slices.Equal(lines, c.lines) || f.Strategy != c.strategy {
			t.Errorf("%s: got %+v, want %+v", c.file, f, c)
		}
		checkHas(t, c.file, f.Explanation+f.Fix, c.says, c.strategy)
		if stuck := session.Stuck(); (stuck != nil) != (f.Check == "stuck") || stuck != nil && !reflect.DeepEqual(*stuck, f) {
			t.Errorf("%s: Stuck gives %+v", c.file, stuck)
		}
	}
}

func TestARepairKeepsEveryWordAndLeavesNothingToRefuse(t *testing.T) {
	for _, c := range stuckCases {
		if c.strategy != view.RepairStrategy {
			continue
		}
		session := open(t, sharedtest.Case(t, "stuck/"+c.file))
		result, source := compactWith(t, session, c.strategy), session.Transcript()
		if trace := result.Trace(); trace.Summary != "" || trace.Steps[1].Skipped {
			t.Errorf("%s: got %+v", c.file, trace)
		}
		for _, format := range []string{"claude-code", "codex", "opencode", "opencode-2", "json"} {
			file := exportAs(t, result, format)
			for _, e := range source.Context(source.End()) {
				if e.Item.Kind == transcript.User || e.Item.Kind == transcript.Assistant {
					checkHas(t, c.file+" as "+format, string(file.Data), e.Text)
				}
			}
			failed := checksFailed(t, open(t, file.Data))
			if slices.ContainsFunc(failed, func(name string) bool { return name != "fixed-overhead" }) {
				t.Errorf("%s as %s still fails %v", c.file, format, failed)
			}
		}
	}
}

func TestASummaryOfAStuckSessionPointsToTheRepair(t *testing.T) {
	for file, want := range map[string]bool{"locked-pdf.jsonl": true, "ran-out-of-room.jsonl": false} {
		warnings := compactWith(t, open(t, sharedtest.Case(t, "stuck/"+file)), "claude-code").Trace().Warnings
		if mentions(warnings, "the strategy repair") != want {
			t.Errorf("%s: got %q", file, warnings)
		}
	}
}

// failedRollout has a prompt at line 2, then the items, then the error.
func failedRollout(failure string, items ...string) string {
	rows := `{"type":"session_meta","payload":{"id":"s"}}` + "\n"
	for _, item := range append([]string{`"type":"message","role":"user","content":[{"type":"input_text","text":"List."}]`}, items...) {
		rows += `{"type":"response_item","payload":{` + item + "}}\n"
	}
	return rows + `{"type":"event_msg","payload":{"type":"error","message":` + strconv.Quote(failure) + `}}`
}

// failedExport has a prompt at line 1, a reply of the parts at line 2, then the error.
func failedExport(failure, parts string) string {
	return `{"info":{"id":"ses_1"},"messages":[{"info":{"role":"user"},"parts":[{"type":"text","text":"List."}]},
{"info":{"role":"assistant","finish":"stop","tokens":{"input":900}},"parts":[` + parts + `]},
{"info":{"role":"assistant","error":{"name":"APIError","data":{"message":` + strconv.Quote(failure) + `}}},"parts":[]}]}`
}

func claudeRows(rows ...string) string {
	for i, fields := range rows {
		rows[i] = fmt.Sprintf(`{"uuid":"%d","parentUuid":"%d",%s}`, i+1, i, fields)
	}
	return strings.Join(rows, "\n")
}

func TestACauseIsNamedThoughReadingSmoothsItOver(t *testing.T) {
	const (
		call   = `"type":"function_call","call_id":"call_1","arguments":"{}","name":`
		output = `"type":"function_call_output","call_id":"call_1","output":`
		tool   = `{"type":"tool","tool":"bash","callID":"c","state":{"status":"completed","input":{},"output":"pears"}}`
		sealed = `{"type":"reasoning","text":"Hm.","metadata":{"openai":{"reasoningEncryptedContent":"gAAAA"}}}`
	)
	for _, c := range []struct{ in, cause, kept string }{
		{failedRollout("No tool call found for function call output with call_id call_1.", output+`"pears"`), "call_1 at line 3", "pears"},
		{failedRollout("Invalid 'input[1].name': empty string.", call+`""`, output+`"pears"`), "at line 3", "pears"},
		{
			failedRollout("Invalid 'input[2].output': string too long.", call+`"ls"`, output+`"`+strings.Repeat("pear ", 20_000)+`"`),
			"the result of ls at line 4", "pear pear",
		},
		{failedExport("text content blocks must be non-empty", `{"type":"text","text":""},`+tool), "at line 2", "pears"},
		{failedExport("content or tool_calls must be set", `{"type":"reasoning","text":"Hm."}`), "the reply at line 2", "List."},
		{failedExport("reasoning `encrypted_content` was not issued to this caller.", sealed+","+tool), "the reasoning at line 2", "pears"},
		{claudeRows(
			`"type":"user","message":{"content":"List."}`, `"type":"user","message":{"content":[]}`,
			`"type":"assistant","isApiErrorMessage":true,"message":{"content":"API Error: 400 user messages must have non-empty content"}`,
		), "your prompt at line 2", "Left out of the messages above"},
	} {
		session := open(t, []byte(c.in))
		f := findingsOf(t, session)[0]
		checkHas(t, f.Title, f.Explanation, "The cause is", c.cause)
		checkHas(t, f.Title, string(exportAs(t, compactWith(t, session, view.RepairStrategy), "codex").Data), c.kept)
	}
}

func TestASessionKeepsAnImageThatItsOwnModelTook(t *testing.T) {
	png, _ := base64.StdEncoding.DecodeString(wiretest.Image("png", 8))
	heavy := base64.StdEncoding.EncodeToString(append(png, make([]byte, 4<<20)...))
	result := compactWith(t, open(t, []byte(claudeRows(
		`"type":"user","message":{"content":[{"type":"image","source":{"type":"base64","media_type":"image/png","data":"`+heavy+`"}}]}`,
		`"type":"assistant","message":{"model":"claude-opus-4-6","usage":{"input_tokens":900},"content":"Seen."}`,
	))), view.RepairStrategy)
	for format, want := range map[string]bool{"claude-code": true, "opencode": false} {
		if strings.Contains(string(exportAs(t, result, format).Data), heavy) != want {
			t.Errorf("%s: want the image kept: %v", format, want)
		}
	}
}

func TestACallKeepsItsNamespaceThroughTheState(t *testing.T) {
	data := []byte(failedRollout("Invalid 'input[1].call_id': string too long.",
		`"type":"function_call","namespace":"team","name":"wait","arguments":"{}","call_id":"`+strings.Repeat("c", 70)+`"`))
	for _, format := range []string{"json", "codex"} {
		data = exportAs(t, compactWith(t, open(t, data), view.RepairStrategy), format).Data
	}
	checkHas(t, "the rollout", string(data), `"namespace":"team"`)
}
