package core_test

import (
	"testing"

	"carryover/core"
	"carryover/core/internal/coretest"
	"carryover/core/internal/sharedtest"
)

func TestADigestSaysHowASessionStands(t *testing.T) {
	compacted := open(t, readFile(t, claudeFixture)).Digest()
	if compacted.Compactions != 1 || compacted.Stuck != "" || compacted.Used == 0 || compacted.Window != 200_000 {
		t.Errorf("a session that was cleared once and summarised once has %+v", compacted)
	}
	if stuck := open(t, sharedtest.Case(t, "stuck/empty-text.jsonl")).Digest(); stuck.Stuck == "" {
		t.Errorf("a stuck session has %+v", stuck)
	}
}

func TestTypedIsOnlyWhatTheUserTyped(t *testing.T) {
	session := chat{}.user("Fix the login.\n\n  Keep it small.").runs("ls", "tool output").says("A reply.").
		user("<system-reminder>Injected.</system-reminder>").user("Keep it small.\n修复登录").
		user("<command-name>/review</command-name><command-args>the cart</command-args>").open(t)
	if got, want := session.Typed(), "Fix the login.\nKeep it small.\n修复登录\n/review the cart\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTypedHoldsNoCredential(t *testing.T) {
	const password = "v7Qx2mLp9zRw"
	session := chat{}.user("Try "+password+" for it.").runs("PGPASSWORD="+password+" psql", "ok").open(t)
	checkHas(t, "a password that only a call shows to be one", session.Typed(), "Try [masked ")

	leaky := coretest.NewLeaky(0)
	typed := open(t, []byte(leaky.Data)).Typed()
	checkHas(t, "the typed text", typed, "Never push without", "Try again with")
	if leak := leaky.Leak(typed); leak != "" {
		t.Errorf("it holds a key: %s", leak)
	}
}

func TestATitleHoldsNoCredential(t *testing.T) {
	for shift := range coretest.KeyPeriod {
		leaky := coretest.NewLeaky(shift)
		title := core.Identify([]byte(leaky.Data), nil).Title
		checkHas(t, "the title", title, "[masked ")
		if leak := leaky.Leak(title); leak != "" {
			t.Fatalf("it holds a key: %s", leak)
		}
	}
}
