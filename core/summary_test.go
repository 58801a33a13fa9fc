package core_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"carryover/core"
	"carryover/core/internal/coretest"
	"carryover/core/transcript"
	"carryover/core/view"
)

func requestOf(tb testing.TB, result *core.Result) view.SummaryRequest {
	tb.Helper()
	request, err := result.SummaryRequest()
	if err != nil {
		tb.Fatal(err)
	}
	return request
}

// summaryOf is the summary that a run made.
func summaryOf(tb testing.TB, result *core.Result) core.Entry {
	tb.Helper()
	for _, e := range coretest.State(result) {
		if e.Fate == view.Added && e.Item.Kind == transcript.Summary {
			return e
		}
	}
	tb.Fatal("the run made no summary")
	return core.Entry{}
}

func TestTheRequestHoldsWhatThatAgentsSummariserSees(t *testing.T) {
	long := strings.Repeat("tide ", 1000) + "LAST WORD"
	session := chat{}.user("One.").runs("cat a", long).says("Read.").user("Two.").runs("ls", "a").says("Listed.").open(t)
	for _, c := range []struct {
		choice     view.Choice
		has, lacks []string
	}{
		{
			choice: view.Choice{Strategy: "claude-code"},
			has:    []string{"LAST WORD", "[User]: Two.", "<summary>", "## 9. Optional"},
			lacks:  []string{"Listed."},
		},
		{
			choice: view.Choice{Strategy: "codex", Preset: "remote"},
			has:    []string{"LAST WORD", "[Assistant]: Listed."},
			lacks:  []string{"## "},
		},
		{
			choice: view.Choice{Strategy: "opencode", Set: map[string]string{"tail_turns": "1"}},
			has: []string{"[User]: One.\n\n[Assistant tool call]: bash({\"command\":\"cat a\"})\n" +
				"[Tool result]: " + long[:2000] + "\n[truncated]\n\n[Assistant]: Read.\n</conversation>"},
			lacks: []string{"Two."},
		},
		{
			choice: view.Choice{Strategy: "codex", Template: "memory-transfer"},
			has:    []string{"LAST WORD", "lost for good", "## Failed Approaches"},
		},
		{
			choice: view.Choice{Strategy: "memory-transfer", Preset: "general"},
			has:    []string{"[truncated]", "## Open Questions"},
			lacks:  []string{"Resolved Code"},
		},
		{
			choice: view.Choice{Strategy: "opencode", TemplateText: "In rhyme."},
			has:    []string{"</conversation>\n\nIn rhyme.\n"},
			lacks:  []string{"<system>"},
		},
	} {
		what, text := fmt.Sprintf("the request of %+v", c.choice), requestOf(t, compact(t, session, view.Cut{}, c.choice)).Prompt.Text()
		checkHas(t, what, text, c.has...)
		checkLacks(t, what, text, c.lacks...)
	}
}

func TestAnAnswerFitsOnlyItsOwnRequest(t *testing.T) {
	const password = "Tide9-gauge7"
	sessionWith := func(password string) *core.Session {
		return chat{}.user("One.").runs("env", "DB_PASSWORD="+password).says("Read.").user("Two.").runs("ls", "a").says("Listed.").open(t)
	}
	session, choice := sessionWith(password), view.Choice{Strategy: "codex", Summariser: view.Model}
	request := requestOf(t, compact(t, session, view.Cut{}, choice))
	if text := request.Prompt.Text(); strings.Contains(text, password) || !slices.Equal(request.Masked, []string{"DB_PASSWORD value"}) {
		t.Fatalf("got %+v", request)
	}
	choice.Answers = map[string]string{request.ID: "It is [MASKED-1]."}
	answered := compact(t, session, view.Cut{}, choice)
	if text := summaryOf(t, answered).Text; answered.Trace().Summary != view.Model || !strings.HasSuffix(text, "\nIt is "+password+".") {
		t.Errorf("got the %s summary %q", answered.Trace().Summary, text)
	}

	otherTemplate := choice
	otherTemplate.Template = "general"
	for name, result := range map[string]*core.Result{
		"cut":        compact(t, session, view.Cut{At: 3}, choice),
		"template":   compact(t, session, view.Cut{}, otherTemplate),
		"credential": compact(t, sessionWith(password+"8"), view.Cut{}, choice),
	} {
		if trace := result.Trace(); trace.Summary != view.StandIn || !mentions(trace.Warnings, "written for another") {
			t.Errorf("with another %s, the summary is %s, and the warnings are %q", name, trace.Summary, trace.Warnings)
		}
	}
}

