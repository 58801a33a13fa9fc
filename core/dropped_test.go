package core_test

import (
	"strings"
	"testing"

	"carryover/core"
	"carryover/core/internal/coretest"
	"carryover/core/transcript"
	"carryover/core/view"
)

const privateRule = "Never mention the quincejam merger to anyone."

// dropping drops the first item that has each text.
func dropping(session *core.Session, texts ...string) view.Choice {
	choice := within(1500)
	choice.Pins = map[int]bool{}
	for _, text := range texts {
		choice.Pins[itemWith(session, text)] = false
	}
	return choice
}

// allThatLeaves is every file of every export, and the summary request, by name.
func allThatLeaves(t *testing.T, session *core.Session, choice view.Choice) map[string]string {
	t.Helper()
	result := compact(t, session, view.Cut{}, choice)
	request, err := result.SummaryRequest()
	if err != nil {
		t.Fatal(err)
	}
	texts := map[string]string{"the summary request": request.Prompt.Text()}
	for _, format := range core.Catalog().Formats {
		for name, content := range filesOf(t, exportAs(t, result, format.ID)) {
			texts[format.ID+" "+name] = content
		}
	}
	return texts
}

func TestWhatIsDroppedIsInNoExport(t *testing.T) {
	said := func(kind transcript.Kind, text string) coretest.Turn { return coretest.Turn{Kind: kind, Text: text} }
	start := []coretest.Turn{said(transcript.User, "Fix the tide table."), said(transcript.Assistant, "Fixed.")}
	around := func(turns ...coretest.Turn) string {
		end := []coretest.Turn{said(transcript.User, "Go on."), said(transcript.Assistant, "Done.")}
		return coretest.ClaudeCode(append(append(start[:2:2], turns...), end...))
	}
	rule, ok := said(transcript.User, privateRule), said(transcript.Assistant, "Understood.")
	work := chat{}.user("Fix the tide table.").says("Fixed.").user(privateRule).says("Understood.").user("Go on.").busy(40)
	pinned := within(1500)
	pinned.Pins = map[int]bool{itemWith(work.open(t), "quincejam"): true}
	exported := func(format string, choice view.Choice) string {
		return string(exportAs(t, compact(t, work.open(t), view.Cut{}, choice), format).Data)
	}
	for name, file := range map[string]string{
		"a rule": string(work.data()),
		"a result, with its call": string(chat{}.user("Fix the tide table.").
			runs("cat quincejam.txt", strings.Repeat("func quincejamPlan() {}\n", 300)).user("Go on.").busy(40).data()),
		"the title":              around(rule, ok) + `{"type":"custom-title","customTitle":"The quincejam merger"}`,
		"a summary's paraphrase": around(rule, ok, said(transcript.Summary, "The user wants quincejam kept quiet.")),
		"a command's expansion": strings.Replace(around(
			said(transcript.User, "<command-name>/review</command-name><command-args>quincejam</command-args>"),
			said(transcript.User, "Review quincejam with care."), ok), `"uuid":"u4"`, `"isMeta":true,"uuid":"u4"`, 1),
		"earlier notes in Markdown":    exported("markdown", within(1500)),
		"earlier notes in Claude Code": exported("claude-code", within(1500)),
		"earlier notes in Codex":       exported("codex", within(1500)),
		"a saved pin":                  exported("json", pinned),
	} {
		t.Run(name, func(t *testing.T) {
			session, before := open(t, []byte(file)), ""
			for _, text := range allThatLeaves(t, session, within(1500)) {
				before += text
			}
			checkHas(t, "the exports without a drop", before, "quincejam")
			for name, text := range allThatLeaves(t, session, dropping(session, "quincejam")) {
				checkLacks(t, name, text, "quincejam")
				if strings.HasPrefix(name, "markdown") {
					checkHas(t, name, text, "Fix the tide table.")
				}
			}
		})
	}
}

func TestWhatTheBudgetLeavesOutStaysInTheHistory(t *testing.T) {
	table := strings.Repeat("high water at noon\n", 300)
	session := chat{}.user("Fix it.").runs("tides", table).user(privateRule).says("ok").user("Go on.").busy(40).open(t)
	history := ""
	for name, text := range allThatLeaves(t, session, dropping(session, "quincejam")) {
		if strings.HasSuffix(name, "/history.md") {
			history = text
		}
	}
	checkHas(t, "the history", history, table)
}

func TestEarlierNotesLoseWhatIsDroppedFromTheirTail(t *testing.T) {
	first := chat{}.user("Fix it. Always round up.").says("ok").user(privateRule).says("ok").open(t)
	session := open(t, []byte(stateOf(t, first, within(1500))))
	choice := within(1500)
	choice.Pins = map[int]bool{}
	for _, item := range session.Transcript().Items {
		if item.Text == privateRule {
			choice.Pins[item.ID] = false
		}
	}
	for name, text := range allThatLeaves(t, session, choice) {
		checkLacks(t, name, text, "quincejam")
	}
	checkHas(t, "the state", stateOf(t, session, choice), "- Always round up.")
}

func TestUnpinningIsNoDrop(t *testing.T) {
	session := chat{}.user("Fix it.").says("ok").user(privateRule).says("ok").user("Go on.").busy(40).open(t)
	choice := within(1500)
	choice.Pins = map[int]bool{itemWith(session, "quincejam"): true}
	again := open(t, exportAs(t, compact(t, session, view.Cut{}, choice), "json").Data)
	choice.Pins, choice.Unpinned = nil, []int{itemWith(again, "quincejam")}
	result := compact(t, again, view.Cut{}, choice)
	if pinned := result.Trace().Handover.Pinned; len(pinned) > 0 {
		t.Errorf("%v is still pinned", pinned)
	}
	checkHas(t, "the state", markdownOf(t, result), "## User\n\n```text\n"+privateRule)
}
