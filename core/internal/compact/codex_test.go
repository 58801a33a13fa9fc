package compact

import (
	"strings"
	"testing"

	"carryover/core/transcript"
	"carryover/core/view"
)

func TestCodexTrigger(t *testing.T) {
	const window = 272_000
	reasoned := history(user("one"), reply(thinking("", 16_000), say("a")), user("two"), reply(thinking("", 16_000), say("b")), usage(9000))
	check(t, "codex", []rule{
		{name: "it fires at nine tenths", in: answeredAt(244_800), window: window, trigger: fires(244_800, 244_800)},
		{name: "and not one token sooner", in: answeredAt(244_799), window: window, trigger: waits(244_799, 244_800), says: "trigger: manual\nphase: standalone_turn"},
		{name: "the share is a setting", in: answeredAt(100), set: "trigger_percent=50", trigger: waits(100, 100_000)},
		{name: "a configured limit lowers it", in: answeredAt(100), set: "token_limit=50k", trigger: waits(100, 50_000)},
		{name: "but never raises it", in: answeredAt(100), set: "token_limit=190k", trigger: waits(100, 180_000)},
		{name: "new outputs count, with their call ids", in: history(user("go"), round("bash a", 399), usage(1000)), trigger: waits(1101, 180_000)},
		{name: "as they are after the cut", in: history(user("go"), round("bash a", 100_000), usage(1000)), trigger: waits(13_008, 180_000)},
		{name: "only the reasoning of earlier turns is added", in: reasoned, trigger: waits(9000+2838, 180_000)},
		{
			name: "a new prompt is not counted, nor the image ahead of it",
			in:   history(user("go"), answer("ok"), usage(1000), oneMessage(image("a.png"), user("look"))), trigger: waits(1000, 180_000),
		},
		{name: "after a tool it is mid-turn", in: history(user("go"), round("bash a", 4), usage(190_000)), says: "trigger: auto\nphase: mid_turn"},
		{name: "a final answer waits for the next turn", in: history(user("go"), answer("ok"), usage(190_000), injected("", "note")), says: "phase: pre_turn"},
	})
}

func TestCodexEstimate(t *testing.T) {
	detailed := func(width, height int) part {
		return edited(image("a.png"), func(item *transcript.Item) {
			item.Attachment.Detail, item.Attachment.Width, item.Attachment.Height = "original", width, height
		})
	}
	for _, c := range []struct {
		name string
		in   part
		want int
	}{
		{"bytes, not characters", user("€€€"), 3},
		{"rounded up for each item", together(user("a"), user("b")), 2},
		{"but not for each part", oneMessage(injected("", "a"), injected("", "b")), 1},
		{"a call has its name and namespace, an output its id", round("read a", 2), 8 + 1},
		{"encrypted reasoning", reply(thinking("a summary", 16_000)), 2838},
		{"readable reasoning is free", reply(thinking("a summary", 0)), 0},
		{"an encrypted summary", ciphertext, 1000},
		{"an image", image("a.png"), 1844},
		{"one at original detail", detailed(33, 64), 4},
		{"which has a ceiling", detailed(8000, 8000), 10_000},
	} {
		in := history(c.in)
		if got := codexEstimate(Start(inputAt(in, scaleOf(t, in), in.End(), view.Cut{}), planOf(t, "codex", "")).Entries); got != c.want {
			t.Errorf("%s: got %d, want %d", c.name, got, c.want)
		}
	}
}

func TestCodexRequest(t *testing.T) {
	long := history(injected(transcript.Setup, "environment"), user("Never push."), round("bash a", 4000), round("bash b", 4000), answer("ok"))
	hidden := history(user("go"), reply(thinking("", 0), say("one")), func(t *transcript.Transcript) {
		t.Requests[0].Usage = transcript.Usage{Prompt: 100, Output: 5002, Reasoning: 5000}
	}, round("bash a", 2000), answer("two"), usage(5700))
	check(t, "codex", []rule{
		{name: "an output over 12,000 tokens is cut", in: history(user("go"), round("bash a", 48_000), round("read b", 48_001)), step: "cut", fates: "read b: shortened", sends: "…1 tokens truncated…"},
		{name: "a message never is", in: history(sized(user("go"), 400), sized(answer("ok"), 400), round("bash a", 400)), set: "output_limit=10", step: "cut", fates: "bash a: shortened"},
		{name: "a history that fits is seen whole", in: long, fates: "bash a: summarised, bash b: summarised, ok: summarised", sends: "The user said: “Never push.”"},
		{name: "otherwise the oldest go, each call with its output", in: long, window: 2000, fates: "bash a: dropped, bash b: summarised, ok: summarised", says: "never sees 4 items"},
		{name: "a message that fell off is kept, but not summarised", in: long, window: 2000, context: "environment, Never push., stand-in summary", omits: "The user said"},
		{name: "the instruction counts", in: long, window: 2100, set: "instruction=0", fates: "bash a: summarised, bash b: summarised, ok: summarised"},
		{name: "hidden reasoning falls off with its item", in: hidden, window: 3000, fates: "thinking: dropped, one: summarised, bash a: summarised, two: summarised"},
		{name: "with one item left it would fail", in: history(user("go"), sized(answer("ok"), 4000)), window: 500, fates: "ok: summarised", says: "would stop with an error"},
		{name: "a lone item has nothing to drop", in: history(user("go")), window: 1, says: "no older item to drop"},
		{
			name: "the remote request blanks the newest outputs, up to the first other item", set: "preset=remote", window: 1000,
			in: history(user("go"), round("bash a", 8000), round("bash b", 4)), fates: "bash a: summarised, bash b: dropped",
		},
	})
}

