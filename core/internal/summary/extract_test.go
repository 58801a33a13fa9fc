package summary

import (
	"fmt"
	"strings"
	"testing"

	"carryover/core/internal/facts"
	"carryover/core/internal/facts/factstest"
	"carryover/core/internal/tokens/bpe"
	"carryover/core/internal/tokens/bpe/bpetest"
	"carryover/core/transcript"
	"carryover/core/view"
)

type part = factstest.Part

var (
	all, failing         = factstest.All, factstest.Failing
	user, say, notice    = factstest.User, factstest.Say, factstest.Notice
	earlier              = factstest.Compacted
	use, run, todo       = factstest.Use, factstest.Run, factstest.Todo
	look, edit, editWith = factstest.Read, factstest.Edit, factstest.EditWith
)

// given is the context at the end of some parts.
func given(parts ...part) Given {
	t := factstest.History(parts...)
	return Given{Seen: t.Context(t.End()), Facts: facts.NewIndex(t.Items, t.Directory), Items: len(t.Items), Directory: t.Directory}
}

func entriesOf(parts ...part) []transcript.Entry { return given(parts...).Seen }

func extract(template *Template, parts ...part) string {
	return Extract(template, given(parts...), 3000)
}

// under is the lines below a heading.
func under(text, heading string) string {
	_, rest, _ := strings.Cut(text, heading+"\n")
	lines, _, _ := strings.Cut(rest, "\n\n")
	return lines
}

var templates = map[string]*Template{"claude-code": ClaudeCode, "codex": Codex, "opencode": Opencode, "opencode 1.17.11": OpencodeLegacy}

var work = all(
	user("Fix the tide table. Never touch the schema."), look("/app/tide.go", ""), edit("/app/tide.go"), look("/app/notes.md", ""),
	failing(run("go test", "--- FAIL: TestTide\n    tide_test.go:9: got 2")),
	say("Rounding down did not work, because the heights are signed."), edit("/app/tide.go"),
	say("It rounds to the nearest now."), user("No, not nearest. Round to even."),
	todo(`{"todos":[{"content":"Round to even","status":"in_progress"},`+
		`{"content":"Update the docs","status":"pending"},{"content":"Find it","status":"completed"}]}`, ""),
	say("Switching to `RoundToEven`."), failing(run("go vet", "tide.go:3:1: undefined: math")),
)

var workFacts = []string{
	"First request: Fix the tide table.", "Latest request: No, not nearest. Round to even.", "The user said: “Never touch the schema.”",
	"It rounds to the nearest now.", "because the heights are signed", "In progress: Round to even", "To do: Update the docs",
	"The agent last said: Switching", "Unresolved: `go vet`", "go on with the plan: Round to even", "Changed `tide.go`", "Read `notes.md`",
	"Names in use: `RoundToEven`",
}

func TestEachAgentsHeadings(t *testing.T) {
	for name, want := range map[string]string{
		"claude-code": "1. Primary Request and Intent|2. Key Technical Concepts|3. Files and Code Sections|" +
			"4. Errors and fixes|5. Problem Solving|" +
			"6. All user messages|7. Pending Tasks|8. Current Work|9. Optional Next Step",
		"codex":    "Progress and decisions|Constraints and preferences|Remaining steps|Essential data",
		"opencode": "Objective|Important Details|Work State|# Completed|# Active|# Blocked|Next Move|Relevant Files",
		"opencode 1.17.11": "Goal|Constraints & Preferences|Progress|# Done|# In Progress|# Blocked|" +
			"Key Decisions|Next Steps|Critical Context|Relevant Files",
	} {
		text := extract(templates[name])
		var headings []string
		for line := range strings.Lines(text) {
			if heading, found := strings.CutPrefix(line, "##"); found {
				headings = append(headings, strings.TrimSpace(heading))
			}
		}
		marksEmpty := strings.HasSuffix(text, "\n(none)") || name == "claude-code" // whose last section is never empty
		if strings.Join(headings, "|") != want || !strings.HasPrefix(text, "(Stand-in summary") || !marksEmpty {
			t.Errorf("%s: want the label, then %s, with empty sections marked; got\n%s", name, want, text)
		}
	}
}

