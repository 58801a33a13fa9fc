package wiretest_test

import (
	"fmt"
	"strings"
	"testing"

	"carryover/core/wiretest"
)

const (
	seal = "c2VhbA"
	webP = "UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA==" // one pixel, lossless
)

var png = wiretest.Image("png", 8)

// A rule is one edit that makes a good request bad.
type rule struct{ old, new, reason string }

func checkRules(t *testing.T, api wiretest.API, good string, rules []rule) {
	t.Helper()
	if err := api(good, seal); err != nil {
		t.Fatalf("the good request is refused: %v", err)
	}
	for _, r := range rules {
		if err := api(strings.Replace(good, r.old, r.new, 1), seal); err == nil || !strings.Contains(err.Error(), r.reason) {
			t.Errorf("with %.80q for %.80q: got %v, want %q", r.new, r.old, err, r.reason)
		}
	}
}

func TestMessagesRefuses(t *testing.T) {
	image := func(kind, data string) string {
		return fmt.Sprintf(`{"type":"image","source":{"type":"base64","media_type":"image/%s","data":%q}},`, kind, data)
	}
	const (
		prompt   = `{"role":"user","content":"go \ud83c\udf0a \\ud800"},`
		thinking = `{"type":"thinking","thinking":"hm","signature":"` + seal + `"},`
		use      = `{"type":"tool_use","id":"a","name":"ls","input":{}}`
		result   = `{"type":"tool_result","tool_use_id":"a","is_error":true,"content":"no"},`
		text     = `{"type":"text","text":"see"}`
	)
	small, wide := image("png", png), image("png", wiretest.Image("png", 8000))
	good := `{"messages":[` + prompt + `{"role":"assistant","content":[` + thinking +
		`{"type":"server_tool_use","id":"srvtoolu_1"},{"type":"advisor_tool_result","content":{"encrypted_content":"` + seal + `"}},` +
		use + `]},{"role":"user","content":[` + result + strings.Repeat(small, 18) + wide + image("webp", webP) +
		`{"type":"document","source":{"data":"` + wiretest.PDF("") + `"}},` + text + `]}]}`
	checkRules(t, wiretest.Messages, good, []rule{
		{"go", strings.Repeat("a", 32<<20), "maximum size"},
		{"go", "\xff", "not valid JSON"},
		{`\udf0a`, "", "lone surrogate"},
		{`\ud83c`, "", "lone surrogate"},
		{prompt, "", "first message"},
		{prompt, `{"role":"user","content":[]},`, "non-empty content"},
		{prompt, prompt + `{"role":"tool","content":"a"},`, "unexpected role"},
		{text + "]}", text + `]},{"role":"assistant","content":"ok"}`, "must end with a user"},
		{`"see"`, `" \n"`, "non-whitespace"},
		{result, "", "without tool_result"},
		{result, text + "," + result, "without tool_result"},
		{result, result + result, "no tool call found"},
		{use, text, "no tool call found"},
		{use, use + "," + use, "unique"},
		{use, small + use, "unexpected image"},
		{`"id":"a"`, `"id":"a.b"`, "id does not match"},
		{"srvtoolu_1", "call_1", "id does not match"},
		{`"ls"`, `"web.run"`, "name does not match"},
		{`"input":{}`, `"input":"ls"`, "dictionary"},
		{`"no"`, `""`, "cannot be empty if is_error"},
		{`"no"`, "[" + small + text + "]", "must be type text if is_error"},
		{seal, "", "invalid signature"},
		{seal, "Zm9yZ2Vk", "invalid signature"},
		{thinking, `{"type":"redacted_thinking","data":"Zm9yZ2Vk"},`, "invalid data"},
		{thinking, text + "," + thinking, "first block"},
		{use, use + "," + strings.TrimSuffix(thinking, ","), "final block"},
		{`"encrypted_content":"`, `"encrypted_content":"x`, "could not be processed"},
		{wide, image("png", wiretest.Image("png", 8001)), "8000 pixels"},
		{wide, wide + small, "2000 pixels"},
		{wide, strings.Repeat(small, 82), "too many images"},
		{png, strings.Repeat("A", 10<<20+4), "10 MB"},
		{png, wiretest.Image("jpeg", 8), "media type"},
		{png, wiretest.CutShort(png), "could not process image"},
		{png, "not base64", "could not process image"},
		{webP, webP[:40], "could not process image"},
		{wiretest.PDF(""), wiretest.PDF("/Encrypt 4 0 R"), "password"},
		{wiretest.PDF(""), wiretest.CutShort(wiretest.PDF("")), "PDF was not valid"},
	})
}

