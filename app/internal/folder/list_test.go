package folder_test

import (
	"testing"

	"carryover/app/internal/folder"
	"carryover/core/view"
)

func digested(title string, day int, digest view.Digest) *folder.File {
	f := session("p/"+title+".jsonl", title, title, day)
	f.Digest = &digest
	return f
}

func full(used, window int) view.Fullness { return view.Fullness{Used: used, Window: window} }

func TestEveryColumnSortsBothWays(t *testing.T) {
	files := []*folder.File{
		digested("a", 2, view.Digest{Fullness: full(90, 100), Compactions: 1}),
		digested("B", 1, view.Digest{Fullness: full(300, 1000), Stuck: "Stuck"}),
		digested("c", 3, view.Digest{Fullness: full(50, 100), Compactions: 4}),
		session("p/d.jsonl", "ab", "d", 4), // not read, so it has no figure to be first by
	}
	want := map[folder.Order][2]string{
		folder.ByProject: {"adBc", "cBda"}, folder.ByTitle: {"aBcd", "dcBa"}, folder.ByDate: {"dcaB", "Bacd"},
		folder.ByFullness: {"acBd", "Bcad"}, folder.ByCompactions: {"caBd", "Bacd"}, folder.ByStuck: {"Bacd", "caBd"},
	}
	for _, order := range folder.Orders {
		var got [2]string
		for i, reversed := range []bool{false, true} {
			for _, row := range folder.NewIndex(files).List(folder.Query{Order: order, Reversed: reversed}) {
				got[i] += row.Title
			}
		}
		if got != want[order] {
			t.Errorf("by %s: got %q, want %q", order, got, want[order])
		}
	}
}

func TestTheAnswer(t *testing.T) {
	well, nearlyFull := digested("a", 1, view.Digest{Fullness: full(79, 100)}), digested("b", 1, view.Digest{Fullness: full(80, 100)})
	stuck := digested("c", 1, view.Digest{Fullness: full(101, 100), Stuck: "Stuck"})
	waiting, damaged, helper := session("d", "d", "", 1), session("e", "e", "", 1), subagent("k", "a", "", 1)
	damaged.Problem, helper.Digest = "It is damaged.", stuck.Digest
	for want, files := range map[string][]*folder.File{
		"No session is stuck or nearly full.":                              {well, helper},
		"1 session is stuck.":                                              {stuck, well},
		"2 sessions are nearly full.":                                      {nearlyFull, nearlyFull},
		"2 sessions are stuck, and 1 is nearly full.":                      {stuck, stuck, nearlyFull},
		"So far, no session is stuck or nearly full.":                      {well, waiting},
		"Looking for sessions that are stuck or nearly full…":              {waiting},
		"No session is stuck or nearly full, of the 1 that could be read.": {well, damaged},
		"No session could be read.":                                        {damaged},
	} {
		if got := folder.Count(files).Answer(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
