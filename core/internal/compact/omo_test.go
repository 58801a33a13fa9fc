package compact

import (
	"strings"
	"testing"
	"time"

	"carryover/core/transcript"
	"carryover/core/view"
)

const omo = "oh-my-opencode"

func refused(message string) part {
	return func(t *transcript.Transcript) {
		t.Refusals = append(t.Refusals, transcript.Refusal{Line: len(t.Items) + 1, Items: len(t.Items), Text: message})
	}
}

func model(name string) part {
	return func(t *transcript.Transcript) {
		t.Model = name
		for i := range t.Requests {
			t.Requests[i].Model = name
		}
	}
}

func atSecond(second int64, p part) part {
	return edited(p, func(item *transcript.Item) { item.Time = time.Unix(1e9+second, 0) })
}

func withInput(input string, p part) part {
	return together(p, func(t *transcript.Transcript) { t.Items[len(t.Items)-2].Text = input })
}

// replies are so many that say nothing much, to let the earlier ones age.
func replies(n int) part {
	return func(t *transcript.Transcript) {
		for range n {
			answer("hm")(t)
		}
	}
}

func TestOmoThreshold(t *testing.T) {
	afterSummary := func(seconds int64) *transcript.Transcript {
		return history(user("go"), compacted("", atSecond(0, oldSummary("so far"))), atSecond(seconds, answer("a")), usage(160_000))
	}
	cached := history(user("go"), answer("a"), func(t *transcript.Transcript) {
		t.Requests[0].Usage = transcript.Usage{Prompt: 175_000, CacheWrite: 100_000, Output: 10}
	})
	check(t, omo, []rule{
		{name: "it fires at 0.85 of the window", in: answeredAt(170_000), trigger: fires(170_000, 170_000), says: "A real opencode fires first, at 168,000"},
		{name: "and not a token sooner", in: answeredAt(169_999), trigger: waits(169_999, 170_000), says: "manual compaction"},
		{name: "early", in: answeredAt(150_000), set: "preemptive_compaction_threshold=0.75", trigger: fires(150_000, 150_000), says: "no times"},
		{name: "late", in: answeredAt(185_000), set: "preemptive_compaction_threshold=0.95", trigger: waits(185_000, 190_000)},
		{name: "opencode can come first", in: answeredAt(169_000), set: "opencode_trigger=on", trigger: fires(169_000, 168_000)},
		{name: "never under 50,000", in: answeredAt(45_000), window: 80_000, set: "preemptive_compaction_threshold=0.5", trigger: waits(45_000, 50_000)},
		{name: "switched off, it leaves opencode's trigger", in: answeredAt(160_000), set: "preemptive_compaction=off preemptive_compaction_threshold=0.5", trigger: waits(160_000, 168_000)},
		{name: "so does its hook", in: answeredAt(160_000), set: "preemptive-compaction=off preemptive_compaction_threshold=0.5", trigger: waits(160_000, 168_000)},
		{name: "and, as built, another model", in: answeredAt(160_000), set: "preset=as-built preemptive_compaction_threshold=0.5", says: "only for Claude models"},
		{name: "cache writes do not count", in: cached, trigger: waits(75_010, 170_000)},
		{name: "it waits out its cooldown", in: afterSummary(59), set: "preemptive_compaction_threshold=0.5", trigger: waits(160_000, 168_000), says: "cooldown"},
		{name: "and no longer", in: afterSummary(60), set: "preemptive_compaction_threshold=0.5", trigger: fires(160_000, 100_000)},
	})
}

func TestOmoAsksAPreemptiveSummaryForFiveThings(t *testing.T) {
	for settings, want := range map[string]bool{"": true, injectorHook + "=off": false, "overflow=on": false} {
		in := answeredAt(175_000)
		result := mustRun(t, inputAt(in, scaleOf(t, in), in.End(), view.Cut{}), planOf(t, omo, settings))
		if got := strings.Contains(result.Summary.Template.Prompt.System, "five things"); got != want {
			t.Errorf("with %q: got %t, want %t", settings, got, want)
		}
	}
}