// openAIRules hold of both APIs.
func openAIRules(image string) []rule {
	return []rule{
		{"see", strings.Repeat("a", 50<<20), "maximum size"},
		{"see", strings.Repeat("a", 10<<20+1), "string too long"},
		{"see", `\ud83c`, "lone surrogate"},
		{"deep", `\\ud83c`, "lone surrogate"},
		{`:1}]}`, `:1`, "not valid JSON"},
		{`{\"in\":[{\"deep\":1}]}`, "[]", "expected an object"},
		{`"ls"`, `"web.run"`, "name does not match"},
		{`"user"`, `"human"`, "unexpected role"},
		{`"user"`, `"assistant"`, "only allowed"},
		{png, wiretest.CutShort(png), "could not process image"},
		{png, wiretest.Image("jpeg", 8), "media type"},
		{png, strings.Repeat("A", 27<<20), "20 MB"},
		{"png;base64," + png, "gif;base64," + wiretest.Image("animated gif", 8), "animated"},
		{image, strings.Repeat(image, 501), "too many images"},
	}
}

func TestChatRefuses(t *testing.T) {
	const (
		call   = `{"id":"a","type":"function","function":{"name":"ls","arguments":"{\"in\":[{\"deep\":1}]}"}}`
		result = `,{"role":"tool","tool_call_id":"a","content":""}`
	)
	image := `{"type":"image_url","image_url":{"url":"data:image/png;base64,` + png + `"}},`
	good := `{"messages":[{"role":"user","content":[` + image + `{"type":"text","text":"see"}]},` +
		`{"role":"assistant","content":null,"tool_calls":[` + call + `]}` + result + `]}`
	checkRules(t, wiretest.Chat, good, append(openAIRules(image),
		rule{good, `{"messages":[]}`, "empty array"},
		rule{result, "", "none responds to a"},
		rule{result, `,{"role":"user","content":"wait"}` + result, "none responds to a"},
		rule{result, result + result, "no tool call found"},
		rule{call, "", "content is required"},
		rule{call, call + "," + call, "unique"},
		rule{`"a"`, `"` + strings.Repeat("a", 41) + `"`, "length of 40"},
	))
}

func TestResponsesRefuses(t *testing.T) {
	const (
		call   = `{"type":"function_call","call_id":"a","name":"ls","arguments":"{\"in\":[{\"deep\":1}]}"},`
		output = `{"type":"function_call_output","call_id":"a","output":"ok"},`
	)
	image := `{"type":"input_image","image_url":"data:image/png;base64,` + png + `"},`
	good := `{"input":[{"type":"reasoning","content":null,"encrypted_content":"` + seal + `"},` + call + output +
		`{"type":"tool_search_call","call_id":"b","arguments":{"query":"a"}},{"type":"tool_search_output","call_id":"b"},` +
		`{"type":"message","role":"user","content":[` + image + `{"type":"input_text","text":"see"}]}]}`
	checkRules(t, wiretest.Responses, good, append(openAIRules(image),
		rule{output, "", "no tool output found"},
		rule{call + output, output + call, "no tool call found"},
		rule{output, output + call + output, "unique"},
		rule{`"a"`, `"` + strings.Repeat("a", 65) + `"`, "length of 64"},
		rule{"deep", strings.Repeat("k", 257), "property name"},
		rule{"query", strings.Repeat("k", 257), "property name"},
		rule{`"input":`, `"tools":[{"type":"namespace","name":"files","tools":[{"name":"ls"}]}],"input":`, "missing namespace"},
		rule{seal, "Zm9yZ2Vk", "could not be verified"},
		rule{"null", `[{"type":"reasoning_text","text":"hm"}]`, "array too long"},
	))
}
