package read_test

import (
	"strings"
	"testing"

	"carryover/core/transcript"
)

func sweAction(thought, action string) string {
	return with(chatText("assistant", thought+"\n```\n"+action+"\n```"), `"thought":`+quote(thought)+`,"action":`+quote(action))
}

func sweRun(history ...string) string { return `{"trajectory":[],"history":` + chat(history...) + `}` }

func TestSWEAgent(t *testing.T) {
	run := sweRun(with(chatText("user", "an example"), `"is_demo":true`), chatText("user", "fix it"),
		sweAction("Look.", `open "a.py" 40`), chatText("user", "A"), sweAction("Fix.", "edit 1:1\nx\nend_of_edit"), chatText("user", "done"), chatText("user", "Bad format"))
	checkRules(t, []rule{
		{
			name: "actions written as text are calls, and an edit names the open file", in: run,
			context: list("injected (demonstration)", "user: fix it", "assistant: Look.", "call a.py", "result a.py: A", "assistant: Fix.", "call a.py", "result a.py: done", "injected (added by the agent)"),
		},
		{
			name: "of several attempts, the last is read", in: `{"attempts":` + array(sweRun(chatText("user", "one")), sweRun(chatText("user", "two"))) + `}`,
			context: list("user: two"), warnings: list("line 3: read only the last of 2 attempts"),
		},
	})
	equal(t, "class of the edit", mustRead(t, run).Items[6].Tool.Class, transcript.EditTool)
	elided := mustRead(t, with(run, `"replay_config":`+quote(`{"agent":{"model":{"name":"gpt-4o"},"history_processors":[{"type":"last_n_observations","n":5}]}}`)))
	equal(t, "model", elided.Model, "gpt-4o")
	equal(t, "says that old results were not sent", strings.Contains(elided.Lacks, "only the last 5"), true)
}
