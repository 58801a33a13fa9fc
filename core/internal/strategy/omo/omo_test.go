package omo_test

import (
	"strings"
	"testing"
	"time"

	"carryover/core/internal/strategy/omo"
	. "carryover/core/internal/strategy/strategytest"
	"carryover/core/transcript"
	"carryover/core/view"
)

const id = "oh-my-opencode"

// replies are so many that say nothing much, to let the earlier ones age.
func replies(n int) Part {
	return func(t *transcript.Transcript) {
		for range n {
			Answer("hm")(t)
		}
	}
}

func TestThreshold(t *testing.T) {
	afterSummary := func(seconds time.Duration) *transcript.Transcript {
		return History(User("go"), Compacted("", After(0, OldSummary("so far"))), After(seconds*time.Second, Answer("a")), Usage(160_000))
	}
	cached := History(User("go"), Answer("a"), func(t *transcript.Transcript) {
		t.Requests[0].Usage = transcript.Usage{Prompt: 175_000, CacheWrite: 100_000, Output: 10}
	})
	Check(t, id, []Rule{
		{
			Name:    "it fires at 0.85 of the window",
			In:      AnsweredAt(170_000),
			Trigger: Fires(170_000, 170_000), Says: "opencode itself would compact first, at 168,000",
		},
		{Name: "and not a token sooner", In: AnsweredAt(169_999), Trigger: Waits(169_999, 170_000), Says: "manual compaction"},
		{Name: "early", In: AnsweredAt(150_000), Set: "preemptive_compaction_threshold=0.75", Trigger: Fires(150_000, 150_000), Says: "no times"},
		{Name: "late", In: AnsweredAt(185_000), Set: "preemptive_compaction_threshold=0.95", Trigger: Waits(185_000, 190_000)},
		{Name: "opencode can come first", In: AnsweredAt(169_000), Set: "opencode_trigger=on", Trigger: Fires(169_000, 168_000)},
		{
			Name: "never under 50,000",
			In:   AnsweredAt(45_000), Set: "preemptive_compaction_threshold=0.5", Window: 80_000,
			Trigger: Waits(45_000, 50_000),
		},
		{
			Name: "switched off, it leaves opencode's trigger",
			In:   AnsweredAt(160_000), Set: "preemptive_compaction=off preemptive_compaction_threshold=0.5",
			Trigger: Waits(160_000, 168_000),
		},
		{
			Name: "so does its hook",
			In:   AnsweredAt(160_000), Set: "preemptive-compaction=off preemptive_compaction_threshold=0.5",
			Trigger: Waits(160_000, 168_000),
		},
		{
			Name: "and, as built, another model",
			In:   AnsweredAt(160_000), Set: "preset=as-built preemptive_compaction_threshold=0.5",
			Says: "only for Claude models",
		},
		{Name: "cache writes do not count", In: cached, Trigger: Waits(75_010, 170_000)},
		{
			Name: "it waits out its cooldown",
			In:   afterSummary(59), Set: "preemptive_compaction_threshold=0.5",
			Trigger: Waits(160_000, 168_000), Says: "has only just compacted",
		},
		{Name: "and no longer", In: afterSummary(60), Set: "preemptive_compaction_threshold=0.5", Trigger: Fires(160_000, 100_000)},
	})
}

func TestAsksAPreemptiveSummaryForFiveThings(t *testing.T) {
	for settings, want := range map[string]bool{"": true, omo.InjectorHook + "=off": false, "overflow=on": false} {
		in := AnsweredAt(175_000)
		result := MustRun(t, InputOf(t, in, view.Cut{}), PlanOf(t, id, settings))
		if got := strings.Contains(result.Summary.Template.Prompt.System, "five things"); got != want {
			t.Errorf("with %q: got %t, want %t", settings, got, want)
		}
	}
}

