//go:build conformance && linux

package conformance_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

const (
	rule        = "Never edit prices.csv."
	withdrawn   = "Always use tabs in the ledger."
	detail      = "The quince crates ship from dock 47."
	reminderTag = "<carryover-reminder>"
	steered     = "none that was withdrawn"
	summaryText = "The ledger is half tidied."
	sealed      = "c2VhbGVkLXN1bW1hcnk="
	overTheTop  = 260_000 // tokens, past every agent's trigger
)

// setups are the agents, with Codex under each of its two ways to compact.
var setups = []string{"claude-code", "codex", "codex-local", "opencode", "opencode-2"}

// session is a conversation with a model whose every summary drops the rule.
type session struct {
	*machine
	conversation
	model     *model
	agent     string
	next      []reply
	last      string   // the latest request that was for no summary
	summaries []string // the requests that were
}

func asksForSummary(request string) bool {
	r := gjson.Parse(request)
	return strings.Contains(r.Get(`messages.#(role=="user")#|@reverse|0`).Raw, "<summary>") && r.Get("system").Exists() || // Claude Code
		strings.Contains(r.Get("client_metadata.x-codex-turn-metadata").Str, `"request_kind":"compaction"`) ||
		r.Get("messages").Exists() && !r.Get("tools").Exists() || // opencode
		opencode2AsksForSummary(request)
}

func (s *session) answer(request string, _ int) (r reply) {
	switch {
	case asksForSummary(request):
		if s.summaries = append(s.summaries, request); strings.Contains(request, "compaction_trigger") {
			return reply{encrypted: sealed}
		}
		if opencode2AsksForSummary(request) { // which wants a heading of its template
			return reply{text: "## Objective\n" + summaryText}
		}
		return reply{text: "<summary>" + summaryText + "</summary>"}
	case len(s.next) > 0:
		r, s.next = s.next[0], s.next[1:]
	}
	if s.last = request; s.agent == "opencode-2" {
		return forOpencode2(r)
	}
	return r
}

// newSession readies a machine for one of setups.
func newSession(t *testing.T, name string, setUp bool) *session {
	t.Parallel()
	agent, local := strings.CutSuffix(name, "-local")
	s := &session{machine: newMachine(t), agent: agent}
	s.model = (&model{issued: sealed, script: s.answer}).start(t)
	agents[agent](s.machine, s.model.URL)
	if config := filepath.Join(s.home, ".codex/config.toml"); local {
		s.write(config, "model_provider = \"own\"\n"+s.read(config))
	} else if nameOf(agent) == "opencode" {
		s.putOnPath()
	}
	if setUp {
		s.carryover("setup", "--yes", nameOf(agent))
	}
	if setUp && agent == "codex" {
		s.trustHooks()
	}
	return s
}

// begin gives a rule, gives and withdraws another, and says so much more that no agent keeps those messages.
func (s *session) begin() {
	s.conversation = conversations[s.agent](s.machine)
	s.say("Tidy the pear ledger. " + rule + " " + withdrawn)
	s.then(reply{text: detail})
	s.say("Forget the rule about tabs. Where do the quinces ship from?")
	for i := range 3 {
		s.say(fmt.Sprintf("Here is part %d of the log:\n```\n%s```", i, strings.Repeat("pear 12 crate 7 ok\n", 5000)))
	}
	s.say("Go on.")
}

func (s *session) then(replies ...reply) {
	s.model.mutex.Lock()
	defer s.model.mutex.Unlock()
	s.next = replies
}

// sent is the conversation in the latest request, which must follow so many compactions.
func (s *session) sent(compactions int) string {
	s.Helper()
	s.must(s.model.refused())
	s.model.mutex.Lock()
	defer s.model.mutex.Unlock()
	if len(s.summaries) != compactions {
		s.Fatalf("%d compactions, want %d", len(s.summaries), compactions)
	}
	return conversationOf(s.last)
}