func TestOmoTruncator(t *testing.T) {
	lines := func(call string) part {
		return edited(round(call, 0), func(item *transcript.Item) { item.Text = strings.Repeat(filler(39)+"\n", 100) + "END" })
	}
	both := history(user("go"), lines("grep a"), lines("read b"))
	check(t, omo, []rule{
		{name: "it keeps whole lines from the top of a search", in: both, set: "truncator_tokens=150", step: "truncate", fates: "grep a: shortened", sends: "\n\n[91 more lines cut"},
		{name: "or of any output", in: both, set: "truncator_tokens=150 truncate_all_tool_outputs=on", step: "truncate", fates: "grep a: shortened, read b: shortened", omits: "END"},
		{name: "three lines always stay", in: both, set: "truncator_tokens=1", step: "truncate", sends: "[98 more lines cut"},
		{name: "one long line is cut", in: history(user("go"), round("grep a", 4000)), set: "truncator_tokens=100", step: "truncate", sends: filler(400) + "\n\n[The rest"},
		{name: "an output gets half the room left", in: history(user("go"), round("read a", 24_000), round("grep b", 12_000)), window: 10_000, step: "truncate", fates: "grep b: shortened"},
		{name: "with none left, it is suppressed", in: history(user("go"), round("read a", 44_000), round("grep b", 400)), window: 10_000, step: "truncate", sends: suppressed},
		{name: "its hook can be disabled", in: both, set: "truncator_tokens=150 tool-output-truncator=off", step: "truncate", fates: allKept},
		{name: "it can avert an overflow", in: history(user("go"), round("bash a", 900_000)), set: "truncate_all_tool_outputs=on", context: "go, bash a", says: "no summary is needed"},
	})
}

func TestOmoPruning(t *testing.T) {
	const on = "overflow=on dcp_for_compaction=on "
	twice := history(user("go"), round("read a", 400), round("read a", 800), replies(3))
	write := withInput(`{"filePath":"a","content":"`+filler(400)+`"}`, round("edit a", 100))
	rewritten := history(user("go"), write, round("edit a", 100), round("read a", 100), replies(3))
	failed := func(age int) *transcript.Transcript {
		return history(user("go"), failing(round("bash a", 400)), replies(age))
	}
	old := history(user("go"), round("read a", 400), round("task b", 400), round("todo c", 400), replies(10))
	check(t, omo, []rule{
		{name: "the last of identical calls stays", in: twice, set: on, step: "dcp", fates: "read a: offloaded", sends: filler(800), says: "1 duplicate call"},
		{name: "the order of keys makes no difference", set: on, step: "dcp", fates: "bash x: offloaded",
			in: history(user("go"), withInput(`{"a":1,"b":{"c":2,"d":3}}`, round("bash x", 400)), withInput(`{"b":{"d":3, "c":2},"a":1}`, round("bash y", 400)), replies(3))},
		{name: "it is off by default", in: twice, set: "overflow=on", step: "dcp", fates: allKept},
		{name: "it waits for an overflow", in: twice, set: "dcp_for_compaction=on", step: "dcp", fates: allKept},
		{name: "the newest replies are protected", in: history(user("go"), round("read a", 400), round("read a", 400), replies(1)), set: on, step: "dcp", fates: allKept},
		{name: "a write gives way to a later read, bar the last", in: rewritten, set: on, step: "dcp", fates: "edit a: offloaded", sends: `{"pruned":"a"}`, says: "1 superseded write"},
		{name: "aggressively, the last too", in: rewritten, set: on + "supersede_writes.aggressive=on", step: "dcp", fates: "edit a: offloaded, edit a: offloaded"},
		{name: "an earlier read supersedes nothing", in: history(user("go"), round("read a", 100), write, replies(3)), set: on + "supersede_writes.aggressive=on", step: "dcp", fates: allKept},
		{name: "an error is old after five replies", in: failed(5), set: on, step: "dcp", fates: "bash a: offloaded", says: "1 old error"},
		{name: "and not after four", in: failed(4), set: on, step: "dcp", fates: allKept},
		{name: "old outputs go, bar those of tasks and plans", in: old, set: on, step: "old-outputs", fates: "read a: offloaded", says: "never built"},
		{name: "unless that rule is off", in: old, set: on + "old_outputs.enabled=off", step: "old-outputs", fates: allKept},
	})
}