func TestTruncator(t *testing.T) {
	lines := func(call string) Part {
		return Edited(Round(call, 0), func(item *transcript.Item) { item.Text = strings.Repeat(Filler(39)+"\n", 100) + "END" })
	}
	both := History(User("go"), lines("grep a"), lines("read b"))
	Check(t, id, []Rule{
		{
			Name: "it keeps whole lines from the top of a search",
			In:   both, Set: "truncator_tokens=150",
			Step: "truncate", Fates: "grep a: shortened", Sends: "\n\n[91 more lines cut",
		},
		{
			Name: "or of any output",
			In:   both, Set: "truncator_tokens=150 truncate_all_tool_outputs=on",
			Step: "truncate", Fates: "grep a: shortened, read b: shortened", Omits: "END",
		},
		{Name: "three lines always stay", In: both, Set: "truncator_tokens=1", Step: "truncate", Sends: "[98 more lines cut"},
		{
			Name: "one long line is cut",
			In:   History(User("go"), Round("grep a", 4000)), Set: "truncator_tokens=100",
			Step: "truncate", Sends: Filler(400) + "\n\n[The rest",
		},
		{
			Name: "an output gets half the room left",
			In:   History(User("go"), Round("read a", 24_000), Round("grep b", 12_000)), Window: 10_000,
			Step: "truncate", Fates: "grep b: shortened",
		},
		{
			Name: "with none left, it is suppressed",
			In:   History(User("go"), Round("read a", 44_000), Round("grep b", 400)), Window: 10_000,
			Step: "truncate", Sends: omo.Suppressed,
		},
		{Name: "its hook can be disabled", In: both, Set: "truncator_tokens=150 tool-output-truncator=off", Step: "truncate", Fates: AllKept},
		{
			Name: "it can avert an overflow",
			In:   History(User("go"), Round("bash a", 900_000)), Set: "truncate_all_tool_outputs=on",
			Context: "go, bash a", Says: "no summary is needed",
		},
	})
}

func TestPruning(t *testing.T) {
	const on = "overflow=on dcp_for_compaction=on "
	twice := History(User("go"), Round("read a", 400), Round("read a", 800), replies(3))
	write := WithInput(`{"filePath":"a","content":"`+Filler(400)+`"}`, Round("edit a", 100))
	rewritten := History(User("go"), write, Round("edit a", 100), Round("read a", 100), replies(3))
	failed := func(age int) *transcript.Transcript {
		return History(User("go"), Failing(Round("bash a", 400)), replies(age))
	}
	old := History(User("go"), Round("read a", 400), Round("task b", 400), Round("todo c", 400), replies(10))
	Check(t, id, []Rule{
		{
			Name: "the last of identical calls stays",
			In:   twice, Set: on,
			Step: "dcp", Fates: "read a: offloaded", Sends: Filler(800), Says: "1 duplicate call",
		},
		{
			Name: "the order of keys makes no difference",
			In: History(User("go"), WithInput(`{"a":1,"b":{"c":2,"d":3}}`, Round("bash x", 400)),
				WithInput(`{"b":{"d":3, "c":2},"a":1}`, Round("bash y", 400)), replies(3)),
			Set:  on,
			Step: "dcp", Fates: "bash x: offloaded",
		},
		{Name: "it is off by default", In: twice, Set: "overflow=on", Step: "dcp", Fates: AllKept},
		{Name: "it waits for an overflow", In: twice, Set: "dcp_for_compaction=on", Step: "dcp", Fates: AllKept},
		{
			Name: "the newest replies are protected",
			In:   History(User("go"), Round("read a", 400), Round("read a", 400), replies(1)), Set: on,
			Step: "dcp", Fates: AllKept,
		},
		{
			Name: "a write gives way to a later read, bar the last",
			In:   rewritten, Set: on,
			Step: "dcp", Fates: "edit a: offloaded", Sends: `{"pruned":"a"}`, Says: "1 outdated write",
		},
		{
			Name: "aggressively, the last too",
			In:   rewritten, Set: on + "supersede_writes.aggressive=on",
			Step: "dcp", Fates: "edit a: offloaded, edit a: offloaded",
		},
		{
			Name: "an earlier read supersedes nothing",
			In:   History(User("go"), Round("read a", 100), write, replies(3)), Set: on + "supersede_writes.aggressive=on",
			Step: "dcp", Fates: AllKept,
		},
		{Name: "an error is old after five replies", In: failed(5), Set: on, Step: "dcp", Fates: "bash a: offloaded", Says: "1 old error"},
		{Name: "and not after four", In: failed(4), Set: on, Step: "dcp", Fates: AllKept},
		{
			Name: "old outputs go, bar those of tasks and plans",
			In:   old, Set: on,
			Step: "old-outputs", Fates: "read a: offloaded", Says: "never built",
		},
		{Name: "unless that rule is off", In: old, Set: on + "old_outputs.enabled=off", Step: "old-outputs", Fates: AllKept},
	})
}