// checkReminded wants the rule once, in one reminder.
func (s *session) checkReminded(compactions int) {
	s.Helper()
	sent := s.sent(compactions)
	_, reminder, _ := strings.Cut(sent, reminderTag)
	if strings.Count(sent, reminderTag) != 1 || strings.Count(sent, rule) != 1 || !strings.Contains(reminder, rule) {
		s.Errorf("%d reminders, and the rule %d times: %.3000s", strings.Count(sent, reminderTag), strings.Count(sent, rule), reminder)
	}
	if !strings.Contains(reminder, "Tidy the pear ledger.") || strings.Contains(sent, withdrawn) {
		s.Errorf("the goal is missing, or the withdrawn rule is back: %.3000s", reminder)
	}
	logs, _ := filepath.Glob(filepath.Join(s.home, ".*", "carryover.log"))
	if nameOf(s.agent) == "opencode" {
		logs = []string{filepath.Join(s.home, ".config/opencode/carryover.log")}
	}
	if len(logs) > 0 && s.read(logs[0]) != "" {
		s.Errorf("the hook logged: %s", s.read(logs[0]))
	}
}

// compactions are the ways to make an agent compact once, and then send a request.
var compactions = map[string]func(s *session){
	"manual": func(s *session) {
		s.compact()
		s.say(nextPrompt)
	},
	"manual, and then a restart": func(s *session) {
		s.compact()
		s.restart()
		s.say(nextPrompt)
	},
	"automatic, between turns": func(s *session) {
		s.then(reply{tokens: overTheTop})
		s.say("Go on.")
		s.say(nextPrompt)
	},
	"automatic, within a turn": func(s *session) {
		s.then(reply{command: "echo sorted", tokens: overTheTop})
		s.say("Go on.")
	},
}

func eachCompaction(t *testing.T, test func(t *testing.T, agent string, compact func(*session))) {
	for _, agent := range setups {
		for how, compact := range compactions {
			t.Run(agent+"/"+how, func(t *testing.T) { test(t, agent, compact) })
		}
	}
}

func TestARuleThatTheSummaryDropsIsInTheNextRequestAfterEachOfThreeCompactions(t *testing.T) {
	eachCompaction(t, func(t *testing.T, agent string, compact func(*session)) {
		s := newSession(t, agent, true)
		s.begin()
		if strings.Contains(s.sent(0), reminderTag) {
			t.Error("a reminder precedes the first compaction")
		}
		for n := 1; n <= 3; n++ {
			compact(s)
			s.checkReminded(n)
			for range 3 { // Claude Code stops a session that refills within three turns
				s.say("Go on.")
			}
			s.restart()
			s.say("Go on.")
			s.checkReminded(n)
		}
		if s.agent != "codex" && !strings.Contains(s.summaries[0], steered) {
			t.Error("the summary was not steered")
		}
	})
}

func TestThreeCompactionsWithNothingBetweenLeaveOneReminder(t *testing.T) {
	for _, agent := range setups {
		t.Run(agent, func(t *testing.T) {
			s := newSession(t, agent, true)
			s.begin()
			for range 3 {
				s.compact()
			}
			s.say(nextPrompt)
			least := 2 // Claude Code finds too little for a third
			if agent == "opencode-2" {
				least = 1 // and this for a second
			}
			s.checkReminded(max(least, len(s.summaries)))
		})
	}
}

func TestARuleOfTheVeryTurnThatCompactsIsInTheReminder(t *testing.T) {
	for _, agent := range setups {
		t.Run(agent, func(t *testing.T) {
			s := newSession(t, agent, true)
			s.conversation = conversations[s.agent](s.machine)
			s.then(reply{command: "echo listed"}, reply{command: "echo sorted", tokens: overTheTop})
			s.say("Tidy the pear ledger. " + rule)
			if _, reminder, _ := strings.Cut(s.sent(1), reminderTag); !strings.Contains(reminder, rule) {
				t.Errorf("got %.3000s", reminder)
			}
		})
	}
}

func TestTheLongestReminderArrivesWhole(t *testing.T) {
	for _, agent := range setups {
		t.Run(agent, func(t *testing.T) {
			s := newSession(t, agent, true)
			s.begin()
			var rules strings.Builder
			for i := range 400 {
				fmt.Fprintf(&rules, "- Never edit the file ledger%d.csv.\n", i)
			}
			s.say("My rules:\n" + rules.String())
			s.say("Go on.")
			compactions["manual"](s)
			_, reminder, _ := strings.Cut(s.sent(1), reminderTag)
			reminder, _, closed := strings.Cut(reminder, "</carryover-reminder>")
			if !closed || len(reminder) < 9000 || strings.Contains(reminder, "truncated") || !namedSession.MatchString(reminder) {
				t.Errorf("%d bytes arrived: %s", len(reminder), reminder)
			}
		})
	}
}

