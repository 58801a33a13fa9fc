package codex_test

import (
	"testing"
	"time"

	"carryover/core/internal/read"
	rt "carryover/core/internal/read/readtest"
	"carryover/core/view"
)

func TestIdentify(t *testing.T) {
	want := view.SessionInfo{Agent: "Codex", ID: "t1", Title: "Fix the login", Time: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)}
	head := rollout("t1", "", 0, asks("<environment_context>x</environment_context>"), asks("Fix the login"))
	rt.Equal(t, "a rollout's context is no title", read.Identify(head, ""), want)

	revert := want
	revert.Origin, revert.Reverted = "t1", true
	rt.Equal(t, "a revert names its origin", read.Identify(rollout("t1", "t1", 4, asks("Fix the login")), ""), revert)

	want.Title, want.Partial = "", true
	rt.Equal(t, "a head without a prompt asks for more", read.Identify(rollout("t1", "", 0), ""), want)
}

func TestIdentifyReadsTheHeader(t *testing.T) {
	const spawned = `"source":{"subagent":{"thread_spawn":{"parent_thread_id":"p"}}}`
	for fields, want := range map[string]view.SessionInfo{
		`"cwd":"/srv/app"`: {Title: "go", Directory: "/srv/app"},
		`"git":{}`:         {Title: "go", Directory: "/srv/old"},
		`"forked_from_id":"p","history_base":{"thread_id":"p"}`: {Title: "go", Directory: "/srv/old", Origin: "p"},
		spawned + `,"agent_nickname":"Ada"`:                     {Title: "Ada: go", Directory: "/srv/old", Subagent: true, Parent: "p"},
	} {
		header := envelope("session_meta", `{"id":"t1",`+fields+`}`)
		context := asks("<environment_context><cwd>/srv/old</cwd></environment_context>")
		got := read.Identify(rt.Lines(header, turnStarts, context, asks("go")), "")
		want.Agent, want.ID, want.Time = "Codex", "t1", got.Time
		rt.Equal(t, fields, got, want)
	}
}
