package codex_test

import (
	"strings"
	"testing"

	"carryover/core/internal/strategy/codex"
	. "carryover/core/internal/strategy/strategytest"
	"carryover/core/transcript"
	"carryover/core/view"
)

func TestTrigger(t *testing.T) {
	const window = 272_000
	reasoned := History(User("one"), Reply(Thinking("", 16_000), Say("a")), User("two"), Reply(Thinking("", 16_000), Say("b")), Usage(9000))
	stripped := History(User("one"), Reply(Thinking("", 0), Say("a")), User("two"), Answer("b"), Usage(9000))
	Check(t, "codex", []Rule{
		{Name: "it fires at nine tenths", In: AnsweredAt(244_800), Window: window, Trigger: Fires(244_800, 244_800)},
		{
			Name: "and not one token sooner",
			In:   AnsweredAt(244_799), Window: window,
			Trigger: Waits(244_799, 244_800), Says: "trigger: manual\nphase: standalone_turn",
		},
		{Name: "the share is a setting", In: AnsweredAt(100), Set: "trigger_percent=50", Trigger: Waits(100, 100_000)},
		{Name: "a configured limit lowers it", In: AnsweredAt(100), Set: "token_limit=50k", Trigger: Waits(100, 50_000)},
		{Name: "but never raises it", In: AnsweredAt(100), Set: "token_limit=190k", Trigger: Waits(100, 180_000)},
		{
			Name:    "new outputs count, with their call ids",
			In:      History(User("go"), Round("bash a", 399), Usage(1000)),
			Trigger: Waits(1101, 180_000),
		},
		{Name: "as they are after the cut", In: History(User("go"), Round("read a", 100_000), Usage(1000)), Trigger: Waits(13_008, 180_000)},
		{Name: "only the reasoning of earlier turns is added", In: reasoned, Trigger: Waits(9000+2838, 180_000)},
		{
			Name: "straight after a compaction, it guesses at the whole history", Trigger: Waits(1100, 180_000),
			In: History(User("go"), Answer("ok"), Usage(190_000), Compacted("", Sized(User("kept"), 400), Ciphertext), User("new")),
		},
		{Name: "a ciphertext that was stripped still counts its envelope", In: stripped, Trigger: Waits(9000+55, 180_000)},
		{
			Name: "a new prompt is not counted, nor the image ahead of it",
			In:   History(User("go"), Answer("ok"), Usage(1000), OneMessage(Image("a.png"), User("look"))), Trigger: Waits(1000, 180_000),
		},
		{
			Name: "after a tool it is mid-turn",
			In:   History(User("go"), Round("bash a", 4), Usage(190_000)),
			Says: "trigger: auto\nphase: mid_turn",
		},
		{
			Name: "a final answer waits for the next turn",
			In:   History(User("go"), Answer("ok"), Usage(190_000), Injected("", "note")),
			Says: "phase: pre_turn",
		},
	})
}

func TestEstimate(t *testing.T) {
	detailed := func(width, height int) Part {
		return Edited(Image("a.png"), func(item *transcript.Item) {
			item.Attachment.Detail, item.Attachment.Width, item.Attachment.Height = "original", width, height
		})
	}
	for _, c := range []struct {
		name string
		in   Part
		want int
	}{
		{"bytes, not characters", User("€€€"), 3},
		{"rounded up for each item", Together(User("a"), User("b")), 2},
		{"but not for each part", OneMessage(Injected("", "a"), Injected("", "b")), 1},
		{"a call has its name and namespace, an output its id", Round("read a", 2), 8 + 1},
		{"encrypted reasoning", Reply(Thinking("a summary", 16_000)), 2838},
		{"readable reasoning is free", Reply(Thinking("a summary", 0)), 0},
		{"an encrypted summary", Ciphertext, 1000},
		{"an image", Image("a.png"), 1844},
		{"one at original detail", detailed(33, 64), 4},
		{"which has a ceiling", detailed(8000, 8000), 10_000},
	} {
		in := History(c.in)
		if got := codex.Estimate(EntriesOf(t, in)); got != c.want {
			t.Errorf("%s: got %d, want %d", c.name, got, c.want)
		}
	}
}