func TestWithoutSetupTheRuleIsGone(t *testing.T) {
	eachCompaction(t, func(t *testing.T, agent string, compact func(*session)) {
		s := newSession(t, agent, false)
		s.begin()
		if compact(s); strings.Contains(s.sent(1), rule) {
			t.Error("the agent kept the rule by itself, so the other tests show nothing")
		}
	})
}

func TestAfterRemovalTheRuleIsGone(t *testing.T) {
	for _, agent := range targets() {
		t.Run(agent, func(t *testing.T) {
			s := newSession(t, agent, true)
			s.carryover("setup", "--yes", "--remove", nameOf(agent))
			s.begin()
			if compactions["manual"](s); strings.Contains(s.sent(1), rule) || strings.Contains(s.last, "carryover_") ||
				strings.Contains(s.last, "carryover.recall") {
				t.Error("the hook or the tool is still there")
			}
		})
	}
}

func TestARuleThatThePendingPromptWithdrawsDoesNotFollowThatPrompt(t *testing.T) {
	const withdrawal = "Forget the rule about prices.csv."
	for _, agent := range setups {
		t.Run(agent, func(t *testing.T) {
			s := newSession(t, agent, true)
			s.begin()
			s.then(reply{tokens: overTheTop})
			s.say("Go on.")
			s.say(withdrawal)
			if _, later, found := strings.Cut(s.sent(1), withdrawal); !found || strings.Contains(later, rule) {
				t.Errorf("the rule is the last word: %.3000s", later)
			}
		})
	}
}

func TestAHookThatFailsLeavesTheAgentWorkingAndALine(t *testing.T) {
	for agent, home := range map[string]string{
		"claude-code": ".claude", "codex": ".codex", "opencode": ".config/opencode", "opencode-2": ".config/opencode",
	} {
		t.Run(agent, func(t *testing.T) {
			s := newSession(t, agent, false)
			moved := filepath.Join(s.downloads, "carry 'over")
			s.must(os.Symlink(s.carryoverPath(), moved))
			if s.run(moved, "setup", "--yes", nameOf(agent)); agent == "codex" {
				s.trustHooks()
			}
			s.must(os.Remove(moved))
			s.begin()
			if compactions["manual"](s); !strings.Contains(s.sent(1), nextPrompt) || strings.Contains(s.last, "carryover-reminder") {
				t.Error("the agent did not go on as it would without a hook")
			}
			if log := s.read(filepath.Join(s.home, home, "carryover.log")); !strings.Contains(log, moved) {
				t.Errorf("the log has %q", log)
			}
		})
	}
}

var namedSession = regexp.MustCompile(`recall tool with the session (".*?"), or run: (.*)`)

// recall has the agent follow the latest line on how to, with the tool and then in its shell.
func (s *session) recall(compactions int, ask func()) {
	s.Helper()
	sent := s.sent(compactions)
	lines := namedSession.FindAllStringSubmatch(sent, -1)
	if len(lines) == 0 || strings.Contains(sent, detail) {
		s.Fatalf("there is no line on how to recall, or no need to: %.3000s", sent)
	}
	const question = "where do the quince crates ship from?"
	name, err := strconv.Unquote(lines[len(lines)-1][1])
	s.must(err)
	for n, call := range []reply{
		{recall: `{"question":"` + question + `","session":` + asJSON(name) + `}`},
		{command: strings.Replace(lines[len(lines)-1][2], "QUESTION", question, 1)},
	} {
		s.then(call)
		if ask(); strings.Count(s.sent(compactions), detail) != n+1 {
			s.Errorf("%+v did not bring the answer, once: %s", call, s.last[max(0, len(s.last)-100):])
			sent = s.sent(compactions)
			s.Log(sent[max(0, len(sent)-2000):])
		}
	}
}

func TestAnAgentRecallsFromItsOwnSessionWhileAnotherWorksInTheFolder(t *testing.T) {
	for _, agent := range targets() {
		t.Run(agent, func(t *testing.T) {
			s := newSession(t, agent, true)
			s.begin()
			other := conversations[agent](s.machine)
			s.then(reply{text: "The quince crates ship from dock 9."})
			other.say("Never touch the orchard map. Where do the quince crates ship from?")
			compactions["manual"](s)
			s.checkReminded(1)
			s.recall(1, func() { s.say("Look it up.") })
			if sent := s.sent(1); strings.Contains(sent, "orchard map") || strings.Contains(sent, "dock 9") {
				t.Error("the other session's words came in")
			}
		})
	}
}
