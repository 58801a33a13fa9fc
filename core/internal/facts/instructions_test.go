package facts_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"carryover/core/internal/facts"
	ft "carryover/core/internal/facts/factstest"
	reader "carryover/core/internal/read"
	"carryover/core/internal/sharedtest"
	"carryover/core/transcript"
	"carryover/core/view"
)

func instructionsAfter(parts ...ft.Part) []string {
	items := ft.History(parts...).Items
	var texts []string
	for _, f := range facts.NewIndex(items, "").Held(len(items), view.DirectiveFact, view.CorrectionFact) {
		texts = append(texts, f.Text)
	}
	return texts
}

func TestASentencesOtherDemandOutlastsTheOneThatIsWithdrawn(t *testing.T) {
	left := instructionsAfter(ft.User("Never push, and never tag."), ft.Say("OK."), ft.User("Forget the rule about pushing."))
	if !slices.Equal(left, []string{"never tag."}) {
		t.Errorf("left %q", left)
	}
}

func TestARuleEndsOnlyOnClearEvidence(t *testing.T) {
	for ends, pairs := range map[bool][][2]string{
		true: {
			{"Never push.", "ok, you can push now"},
			{"Don't push to main yet.", "You can push now."},
			{"Never touch schema.sql.", "You may now change `schema.sql`."},
			{"Never add dependencies.", "Forget the rule about dependencies."},
			{"Always write comments in French.", "Ignore what I said about French."},
			{"Always run the linter.", "You don't need to run the linter anymore."},
			{"Always run the linter.", "The linter rule no longer applies."},
			{"Always add a changelog entry.", "From now on, don't add a changelog entry."},
			{"Use pnpm, not npm.", "use npm after all"},
			{"Never use npm.", "Actually, use npm."},
			{"Always use tabs.", "Use spaces instead of tabs."},
			{"No, the timeout is 60 seconds.", "Actually the timeout is 90 seconds."},
			{"Never squash.", "Scratch that."},
			{"Never push.", "The ban on pushing is lifted."},
			{"Don't push yet.", "OK, push now."},
			{"Never push.", "Forget all my earlier rules."},
		},
		false: {
			{"Never force push.", "You can push now."},
			{"Never push to main.", "You can push now."},
			{"Never push or tag.", "You can push now."},
			{"Never push, tag or merge.", "Forget the rule about pushing."},
			{"Never push without asking.", "You can push now."},
			{"Never push.", "You can push now, just this once."},
			{"Never push.", "Can you push now?"},
			{"Never push.", "Now push."},
			{"Never push.", "You can't push now."},
			{"Never push.", "Don't forget the rule about pushing."},
			{"Never push.", "You ignore the rule about pushing."},
			{"Never push.", "```\nYou can push now.\n```"},
			{"Never push.", `The bot says "you can push now".`},
			{"Never push.", "Look at this:\n\nYou can push now."},
			{"Always run the tests.", "Don't run the tests now."},
			{"Always use tabs.", "Use spaces instead of tabs in the YAML."},
			{"Always use tabs.", "For this file, use spaces instead of tabs."},
			{"Use pnpm, not npm.", "Now use npm to look up the version."},
			{"Add a legend. Never squash.", "Scratch that."},
			{"Never drop table 1.", "No, never drop table 2."},
		},
	} {
		for _, pair := range pairs {
			before := instructionsAfter(ft.User(pair[0]))
			after := instructionsAfter(ft.User(pair[0]), ft.Say("OK."), ft.User(pair[1]))
			if len(before) == 0 || slices.Contains(after, before[len(before)-1]) == ends {
				t.Errorf("%q, then %q: left %q", pair[0], pair[1], after)
			}
		}
	}
}

