package read_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"carryover/core/internal/read"
	"carryover/core/internal/sharedtest"
	"carryover/core/view"
)

func TestGlance(t *testing.T) {
	const place = `"cwd":"/srv/app","sessionId":"s1"`
	opening := with(types("u", "Fix the login"), place)
	claude := view.SessionInfo{Agent: "Claude Code", ID: "s1", Title: "Fix the login", Directory: "/srv/app"}
	codex := view.SessionInfo{Agent: "Codex", ID: "t1", Title: "Fix the login", Time: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)}
	but := func(g view.SessionInfo, change func(*view.SessionInfo)) view.SessionInfo {
		change(&g)
		return g
	}
	for _, c := range []struct {
		name, head, tail string
		want             view.SessionInfo
	}{
		{name: "the first prompt is the title", head: lines(opening), want: claude},
		{name: "as saved on Windows", head: "\uFEFF\r\n" + opening + "\r\n", want: claude},
		{name: "below a shell line and a fence", head: lines("$ cat s1.jsonl", "```json", opening, "```"), want: claude},
		{name: "a command that no model answers is not", head: lines(with(types("c", "<command-name>/clear</command-name>"), place), opening), want: claude},
		{
			name: "a given title, and the last time, are in the tail", head: lines(opening),
			tail: `torn"}` + "\n" + lines(with(says("a<u", "ok"), `"timestamp":"2026-01-02T03:04:05Z"`), `{"type":"custom-title","customTitle":"Login"}`),
			want: but(claude, func(g *view.SessionInfo) { g.Title, g.Time = "Login", codex.Time }),
		},
		{
			name: "a title that a message only quotes is not", head: lines(opening), tail: lines(says("a<u", `{"type":"custom-title","customTitle":"No"}`)), want: claude,
		},
		{
			name: "a subagent names its parent", head: lines(with(opening, `"isSidechain":true,"agentId":"a7"`)),
			want: but(claude, func(g *view.SessionInfo) { g.ID, g.Parent, g.Subagent = "a7", "s1", true }),
		},
		{name: "a rollout's context is no title", head: rollout("t1", "", 0, asks("<environment_context>x</environment_context>"), asks("Fix the login")), want: codex},
		{
			name: "a revert names its origin", head: rollout("t1", "t1", 4, asks("Fix the login")),
			want: but(codex, func(g *view.SessionInfo) { g.Origin, g.Reverted = "t1", true }),
		},
		{name: "a head without a prompt asks for more", head: rollout("t1", "", 0), want: but(codex, func(g *view.SessionInfo) { g.Title, g.Partial = "", true })},
		{
			name: "a document that is cut short", head: `{"info":{"id":"ses_1","title":"Login","directory":"/srv/app"},"messages":[{"info":{"role":"user"},"parts":[{"te`,
			want: view.SessionInfo{Agent: "opencode", ID: "ses_1", Title: "Login", Directory: "/srv/app"},
		},
		{
			name: "any other format is read as far as it goes", head: `[{"role":"user","content":"Hello"},{"role":"assistant","content":"Hi, what shall we`,
			want: view.SessionInfo{Agent: "OpenAI chat messages", Title: "Hello"},
		},
	} {
		t.Run(c.name, func(t *testing.T) { equal(t, "glance", read.Identify(c.head, c.tail), c.want) })
	}
	for _, other := range list("", "# Notes\n\nRemember the tides.\n", `{"agentType":"general-purpose"}`, lines(`{"display":"hi"}`, `{"display":"ho"}`), "\x00\x01") {
		equal(t, "the agent of "+other, read.Identify(other, "").Agent, "")
	}
}

func TestAHeadMayBeCutAnywhere(t *testing.T) {
	const title = "Fix \"this\" \\ é"
	session := lines(strings.Replace(types("u", title), "é", `\u00e9`, 1))
	for cut := range len(session) {
		if g := read.Identify(session[:cut], ""); !strings.HasPrefix(title, g.Title) || g.Agent != "" && g.Title != title && !g.Partial {
			t.Errorf("cut after %q: %+v", session[:cut], g)
		}
	}
}

func TestEveryOtherFormatIsListedToo(t *testing.T) {
	for _, pattern := range list("corpus/other/*", "corpus/openai/*", "corpus/opencode-markdown/*", "recordings/claude-code/*/stream-json.jsonl", "recordings/claude-code/*/export.txt") {
		for _, path := range sharedtest.Glob(t, pattern) {
			if g, _ := glanceAtFile(t, path); g.Agent == "" {
				t.Errorf("%s is taken for no session", filepath.Base(path))
			}
		}
	}
}

func glanceAtFile(t testing.TB, path string) (g view.SessionInfo, text string) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	text = string(data)
	return read.Identify(text[:min(len(text), 1<<20)], text[max(0, len(text)-16<<10):]), text
}

func TestAGlanceAgreesWithReadingTheWholeFile(t *testing.T) {
	for _, pattern := range list("corpus/claude-code/*", "corpus/codex/*", "corpus/opencode/*", "recordings/codex/*/*", "recordings/claude-code/*/session.jsonl") {
		for _, path := range sharedtest.Glob(t, pattern) {
			g, text := glanceAtFile(t, path)
			whole := mustRead(t, text)
			tooEarly := !g.Time.IsZero() && g.Time.Before(whole.Items[len(whole.Items)-1].Time.Add(-time.Minute))
			if g.Agent != whole.Agent || g.Partial || slices.Contains(list(g.ID, g.Title, g.Directory), "") || tooEarly {
				t.Errorf("%s, of %s: %+v", filepath.Base(path), whole.Agent, g)
			}
		}
	}
}

func BenchmarkGlance(b *testing.B) {
	for _, agent := range list("claude-code", "codex") {
		var ends [][2]string
		for _, path := range sharedtest.Glob(b, "corpus/"+agent+"/*") {
			_, text := glanceAtFile(b, path)
			ends = append(ends, [2]string{text[:64<<10], text[len(text)-16<<10:]})
		}
		b.Run(agent, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				read.Identify(ends[i%len(ends)][0], ends[i%len(ends)][1])
			}
		})
	}
}