func TestOverflow(t *testing.T) {
	const all = "dcp_for_compaction=on aggressive_truncation=on preemptive_minimum=0"
	outputs := History(User("go"), Round("read a", 8000), Round("read b", 20_000), Round("read c", 4000), Round("read d", 12_000))
	pasted := Sized(User("paste"), 60_000)
	small := func(refusal string) *transcript.Transcript {
		return History(User("go"), Round("read a", 40_000), Round("read b", 400), Refused(refusal))
	}
	Check(t, id, []Rule{
		{
			Name: "pruning may be enough",
			In:   History(User("go"), Round("read a", 24_000), Round("read a", 24_000), replies(3)), Set: all, Window: 10_000,
			Fates: "read a: offloaded", Context: "go, read a, read a, hm, hm, hm, continue",
		},
		{
			Name: "then the largest go, down to half the window",
			In:   outputs, Set: all, Window: 10_000,
			Fates: "read b: offloaded, read d: offloaded", Says: "no summary is needed",
		},
		{
			Name: "failing that it summarises",
			In:   History(User("go"), Round("read a", 12_000), Sized(Answer("essay"), 35_000), User("next")), Set: all, Window: 10_000,
			Context: "compaction marker, stand-in summary, next, continue", Says: "short of its target",
		},
		{
			Name: "failing that it reverts",
			In:   History(User("go"), Answer("ok"), pasted), Set: all, Window: 10_000,
			Context: "go, ok", Fates: "paste: dropped", Says: "both attempts fail",
		},
		{
			Name: "as often as it takes",
			In:   History(User("go"), Answer("ok"), pasted, Answer("no"), User("again"), Sized(Answer("long"), 12_000)), Set: all,
			Window:  10_000,
			Context: "go, ok", Says: "undid 2 turns",
		},
		{Name: "and at last gives up", In: History(pasted), Window: 10_000, Set: all, Fates: AllKept, Says: "start a new session"},
		{Name: "without the options it goes straight to a summary", In: outputs, Window: 10_000, Says: "One stand-in summary"},
		{
			Name: "without its hook opencode answers",
			In:   History(User("go"), Answer("ok"), User("more"), Round("read a", 4000)),
			Set:  all + " overflow=on " + omo.OverflowHook + "=off",
			Says: "sends your last message again",
		},
		{
			Name: "a recorded refusal is an overflow",
			In:   small("prompt is too long: 215000 tokens > 200000 maximum"), Set: all,
			Fates: "read a: offloaded", Says: "next request is refused",
		},
		{
			Name: "but not in a larger window",
			In:   small("prompt is too long: 215000 tokens > 200000 maximum"), Set: all, Window: 1_000_000,
			Step: "largest", Fates: AllKept,
		},
	})
}

func TestRepair(t *testing.T) {
	const (
		order    = "messages.1.content.0.type: Expected `thinking` or `redacted_thinking`, but found `text`"
		disabled = "When thinking is disabled, an `assistant` message in the final position cannot contain `thinking`"
	)
	work := Together(User("fix it"), Reply(Thinking("hm", 40), Use("read a", 400)), User("and test it"))
	Check(t, id, []Rule{
		{
			Name:    "thinking goes, and nothing is summarised",
			In:      History(work, Refused(order)),
			Context: "fix it, read a, and test it", Fates: "thinking: dropped", Says: "auto_resume is off",
		},
		{
			Name: "auto_resume goes on from the last prompt",
			In:   History(work, Refused(disabled)), Set: "auto_resume=on",
			Context: "fix it, read a, and test it, resume", Sends: "was:]\nand test it",
		},
		{
			Name: "even where there is no block to remove",
			In:   History(User("go"), Round("read a", 400), Refused(order)), Set: "auto_resume=on",
			Context: "go, read a, resume",
		},
		{
			Name:    "a block that will be refused needs no error",
			In:      History(Model("claude-opus-4-5"), work, Reply(Thinking("cut off", 0))),
			Context: "fix it, read a, and test it", Says: "without its signature",
		},
		{
			Name:    "a call gets its result",
			In:      History(work, Unanswered("bash b"), User("hello?"), Refused("`tool_use` ids were found without `tool_result` blocks")),
			Context: "fix it, thinking, read a, and test it, cancelled, hello?",
		},
		{
			Name: "an error that the session got past needs no repair",
			In:   History(work, Refused(order), Answer("done")),
			Step: "repair", Fates: AllKept,
		},
		{
			Name: "its hook can be disabled",
			In:   History(work, Refused(order)), Set: omo.RecoveryHook + "=off",
			Step: "repair", Fates: AllKept, Says: "nothing repairs that",
		},
		{
			Name: "a full context is summarised as well",
			In:   History(work, Answer("a"), Usage(175_000), Refused(order)),
			Says: "One stand-in summary",
		},
	})
}
