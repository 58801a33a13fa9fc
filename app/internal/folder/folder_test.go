package folder_test

import (
	"slices"
	"testing"
	"time"

	"carryover/app/internal/folder"
	"carryover/core/view"
)

const (
	first  = "11111111-1111-4111-8111-111111111111"
	second = "22222222-2222-4222-8222-222222222222"
)

func session(path, id, title string, day int) *folder.File {
	active := time.Date(2026, 3, day, 12, 0, 0, 0, time.Local)
	info := view.SessionInfo{Agent: "an agent", ID: id, Title: title, Directory: "/srv/" + id, Time: active}
	return &folder.File{Path: path, Size: 100 - day, SessionInfo: info}
}

func subagent(id, parent, title string, day int) *folder.File {
	f := session("p/agent-"+id+".jsonl", id, title, day)
	f.Subagent, f.Parent = true, parent
	return f
}

func TestList(t *testing.T) {
	login := session("p/a.jsonl", "web", "Fix the login", 2)
	index := folder.NewIndex([]*folder.File{
		login,
		session("p/b.jsonl", "api", "Tune the cache", 9),
		subagent("k2", "k1", "Read the tests", 4),
		subagent("k1", "web", "Find the cookie", 3),
		subagent("k3", "gone", "Orphan", 1),
		{Path: "p/notes.md"}, {Path: "p/a/tool-results/b1.txt"}, {Path: "p/agent-k1.meta.json"}, {Path: "p/logo.png"},
	})
	for name, c := range map[string]struct {
		query folder.Query
		want  []string
	}{
		"the newest is first, and an orphan stands alone": {
			want: []string{"Tune the cache", "Fix the login", "Orphan"},
		},
		"subagents of any depth follow their session": {
			query: folder.Query{Find: "login", Expanded: map[*folder.File]bool{login: true}},
			want:  []string{"Fix the login", "- Find the cookie", "- Read the tests"},
		},
		"a subagent that matches shows under its session": {
			query: folder.Query{Find: "COOKIE"},
			want:  []string{"Fix the login", "- Find the cookie"},
		},
		"every word must match, in any field": {
			query: folder.Query{Find: "the api 2026-03-09"},
			want:  []string{"Tune the cache"},
		},
		"other files that might be sessions go by name": {
			query: folder.Query{Others: true},
			want:  []string{"Tune the cache", "Fix the login", "Orphan", "notes.md"},
		},
		"by title":   {folder.Query{Order: folder.ByTitle}, []string{"Fix the login", "Orphan", "Tune the cache"}},
		"by project": {folder.Query{Order: folder.ByProject}, []string{"Tune the cache", "Orphan", "Fix the login"}},
	} {
		var got []string
		for _, row := range index.List(c.query) {
			got = append(got, map[bool]string{true: "- "}[row.Nested]+row.Heading())
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestSubagentsThatNameEachOtherAreStillListed(t *testing.T) {
	index := folder.NewIndex([]*folder.File{subagent("a", "b", "A", 1), subagent("b", "a", "B", 2)})
	if rows := index.List(folder.Query{}); len(rows) != 2 {
		t.Errorf("got %d rows, want 2", len(rows))
	}
}

func TestASubagentWithoutItsParentIsReplayedOnlyIfNothingElseIs(t *testing.T) {
	orphan, own := subagent("a", "gone", "A", 1), session("p/s.jsonl", "s", "", 1)
	for want, files := range map[*folder.File][]*folder.File{own: {orphan, own}, orphan: {orphan}} {
		if got, _ := folder.NewIndex(files).Sessions(); len(got) != 1 || got[0] != want {
			t.Errorf("got %v, want only %s", got, want.Path)
		}
	}
}

func TestFind(t *testing.T) {
	from := session("p/s.jsonl", "s", "", 1)
	revert := session("d/rollout-t-"+first+"_"+second+".jsonl", first, "", 2)
	revert.Reverted = true
	index := folder.NewIndex([]*folder.File{
		from, {Path: "d/rollout-t-" + first + ".jsonl"}, revert, session("renamed.jsonl", "third", "", 1), subagent("k1", "s", "", 1),
		{Path: "p/s/tool-results/b1.txt"}, {Path: "p/t/tool-results/b1.txt"}, {Path: "p/private/keys.txt"}, {Path: "given.txt"},
	})
	for link, want := range map[view.Link]string{
		{Kind: folder.Origin, ID: first}:        "d/rollout-t-" + first + ".jsonl",
		{Kind: folder.Origin, ID: second}:       revert.Path,
		{Kind: folder.Origin, ID: "third"}:      "renamed.jsonl",
		{Kind: folder.Origin, ID: "s"}:          "",
		{Kind: folder.Subagent, ID: "k1"}:       "p/agent-k1.jsonl",
		{Kind: folder.Saved, Name: "b1.txt"}:    "p/s/tool-results/b1.txt",
		{Kind: folder.Saved, Name: "given.txt"}: "given.txt",
		{Kind: folder.Saved, Name: "keys.txt"}:  "",
	} {
		got := ""
		if f := index.Find(link, from); f != nil {
			got = f.Path
		}
		if got != want {
			t.Errorf("%+v: got %q, want %q", link, got, want)
		}
	}
}

func TestExpectedFollowsOriginsOnceRound(t *testing.T) {
	a, b := session("a.jsonl", "a", "", 1), session("b.jsonl", "b", "", 1)
	a.Origin, b.Origin = "b", "a"
	got := folder.NewIndex([]*folder.File{a, b, {Path: "a/tool-results/r.txt"}, {Path: "b/tool-results/s.txt"}}).Expected(a)
	want := []view.Link{{Kind: folder.Origin, ID: "b"}, {Kind: folder.Origin, ID: "a"}, {Kind: folder.Saved, ID: "r.txt", Name: "r.txt"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
