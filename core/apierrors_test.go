package core_test

import (
	"slices"
	"strings"
	"testing"

	"carryover/core"
	"carryover/core/internal/sharedtest"
	"carryover/core/view"
)

const refusedImage = "image dimensions exceed"

func TestARecordedErrorIsListedOnceWithAllItsLines(t *testing.T) {
	for name, want := range map[string]string{
		"image-too-wide.jsonl":        "API error at lines 6, 8",
		"compact-command-fails.jsonl": "Failed compaction at lines 6, 8",
	} {
		errors := open(t, sharedtest.Case(t, "stuck/"+name)).Overview().Errors
		if !slices.ContainsFunc(errors, func(e view.APIError) bool { return e.Title() == want }) {
			t.Errorf("%s: got %+v, want %q among them", name, errors, want)
		}
	}
}

func TestARecordedErrorCanBeSearched(t *testing.T) {
	session := open(t, sharedtest.Case(t, "stuck/image-too-wide.jsonl"))
	if found := session.FindErrors(strings.ToUpper(refusedImage)); len(found) != 1 {
		t.Errorf("found %+v, want the one error", found)
	}
	if found := session.FindErrors("lighthouse"); len(found) > 0 {
		t.Errorf("found %+v for a text that no error has", found)
	}
	if lookup, err := compactWith(t, session, "codex").Keeps(refusedImage); err != nil || lookup.Verdict != view.InError {
		t.Errorf("the verdict is %q (%v), want %q", lookup.Verdict, err, view.InError)
	}
}

func TestARecordedErrorIsNeverCountedOrExported(t *testing.T) {
	data := sharedtest.Case(t, "stuck/image-too-wide.jsonl")
	session := open(t, data)
	longer := open(t, []byte(strings.ReplaceAll(string(data), refusedImage, refusedImage+strings.Repeat(" by far", 500))))
	used := func(s *core.Session) int {
		budget, err := s.Budget(view.Cut{})
		if err != nil {
			t.Fatal(err)
		}
		return budget.Used
	}
	if used(session) != used(longer) {
		t.Errorf("a longer error takes the context from %d to %d tokens", used(session), used(longer))
	}
	forEachStrategy(t, session, func(t *testing.T, result *core.Result) {
		for _, format := range core.Catalog().Formats {
			for name, content := range filesOf(t, exportAs(t, result, format.ID)) {
				checkLacks(t, name, content, refusedImage)
			}
		}
	})
}
