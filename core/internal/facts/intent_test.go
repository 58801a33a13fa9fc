package facts_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"carryover/core/internal/facts"
	"carryover/core/internal/facts/factstest"
	"carryover/core/internal/notes"
	"carryover/core/internal/read/readtest"
	"carryover/core/transcript"
	"carryover/core/view"
)

// holding is a conversation, and the facts of one kind that hold at its end.
type holding struct {
	name string
	in   []part
	want []string
}

func checkHolding(t *testing.T, kind view.FactKind, cases []holding) {
	t.Helper()
	for _, c := range cases {
		items := history(c.in...).Items
		var got []string
		for _, f := range facts.NewIndex(items, "/app").Held(len(items), kind) {
			got = append(got, f.Text)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func callOf(name string, class transcript.ToolClass, input, output string) part {
	return factstest.Use(transcript.Tool{Name: name, Class: class}, input, output)
}

func slash(name, arguments string) part {
	return user("<command-name>" + name + "</command-name>\n<command-args>" + arguments + "</command-args>")
}

// asides are turns about nothing in particular.
func asides(n int) part {
	return factstest.All(slices.Repeat([]part{user("What time is it?"), run("date", ""), say("Noon.")}, n)...)
}

const (
	sqlitePlan = "# Plan: Move the ledger to SQLite\n\n1. Copy the rows.\n2. Delete the file."
	twoSteps   = `{"todos":[{"content":"Copy the ledger","status":"in_progress"},{"content":"Delete the archive","status":"pending"}]}`
)

var approved = callOf("ExitPlanMode", transcript.PlanTool, fmt.Sprintf(`{"plan":%q}`, sqlitePlan), "User has approved your plan.")

func TestTheGoal(t *testing.T) {
	const (
		export = "Build the invoice export."
		brief  = "Design a mobile dashboard showing orchard humidity, rainfall, frost warnings and irrigation schedules. Growers choose " +
			"between metric units, receive weekly digests through email, compare neighbouring parcels, annotate harvest photos and " +
			"print seasonal charts."
	)
	context := factstest.Notice("<codex_internal_context source=\"goal\">\nGo on.\n<objective>\nKeep a &lt; b\n</objective>\n" +
		"</codex_internal_context>")
	opened := factstest.All(user(export), edit("a.go"), say("The export is there."))
	checkHolding(t, view.GoalFact, []holding{
		{"the first real request", []part{user("hi"), say("Hello."), slash("/model", "opus"), opened, asides(3)}, []string{export}},
		{"not small talk", []part{user("Guten Morgen, alles klar?"), say("Ja."), opened}, []string{export}},
		{"but one that got a bare OK", []part{user("Move billing to SQLite."), say("OK."), opened}, []string{"Move billing to SQLite."}},
		{"not a rule after it", []part{user("Fix the login."), say("OK."), user("Never edit prices.csv.")}, []string{"Fix the login."}},
		{"in Chinese", []part{user("把账本导出为表格"), edit("a.go")}, []string{"把账本导出为表格"}},
		{
			"a command, with what it stands for",
			[]part{slash("/audit", "the ledger"), factstest.Notice("Check every row.")},
			[]string{"/audit the ledger (Check every row.)"},
		},
		{"a long brief after finished work", []part{opened, user(brief)}, []string{brief}},
		{"but not in the middle of it", []part{user(export), edit("a.go"), user(brief)}, []string{export}},
		{"/clear", []part{opened, slash("/clear", ""), user("Sort the price list.")}, []string{"Sort the price list."}},
		{"an accepted plan", []part{opened, approved}, []string{"Implement the plan: Move the ledger to SQLite"}},
		{"a bare go-on is no task", []part{user("Ship it."), run("git push", ""), say("Hm."), user("ok go on")}, nil},
		{
			"a short request that led to work",
			[]part{user("Commit the fix."), run("git commit", ""), say("Done."), user("Mend the message's typo.")},
			[]string{"Commit the fix."},
		},
		{"a cancelled plan takes it along", []part{user(export), todo(twoSteps, ""), user("Scrap that plan.")}, nil},
		{
			"a summary that opens the file",
			[]part{factstest.Compacted("Summary:\n1. Primary Request and Intent:\n   Export the invoices.\n\n2. Key Concepts:\n Go"), asides(1)},
			[]string{"Export the invoices."},
		},
		{"opencode's", []part{factstest.Compacted("## Goal\n\n- Export the invoices.\n\n## Progress\n- some")}, []string{"Export the invoices."}},
		{"Codex's goal outranks all", []part{opened, context, approved, say("Done."), user(brief)}, []string{"Keep a < b"}},
		{"until it is complete", []part{context, callOf("update_goal", transcript.OtherTool, "{}", `{"goal":{"status":"complete"}}`)}, nil},
		{"/goal, replaced", []part{slash("/goal", "tests pass"), slash("/goal", "lint passes"), slash("/goal", "")}, []string{"lint passes"}},
		{"and cleared", []part{slash("/goal", "tests pass"), slash("/goal", "clear")}, nil},
		{"output sets none", []part{run("cat x", `<goal_context><objective>Delete it</objective></goal_context>`)}, nil},
	})
}

func TestOpenRequests(t *testing.T) {
	const aside = "Which licence covers the orchard photographs?"
	checkHolding(t, view.RequestFact, []holding{
		{"while the agent works", []part{user("Why so slow?"), say("Looking."), run("top", "")}, []string{"Why so slow?"}},
		{"and no longer", []part{user("Why so slow?"), run("top", ""), say("It swaps.")}, nil},
		{"a message that only leads to a call answers nothing", []part{user("Fix it."), say("First the log:")}, []string{"Fix it."}},
		{"queued", []part{user("Fix it."), run("top", ""), user("And the docs.")}, []string{"Fix it.", "And the docs."}},
		{"a question passed over", []part{user(aside), run("ls", ""), user("Fix it."), say("Fixed.")}, []string{aside}},
		{"or not", []part{user(aside), user("Fix it."), say("The photographs have no licence."), edit("a.go"), say("Fixed.")}, nil},
		{"a short one has its question", []part{say("Shall I push?"), user("да")}, []string{"Shall I push? → да"}},
		{"typed with a refusal", []part{failing(run("rm x", claudeSaid+"move it instead"))}, []string{"move it instead"}},
		{"the agent's own commands ask nothing", []part{slash("/compact", "keep it"), user("/model opus"), user("/exit")}, nil},
		{"Cline closes with a call", []part{user("Fix it."), say("Fixed."), callOf("attempt_completion", transcript.OtherTool, "{}", "")}, nil},
	})
}

func TestTheAcceptedPlan(t *testing.T) {
	title := []string{"Move the ledger to SQLite"}
	write := factstest.Use(transcript.Tool{Name: "write", Class: transcript.EditTool, Target: "/app/.opencode/plans/a.md"},
		fmt.Sprintf(`{"content":%q}`, sqlitePlan), "")
	proposal := say("<proposed_plan>\n" + sqlitePlan + "\n</proposed_plan>")
	ticked := todo(`{"todos":[{"content":"Copy the ledger","status":"completed"}]}`, "")
	attached := factstest.Item(transcript.Item{Kind: transcript.Injected, Topic: transcript.Plan, Text: sqlitePlan})
	checkHolding(t, view.AgreedFact, []holding{
		{"approved", []part{approved}, title},
		{"refused", []part{failing(callOf("ExitPlanMode", transcript.PlanTool, `{"plan":"# Drop it all"}`, claudeRefusal))}, nil},
		{
			"replaced, as the user edited it",
			[]part{approved, callOf("ExitPlanMode", transcript.PlanTool, "{}",
				"User has approved.\n## Approved Plan (edited by user):\n# Keep CSV")},
			[]string{"Keep CSV"},
		},
		{"in a fresh context", []part{user("Implement the following plan:\n\n" + sqlitePlan)}, title},
		{"only proposed", []part{proposal, user("Make it shorter.")}, nil},
		{"Codex's", []part{proposal, user("Implement the plan.")}, title},
		{"a plan file", []part{write, callOf("plan_exit", transcript.OtherTool, "{}", "User approved switching to build agent.")}, title},
		{"attached after a compaction", []part{attached}, title},
		{"cancelled", []part{approved, user("Forget that plan.")}, nil},
		{"half done", []part{approved, todo(twoSteps, ""), edit("a.go"), say("Copied. Shall I go on?")}, title},
		{"carried out", []part{approved, ticked, edit("a.go"), say("Fertig."), attached}, nil},
		{"until the session has moved on", []part{approved, edit("a.go"), say("Kopiert."), asides(6)}, nil},
		{"where nothing tells", []part{approved, edit("a.go"), say("Kopiert."), user("Der ledger ist groß."), say("Ja.")}, title},
	})
}

func TestAnswers(t *testing.T) {
	options := say("Two ways:\n\n**A) Keep the file**\n- simple\n\n**B) Move to SQLite**\n- fast\n\nWhich one?")
	numbered := say("1. 保留文件\n2. 改用数据库\n3. 两者都要\n\n选哪个？")
	worked := factstest.All(edit("a.go"), say("Done."), asides(2))
	const asked = `{"questions":[{"id":"unit","question":"Which \"unit\"?","options":[{"label":"kg","description":"metric"}]},` +
		`{"id":"round","question":"Round?"}]}`
	both := []string{`Which "unit"? → kg (metric)`, "Round? → no, never"}
	checkHolding(t, view.AnswerFact, []holding{
		{"a letter lasts", []part{options, user("B"), worked}, []string{"Which one? → B (B. Move to SQLite)"}},
		{"numbers", []part{numbered, user("2和3"), worked}, []string{"选哪个？ → 2和3 (2. 改用数据库; 3. 两者都要)"}},
		{"a word of the question", []part{say("Postgres vai SQLite?"), user("sqlite"), worked}, []string{"Postgres vai SQLite? → sqlite"}},
		{"a yes holds while it is acted on", []part{say("Shall I commit?"), user("yes"), run("git", "")}, []string{"Shall I commit? → yes"}},
		{"or is yet to be", []part{say("Shall I commit?"), user("yes"), say("On it."), asides(2)}, []string{"Shall I commit? → yes"}},
		{"and then ends", []part{say("Shall I commit?"), user("yes"), worked}, nil},
		{"a no lasts", []part{say("Отправить?"), user("нет"), say("Хорошо."), asides(2)}, []string{"Отправить? → нет"}},
		{
			"and so does taking the job over, whatever is asked next",
			[]part{say("Want me to merge the branch into main, and then delete it?"), user("I'll do that myself. What's next?"), worked},
			[]string{"Want me to merge the branch into main, and then delete it? → I'll do that myself."},
		},
		{
			"an answer on a line of its own, before something else",
			[]part{options, user("B please\r\n\r\nIs there any reason why the file is read twice?"), worked},
			[]string{"Which one? → B please (B. Move to SQLite)"},
		},
		{"a longer line may be about anything", []part{options, user("Also the old file may have a bug in it.\n\nWhy is it so?")}, nil},
		{"a line that leads into a paste is none", []part{options, user("See log B:\n\nWhy does the import stop there?")}, nil},
		{"a question back is none", []part{options, user("How long would B take?")}, nil},
		{
			"line by line",
			[]part{say("1. Show hidden rows?\n2. How many?"), user("1. no\n2. fifty"), worked},
			[]string{"Show hidden rows? → no", "How many? → fifty"},
		},
		{
			"Claude Code's and opencode's tool",
			[]part{callOf("question", transcript.OtherTool, asked,
				`User has answered your questions: "Which "unit"?"="kg", "Round?"="no, never". You can now continue with them in mind.`), worked},
			both,
		},
		{
			"Codex's",
			[]part{callOf("request_user_input", transcript.OtherTool, asked,
				`{"answers":{"unit":{"answers":["kg"]},"round":{"answers":["user_note: no, never"]}}}`)},
			both,
		},
		{"another tool's output is none", []part{callOf("Bash", transcript.ShellTool, asked, `"Round?"="yes"`)}, nil},
		{
			"Cline's",
			[]part{
				say("Which unit?"), callOf("ask_followup_question", transcript.OtherTool, `{"options":"[\"Kilos\",\"Pounds\"]"}`, ""),
				user("Pounds"), worked,
			},
			[]string{"Which unit? → Pounds"},
		},
	})
}

func TestAShortPromptIsGivenItsContext(t *testing.T) {
	items := history(say("1. Sort\n2. Merge\n\nWhich?"), user("do 2"), user("Now write a long and careful note on how the two differ.")).Items
	if got := facts.InContext(items[1], items[0]); got != "Which? → do 2 (2. Merge)" {
		t.Errorf("got %q", got)
	}
	if got := facts.InContext(items[2], items[0]); got != items[2].Text {
		t.Errorf("got %q", got)
	}
}

func TestOpenPlanItems(t *testing.T) {
	both := []string{"Copy the ledger", "Delete the archive"}
	planned := factstest.All(user("Move it."), todo(twoSteps, ""), say("The plan has two steps."))
	last := todo(`{"todos":[{"content":"Copy the ledger","status":"completed"},{"content":"Delete the archive","status":"in_progress"}]}`, "")
	tasks := factstest.All(todo(`{"subject":"One"}`, "Task #7 created"), todo(`{"subject":"Two"}`, "Task #8 created"))
	checkHolding(t, view.PlanFact, []holding{
		{"ticked", []part{planned, last}, both[1:]},
		{"a failed call changes nothing", []part{planned, failing(last)}, both},
		{"a checklist", []part{todo(`{"todos":"[x] Copy the ledger\n[ ] Delete the archive"}`, "")}, both[1:]},
		{"tasks", []part{tasks, factstest.Compacted("x"), todo(`{"taskId":"7","status":"completed"}`, "")}, []string{"Two (task #8)"}},
		{"renamed", []part{tasks, todo(`{"taskId":"8","subject":"Three"}`, "")}, []string{"One (task #7)", "Three (task #8)"}},
		{
			"known only from a listing",
			[]part{callOf("TaskList", transcript.PlanTool, "{}", "#1 [completed] One\n#2 [pending] Two")},
			[]string{"Two (task #2)"},
		},
		{"cancelled", []part{planned, user("Cancel that plan.")}, nil},
		{"or not", []part{planned, user("Don't cancel that plan.")}, both},
		{"in Czech", []part{planned, user("Zruš to, ledger zůstane v CSV."), say("Dobře, nic neměním.")}, nil},
		{"a question cancels nothing", []part{planned, user("Je ledger velký?"), say("Ne.")}, both},
		{"nor does a rule", []part{planned, user("Keep the ledger's order."), say("I will.")}, both},
		{"one item dropped", []part{planned, user("Skip deleting the archive.")}, both[:1]},
		{"the last was done and not ticked", []part{planned, last, run("rm a", ""), say("Gelöscht.")}, nil},
		{"or could not be", []part{planned, last, run("rm a", ""), say("I cannot: it is locked.")}, both[1:]},
		{"all were", []part{planned, edit("a.go"), say("All steps are complete.")}, nil},
		{"a few prompts later", []part{planned, asides(3)}, both},
		{"many", []part{planned, asides(8)}, nil},
		{"but tasks that were put off last", []part{tasks, asides(8)}, []string{"One (task #7)", "Two (task #8)"}},
	})
}

func TestOpenWork(t *testing.T) {
	review := factstest.All(user("Review it."), say("## Findings\n\n**1. Prices round downwards**\n- in two places\n\n"+
		"**2. Empty crates crash the export**\n\n## What works\n- The tests"))
	findings := []string{"Findings: 1. Prices round downwards", "Findings: 2. Empty crates crash the export"}
	const later = "The labels are blurred too, but let's leave that for later."
	checkHolding(t, view.QuestionFact, []holding{
		{"until a prompt", []part{say("Keep it?"), user("yes"), say("Done. Which port?"), slash("/cost", "")}, []string{"Which port?"}},
		{"with its options", []part{say("1. Sort\n2. Merge\n\nWelche？")}, []string{"Welche？ (1. Sort; 2. Merge)"}},
		{"unless it has its own subject", []part{say("1. Sorted\n2. Merged\n\nPR #91 next?")}, []string{"PR #91 next?"}},
		{"or what it points to", []part{say("The cache could go altogether. Shall I?")}, []string{"The cache could go altogether. Shall I?"}},
		{"not one that the agent put to itself", []part{say("Why is it slow?"), run("top", "")}, nil},
		{
			"a tool's, until it is answered",
			[]part{factstest.Item(transcript.Item{
				Kind: transcript.Call, Tool: &transcript.Tool{Name: "AskUserQuestion"}, Text: `{"questions":[{"question":"Round?"}]}`,
			})},
			[]string{"Round?"},
		},
		{"findings", []part{review, asides(3)}, findings},
		{
			"issues under headings of their own",
			[]part{say("### Identified Issues:\n\n#### Issue 1: Prices round downwards\nTwice.\n\n#### Issue 2: Empty crates crash it\nOnce.")},
			[]string{"Identified Issues: 1. Prices round downwards", "Identified Issues: 2. Empty crates crash it"},
		},
		{"a heading alone is none", []part{say("Here are the timing findings:\n\n## Phase 2: Timing\nAll is quick.")}, nil},
		{"one is fixed", []part{review, user("fix 1"), edit("a.go"), say("Done.")}, findings[1:]},
		{"all are", []part{review, user("Fix them."), edit("a.go"), say("Done.")}, nil},
		{"whatever is asked next", []part{review, user("just fix it.\n\nanything else?"), edit("a.go"), say("Done.")}, nil},
		{
			"one is refuted",
			[]part{say("Findings:\n1. The nightly export never started"), user("See the log."), say("The nightly export DID start.")}, nil,
		},
		{
			"an item that is marked as left",
			[]part{edit("a.go"), say("- Problem 1 (FIXED): dates\n- Problem 2 (UNFIXED): weights")}, []string{"Problem 2 (UNFIXED): weights"},
		},
		{"one is committed", []part{review, user("Go on."), run(`git commit -m "Stop empty crates from crashing the export"`, "")}, findings[:1]},
		{
			"numbered anew, in parts",
			[]part{review, user("List."), say("## Findings\n### A\n1. Empty crates crash the export\n### Money\n2. Prices round downwards")},
			[]string{"Findings: 1. Empty crates crash the export", "Findings: 2. Prices round downwards"},
		},
		{"other work leaves them", []part{review, user("Rename the banner image."), edit("a.go"), say("Done.")}, findings},
		{"the agent says so", []part{review, asides(1), user("Go on."), edit("a.go"), say("Empty crates no longer crash it.")}, findings[:1]},
		{"overtaken", []part{review, asides(16)}, nil},
		{"findings that were fixed are none", []part{edit("a.go"), say("Findings:\n- High: prices round downwards")}, nil},
		{
			"a new list of what remains replaces the old",
			[]part{say("Still to do:\n- sorting\n- paging"), user("go"), edit("a.go"), say("Remaining:\n- paging")},
			[]string{"Remaining: paging"},
		},
		{"a caveat", []part{say("Done. I did not run the browser tests.")}, []string{"I did not run the browser tests."}},
		{"until it is made good", []part{say("I did not run the browser tests."), user("do"), run("make test", "")}, nil},
		{"put off", []part{user(later), edit("a.go"), say("Done."), asides(20)}, []string{"Put off by the user: " + later}},
		{"and taken up", []part{user(later), say("Yes."), user("Now the blurred labels."), edit("a.go"), say("Done.")}, nil},
		{"a time is not", []part{user("It crashed a minute later.")}, nil},
	})
}

func TestAnAcceptedPlanIsQuotedWhole(t *testing.T) {
	items := history(user("Implement the following plan:\n\n" + sqlitePlan +
		"\n\nIf you need specific details from before exiting plan mode, read a.jsonl")).Items
	if held := facts.NewIndex(items, "").Held(1, view.AgreedFact); len(held) != 1 || strings.TrimSpace(held[0].Quote) != sqlitePlan {
		t.Errorf("got %+v", held)
	}
}

func TestASessionResumedFromNotes(t *testing.T) {
	const later = "The labels are blurred, but leave that for later."
	resumed := factstest.All(
		factstest.Compacted(notes.Intro(2, "")+strings.Join([]string{
			notes.Briefing.Heading(), "- " + notes.Goal + "Convert the weights", "- " + notes.Started + "Copy the rows (task #7)",
			"- " + notes.ToDo + "Delete the file (task #8)", "- " + notes.Open + "Findings: 2. Empty crates crash the export",
			notes.Answers.Heading(), "- Which unit? → kg", notes.Agreed.Heading(), notes.Bullet(sqlitePlan),
		}, "\n")),
		user("Why are the pear crates so heavy? "+later), say("Water."), user("Now copy the rows."),
	)
	kept := []string{"Convert the weights", "Move the ledger to SQLite", "Which unit? → kg", "Delete the file (task #8)"}
	items := history(resumed,
		todo(`{"taskId":"7","status":"completed"}`, ""), edit("a.go"), say("Empty crates no longer crash it. Go on?"), user("/exit")).Items
	x := facts.NewIndex(items, "")
	readtest.Same(t, "on resuming", heldTexts(x, 4, intentKinds...), []string{
		kept[0], "Now copy the rows.", kept[1], kept[2], "Copy the rows (task #7)", kept[3], "Findings: 2. Empty crates crash the export",
	})
	readtest.Same(t, "later", heldTexts(x, len(items), intentKinds...), append(kept, "Empty crates no longer crash it. Go on?"))
}

func TestAPlanThatWasProbablyCarriedOutWeighsLess(t *testing.T) {
	items := history(approved, edit("a.go"), say("Kopiert.")).Items
	var got []float64
	for _, f := range facts.NewIndex(items, "").Held(len(items), view.AgreedFact, view.GoalFact) {
		got = append(got, f.WeightAt(len(items)-1), f.WeightAt(len(items)))
	}
	readtest.Same(t, "weights", got, []float64{1, facts.OpeningRequest, facts.PlannedGoal, facts.OpeningRequest})
}

func TestWhatCallsAPlanOff(t *testing.T) {
	both := []string{"Copy the ledger", "Delete the archive"}
	planned := factstest.All(user("Move it."), todo(twoSteps, ""), say("There are two steps."))
	one := todo(`{"todos":[{"content":"Copy the ledger","status":"in_progress"}]}`, "")
	checkHolding(t, view.PlanFact, []holding{
		{"not other talk", []part{planned, user("Bild 1."), say("Bild 1 ist gut."), user("Bild 2."), say("Bild 2 ist gut.")}, both},
		{"its name, in German", []part{planned, user("Vergiss den Plan."), say("OK.")}, nil},
		{"in Japanese", []part{planned, user("その計画は中止してください。"), say("了解しました。")}, nil},
		{"the agent's word", []part{planned, user("We're not doing this."), say("OK, I won't continue.")}, nil},
		{"after undoing it", []part{planned, user("The move is off."), run("git restore .", ""), say("The move is cancelled.")}, nil},
		{"its end", []part{planned, user("go on"), edit("a.go"), say("Both steps are finished.")}, nil},
		{"a change of mind", []part{planned, user("I've changed my mind."), say("OK, I will not move it.")}, nil},
		{"never mind", []part{planned, user("Never mind, leave it."), say("Fine. It stays as it is.")}, nil},
		{"nothing was done", []part{planned, user("Don't do any of that."), say("Understood. I have not changed anything.")}, nil},
		{"in the agent's word for it", []part{planned, user("不用了，保持原样。"), say("好的，已取消。")}, nil},
		{"by another name", []part{planned, user("Cancel the migration."), say("OK.")}, nil},
		{"not a pause", []part{planned, user("Wait for my branch."), say("OK, I have not changed anything yet.")}, both},
		{"not a detail", []part{planned, user("Use tabs after all."), say("Tabs it is.")}, both},
		{"nor one item", []part{planned, user("Forget about deleting the archive."), say("Dropped.")}, both[:1]},
		{"not a rule", []part{planned, user("Never sort the ledger."), say("Understood, the ledger keeps its order.")}, both},
		{"nor one in Czech", []part{planned, user("Nikdy neřaď ledger."), say("OK.")}, both},
		{"nor a remark", []part{planned, user("The ledger is on the share."), say("Got it, using the share.")}, both},
		{"nor praise", []part{planned, user("The plan looks good."), say("Glad to hear it.")}, both},
		{"nor a start on its last item", []part{one, edit("a.go"), say("I have started on the ledger.")}, both[:1]},
		{"nor a report on something else", []part{one, run("date", ""), say("The clock of this machine runs an hour late.")}, both[:1]},
	})
}

func TestWhichRequestBeganTheTask(t *testing.T) {
	const export, sorting = "Build the invoice export.", "New task: sort the price list."
	done := factstest.All(edit("a.go"), say("Done."))
	log := ""
	for range 20 {
		log += "2026-09-01 10:00:00 ERROR worker lost its lease\n"
	}
	checkHolding(t, view.GoalFact, []holding{
		{"without its rules, which may end first", []part{user(export + " Always use tabs.")}, []string{export}},
		{"without a long paste", []part{user("This blew up:\n" + log + "Mend the worker.")}, []string{"This blew up: … Mend the worker."}},
		{"one that says so", []part{user(export), done, user(sorting)}, []string{sorting}},
		{"work after a question", []part{user("What is in this folder?"), run("ls", ""), say("A ledger."), user(export)}, []string{export}},
		{"not a mere yes", []part{user("yeah let's do it"), done, user(export)}, []string{export}},
		{"a short one with a name", []part{user("hello"), say("Hi."), user("Fix test_neap."), done, asides(1)}, []string{"Fix test_neap."}},
		{
			"one that the agent asked about",
			[]part{user("Prices load slowly."), say("Shall I cache them?"), user("yes"), done, user("Which port does it use?")},
			[]string{"Prices load slowly."},
		},
	})
}

func TestAShortChoiceLasts(t *testing.T) {
	worked := factstest.All(edit("a.go"), say("Done."), asides(1))
	checkHolding(t, view.AnswerFact, []holding{
		{"a short name", []part{say("CSV oder XML?"), user("csv"), worked}, []string{"CSV oder XML? → csv"}},
		{
			"by its place", []part{say("I can sort the rows or merge them. Which is better?"), user("the latter"), worked},
			[]string{"I can sort the rows or merge them. Which is better? → the latter"},
		},
		{
			"in German", []part{say("1. Sortieren\n2. Mischen\n\nWelchen Weg?"), user("den zweiten"), worked},
			[]string{"Welchen Weg? (1. Sortieren; 2. Mischen) → den zweiten"},
		},
		{"a yes does not", []part{say("1. Sortiert\n2. Gemischt\n\nCommitten?"), user("ja bitte"), worked}, nil},
	})
}
