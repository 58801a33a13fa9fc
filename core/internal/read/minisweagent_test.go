package read_test

import "testing"

func miniRun(messages ...string) string {
	return `{"trajectory_format":"mini-swe-agent-1.1","messages":` + chat(messages...) + `}`
}

func TestMiniSWEAgent(t *testing.T) {
	const command = "Look.\n\n```bash\nls\n```"
	oldest := chat(chatText("user", "fix it"), chatText("assistant", command), chatText("user", "<returncode>2</returncode>"))
	checkRules(t, []rule{
		{name: "a fenced command is a call", in: oldest, context: list("user: fix it", "assistant: Look.", "call ls", "result ls: <returncode>2</returncode>")},
		{
			name:    "two commands are none, and the agent's complaint is no prompt",
			in:      miniRun(chatText("assistant", command+"\n"+command), chatText("user", "One action, please"), chatText("user", "The user added a new task: more")),
			context: list("assistant: "+command+"\n"+command, "injected (added by the agent)", "user: The user added a new task: more"),
		},
		{
			name:    "usage is under extra, and the exit is never sent",
			in:      miniRun(with(chatCalls(chatRead("1", "a")), `"extra":{"response":{"usage":{"prompt_tokens":70}}}`), chatResult("1", "A"), chatText("exit", "a diff")),
			context: list("call a", "result a: A"), prompts: []int{70},
		},
		{
			name:    "a reply can be a response object",
			in:      miniRun(responsesItems[0], `{"object":"response","output":[`+responsesItems[1]+`],"usage":{"input_tokens":70}}`, responsesItems[2]),
			context: list("user: café", "call a", "result a: A"), prompts: []int{70},
		},
	})
	equal(t, "the command failed", mustRead(t, oldest).Items[3].Failed, true)
}
