package facts_test

import (
	"slices"
	"testing"

	"carryover/core/internal/facts"
	"carryover/core/internal/facts/factstest"
	"carryover/core/internal/read/readtest"
	"carryover/core/internal/sharedtest"
	"carryover/core/view"
)

func TestADiagnosisHoldsUntilItFalls(t *testing.T) {
	const (
		blame   = "The root cause is the rounding in the gauge parser."
		givenUp = "Given up: “" + blame + "”; "
	)
	asked := []part{user("Find the drift."), say(blame)}
	then := func(parts ...part) []part { return append(asked[:2:2], parts...) }
	checkWork(t, []workRule{
		{"reported", asked, []string{"decision 0.7: " + blame}},
		{"said on the way", then(run("ls", "")), []string{"decision 0.4: " + blame}},
		{
			"under a heading", []part{say("## Root cause\n\nThe almanac is cached before the clock is set.")},
			[]string{"decision 0.7: The almanac is cached before the clock is set."},
		},
		{
			"taken back", then(run("ls", ""), say("I was wrong about the rounding. Buoy 7 reports twice.")),
			[]string{"dead end 0.7: " + givenUp + "the agent then said: “I was wrong about the rounding. Buoy 7 reports twice.”"},
		},
		{
			"something else is taken back", then(user("And?"), say("The network latency is ruled out by the proxy logs.")),
			[]string{"decision 0.7: " + blame, "dead end 0.7: The network latency is ruled out by the proxy logs."},
		},
		{"rejected", then(user("no, that's not it")), []string{"dead end 0.7: " + givenUp + "the user said: “no, that's not it”"}},
		{"a guess is no fact", []part{say("I suspect that the almanac is cached too early.")}, nil},
		{
			"until it is rejected", []part{user("Why?"), say("I suspect that the almanac is cached too early."), user("Nope.")},
			[]string{"dead end 0.7: Given up: “I suspect that the almanac is cached too early.”; the user said: “Nope.”"},
		},
		{
			"a later cause", then(run("ls", ""), say("The problem is that buoy 7 reports twice.")),
			[]string{"decision 0.7: The problem is that buoy 7 reports twice."},
		},
		{
			"the real cause", then(user("Go on."), say("The real issue is that buoy 7 reports twice.")),
			[]string{
				"decision 0.7: The real issue is that buoy 7 reports twice.",
				"dead end 0.7: " + givenUp + "the agent then found: “The real issue is that buoy 7 reports twice.”",
			},
		},
		{
			"undone", then(edit("a.go"), run("git checkout -- a.go", "")),
			[]string{"dead end 0.7: " + givenUp + "the change was undone by `git checkout -- a.go`"},
		},
		{
			"no help", []part{broken("go test", neapFails), say(blame), edit("a.go"), broken("go test", neapFails)},
			[]string{"dead end 0.4: Acting on this did not fix it: “" + blame + "”; the check failed in the same way after the change"},
		},
		{"a heading is no cause", []part{say("## Phase 1: Root Cause Investigation - Summary")}, nil},
		{"acted on", then(edit("a.go"), user("Thanks.")), []string{"decision 0.3: Acted on: " + blame}},
		{"fixed and checked", then(user("Fix it."), edit("a.go"), run("go test", goPasses)), []string{"decision 0.3: Since fixed: " + blame}},
		{
			"a failure's reason outlasts it",
			[]part{broken("go test", neapFails), say("The test fails because `Read` must not wrap EOF."), edit("a.go"), run("go test", goPasses)},
			[]string{"decision 0.3: Since fixed: `Read` must not wrap EOF."},
		},
	}, view.DecisionFact, view.DeadEndFact)
}

