package read_test

import (
	"strings"
	"testing"

	"carryover/core/internal/read"
	rt "carryover/core/internal/read/readtest"
	"carryover/core/view"
)

func TestIdentify(t *testing.T) {
	for _, c := range []struct {
		name, head string
		want       view.SessionInfo
	}{
		{
			name: "a document that is cut short",
			head: `{"info":{"id":"ses_1","title":"Login","directory":"/srv/app"},"messages":[{"info":{"role":"user"},"parts":[{"te`,
			want: view.SessionInfo{Agent: "opencode", ID: "ses_1", Title: "Login", Directory: "/srv/app"},
		},
		{
			name: "any other format is read as far as it goes",
			head: `[{"role":"user","content":"Hello"},{"role":"assistant","content":"Hi, what shall we`,
			want: view.SessionInfo{Agent: "OpenAI chat messages", Title: "Hello"},
		},
	} {
		rt.Equal(t, c.name, read.Identify(c.head, ""), c.want)
	}
}

func TestOtherFilesAreNoSessions(t *testing.T) {
	for _, other := range []string{
		"",
		"# Notes\n\nRemember the tides.\n",
		`{"agentType":"general-purpose"}`,
		rt.Lines(`{"display":"hi"}`, `{"display":"ho"}`),
		"\x00\x01",
	} {
		rt.Equal(t, "the agent of "+other, read.Identify(other, "").Agent, "")
	}
}

func TestASessionMayOpenWithManySideRows(t *testing.T) {
	for sideRows, want := range map[int]string{400: "Claude Code", 600: ""} {
		head := strings.Repeat(`{"type":"mode"}`+"\n", sideRows) + rt.Lines(types("u", "go"))
		rt.Equal(t, "the agent", read.Identify(head, "").Agent, want)
	}
}
