package parse_test

import (
	"fmt"
	"strings"
	"testing"

	"carryover/core/transcript"

	rt "carryover/core/internal/read/readtest"
)

func called(t *testing.T, name, input string) *transcript.Item {
	t.Helper()
	call := fmt.Sprintf(`{"type":"tool_use","id":"1","name":%q,"input":%s}`, name, input)
	return rt.Read(t, rt.Chat(rt.Blocks("assistant", call))).Items[0]
}

func TestToolsMapToOneVocabulary(t *testing.T) {
	const patch = "*** Begin Patch\n*** Update File: a.go\n@@\n*** Add File: b.go\n+x\n*** End Patch"
	for _, c := range []struct {
		name, input string
		class       transcript.ToolClass
		paths       []string
	}{
		{"Read", `{"file_path":"a.go"}`, transcript.ReadTool, []string{"a.go"}},
		{"edit", `{"filePath":"a.go"}`, transcript.EditTool, []string{"a.go"}},
		{"str_replace_editor", `{"command":"view","path":"a.go"}`, transcript.ReadTool, []string{"a.go"}},
		{"apply_patch", rt.Quote(patch), transcript.EditTool, []string{"a.go", "b.go"}},
		{"shell", `{"command":["apply_patch",` + rt.Quote(patch) + `]}`, transcript.EditTool, []string{"a.go", "b.go"}},
		{"shell", `{"command":["bash","-lc","sed -n 1,9p a.go && cat x > b.go"]}`, transcript.ShellTool, []string{"a.go"}},
		{
			"patch", `{"text":` + rt.Quote(strings.Replace(patch, "a.go", `src\new.go`, 1)) + `}`,
			transcript.EditTool, []string{`src\new.go`, "b.go"},
		},
		{"Bash", `{"command":"cat 'my app/a.go'"}`, transcript.ShellTool, []string{"my app/a.go"}},
		{"Read", `{"file_path":"c:/app/a.go"}`, transcript.ReadTool, []string{`C:\app\a.go`}},
		{"write_to_file", `{"path":"a.go"}`, transcript.EditTool, []string{"a.go"}},
		{"Grep", `{"pattern":"tide","path":"src"}`, transcript.SearchTool, nil},
		{"update_plan", `{}`, transcript.PlanTool, nil},
		{"mcp__tides__read", `{"path":"a.go"}`, transcript.OtherTool, nil},
	} {
		tool := called(t, c.name, c.input).Tool
		rt.Equal(t, c.name+" class", tool.Class, c.class)
		rt.Same(t, c.name+" paths", tool.Paths, c.paths)
	}
}

func TestToolInputIsAsTheModelWroteIt(t *testing.T) {
	for stored, want := range map[string]string{
		`{ "z": 1,  "a": "x  y" }`:                       `{"z":1,"a":"x  y"}`,
		`{"s":"\u003Cb\u003e caf\u00e9 \ud83d\ude00\/"}`: `{"s":"<b> café 😀/"}`,
		`{"s":"\\u003c \u001b \u0022 \u005c \ud83d"}`:    `{"s":"\\u003c \u001b \u0022 \u005c \ud83d"}`,
	} {
		rt.Equal(t, stored, called(t, "x", stored).Text, want)
	}
}

func TestFailureIsReadFromAnOutputsHeader(t *testing.T) {
	for output, failed := range map[string]bool{
		"Script completed\nOutput:\n{\"exit_code\": 2, \"output\": \"\"}":               true,
		"Script completed\nOutput:\n{\"exit_code\": 0, \"output\": {\"exit_code\": 1}}": false,
		"Process exited with code 1\nOutput:\nboom":                                     true,
		`{"output":"boom","metadata":{"exit_code":2}}`:                                  true,
		"Process exited with code 0\nOutput:\nExit code 1":                              false,
	} {
		call := rt.ChatCalls(`{"id":"1","function":{"name":"exec_command","arguments":"make"}}`)
		rt.Equal(t, output, rt.Read(t, rt.Chat(call, rt.ChatResult("1", output))).Items[1].Failed, failed)
	}
}