func TestEveryFactIsSaidOnceAndSurvivesAnotherCompactionByAnyAgent(t *testing.T) {
	for name, template := range templates {
		first := extract(template, work)
		summaries := map[string]string{name: first}
		for second, other := range templates {
			summaries[name+", then "+second] = extract(other, earlier(first))
		}
		for route, text := range summaries {
			for _, fact := range workFacts {
				if n := strings.Count(text, fact); n != 1 {
					t.Fatalf("%s says %q %d times:\n%s", route, fact, n, text)
				}
			}
		}
	}
}

func TestSections(t *testing.T) {
	log := "```\n" + strings.Repeat("INFO a line of the log\n", 80) + "```"
	own := earlier(extract(OpencodeLegacy, work))
	for _, c := range []struct {
		name          string
		in            part
		heading, want string
	}{
		{
			name:    "requests are in order, and none is said twice",
			in:      all(user("the first of three requests"), user("the second of three requests"), user("the third of three requests")),
			heading: "Goal",
			want: "- First request: the first of three requests\n" +
				"- Latest request: the third of three requests\n" +
				"- User: the second of three requests",
		},
		{
			name:    "a pasted log gives way to the question",
			in:      user("Look:\n" + log + "\nWhy is it slow?"),
			heading: "Goal",
			want:    "- First request: Look: [pasted, 80 lines: INFO a line of the log] Why is it slow?",
		},
		{
			name:    "a terse answer comes with its question",
			in:      all(user("Fix it"), say("Found it. Shall I commit?"), user("yes")),
			heading: "Next Steps",
			want:    "- Unless later messages say otherwise, finish the latest request: Shall I commit? → yes",
		},
		{
			name:    "or with the request before it",
			in:      all(user("Merge 37"), user("Try again")),
			heading: "Goal",
			want:    "- First request: Merge 37\n- Latest request: Try again (after: Merge 37)",
		},
		{
			name: "a local command is not the task",
			in: all(user("/clear"), user("Fix the tide table now"), say("Fixed."),
				user("<command-name>/export</command-name><command-args>a.txt</command-args>"), notice("<local-command-stdout>Saved")),
			heading: "Next Steps",
			want:    "- Unless later messages say otherwise, ask what comes next: the latest request was answered.",
		},
		{
			name:    "an editor's preamble is not the request",
			in:      user("# Files mentioned by the user:\n## a.png\n## My request for Codex:\nFix the header of the panel"),
			heading: "Goal",
			want:    "- First request: Fix the header of the panel",
		},
		{
			name:    "an answered turn is not the work in hand",
			in:      all(user("Fix it"), say("Fixed."), user("Now the docs"), look("a.md", "")),
			heading: "In Progress",
			want:    "- Its last calls: Read `a.md`",
		},
		{
			name:    "links to files keep their labels",
			in:      say("See **[a.go:3](/app/a.go:3)** and [it](https://example.com/a)."),
			heading: "In Progress",
			want:    "- The agent last said: See a.go:3 and [it](https://example.com/a).",
		},
		{
			name:    "a failed edit changed nothing",
			in:      all(failing(edit("a.go")), look("b.go", "")),
			heading: "Relevant Files",
			want:    "- Read `b.go`",
		},
		{
			name:    "a file is listed once, and not as read once it is changed",
			in:      all(own, edit("/app/tide.go"), edit("/app/notes.md")),
			heading: "Relevant Files",
			want:    "- Changed `tide.go`\n- Changed `notes.md`",
		},
		{
			name:    "a new request supersedes the earlier latest",
			in:      all(own, user("Now publish the release notes")),
			heading: "Goal",
			want: "- First request: Fix the tide table. Never touch the schema.\n" +
				"- Latest request: Now publish the release notes\n" +
				"- User: No, not nearest. Round to even.",
		},
		{
			name:    "a request after a summary is not the first",
			in:      all(earlier("The factor is 3."), user("Now publish the release notes")),
			heading: "Goal",
			want:    "- Latest request: Now publish the release notes",
		},
		{
			name:    "a question to the user comes before the plan",
			in:      all(todo(`{"plan":[{"step":"Ship","status":"pending"}]}`, ""), say("It is ready. Shall I deploy it to production?")),
			heading: "Next Steps",
			want: "- To do: Ship\n- Open: Shall I deploy it to production?\n" +
				"- Unless later messages say otherwise, wait for the user's answer to the agent's question.",
		},
		{
			name:    "a caption goes with its code",
			in:      earlier("## Relevant Files\n- tide.go has the bug\n\nThe old loop:\n```go\nfor {}\n```"),
			heading: "Relevant Files",
			want:    "- tide.go has the bug",
		},
		{
			name:    "a new plan supersedes the earlier one",
			in:      all(own, todo(`{"plan":[{"step":"Ship","status":"pending"}]}`, "")),
			heading: "Next Steps",
			want:    "- To do: Ship\n- Unless later messages say otherwise, go on with the plan: Ship",
		},
		{
			name:    "a model's pending tasks are dated",
			in:      earlier("Analysis: notes\n1. Primary Request and Intent:\n  Fix it\n7. Pending Tasks:\n   1. Run the tests"),
			heading: "Next Steps",
			want:    "- As of the earlier summary: Run the tests\n- Unless later messages say otherwise, go on from where the work stood.",
		},
		{
			name:    "Codex's own prefix is not carried over",
			in:      earlier(CodexPrefix + "\nThe factor is 3."),
			heading: "Critical Context",
			want:    "- The factor is 3.",
		},
		{
			name:    "what stands under a model's own heading is kept",
			in:      earlier("## Goal\nFix it.\n## Quirks\nThe factor is 3."),
			heading: "Critical Context",
			want:    "- Quirks\n- The factor is 3.",
		},
		{
			name:    "an encrypted summary is said to be unread",
			in:      earlier(""),
			heading: "Critical Context",
			want:    "- Work before this was in an encrypted summary, which could not be read.",
		},
	} {
		if got := under(extract(OpencodeLegacy, c.in), c.heading); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestALongSessionFitsItsSizeAndKeepsWhatMattersMost(t *testing.T) {
	session := user("Port the parser. " + strings.Repeat("It has a long history that follows here. ", 100) + "Never break the API.")
	for i := range 300 {
		path := fmt.Sprintf("internal/parser/stage%d/rules.go", i)
		session = all(session, edit(path), failing(run("go build "+path, "error: no such rule")),
			say("That stage is ported, and its tests pass."), user(fmt.Sprint("Now port the stage numbered ", i+1)))
	}
	counter := bpetest.Counter(t, bpe.O200kBase)
	for name, template := range templates {
		for _, size := range []int{500, 3000} {
			text := Extract(template, given(session), size)
			if tokens := counter.Count(text); tokens < size*2/3 || tokens > size*11/10 {
				t.Errorf("%s: %d tokens, want about %d", name, tokens, size)
			}
			for _, fact := range []string{
				"First request: Port the parser.", "Latest request: Now port the stage numbered 300", "“Never break the API.”",
				"stage299/rules.go`", "left out for room",
			} {
				if !strings.Contains(text, fact) {
					t.Errorf("%s in %d tokens lacks %q:\n%s", name, size, fact, text)
				}
			}
		}
	}
}

func TestAnUnknownHeadingIsLeftToAModel(t *testing.T) {
	template := Own("own", view.Prompt{User: "## Mood\n## Relevant Files"})
	text := extract(template, edit("a.go"))
	if under(text, "Mood") != leftToAModel || under(text, "Relevant Files") != "- Changed `a.go`" {
		t.Errorf("got\n%s", text)
	}
}
