package sweagent_test

import (
	"testing"

	rt "carryover/core/internal/read/readtest"
)

func miniRun(messages ...string) string {
	return `{"trajectory_format":"mini-swe-agent-1.1","messages":` + rt.Chat(messages...) + `}`
}

func TestMiniSWEAgent(t *testing.T) {
	const command = "Look.\n\n```bash\nls\n```"
	oldest := rt.Chat(rt.ChatText("user", "fix it"), rt.ChatText("assistant", command), rt.ChatText("user", "<returncode>2</returncode>"))
	const call = `{"type":"function_call","call_id":"1","name":"read","arguments":"{\"path\":\"a\"}"}`
	rt.Check(t, []rt.Rule{
		{
			Name:    "a fenced command is a call",
			In:      oldest,
			Context: []string{"user: fix it", "assistant: Look.", "call ls", "result ls: <returncode>2</returncode>"},
		},
		{
			Name: "two commands are none, and the agent's complaint is no prompt",
			In: miniRun(
				rt.ChatText("assistant", command+"\n"+command),
				rt.ChatText("user", "One action, please"),
				rt.ChatText("user", "The user added a new task: more"),
			),
			Context: []string{"assistant: " + command + "\n" + command, "injected (added by the agent)", "user: The user added a new task: more"},
		},
		{
			Name: "usage is under extra, and the exit is never sent",
			In: miniRun(
				rt.With(rt.ChatCalls(rt.ChatRead("1", "a")), `"extra":{"response":{"usage":{"prompt_tokens":70}}}`),
				rt.ChatResult("1", "A"),
				rt.ChatText("exit", "a diff"),
			),
			Context: []string{"call a", "result a: A"}, Prompts: []int{70},
		},
		{
			Name: "a reply can be a response object",
			In: miniRun(
				rt.ChatText("user", "café"),
				`{"object":"response","output":[`+call+`],"usage":{"input_tokens":70}}`,
				`{"type":"function_call_output","call_id":"1","output":"A"}`,
			),
			Context: []string{"user: café", "call a", "result a: A"}, Prompts: []int{70},
		},
	})
	rt.Equal(t, "the command failed", rt.Read(t, oldest).Items[3].Failed, true)
}