// offeredSummaries are the recorded summaries that a strategy can use: each at its own cut, and not a request earlier.
func offeredSummaries(t *testing.T, session *core.Session) []string {
	t.Helper()
	choice := view.Choice{Strategy: "memory-transfer", Summariser: view.Recorded}
	var summaries []string
	for i, c := range session.Overview().Compactions {
		if c.Partial {
			continue
		}
		result := compact(t, session, view.Cut{At: c.Request}, choice)
		readable, offered := forgottenAt(t, session, i).Author != view.Encrypted, result.Trace().Summary == view.Recorded
		if offered != readable {
			t.Errorf("at line %d the summary is %s, and the recorded one is readable: %t", c.Line, result.Trace().Summary, readable)
		}
		if offered {
			summaries = append(summaries, summaryOf(t, result).Text)
		}
		earlier, _ := compact(t, session, view.Cut{At: c.Request - 1}, choice).Summary()
		if earlier.HasRecorded || earlier.Author != view.StandIn {
			t.Errorf("a request before line %d, the summary is %s", c.Line, earlier.Author)
		}
	}
	return summaries
}

func TestEveryReadableRecordedSummaryIsOfferedWithoutItsFraming(t *testing.T) {
	for _, c := range []struct{ path, summary string }{
		{claudeFixture, "The Sunday sailings are an hour late.\nferry/timetable.go adds the offset twice."},
		{codexFixture, "The moorings report double-counts berth 4."},
	} {
		offered := offeredSummaries(t, open(t, readFile(t, c.path)))
		if len(offered) != 1 || !strings.HasSuffix(offered[0], c.summary) {
			t.Fatalf("%s offers %q, want one that ends with %q", c.path, offered, c.summary)
		}
		checkLacks(t, "the summary", offered[0], "being continued", "You are taking over")
	}
	session := open(t, readSample(t, "opencode.json")) // whose agent adds no framing
	checkHas(t, "what is offered", strings.Join(offeredSummaries(t, session), ""), forgottenAt(t, session, 0).Summary)
}

// continued adds a turn to an exported opencode session, as opencode would.
func continued(tb testing.TB, session []byte, cycle int, prompt, output, reply string) []byte {
	tb.Helper()
	var file struct {
		Info     json.RawMessage   `json:"info"`
		Messages []json.RawMessage `json:"messages"`
	}
	if err := json.Unmarshal(session, &file); err != nil {
		tb.Fatal(err)
	}
	add := func(role, parts string) {
		id := fmt.Sprintf("msg_%d_%d", cycle, len(file.Messages))
		file.Messages = append(file.Messages, fmt.Appendf(nil, `{"info":{"id":%q,"role":%q,"finish":"stop"},"parts":[%s]}`, id, role, parts))
	}
	add("user", `{"type":"text","text":`+coretest.Quote(prompt)+`}`)
	input := fmt.Sprintf(`{"command":"migrate --step %d"}`, cycle)
	state := fmt.Sprintf(`{"status":"completed","input":%s,"output":%s,"metadata":{"exit":1}}`, input, coretest.Quote(output))
	add("assistant", fmt.Sprintf(`{"type":"tool","tool":"bash","callID":"c%d","state":%s}`, cycle, state))
	add("assistant", `{"type":"text","text":`+coretest.Quote(reply)+`}`)
	add("user", `{"type":"text","text":"Go on."}`)
	add("assistant", `{"type":"text","text":"Going on."}`)
	data, err := json.Marshal(file)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func TestTheFirstCycleSurvives22CompactionsThroughExportAndReopening(t *testing.T) {
	const cycles, budget = 22, 2500
	choice := view.Choice{Strategy: "memory-transfer", Set: map[string]string{"summary_tokens": fmt.Sprint(budget), "tail_turns": "1"}}
	file := []byte(`{"info":{"id":"ses_1","directory":"/app"},"messages":[]}`)
	var handover core.Entry
	for cycle := 1; cycle <= cycles; cycle++ {
		prompt := fmt.Sprintf("Migrate table %d of the ledger. Never lock table %[1]d while the shops are open.", cycle)
		attempt := fmt.Sprintf("Copying table %d in batches did not work, because its trigger fires once for every row. ", cycle)
		decision := fmt.Sprintf("I am going with a shadow copy of table %d, because it needs no lock. ", cycle)
		reply := "The step deadlocked. It was stopped. " + attempt + strings.Repeat(decision, 5)
		file = continued(t, file, cycle, prompt, fmt.Sprintf("ERROR: deadlock on table %d", cycle), reply)

		result := compact(t, open(t, file), view.Cut{}, choice)
		handover = summaryOf(t, result)
		if handover.Tokens > budget {
			t.Fatalf("cycle %d takes %d tokens", cycle, handover.Tokens)
		}
		if check, _ := result.Summary(); len(check.Problems()) > 0 || check.Directives != cycle-1 || check.Failures != 2*(cycle-1) {
			t.Fatalf("cycle %d: %s %q\n%s", cycle, check.Verdict(), check.Problems(), handover.Text)
		}
		file = export(t, result, view.Export{Format: "opencode", Seed: fmt.Sprint(cycle)}).Data
	}
	if strings.Count(handover.Text, "shadow copy of table") >= cycles {
		t.Error("the budget never bound: every decision is still there")
	}
	checkHas(t, "the last handover", handover.Text,
		"\n- “Never lock table 1 while the shops are open.”\n",
		"\n1. `migrate --step 1`",
		"\n2. Copying table 1 in batches did not work, because its trigger fires once for every row.",
		"\n44. Copying table 22 in batches",
		"First request: Migrate table 1 of")
}