func TestRequest(t *testing.T) {
	long := History(Injected(transcript.Setup, "environment"), User("Never push."), Round("bash a", 4000), Round("bash b", 4000), Answer("ok"))
	hidden := History(User("go"), Reply(Thinking("", 0), Say("one")), func(t *transcript.Transcript) {
		t.Requests[0].Usage = transcript.Usage{Prompt: 100, Output: 5002, Reasoning: 5000}
	}, Round("bash a", 2000), Answer("two"), Usage(5700))
	Check(t, "codex", []Rule{
		{
			Name: "an output over 12,000 tokens is cut",
			In:   History(User("go"), Round("read a", 48_000), Round("read b", 48_001)),
			Step: "cut", Fates: "read b: shortened", Sends: "…1 tokens truncated…",
		},
		{
			Name: "a command's over 10,000",
			In:   History(User("go"), Round("bash a", 40_000), Round("bash b", 40_001)),
			Step: "cut", Fates: "bash b: shortened", Sends: Filler(20_000) + "…1 tokens truncated…",
		},
		{
			Name: "an MCP tool's shares its room with a header",
			In:   History(User("go"), Round("mcp__a a", 47_964), Round("mcp__a b", 47_965)),
			Step: "cut", Fates: "mcp__a b: shortened",
		},
		{
			Name: "what Codex itself has cut is not cut again, for all its header and marker",
			In:   History(func(t *transcript.Transcript) { t.Agent = "Codex" }, User("go"), Round("bash a", 40_215), Round("mcp__a b", 48_021)),
			Step: "cut", Fates: AllKept,
		},
		{
			Name: "a message never is",
			In:   History(Sized(User("go"), 400), Sized(Answer("ok"), 400), Round("bash a", 400)), Set: "output_limit=10",
			Step: "cut", Fates: "bash a: shortened",
		},
		{
			Name:  "a history that fits is seen whole",
			In:    long,
			Fates: "bash a: summarised, bash b: summarised, ok: summarised", Sends: "The user said: “Never push.”",
		},
		{
			Name: "otherwise the oldest go, each call with its output",
			In:   long, Window: 2000,
			Fates: "bash a: dropped, bash b: summarised, ok: summarised", Says: "never sees 4 items",
		},
		{
			Name: "a message that fell off is kept, but not summarised",
			In:   long, Window: 2000,
			Context: "environment, Never push., stand-in summary", Omits: "The user said",
		},
		{
			Name: "the instruction counts",
			In:   long, Set: "instruction=0", Window: 2100,
			Fates: "bash a: summarised, bash b: summarised, ok: summarised",
		},
		{
			Name: "hidden reasoning falls off with its item",
			In:   hidden, Window: 3000,
			Fates: "thinking: dropped, one: summarised, bash a: summarised, two: summarised",
		},
		{
			Name: "with one item left it would fail",
			In:   History(User("go"), Sized(Answer("ok"), 4000)), Window: 500,
			Fates: "ok: summarised", Says: "would stop with an error",
		},
		{Name: "a lone item has nothing to drop", In: History(User("go")), Window: 1, Says: "no older item to drop"},
		{
			Name: "the remote request blanks the newest outputs, up to the first other item", Set: "preset=remote", Window: 1000,
			In: History(User("go"), Round("bash a", 8000), Round("bash b", 4)), Fates: "bash a: summarised, bash b: dropped",
		},
	})
}

