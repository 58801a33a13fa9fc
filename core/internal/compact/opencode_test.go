package compact

import (
	"fmt"
	"testing"

	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

const projected = "compaction marker, stand-in summary"

func TestOpencodeTrigger(t *testing.T) {
	const limited = "input_limit=272000 "
	check(t, "opencode", []rule{
		{name: "reserved is ignored without an input limit", in: answeredAt(36_000), window: 40_000, output: 4000, set: "reserved=15000", trigger: fires(36_000, 36_000)},
		{name: "one token fewer does not fire", in: answeredAt(35_999), window: 40_000, output: 4000, trigger: waits(35_999, 36_000)},
		{name: "the reply gets at most 32,000", in: answeredAt(100), output: 64_000, trigger: waits(100, 168_000)},
		{name: "which is a setting", in: answeredAt(100), output: 64_000, set: "output_cap=50k", trigger: waits(100, 150_000)},
		{name: "an input limit reserves 20,000", in: answeredAt(100), window: 400_000, output: 128_000, set: limited, trigger: waits(100, 252_000)},
		{name: "which is one too", in: answeredAt(100), set: limited + "reserved_cap=2000", trigger: waits(100, 270_000)},
		{name: "or the reply's size, if less", in: answeredAt(100), output: 4000, set: limited, trigger: waits(100, 268_000)},
		{name: "or exactly what is configured", in: answeredAt(100), output: 4000, set: limited + "reserved=30000", trigger: waits(100, 242_000)},
		{name: "the count lags one step", in: history(user("go"), round("read a", 40_000), usage(167_999)), trigger: waits(167_999, 168_000)},
		{name: "until the provider refuses", in: history(user("go"), round("read a", 160_000), usage(167_999)), trigger: fires(167_999, 168_000), says: "the provider refuses"},
	})
}

func TestOpencodeEstimate(t *testing.T) {
	if quarter(3653) != 913 || quarter(3654) != 914 {
		t.Errorf("got %d and %d, want 913 and 914: halves round up", quarter(3653), quarter(3654))
	}
	const call = `{"type":"tool-call","toolCallId":"c1","toolName":"read","input":{"filePath":"a"}}]},` +
		`{"role":"tool","content":[{"type":"tool-result","toolCallId":"c1","toolName":"read","output":`
	withMedia := func(t *transcript.Transcript) {
		result := t.Items[len(t.Items)-1]
		edited(image("a.png"), func(item *transcript.Item) { item.Tool, item.Request = result.Tool, result.Request })(t)
	}
	for _, c := range []struct {
		in   part
		json string
	}{
		{together(user("hi"), reply(thinking("hm", 0), say("ok"), use("read a", 4))), `[{"role":"user","content":[{"type":"text","text":"hi"}]},` +
			`{"role":"assistant","content":[{"type":"reasoning","text":"hm"},{"type":"text","text":"ok"},` + call + `{"type":"text","value":" the"}}]}]`},
		{failing(round("read a", 4)), `[{"role":"assistant","content":[` + call + `{"type":"error-text","value":" the"}}]}]`},
		{together(round("read a", 4), withMedia), `[{"role":"assistant","content":[` + call +
			`{"type":"content","value":[{"type":"text","text":" the"},{"type":"media","mediaType":"image/png","data":"AAAA"}]}}]}]`},
		{user("<é😀&>\"\\\n\x01"), `[{"role":"user","content":[{"type":"text","text":"<é😀&>\"\\\n\u0001"}]}]`},
		{oneMessage(user("hi"), image("a.png")), `[{"role":"user","content":[{"type":"text","text":"hi"},` +
			`{"type":"file","mediaType":"image/png","filename":"a.png","data":"data:image/png;base64,AAAA"}]}]`},
	} {
		in, length := history(c.in), len("[")
		for _, m := range opencodeMessages(Start(inputAt(in, scaleOf(t, in), in.End(), view.Cut{}), planOf(t, "opencode", "")).Entries) {
			length += m.length()
		}
		if length != clip.Units(c.json) {
			t.Errorf("got %d characters, want the %d of %s", length, clip.Units(c.json), c.json)
		}
	}
}

func TestOpencodePrune(t *testing.T) {
	outputs := func(oldest int, later ...part) *transcript.Transcript {
		parts := []part{user("one"), round("skill s", 8000), round("read a", oldest)}
		for _, name := range "bcdef" {
			parts = append(parts, round("read "+string(name), 40_000))
		}
		return history(together(parts...), answer("a"), user("two"), round("read g", 48_000), answer("b"), user("three"), together(later...))
	}
	const on, eager = "prune=on", "prune=on prune_protect=0 prune_minimum=0"
	twoTurns := together(user("two"), answer("b"), user("three"), answer("c"))
	check(t, "opencode", []rule{
		{name: "it is off by default", in: outputs(40_004, answer("c")), step: "prune", fates: allKept},
		{name: "saving exactly 20,000 is not enough", in: outputs(40_000, answer("c")), set: on, step: "prune", fates: allKept},
		{name: "one token more prunes the oldest two", in: outputs(40_004, answer("c")), set: on, step: "prune", fates: "read a: offloaded, read b: offloaded", sends: clip.Cleared},
		{name: "it waits for the turn to end", in: outputs(40_004, round("read h", 4)), set: on, step: "prune", fates: allKept, says: "the unfinished turn"},
		{
			name: "it skips errors, and stops at a pruned output", set: eager, step: "prune", fates: "read d: offloaded",
			in: history(user("one"), round("read a", 400), edited(round("read b", 0), func(item *transcript.Item) { item.Text = clip.Cleared }),
				failing(round("read c", 400)), round("read d", 400), twoTurns),
		},
		{
			name: "it stops at a summary", set: eager, step: "prune", fates: "read b: offloaded",
			in: history(user("one"), round("read a", 400), compacted("one", oldSummary("old")), round("read b", 400), twoTurns),
		},
		{
			name: "a message of two texts is one turn", set: eager, step: "prune", fates: allKept,
			in: history(user("one"), round("read a", 400), oneMessage(user("two"), user("and")), answer("b")),
		},
	})
}

// turn is a prompt and an answer of the given size, by opencode's estimate.
func turn(name string, tokens int) part {
	const frame = `[{"role":"user","content":[{"type":"text","text":""}]},{"role":"assistant","content":[{"type":"text","text":""}]}]`
	return together(user(name), sized(answer(name+"!"), 4*tokens-len(frame)-len(name)))
}

func TestOpencodeTail(t *testing.T) {
	three := history(turn("one", 100), turn("two", 100), turn("three", 100), turn("four", 100))
	split := history(user("one"), round("read a", 52_000), round("read b", 40), answer("one!"), turn("two", 1113), turn("three", 5965))
	budget := func(name, set string, window, want int) rule {
		return rule{name: name, in: three, set: "tail_turns=1 " + set, window: window, output: 4000, says: fmt.Sprintf("A budget of %s tokens", view.Number(want))}
	}
	check(t, "opencode", []rule{
		budget("the budget is a quarter of what is usable", "", 40_000, 9000),
		budget("at least 2,000", "", 8000, 2000),
		budget("at most 15,000", "", 200_000, 15_000),
		budget("or 8,000 in 1.17.11", "preset=1.17.11", 200_000, 8000),
		budget("the share is a setting", "tail_percent=10", 40_000, 3600),
		budget("and so is the floor", "tail_min=3000", 8000, 3000),
		{name: "two turns fit, and the third is split", in: split, window: 40_000, output: 4000, context: projected + ", read b, one!, two, two!, three, three!"},
		{name: "a turn that fits exactly is kept", in: three, set: "preserve_recent_tokens=200", context: projected + ", three, three!, four, four!"},
		{name: "one token fewer splits it", in: three, set: "preserve_recent_tokens=199", context: projected + ", three!, four, four!"},
		{name: "1.17.11 keeps two turns, under its own headings", in: three, set: "preset=1.17.11", context: projected + ", three, three!, four, four!", sends: "## Goal"},
		{name: "no turns means no tail", in: three, set: "tail_turns=0", context: projected, sends: "## Objective"},
		{name: "a tail may not start at the first message", in: three, context: projected, says: "may not start at the first message"},
		{name: "even behind another agent's notice", in: history(injected("", "note"), turn("one", 100)), context: projected},
		{name: "a message is never cut", in: history(turn("one", 100), user("two"), round("read a", 80_000)), context: projected, says: "Not even the last message"},
		{name: "a message to continue starts a turn", in: history(turn("one", 100), injected(transcript.Continue, "go on"), answer("ok")), set: "tail_turns=1", context: projected + ", go on, ok"},
		{
			name: "the remains of a split belong to no turn", context: projected + ", two, two!", fates: "one!: summarised, marker: dropped, old: summarised", sends: "- old",
			in: history(turn("one", 100), compacted("one!", injected(transcript.Marker, "marker"), oldSummary("old")), turn("two", 100)),
		},
	})
}

func TestOpencodeNestedCompactions(t *testing.T) {
	marker := injected(transcript.Marker, "marker")
	nested := history(turn("one", 100), turn("two", 100), turn("three", 100), compacted("two", marker, oldSummary("older")),
		turn("four", 100), compacted("three", marker, oldSummary("newer")), turn("five", 100))
	check(t, "opencode", []rule{
		{name: "the older summary is anchored, and the newer lost", in: nested, sends: "- older", omits: "newer", context: projected},
		{name: "a tail that spans a compaction sends it again", in: nested, set: "tail_turns=2", context: projected + ", four, four!, marker, newer, five, five!", omits: "- newer"},
	})
}

func TestOpencodeSummariser(t *testing.T) {
	const headOnly = "tail_turns=0 "
	results := history(user("go"), round("read a", 2000), round("read b", 2007))
	check(t, "opencode", []rule{
		{name: "a result is capped at 2,000 characters", in: results, set: headOnly, step: "cap", sends: "}\n" + filler(2000) + "\n[truncated]", says: "1 long result."},
		{name: "1.17.11 says how many it omitted", in: results, set: headOnly + "legacy_prompt=on", step: "cap", sends: "\n[Tool output truncated for compaction: omitted 7 chars]"},
		{name: "the cap is a setting", in: results, set: headOnly + "result_cap=4", step: "cap", sends: "}\n the\n[truncated]"},
		{name: "errors and prompts are not capped", in: history(sized(user("go"), 3000), failing(round("read a", 3000))), step: "cap", omits: "[truncated]"},
		{name: "nor is the tail, which the summariser never sees", in: history(turn("one", 100), user("two"), round("read a", 3000)), set: "tail_turns=1", sends: filler(3000), omits: "Read `a`"},
		{name: "media become labels", in: history(oneMessage(user("go"), image("a.png")), answer("ok")), fates: "go: summarised, a.png: dropped, ok: summarised", says: "sees only a label for 1 attachment."},
		{name: "a request over the window would fail", in: history(sized(user("go"), 8000), answer("ok")), window: 1000, set: headOnly, says: "would stop with an error"},
	})
}

func TestOpencodeContinue(t *testing.T) {
	refused := history(turn("one", 100), turn("two", 100), oneMessage(user("three"), image("a.png")), round("read a", 40))
	check(t, "opencode", []rule{
		{name: "it goes on even after a final answer", in: answeredAt(170_000), context: projected + ", continue"},
		{name: "a manual compaction waits", in: answeredAt(100), context: projected, says: "waits for the user"},
		{
			name: "a refused turn is replayed, and its work lost", in: refused, set: "overflow=on", context: projected + ", replayed prompt",
			sends: "three\n[Attached image/png: a.png]", omits: "Read `a`", says: "the work of the refused turn is lost",
		},
		{name: "with a tail, its prompt is sent twice", in: refused, set: "overflow=on tail_turns=1", context: projected + ", two, two!, three, a.png, read a, replayed prompt"},
		{name: "with no earlier prompt, attachments get the blame", in: answeredAt(100), set: "overflow=on", context: projected + ", continue", sends: "attachments"},
	})
}

func TestOpencodeNoticesHaveTheRealLengths(t *testing.T) {
	for set, want := range map[string]string{"input_limit=1": "22 100", "overflow=on": "22 429"} {
		in := answeredAt(100)
		sent := mustRun(t, inputAt(in, scaleOf(t, in), in.End(), view.Cut{}), planOf(t, "opencode", set)).last().Entries
		if got := fmt.Sprint(clip.Units(sent[0].Text), clip.Units(sent[2].Text)); got != want {
			t.Errorf("%s: the marker and the prompt have %s characters, want %s", set, got, want)
		}
	}
}