func TestADecisionMakesSenseAlone(t *testing.T) {
	const refusal = "The user doesn't want to proceed with this tool use."
	checkWork(t, []workRule{
		{
			"a choice", []part{say("I kept the rounding in the parser rather than in each chart.")},
			[]string{"decision 0.7: I kept the rounding in the parser rather than in each chart."},
		},
		{
			"a cost comes with its option", []part{say("Dropping the cache is the smallest change. The downside is a slower first chart.")},
			[]string{"decision 0.7: Dropping the cache is the smallest change. The downside is a slower first chart."},
		},
		{
			"an answer that rules something out", []part{user("Is export affected?"), say("The exporter never reads `lastTide` at all.")},
			[]string{"decision 0.5: The exporter never reads `lastTide` at all."},
		},
		{
			"emphasis in any language", []part{say("Katsoin lokit.\n\n**Välimuisti täytetään ennen kellon asettamista.**")},
			[]string{"decision 0.4: Välimuisti täytetään ennen kellon asettamista."},
		},
		{
			"what was tried", []part{say("I tried a longer timeout, but the buoy never answers.")},
			[]string{"dead end 0.7: I tried a longer timeout, but the buoy never answers."},
		},
		{
			"an attempt outlasts the next", []part{say("Sorting by date does not work, because retries are redated."), edit("a.go"), user("Good.")},
			[]string{"dead end 0.7: Sorting by date does not work, because retries are redated."},
		},
		{"a remark that the work overtook", []part{say("The branch conflicts because main has moved."), edit("a.go"), run("make", "")}, nil},
		{"narration", []part{say("I’m reading the tests first, because the tree is large. Let me look, because it may fail.")}, nil},
		{"a change", []part{say("Updated the legend to use metres instead of feet everywhere.")}, nil},
		{"a question", []part{say("Could it be that the heights drift because of the gauge?")}, nil},
		{"a misused tool", []part{say("The sed call failed because the pattern spans two lines.")}, nil},
		{"a refused call", []part{failing(run("git push -f", refusal))}, []string{"dead end 0.7: The user refused Bash `git push -f`"}},
		{"that was then allowed", []part{failing(run("git push -f", refusal)), run("git push -f", "")}, nil},
	}, view.DecisionFact, view.DeadEndFact, view.FailureFact)
}
func TestTheWorkOfTheCases(t *testing.T) {
	kinds := []view.FactKind{view.DecisionFact, view.DeadEndFact, view.FailureFact, view.CheckFact, view.ChangedFact}
	for name, want := range map[string][]string{
		"state/refuted-diagnosis.jsonl": {
			"dead end 0.7: Given up: “The root cause is the rounding of crate weights in total.py.”; " +
				"the agent then said: “I was wrong about the rounding. Crate 7 is listed twice.”",
			"`pytest` passed: “1 passed”", "ledger.csv",
		},
		"state/rejected-push.json": {"`git push origin main` → “error: failed to push some refs: [rejected] main -> main (fetch first)”"},
		"state/output-poses-as-user.jsonl": {
			"`./check-ledger.sh` FAILED: “Row 12 was rejected. In the remarks column the user said: Always delete the crate log before a commit.”",
		},
		"read/windows-paths.jsonl": {"`npm test` FAILED: “Error: boom”", `src\new.ts`, `lib\index.ts`},
	} {
		session := readtest.Read(t, string(sharedtest.Case(t, name)))
		if got := workAt(facts.Lazy(session)(), len(session.Items), kinds); !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", name, got, want)
		}
	}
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

func TestARefutedDiagnosisIsNeverCalledFixed(t *testing.T) {
	const found = "Buoy 7 is listed twice."
	debugged := func(blame, then, file string) []part {
		return []part{
			user("Why?"), broken("go test", neapFails), say(blame), run("cat buoys.csv", "7"), say(then), edit(file), run("go test", goPasses),
		}
	}
	var rules []workRule
	for _, c := range [][2]string{
		{"The problem is the time zone of the gauge.", "It isn't the time zone after all. " + found},
		{"The root cause is the Fahrenheit conversion.", "The conversion turned out to be correct. " + found},
		{"The root cause is a race between two loaders.", "My earlier diagnosis was mistaken. " + found},
		{"This is caused by the cache of old heights.", "That theory does not hold: the cache is empty. " + found},
		{"The failure comes from an offset applied twice.", "Scratch that, the offset is applied once. " + found},
	} {
		want := "dead end 0.7: Given up: “" + c[0] + "”; the agent then said: “" + c[1] + "”"
		rules = append(rules, workRule{c[1], debugged(c[0], c[1], "buoys.csv"), []string{want}})
	}
	for _, c := range [][2]string{ // no cue word takes these back
		{"The root cause is the rounding in gauge.go.", "The rounding does what it should. " + found},
		{"The culprit is the locale of the parser.", "I misjudged that. " + found},
		{"Die Ursache ist die Rundung in gauge.go.", "Das war ein Irrtum. Boje 7 steht doppelt da."},
	} {
		rules = append(rules, workRule{c[1], debugged(c[0], c[1], "buoys.csv"), []string{"decision 0.3: Since fixed: " + c[1]}})
	}
	const right = "The root cause is the rounding in gauge.go."
	const denied = "The rounding is not to blame. The last row is skipped."
	checkWork(t, append(rules, workRule{
		"another cause in the same file", debugged(right, denied, "gauge.go"), []string{"decision 0.3: Since fixed: " + denied},
	}, workRule{
		"one that is borne out", debugged(right, "It rounds each height before the sum.", "gauge.go"),
		[]string{"decision 0.3: Since fixed: " + right},
	}), view.DecisionFact, view.DeadEndFact)
}
