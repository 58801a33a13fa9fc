package core_test

import (
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"carryover/core/view"
	"carryover/core/wiretest"
)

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