func TestRetention(t *testing.T) {
	four := History(Sized(User("one"), 6), Answer("a"), Sized(User("two"), 40_001), Answer("b"),
		Sized(User("three"), 60_000), Answer("c"), Sized(User("four"), 8), Answer("d"))
	pictures := History(OneMessage(User("one"), Image("a.png")), Answer("a"),
		Injected(transcript.Setup, "environment"), OneMessage(Image("b.png"), User("two")), Answer("b"))
	again := History(User("lost"), Answer("a"), Compacted("", User("one"), OldSummary("old")), Answer("b"))
	const remote = "preset=remote "
	Check(t, "codex", []Rule{
		{
			Name: "the first that does not fit is cut, and ends the search", In: four, Context: "two, three, four, stand-in summary",
			Sends: "two" + Filler(9993) + "…5003 tokens truncated…", Says: "3 of 4, the oldest cut",
		},
		{
			Name: "so does a remainder of nothing",
			In:   four, Set: "keep_user_tokens=15002",
			Context: "three, four, stand-in summary", Omits: "truncated",
		},
		{
			Name: "the summariser read the cut message whole", Set: "keep_user_tokens=2", Sends: "“Never push to main.”",
			In: History(User("Fix the build. Never push to main. Thanks a lot."), Answer("ok")),
		},
		{
			Name: "remote keeps 64,000, and nobody can read its summary",
			In:   four, Set: remote,
			Context: "one, two, three, four, encrypted summary", Says: "Nobody can read",
		},
		{Name: "a cut message alone is summarised", In: History(Sized(User("go"), 400)), Set: "keep_user_tokens=10", Says: "Only a message"},
		{Name: "local drops images", In: pictures, Context: "one, environment, two, stand-in summary"},
		{
			Name: "remote keeps them with their message",
			In:   pictures, Set: remote,
			Context: "one, a.png, environment, b.png, two, encrypted summary",
		},
		{
			Name: "and charges for them",
			In:   pictures, Set: remote + "keep_user_tokens=1845",
			Context: "environment, b.png, two, encrypted summary",
		},
		{
			Name: "a message that is cut keeps the images after its text", Set: remote + "keep_user_tokens=1854",
			In:      History(OneMessage(Sized(User("one"), 400), Image("a.png")), Answer("a")),
			Context: "one, a.png, encrypted summary", Sends: "…90 tokens truncated…",
		},
		{
			Name: "and an image that does not fit ends the search", Set: remote + "keep_user_tokens=1843",
			In: History(User("one"), Answer("a"), OneMessage(User("two"), Image("a.png")), Answer("b")), Context: "encrypted summary",
		},
		{Name: "an earlier summary is no user message", In: again, Context: "one, stand-in summary"},
		{Name: "except to remote", In: again, Set: remote, Context: "one, old, encrypted summary"},
		{
			Name: "which replaces its own",
			In:   History(User("a"), Answer("a"), Compacted("", User("one"), Ciphertext), Answer("b")), Set: remote,
			Context: "one, encrypted summary",
		},
		{
			Name: "the newest context goes above the last message, and notices go",
			In: History(Injected(transcript.Rules, "AGENTS.md"), User("one"), Answer("a"),
				Injected("", "aborted"), Injected(transcript.Rules, "AGENTS.md"), User("two"), Answer("b")),
			Context: "one, AGENTS.md, two, stand-in summary",
		},
		{
			Name: "with no message, above the summary",
			In:   pictures, Set: "keep_user_tokens=0",
			Context: "environment, stand-in summary", Says: "just above the summary",
		},
		{
			Name:    "a new prompt follows the summary, whole and uncharged",
			In:      History(User("one"), Answer("a"), Usage(190_000), OneMessage(Image("a.png"), Sized(User("new"), 400))),
			Set:     "keep_user_tokens=1",
			Context: "one, stand-in summary, a.png, new", Omits: "Latest request",
		},
	})
}

func TestSummaryFollowsAPrefixOfTheRealLength(t *testing.T) {
	in, plan := AnsweredAt(100), PlanOf(t, "codex", "")
	plan.Summariser, plan.Summary = view.Supplied, "mine"
	result := MustRun(t, InputOf(t, in, view.Cut{}), plan)
	prefix, text, _ := strings.Cut(LastStage(result).Entries[1].Text, "\n")
	if len(prefix) != 399 || text != "mine" || result.Trace.Summary != view.Supplied {
		t.Errorf("got a prefix of %d bytes, then %q, by %s", len(prefix), text, result.Trace.Summary)
	}
}
