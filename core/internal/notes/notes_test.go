package notes_test

import (
	"slices"
	"strings"
	"testing"

	"carryover/core/internal/notes"
)

func TestAnyTextIsReadBackAsItWasWritten(t *testing.T) {
	texts := []string{"Never push.", "two\n\nlines", "## Decisions", "a ~~~ mark\n~~~\n## Index", "<b>bold</b>", "- a list"}
	text := notes.Intro(3, "/app") + notes.Instructions.Heading() + "\n"
	for _, each := range texts {
		text += notes.Bullet(each) + "\n"
	}
	for _, saved := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
		if got := notes.Parse(saved); !slices.Equal(got[notes.Instructions], texts) || got[notes.Decisions] != nil {
			t.Errorf("got %q", got)
		}
	}
	if notes.Prompts(text) != 3 || notes.Directory(text) != "/app" {
		t.Errorf("got %d prompts in %q", notes.Prompts(text), notes.Directory(text))
	}
}

func TestFilesOfAFolderShareALine(t *testing.T) {
	for line, names := range map[string][]string{
		"a/tide.go":            {"a/tide.go"},
		"a/{moon.go, tide.go}": {"a/moon.go", "a/tide.go"},
		`a\{moon.go, tide.go}`: {`a\moon.go`, `a\tide.go`},
		"pages/{id}":           {"pages/{id}"},
	} {
		if notes.Files(names) != line || !slices.Equal(notes.ParseFiles(line), names) {
			t.Errorf("%q gave %q, and %q gave %q", names, notes.Files(names), line, notes.ParseFiles(line))
		}
	}
}

func TestTheSectionsOfTheFirstReleaseAreMigrated(t *testing.T) {
	got := notes.Parse(notes.Opening + `
## Narrative
The clock was wrong.

## Failed approaches
1. make a → “fatal: no rule”
2. make b → “fatal: no b” (It worked later.)
3. rm -r data → the user refused it.

## Plan
Not updated during the last 3 calls, so it may be out of date.
- To do: Add neaps

## Open questions
- Which port?
`)
	for section, want := range map[notes.Section][]string{
		notes.Narrative: {"The clock was wrong."},
		notes.Failures:  {"make a → “fatal: no rule”"},
		notes.DeadEnds:  {"rm -r data → the user refused it."},
		notes.Briefing:  {"To do: Add neaps", "Open: Which port?"},
	} {
		if !slices.Equal(got[section], want) {
			t.Errorf("%s: got %q, want %q", section.Title(), got[section], want)
		}
	}
}