func TestCodexRetention(t *testing.T) {
	four := history(sized(user("one"), 6), answer("a"), sized(user("two"), 40_001), answer("b"), sized(user("three"), 60_000), answer("c"), sized(user("four"), 8), answer("d"))
	pictures := history(oneMessage(user("one"), image("a.png")), answer("a"), injected(transcript.Setup, "environment"), oneMessage(image("b.png"), user("two")), answer("b"))
	again := history(user("lost"), answer("a"), compacted("", user("one"), oldSummary("old")), answer("b"))
	const remote = "preset=remote "
	check(t, "codex", []rule{
		{
			name: "the first that does not fit is cut, and ends the search", in: four, context: "two, three, four, stand-in summary",
			sends: "two" + filler(9993) + "…5003 tokens truncated…", says: "keeps 3 of 4 user messages, the oldest cut",
		},
		{name: "so does a remainder of nothing", in: four, set: "keep_user_tokens=15002", context: "three, four, stand-in summary", omits: "truncated"},
		{
			name: "the summariser read the cut message whole", set: "keep_user_tokens=2", sends: "“Never push to main.”",
			in: history(user("Fix the build. Never push to main. Thanks a lot."), answer("ok")),
		},
		{name: "remote keeps 64,000, and nobody can read its summary", in: four, set: remote, context: "one, two, three, four, encrypted summary", says: "Nobody can read"},
		{name: "local drops images", in: pictures, context: "one, environment, two, stand-in summary"},
		{name: "remote keeps them with their message", in: pictures, set: remote, context: "one, a.png, environment, b.png, two, encrypted summary"},
		{name: "and charges for them", in: pictures, set: remote + "keep_user_tokens=1845", context: "environment, b.png, two, encrypted summary"},
		{name: "an earlier summary is no user message", in: again, context: "one, stand-in summary"},
		{name: "except to remote", in: again, set: remote, context: "one, old, encrypted summary"},
		{name: "which replaces its own", in: history(user("a"), answer("a"), compacted("", user("one"), ciphertext), answer("b")), set: remote, context: "one, encrypted summary"},
		{
			name: "the newest context goes above the last message, and notices go", context: "one, AGENTS.md, two, stand-in summary",
			in: history(injected(transcript.Rules, "AGENTS.md"), user("one"), answer("a"), injected("", "aborted"), injected(transcript.Rules, "AGENTS.md"), user("two"), answer("b")),
		},
		{name: "with no message, above the summary", in: pictures, set: "keep_user_tokens=0", context: "environment, stand-in summary", says: "just above the summary"},
		{
			name: "a new prompt follows the summary, whole and uncharged", set: "keep_user_tokens=1", context: "one, stand-in summary, a.png, new", omits: "Latest request",
			in: history(user("one"), answer("a"), usage(190_000), oneMessage(image("a.png"), sized(user("new"), 400))),
		},
	})
}

func TestCodexSummaryFollowsAPrefixOfTheRealLength(t *testing.T) {
	in, plan := answeredAt(100), planOf(t, "codex", "")
	plan.Summariser, plan.Summary = view.Supplied, "mine"
	result := mustRun(t, inputAt(in, scaleOf(t, in), in.End(), view.Cut{}), plan)
	prefix, text, _ := strings.Cut(result.last().Entries[1].Text, "\n")
	if len(prefix) != 399 || text != "mine" || result.Trace.Summary != view.Supplied {
		t.Errorf("got a prefix of %d bytes, then %q, by %s", len(prefix), text, result.Trace.Summary)
	}
}
