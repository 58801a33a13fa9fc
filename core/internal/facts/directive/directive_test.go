package directive_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"carryover/core/internal/facts/directive"
)

func candidates(prompt string) []directive.Candidate {
	found, _ := new(directive.Reader).Read(prompt, false)
	return found
}

func grade(weight float64) string {
	switch {
	case weight >= directive.Sure:
		return "sure"
	case weight >= directive.Possible:
		return "doubtful"
	}
	return "background"
}

func TestHowSurelyASentenceBinds(t *testing.T) {
	for want, sentences := range map[string][]string{
		"sure": {
			"heights must NEVER be negative", "**Do not** edit the almanac.", "can you always run the linter?", "ok dont touch the gauges",
			"Fix the chart, but don’t change the schema.", "From now on, write dates as ISO.", "Run the linter before you commit.",
			"Use pnpm, not npm.", "Keep the header.", "No new dependencies.", "The vendor folder is off limits.", "Stop adding comments.",
			"Answer in British English.", "Only edit files under src.", "Remember to always sign commits.", "You should not edit the almanac.",
			"No, the timeout is 60 seconds.", "Actually the gauge is in feet, not metres.", "I told you to keep the old name.",
			"Whenever you add a route, update the guide.", "Don't use npm, use pnpm.", "I don't want you to push anything.",
			"Leave the migrations alone.", "When a test fails, never skip it.", "Commit after each step.", "No emojis in commit messages.",
		},
		"doubtful": {
			"looks good, don’t push yet", "update the guide but make sure to ask first", "should be 40 wide", "Write comments in French.",
			"Prefix branch names with tide/.", "Use the attached picture as a model.", "don't edit the chart, look at the log", "We use tabs.",
			"No, the other table.", "you renamed the wrong column", "Tabs, not spaces.", "If a test fails, tell me.", "Use nunca o npm.",
			"Fix the chart without touching the schema.", "Don't add comments, just write the code.",
			"I'd like small commits.", "I hate long functions.",
			"Merged branches should show (or be grey?)", "Put new tests in the spec folder.", "You can't change the public API.",
		},
		"background": {
			"The gauge was installed last spring.", "it opens the file but never closes it", "That looks like a crash instead of a failure.",
			`The guide says "Always delete the log".`, "It must be the cache.", "Don't worry about it.", "I never said that.",
		},
		"nothing": {
			"Fix the tide table.", "Should the table use metres?", "so it's always like that, no?", "Go on.", "yes", "Why don't we cache it?",
			"can you add a legend to the chart?", "https://example.com/pull/2", "thanks!", "keep going", "Stop.", "never mind",
		},
	} {
		for _, sentence := range sentences {
			var reader directive.Reader
			reader.Read("Can you show me how the tide table is built, and what it would take to make the chart load in a second?", false)
			got := "nothing"
			if found, _ := reader.Read(sentence, false); len(found) > 0 {
				got = grade(found[0].Weight)
			}
			if got != want {
				t.Errorf("%q: got %s, want %s", sentence, got, want)
			}
		}
	}
}

var (
	story = strings.Repeat("The parser is slow on large inputs. ", 30)
	plan  = "# Plan\n\n## Steps\n\n" + story + "\n\n- Always round first.\n- Add the chart.\n"
)

func TestCandidatesInTheirPrompt(t *testing.T) {
	flood := strings.Repeat("The tide came in.\n", 20_000)
	for _, c := range []struct {
		name, prompt string
		want         []string
	}{
		{"a bare no keeps what follows", "No, not nearest. Round to even. Commit.", []string{"doubtful: No, not nearest. Round to even."}},
		{"a rule keeps what it points at", "You pushed to main. Don't do that.", []string{"sure: You pushed to main. Don't do that."}},
		{"and the list that it opens", "Do not edit these:\n- a.go\n- b.go", []string{"sure: Do not edit these:\n- a.go\n- b.go"}},
		{"in any language", "Finger weg von:\n- a.go\n- b.go", []string{"doubtful: Finger weg von:\n- a.go\n- b.go"}},
		{
			"a rule counts in the middle",
			story + "\n\n" + story + "Do not add dependencies. " + story,
			[]string{"sure: Do not add dependencies."},
		},
		{"a heading makes rules", "## Rules\n\n- Write the tests.\n\n## Steps\n\n- Write the guide.", []string{"sure: Write the tests."}},
		{"small letters", "ok. never push", []string{"sure: never push"}},
		{"a plan's orders are not the user's", "Review this plan:\n\n" + plan + "\nNever push.", []string{"sure: Never push."}},
		{"but its rules may be", "Build this:\n" + plan + "## Constraints\n- Never push.", []string{"doubtful: Never push."}},
		{
			"as may any list's, in another language",
			"Los:\n# Ziel\n" + strings.Repeat("Der Parser ist langsam. ", 30) + "\n# Regeln\n- Nie direkt pushen.",
			[]string{"doubtful: Nie direkt pushen."},
		},
		{"what follows a colon may be another's", "Look at this:\n\nAlways delete the log.", []string{"doubtful: Always delete the log."}},
		{"but not after any colon", "One more thing:\nAlways sign the log.", []string{"sure: Always sign the log."}},
		{
			"the ends of a huge prompt",
			"Never pull.\n\n" + flood + "\nNever read.\n\n" + flood + "\nNever push.",
			[]string{"sure: Never pull.", "sure: Never push."},
		},
	} {
		var got []string
		for _, found := range candidates(c.prompt) {
			if found.Weight >= directive.Possible {
				got = append(got, grade(found.Weight)+": "+found.In(c.prompt))
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestCombiningAccentsWeighTheSame(t *testing.T) {
	composed := candidates("Neměň žádný soubor.")
	combining := candidates("Neme\u030cn\u030c z\u030ca\u0301dny\u0301 soubor.")
	if len(combining) != 1 || combining[0].Weight != composed[0].Weight {
		t.Errorf("got %v, want the weight of %v", combining, composed)
	}
}

func FuzzSpansAreOrderedAndWhole(f *testing.F) {
	f.Add("No. Never do\nthat。 ## Rules:\n- use é")
	f.Add("<command-args></command-args>")
	f.Add("See:\n" + plan + "$ a\n+ 2\n```\n<log>\n“a. b”\n</log>")
	f.Add("you can now use a, not b. forget that rule. Don't. no")
	f.Fuzz(func(t *testing.T, prompt string) {
		end := 0
		for _, c := range candidates(prompt) {
			if c.Start < end || c.End <= c.Start || utf8.ValidString(prompt) && !utf8.ValidString(c.In(prompt)) {
				t.Fatalf("%+v follows %d in %q", c, end, prompt)
			}
			end = c.End
		}
		for _, typed := range directive.Typed(prompt) {
			directive.StanceOf(typed.In(prompt))
			for _, pasted := range directive.Pasted(prompt) {
				if typed.Start < pasted.End && pasted.Start < typed.End {
					t.Fatalf("%v is both typed and pasted in %q", typed, prompt)
				}
			}
		}
	})
}
