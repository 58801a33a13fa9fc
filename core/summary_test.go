package core_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"carryover/core"
	"carryover/core/internal/coretest"
	"carryover/core/internal/sharedtest"
	"carryover/core/transcript"
	"carryover/core/view"
)

func compacted(tb testing.TB, session *core.Session, cut view.Cut, choice view.Choice) *core.Result {
	tb.Helper()
	result, err := session.Compact(cut, choice)
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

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

func quoted(text string) string {
	encoded, _ := json.Marshal(text) // a string always encodes
	return string(encoded)
}

// turnOf is OpenAI messages: a prompt, a command with its output, and a reply.
func turnOf(id int, prompt, command, output, reply string) string {
	return fmt.Sprintf(`{"role":"user","content":%s},{"role":"assistant","tool_calls":[{"id":"c%d","type":"function","function":{"name":"bash","arguments":%s}}]},`+
		`{"role":"tool","tool_call_id":"c%[2]d","content":%[4]s},{"role":"assistant","content":%s}`,
		quoted(prompt), id, quoted(`{"command":`+quoted(command)+`}`), quoted(output), quoted(reply))
}

func TestTheRequestHoldsWhatThatAgentsSummariserSees(t *testing.T) {
	long := strings.Repeat("tide ", 1000) + "LAST WORD"
	session := open(t, []byte("["+turnOf(1, "One.", "cat a", long, "Read.")+","+turnOf(2, "Two.", "ls", "a", "Listed.")+"]"))
	for _, c := range []struct {
		choice     view.Choice
		has, lacks []string
	}{
		{view.Choice{Strategy: "claude-code"}, []string{"LAST WORD", "[User]: Two.", "<summary>", "## 9. Optional"}, []string{"Listed."}},
		{view.Choice{Strategy: "codex", Preset: "remote"}, []string{"LAST WORD", "[Assistant]: Listed."}, []string{"## "}},
		{view.Choice{Strategy: "opencode", Set: map[string]string{"tail_turns": "1"}},
			[]string{"[User]: One.\n\n[Assistant tool call]: bash({\"command\":\"cat a\"})\n[Tool result]: " + long[:2000] + "\n[truncated]\n\n[Assistant]: Read.\n</conversation>"}, []string{"Two."}},
		{view.Choice{Strategy: "codex", Template: "memory-transfer"}, []string{"LAST WORD", "lost for good", "## Failed Approaches"}, nil},
		{view.Choice{Strategy: "memory-transfer", Preset: "general"}, []string{"[truncated]", "## Open Questions"}, []string{"Resolved Code"}},
		{view.Choice{Strategy: "opencode", TemplateText: "In rhyme."}, []string{"</conversation>\n\nIn rhyme.\n"}, []string{"<system>"}},
	} {
		text := requestOf(t, compacted(t, session, view.Cut{}, c.choice)).Prompt.Text()
		for _, want := range slices.Concat(c.has, c.lacks) {
			if strings.Contains(text, want) != slices.Contains(c.has, want) {
				t.Errorf("%+v is wrong about %.80q", c.choice, want)
			}
		}
	}
}

func TestAnAnswerFitsOnlyItsOwnRequest(t *testing.T) {
	const password = "Tide9-gauge7"
	history := "[" + turnOf(1, "One.", "env", "DB_PASSWORD="+password, "Read.") + "," + turnOf(2, "Two.", "ls", "a", "Listed.") + "]"
	session, choice := open(t, []byte(history)), view.Choice{Strategy: "codex", Summariser: view.Model}
	request := requestOf(t, compacted(t, session, view.Cut{}, choice))
	if text := request.Prompt.Text(); strings.Contains(text, password) || !slices.Equal(request.Masked, []string{"DB_PASSWORD value"}) {
		t.Fatalf("got %+v", request)
	}
	choice.Answers = map[string]string{request.ID: "It is [MASKED-1]."}
	if result := compacted(t, session, view.Cut{}, choice); result.Trace().Summary != view.Model || !strings.HasSuffix(summaryOf(t, result).Text, "\nIt is "+password+".") {
		t.Errorf("got %q", summaryOf(t, result).Text)
	}

	otherTemplate := choice
	otherTemplate.Template = "general"
	for name, result := range map[string]*core.Result{
		"cut":        compacted(t, session, view.Cut{At: 3}, choice),
		"template":   compacted(t, session, view.Cut{}, otherTemplate),
		"credential": compacted(t, open(t, []byte(strings.Replace(history, password, password+"8", 1))), view.Cut{}, choice),
	} {
		if trace := result.Trace(); trace.Summary != view.StandIn || !strings.Contains(strings.Join(trace.Warnings, " "), "written for another") {
			t.Errorf("with another %s, the summary is %s, and the warnings are %q", name, trace.Summary, trace.Warnings)
		}
	}
}

func TestEveryReadableRecordedSummaryIsOfferedWithoutItsFraming(t *testing.T) {
	offered := 0
	for _, path := range slices.Concat(sharedtest.Glob(t, "corpus/claude-code/*compact.jsonl"), sharedtest.Glob(t, "corpus/opencode/*compaction.json")) {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		session := open(t, data)
		for _, c := range session.Overview().Compactions {
			if c.Partial {
				continue
			}
			choice := view.Choice{Strategy: "memory-transfer", Summariser: view.Recorded}
			result := compacted(t, session, view.Cut{At: c.Request}, choice)
			text := summaryOf(t, result).Text
			if offered++; result.Trace().Summary != view.Recorded || len(text) < 1000 || strings.Contains(text, "being continued") || strings.Contains(text, "Please continue") {
				t.Errorf("%s at %d: a %s summary of %d bytes", path, c.Request, result.Trace().Summary, len(text))
			}
			if summary, _ := compacted(t, session, view.Cut{At: c.Request - 1}, choice).Summary(); summary.HasRecorded || summary.Author != view.StandIn {
				t.Errorf("%s: a request earlier, got %s", path, summary.Author)
			}
		}
	}
	if offered < 4 {
		t.Errorf("only %d summaries were tried", offered)
	}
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
	add("user", `{"type":"text","text":`+quoted(prompt)+`}`)
	add("assistant", fmt.Sprintf(`{"type":"tool","tool":"bash","callID":"c%d","state":{"status":"completed","input":{"command":"migrate --step %[1]d"},"output":%s,"metadata":{"exit":1}}}`, cycle, quoted(output)))
	add("assistant", `{"type":"text","text":`+quoted(reply)+`}`)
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
		file = continued(t, file, cycle,
			fmt.Sprintf("Migrate table %d of the ledger. Never lock table %[1]d while the shops are open.", cycle), fmt.Sprintf("ERROR: deadlock on table %d", cycle),
			fmt.Sprintf("The step deadlocked. It was stopped. Copying table %d in batches did not work, because its trigger fires once for every row. ", cycle)+
				strings.Repeat(fmt.Sprintf("I am going with a shadow copy of table %d, because it needs no lock. ", cycle), 5))
		result := compacted(t, open(t, file), view.Cut{}, choice)
		handover = summaryOf(t, result)
		if check, _ := result.Summary(); len(check.Problems()) > 0 || check.Directives != cycle-1 || check.Failures != 2*(cycle-1) || handover.Tokens > budget {
			t.Fatalf("cycle %d: %d tokens; %s %q\n%s", cycle, handover.Tokens, check.Verdict(), check.Problems(), handover.Text)
		}
		exported, err := result.Export(view.Export{Format: "opencode", Seed: fmt.Sprint(cycle)})
		if err != nil {
			t.Fatal(err)
		}
		file = exported.Data
	}
	if strings.Count(handover.Text, "shadow copy of table") >= cycles {
		t.Error("the budget never bound: every decision is still there")
	}
	for _, want := range []string{
		"\n- “Never lock table 1 while the shops are open.”\n", "\n1. bash `migrate --step 1`", "\n2. Copying table 1 in batches did not work, because its trigger fires once for every row.",
		"\n44. Copying table 22 in batches", "First request: Migrate table 1 of",
	} {
		if !strings.Contains(handover.Text, want) {
			t.Errorf("the last handover lacks %q:\n%s", want, handover.Text)
		}
	}
}
