package facts_test

import (
	"testing"

	"carryover/core/internal/facts/factstest"
	"carryover/core/view"
)

func TestWhatCallsAPlanOff(t *testing.T) {
	both := []string{"Copy the ledger", "Delete the archive"}
	planned := factstest.All(user("Move it."), todo(twoSteps, ""), say("There are two steps."))
	one := todo(`{"todos":[{"content":"Copy the ledger","status":"in_progress"}]}`, "")
	checkHolding(t, view.PlanFact, []holding{
		{"its name, in German", []part{planned, user("Vergiss den Plan."), say("OK.")}, nil},
		{"in Japanese", []part{planned, user("その計画は中止してください。"), say("了解しました。")}, nil},
		{"the agent's word", []part{planned, user("We're not doing this."), say("OK, I won't continue.")}, nil},
		{"after undoing it", []part{planned, user("The move is off."), run("git restore .", ""), say("The move is cancelled.")}, nil},
		{"its end", []part{planned, user("go on"), edit("a.go"), say("Both steps are finished.")}, nil},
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

func TestWhatRefutesADiagnosis(t *testing.T) {
	const blame = "The root cause is the rounding in the gauge parser."
	blamed := factstest.All(user("Find the drift."), say(blame))
	fell := func(who, words string) []string {
		return []string{"Given up: “" + blame + "”; the " + who + " said: “" + words + "”"}
	}
	var cases []holding
	for _, words := range []string{"No, it's not the rounding.", "It still drifts.", "Wrong, we round nothing."} {
		cases = append(cases, holding{words, []part{blamed, user(words)}, fell("user", words)})
	}
	for _, words := range []string{
		"Correction: the rounding is fine.", "It is not the gauge parser after all.", "My theory does not hold.", "I take that back.",
		"That didn't help, so the rounding isn't the problem on these northern buoys.",
	} {
		cases = append(cases, holding{words, []part{blamed, user("Check."), say(words)}, fell("agent then", words)})
	}
	checkHolding(t, view.DeadEndFact, append(cases,
		holding{"something else is cleared", []part{blamed, user("Check."), say("The almanac is fine.")}, nil},
		holding{"it has been mended", []part{blamed, user("Fix."), edit("a.go"), say("Now the rounding is fine.")}, nil},
		holding{"it is borne out", []part{blamed, user("Check."), say("That confirms my theory that the rounding is wrong.")}, nil},
		holding{
			"what replaces it is no dead end", []part{say("The proxy is ruled out by its logs. The real cause is a lock that the backup holds.")},
			[]string{"The proxy is ruled out by its logs."},
		},
	))
}

func TestAnotherSpellingMendsAFailure(t *testing.T) {
	var cases []holding
	for _, runs := range [][2]string{
		{"npm run test -- neap", "npm t"}, {"yarn test neap", "npx jest"}, {"cargo test -p tide neap", "cargo nextest run --workspace"},
		{"mvn test -Dtest=NeapTest", "./mvnw verify"}, {"gradle test", "./gradlew check"}, {"pytest tests/test_neap.py", "tox"},
		{"python tests/test_neap.py", "pytest"},
	} {
		failed := failing(run(runs[0], "1 failed"))
		cases = append(cases, holding{runs[0], []part{failed, run(runs[1], "")}, []string{"`" + runs[1] + "` passed"}})
	}
	checkHolding(t, view.CheckFact, append(cases, holding{
		"not without the tests", []part{failing(run("mvn test", "1 failed")), run("mvn verify -DskipTests", "")},
		[]string{"`mvn test` FAILED: “1 failed”", "`mvn verify -DskipTests` passed"},
	}))
}
