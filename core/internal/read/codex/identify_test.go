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
