package sweagent_test

import (
	"strings"
	"testing"

	"carryover/core/transcript"

	rt "carryover/core/internal/read/readtest"
)

func sweAction(thought, action string) string {
	return rt.With(rt.ChatText("assistant", thought+"\n```\n"+action+"\n```"), `"thought":`+rt.Quote(thought)+`,"action":`+rt.Quote(action))
}

func sweRun(history ...string) string {
	return `{"trajectory":[],"history":` + rt.Chat(history...) + `}`
}

func TestSWEAgent(t *testing.T) {
	run := sweRun(
		rt.With(rt.ChatText("user", "an example"), `"is_demo":true`),
		rt.ChatText("user", "fix it"),
		sweAction("Look.", `open "a.py" 40`),
		rt.ChatText("user", "A"),
		sweAction("Fix.", "edit 1:1\nx\nend_of_edit"),
		rt.ChatText("user", "done"),
		rt.ChatText("user", "Bad format"),
	)
	rt.Check(t, []rt.Rule{
		{
			Name: "actions written as text are calls, and an edit names the open file", In: run,
			Context: []string{
				"injected (demonstration)",
				"user: fix it",
				"assistant: Look.",
				"call a.py",
				"result a.py: A",
				"assistant: Fix.",
				"call a.py",
				"result a.py: done",
				"injected (added by the agent)",
			},
		},
		{
			Name:     "of several attempts, the last is read",
			In:       `{"attempts":` + rt.Array(sweRun(rt.ChatText("user", "one")), sweRun(rt.ChatText("user", "two"))) + `}`,
			Context:  []string{"user: two"},
			Warnings: []string{"line 3: read only the last of 2 attempts"},
		},
	})
	rt.Equal(t, "class of the edit", rt.Read(t, run).Items[6].Tool.Class, transcript.EditTool)
	config := rt.Quote(`{"agent":{"model":{"name":"gpt-4o"},"history_processors":[{"type":"last_n_observations","n":5}]}}`)
	elided := rt.Read(t, rt.With(run, `"replay_config":`+config))
	rt.Equal(t, "model", elided.Model, "gpt-4o")
	rt.Equal(t, "says that old results were not sent", strings.Contains(elided.Lacks, "only the last 5"), true)
}

func TestWithoutAHistoryTheLastStepsCopyIsRead(t *testing.T) {
	step := func(prompt string) string {
		return `{"observation":"","messages":` + rt.Chat(rt.ChatText("user", prompt)) + `}`
	}
	got := rt.Read(t, `{"trajectory":`+rt.Array(step("first"), step("last"))+`}`)
	rt.Same(t, "context", rt.Describe(got.Context(got.End())), []string{"user: last"})
}
