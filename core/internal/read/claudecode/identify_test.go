package claudecode_test

import (
	"strings"
	"testing"
	"time"

	"carryover/core/internal/read"
	"carryover/core/view"

	rt "carryover/core/internal/read/readtest"
)

func TestIdentify(t *testing.T) {
	const place = `"cwd":"/srv/app","sessionId":"s1"`
	opening := rt.With(types("u", "Fix the login"), place)
	claude := view.SessionInfo{Agent: "Claude Code", ID: "s1", Title: "Fix the login", Directory: "/srv/app"}
	but := func(info view.SessionInfo, change func(*view.SessionInfo)) view.SessionInfo {
		change(&info)
		return info
	}
	for _, c := range []struct {
		name, head, tail string
		want             view.SessionInfo
	}{
		{name: "the first prompt is the title", head: rt.Lines(opening), want: claude},
		{name: "as saved on Windows", head: "\uFEFF\r\n" + opening + "\r\n", want: claude},
		{name: "below a shell line and a fence", head: rt.Lines("$ cat s1.jsonl", "```json", opening, "```"), want: claude},
		{
			name: "a command that no model answers is not",
			head: rt.Lines(rt.With(types("c", "<command-name>/clear</command-name>"), place), opening),
			want: claude,
		},
		{
			name: "a given title, and the last time, are in the tail", head: rt.Lines(opening),
			tail: `torn"}` + "\n" + rt.Lines(
				rt.With(says("a<u", "ok"), `"timestamp":"2026-01-02T03:04:05Z"`),
				`{"type":"custom-title","customTitle":"Login"}`,
			),
			want: but(claude, func(info *view.SessionInfo) {
				info.Title, info.Time = "Login", time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
			}),
		},
		{
			name: "a title that a message only quotes is not",
			head: rt.Lines(opening),
			tail: rt.Lines(says("a<u", `{"type":"custom-title","customTitle":"No"}`)),
			want: claude,
		},
		{
			name: "a subagent names its parent", head: rt.Lines(rt.With(opening, `"isSidechain":true,"agentId":"a7"`)),
			want: but(claude, func(info *view.SessionInfo) { info.ID, info.Parent, info.Subagent = "a7", "s1", true }),
		},
		{
			name: "a note of the agent's is not the title",
			head: rt.Lines(rt.With(types("n", "A caveat"), place+`,"isMeta":true`), opening),
			want: claude,
		},
		{
			name: "an approved plan is known by its heading",
			head: rt.Lines(rt.With(types("u", "Implement the following plan:\n\n# Fix the login\n\nFirst, …"), place)),
			want: claude,
		},
		{name: "a torn record in the tail names no session", head: rt.Lines(opening), tail: `n","sessionId":"other"}`, want: claude},
	} {
		t.Run(c.name, func(t *testing.T) { rt.Equal(t, "info", read.Identify(c.head, c.tail), c.want) })
	}
}

func TestAHeadMayBeCutAnywhere(t *testing.T) {
	const title = "Fix \"this\" \\ é"
	session := rt.Lines(strings.Replace(types("u", title), "é", `\u00e9`, 1))
	for cut := range len(session) {
		info := read.Identify(session[:cut], "")
		if !strings.HasPrefix(title, info.Title) || info.Agent != "" && info.Title != title && !info.Partial {
			t.Errorf("cut after %q: %+v", session[:cut], info)
		}
	}
}
