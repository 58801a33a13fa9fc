//go:build conformance && linux

package conformance_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// goOn runs continue in the project, and then the very command that it prints.
func (m *machine) goOn(args ...string) {
	m.Helper()
	command, _ := m.runIn(m.project, m.carryoverPath(), append([]string{"continue"}, args...)...)
	m.runIn(m.project, "/bin/sh", "-c", m.shell+"\n"+command)
}

func (m *machine) sessions(flags ...string) []gjson.Result {
	m.Helper()
	out, _ := m.runIn(m.project, m.carryoverPath(), append([]string{"sessions", "--json"}, flags...)...)
	return gjson.Parse(out).Array()
}

func TestEachAgentResumesFromContinueWithNoFileNamedAndRecallsFromTheOrigin(t *testing.T) {
	for _, source := range targets() {
		for _, target := range targets() {
			if source != target && nameOf(source) == nameOf(target) { // only one of them is on the PATH
				continue
			}
			t.Run(source+" to "+target, func(t *testing.T) {
				s := newSession(t, source, true)
				s.begin()
				compactions["manual"](s)
				listed := s.sessions()
				if len(listed) != 1 || listed[0].Get("agent").Str != nameOf(source) || listed[0].Get("compactions").Int() != 1 {
					t.Fatalf("the sessions are %s", listed)
				}
				if source != target {
					agents[target](s.machine, s.model.URL)
				}
				if nameOf(target) == "opencode" && source != target {
					s.putOnPath()
				}
				s.goOn("--to", nameOf(target))
				if sent := s.sent(1); strings.Count(sent, rule) == 0 || !strings.Contains(sent, nextPrompt) || strings.Contains(sent, reminderTag) {
					t.Errorf("the rule or the prompt is missing, or an old reminder is there: %.3000s", sent)
				}
				if all := s.sessions("--all"); len(all) != 2 || all[0].Get("agent").Str != nameOf(target) || all[1].Raw != listed[0].Raw {
					t.Errorf("the sessions are now %s, and were %s", all, listed)
				}
				if out, _ := s.runIn(s.project, s.carryoverPath(), "recall", "quince crates"); !strings.Contains(out, detail) {
					t.Errorf("recall gives %s", out)
				}
			})
		}
	}
}

func TestAStuckSessionResumesFromContinue(t *testing.T) {
	for _, c := range stuck {
		if c.refusal == "" {
			continue
		}
		t.Run(c.file, func(t *testing.T) {
			t.Parallel()
			m, model := newMachine(t), new(model).start(t)
			agents[c.agent](m, model.URL)
			m.goOn(m.save(stuckCases + c.file))
			checkSent(t, model.accepted(t, 1)[0], c.kept...)
		})
	}
}

func TestContinueNamesTheProviderOfTheUsersCodex(t *testing.T) {
	s := newSession(t, "codex-local", false)
	s.goOn("--to", "codex", s.save("../../samples/claude-code.jsonl"))
	if !strings.Contains(s.sent(0), "This session continues") {
		t.Error("the request lacks the session")
	}
}