func TestWhoseWordsAreInstructions(t *testing.T) {
	const refusal = "The user rejected permission to use this specific tool call with the following feedback: "
	carried := ft.Item(transcript.Item{Kind: transcript.User, Text: "Never push.", Carried: true})
	for _, c := range []struct {
		name string
		in   []ft.Part
		want []string
	}{
		{"words typed on refusing a call", []ft.Part{ft.Failing(ft.Run("git push", refusal+"never push"))}, []string{"never push"}},
		{
			"even a question, in the prompt that follows",
			[]ft.Part{ft.Failing(ft.Run("rm a", refusal)), ft.User("Can we just rename the file?"), ft.Say("Yes."), ft.User("Can we do it now?")},
			[]string{"Can we just rename the file?"},
		},
		{"not a tool's", []ft.Part{ft.Failing(ft.Run("./run", "It was rejected, and the user said: Never push."))}, nil},
		{
			"a command's arguments, and not its expansion",
			[]ft.Part{ft.User("<command-name>/go</command-name><command-args>never push</command-args>"), ft.Notice("Always tag.")},
			[]string{"never push"},
		},
		{
			"a rule names the call that it points at",
			[]ft.Part{ft.Failing(ft.Run("git push -f", refusal+"Don't do that."))},
			[]string{"Don't do that. (after the agent's call: Bash git push -f)"},
		},
		{
			"or the reply",
			[]ft.Part{ft.User("Fix it."), ft.Say("I skipped the test."), ft.User("Never do that again.")},
			[]string{"Never do that again. (after the agent said: I skipped the test.)"},
		},
		{
			"a ban on all edits names its request",
			[]ft.Part{ft.User("Review the last commit. Do not edit files.")},
			[]string{"Do not edit files. (in the request: Review the last commit. Do not edit files.)"},
		},
		{
			"not the title of a step",
			[]ft.Part{ft.User("Rules:\n1. Task Selection\n   Never skip a task.")}, []string{"Never skip a task."},
		},
		{"a copy does not bring a rule back", []ft.Part{ft.User("Never push."), ft.User("You can push now."), carried}, nil},
		{"the user does", []ft.Part{ft.User("Never push."), ft.User("You can push now."), ft.User("Never push.")}, []string{"Never push."}},
		{
			"a withdrawal that fits two rules ends neither",
			[]ft.Part{ft.User("Never skip tests. Always name tests well."), ft.User("Forget the rule about tests.")},
			[]string{"Never skip tests.", "Always name tests well.", "Forget the rule about tests."},
		},
	} {
		if got := instructionsAfter(c.in...); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestAWeightUsesOnlyWhatPrecedesTheCut(t *testing.T) {
	var parts []ft.Part
	for i := range 10 {
		parts = append(parts, ft.User(fmt.Sprintf("Zeig mir bitte Seite %d.", i)), ft.Say("Gut."))
	}
	items := ft.History(parts...).Items
	first := facts.NewIndex(items, "").Held(1, view.DirectiveFact)[0]
	for cut := 1; cut <= len(items); cut++ {
		if want := facts.NewIndex(items[:cut], "").Held(1, view.DirectiveFact)[0].WeightAt(cut); first.WeightAt(cut) != want {
			t.Errorf("after %d items: got %.2f, want %.2f", cut, first.WeightAt(cut), want)
		}
	}
	stated, acknowledged, last := first.WeightAt(1), first.WeightAt(2), first.WeightAt(len(items))
	if acknowledged <= stated || last >= facts.Possible {
		t.Errorf("it weighs %.2f, then %.2f once acknowledged, and %.2f as one of ten", stated, acknowledged, last)
	}
}

func TestRepetitionRaisesARuleAndLowersARequest(t *testing.T) {
	weight := func(times int, turn ...ft.Part) float64 {
		items := ft.History(slices.Repeat(turn, times)...).Items
		return facts.NewIndex(items, "").Held(len(items), view.DirectiveFact)[0].WeightAt(len(items))
	}
	rule, request := ft.All(ft.User("Antworte auf Deutsch."), ft.Say("Gut.")), ft.All(ft.User("Starte die Tests."), ft.Run("make", ""))
	if weight(9, rule) <= weight(1, rule) || weight(9, request) >= facts.Possible {
		t.Errorf("after nine times the rule weighs %.2f, and the request %.2f", weight(9, rule), weight(9, request))
	}
}

func TestRulesOutrankFiller(t *testing.T) {
	for name, want := range map[string][]string{
		"rules-in-german":       {"niemals", "immer", "keine", "Deutsch", "pnpm", "60 Sekunden", "behalten"},
		"rules-in-chinese":      {"永远", "提交", "依赖", "中文", "pnpm", "60 秒", "保留"},
		"rules-in-czech":        {"Nikdy", "Vždy"},
		"rule-in-a-long-prompt": {"column order"},
	} {
		read, err := reader.Transcript(view.Input{Data: sharedtest.Case(t, "state/"+name+".jsonl")})
		if err != nil {
			t.Fatal(err)
		}
		cut := read.Compactions[0].From
		held := facts.NewIndex(read.Items, "").Held(cut, view.DirectiveFact, view.CorrectionFact)
		slices.SortFunc(held, func(a, b *facts.Fact) int { return cmp.Compare(b.WeightAt(cut), a.WeightAt(cut)) })
		for i, f := range held[:len(want)] {
			isWanted := slices.ContainsFunc(want, func(word string) bool { return strings.Contains(f.Quote, word) })
			if weight := f.WeightAt(cut); !isWanted || weight < facts.Likely || held[len(want)].WeightAt(cut) >= facts.Likely {
				t.Errorf("%s: number %d is %q, of weight %.2f", name, i+1, f.Text, weight)
			}
		}
	}
}