func TestOmoOverflowLadder(t *testing.T) {
	const all = "dcp_for_compaction=on aggressive_truncation=on preemptive_minimum=0"
	outputs := history(user("go"), round("read a", 8000), round("read b", 20_000), round("read c", 4000), round("read d", 12_000))
	pasted := sized(user("paste"), 60_000)
	small := func(refusal string) *transcript.Transcript {
		return history(user("go"), round("read a", 40_000), round("read b", 400), refused(refusal))
	}
	check(t, omo, []rule{
		{name: "pruning may be enough", window: 10_000, set: all, fates: "read a: offloaded", context: "go, read a, read a, hm, hm, hm, continue",
			in: history(user("go"), round("read a", 24_000), round("read a", 24_000), replies(3))},
		{name: "then the largest go, down to half the window", in: outputs, window: 10_000, set: all, fates: "read b: offloaded, read d: offloaded", says: "no summary is needed"},
		{name: "failing that it summarises", window: 10_000, set: all, context: "compaction marker, stand-in summary, next, continue", says: "short of its target",
			in: history(user("go"), round("read a", 12_000), sized(answer("essay"), 35_000), user("next"))},
		{name: "failing that it reverts", in: history(user("go"), answer("ok"), pasted), window: 10_000, set: all, context: "go, ok", fates: "paste: dropped", says: "both attempts fail"},
		{name: "as often as it takes", in: history(user("go"), answer("ok"), pasted, answer("no"), user("again"), sized(answer("long"), 12_000)), window: 10_000, set: all, context: "go, ok", says: "undid 2 turns"},
		{name: "and at last gives up", in: history(pasted), window: 10_000, set: all, fates: allKept, says: "start a new session"},
		{name: "without the options it goes straight to a summary", in: outputs, window: 10_000, says: "One stand-in summary"},
		{name: "without its hook opencode answers", in: history(user("go"), answer("ok"), user("more"), round("read a", 4000)), set: all + " overflow=on " + overflowHook + "=off", says: "sends the last prompt again"},
		{name: "a recorded refusal is an overflow", in: small("prompt is too long: 215000 tokens > 200000 maximum"), set: all, fates: "read a: offloaded", says: "refuses the next request"},
		{name: "but not in a larger window", in: small("prompt is too long: 215000 tokens > 200000 maximum"), set: all, window: 1_000_000, step: "largest", fates: allKept},
	})
}

func TestOmoRepair(t *testing.T) {
	const (
		order    = "messages.1.content.0.type: Expected `thinking` or `redacted_thinking`, but found `text`"
		disabled = "When thinking is disabled, an `assistant` message in the final position cannot contain `thinking`"
	)
	work := together(user("fix it"), reply(thinking("hm", 40), use("read a", 400)), user("and test it"))
	unanswered := together(round("bash b", 0), func(t *transcript.Transcript) { t.Items = t.Items[:len(t.Items)-1] })
	check(t, omo, []rule{
		{name: "thinking goes, and nothing is summarised", in: history(work, refused(order)), context: "fix it, read a, and test it", fates: "thinking: dropped", says: "auto_resume is off"},
		{name: "auto_resume goes on from the last prompt", in: history(work, refused(disabled)), set: "auto_resume=on", context: "fix it, read a, and test it, resume", sends: "was:]\nand test it"},
		{name: "even where there is no block to remove", in: history(user("go"), round("read a", 400), refused(order)), set: "auto_resume=on", context: "go, read a, resume"},
		{name: "a block that will be refused needs no error", in: history(work, reply(thinking("cut off", 0)), model("claude-opus-4-5")), context: "fix it, read a, and test it", says: "without its signature"},
		{name: "a call gets its result", in: history(work, unanswered, user("hello?"), refused("`tool_use` ids were found without `tool_result` blocks")),
			context: "fix it, thinking, read a, and test it, cancelled, hello?"},
		{name: "an error that the session got past needs no repair", in: history(work, refused(order), answer("done")), step: "repair", fates: allKept},
		{name: "its hook can be disabled", in: history(work, refused(order)), set: recoveryHook + "=off", step: "repair", fates: allKept, says: "nothing repairs that"},
		{name: "a full context is summarised as well", in: history(work, answer("a"), usage(175_000), refused(order)), says: "One stand-in summary"},
	})
}
