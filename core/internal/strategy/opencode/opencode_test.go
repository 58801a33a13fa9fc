package opencode_test

import (
	"fmt"
	"testing"

	"carryover/core/internal/compact"
	"carryover/core/internal/strategy/opencode"
	. "carryover/core/internal/strategy/strategytest"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

const projected = "compaction marker, stand-in summary"

func TestTrigger(t *testing.T) {
	const limited = "input_limit=272000 "
	Check(t, "opencode", []Rule{
		{
			Name: "reserved is ignored without an input limit",
			In:   AnsweredAt(36_000), Set: "reserved=15000", Window: 40_000, Output: 4000,
			Trigger: Fires(36_000, 36_000),
		},
		{Name: "one token fewer does not fire", In: AnsweredAt(35_999), Window: 40_000, Output: 4000, Trigger: Waits(35_999, 36_000)},
		{Name: "the reply gets at most 32,000", In: AnsweredAt(100), Output: 64_000, Trigger: Waits(100, 168_000)},
		{Name: "which is a setting", In: AnsweredAt(100), Output: 64_000, Set: "output_cap=50k", Trigger: Waits(100, 150_000)},
		{
			Name: "an input limit reserves 20,000",
			In:   AnsweredAt(100), Set: limited, Window: 400_000, Output: 128_000,
			Trigger: Waits(100, 252_000),
		},
		{Name: "which is one too", In: AnsweredAt(100), Set: limited + "reserved_cap=2000", Trigger: Waits(100, 270_000)},
		{Name: "or the reply's size, if less", In: AnsweredAt(100), Output: 4000, Set: limited, Trigger: Waits(100, 268_000)},
		{Name: "or exactly what is configured", In: AnsweredAt(100), Output: 4000, Set: limited + "reserved=30000", Trigger: Waits(100, 242_000)},
		{Name: "the count lags one step", In: History(User("go"), Round("read a", 40_000), Usage(167_999)), Trigger: Waits(167_999, 168_000)},
		{
			Name:    "until the provider refuses",
			In:      History(User("go"), Round("read a", 160_000), Usage(167_999)),
			Trigger: Fires(167_999, 168_000), Says: "next request is refused",
		},
	})
}

func TestEstimate(t *testing.T) {
	if compact.Quarter(3653) != 913 || compact.Quarter(3654) != 914 {
		t.Errorf("got %d and %d, want 913 and 914: halves round up", compact.Quarter(3653), compact.Quarter(3654))
	}
	const call = `{"type":"tool-call","toolCallId":"c1","toolName":"read","input":{"filePath":"a"}}]},` +
		`{"role":"tool","content":[{"type":"tool-result","toolCallId":"c1","toolName":"read","output":`
	withMedia := func(t *transcript.Transcript) {
		result := t.Items[len(t.Items)-1]
		Edited(Image("a.png"), func(item *transcript.Item) { item.Tool, item.Request = result.Tool, result.Request })(t)
	}
	for _, c := range []struct {
		in   Part
		json string
	}{
		{Together(User("hi"), Reply(Thinking("hm", 0), Say("ok"), Use("read a", 4))),
			`[{"role":"user","content":[{"type":"text","text":"hi"}]},` +
				`{"role":"assistant","content":[{"type":"reasoning","text":"hm"},{"type":"text","text":"ok"},` +
				call + `{"type":"text","value":" the"}}]}]`},
		{Failing(Round("read a", 4)), `[{"role":"assistant","content":[` + call + `{"type":"error-text","value":" the"}}]}]`},
		{Together(Round("read a", 4), withMedia), `[{"role":"assistant","content":[` + call +
			`{"type":"content","value":[{"type":"text","text":" the"},{"type":"media","mediaType":"image/png","data":"AAAA"}]}}]}]`},
		{User("<é😀&>\"\\\n\x01"), `[{"role":"user","content":[{"type":"text","text":"<é😀&>\"\\\n\u0001"}]}]`},
		{OneMessage(User("hi"), Image("a.png")), `[{"role":"user","content":[{"type":"text","text":"hi"},` +
			`{"type":"file","mediaType":"image/png","filename":"a.png","data":"data:image/png;base64,AAAA"}]}]`},
	} {
		in, length := History(c.in), len("[")
		for _, m := range opencode.Messages(EntriesOf(t, in)) {
			length += opencode.Length(m)
		}
		if length != clip.Units(c.json) {
			t.Errorf("got %d characters, want the %d of %s", length, clip.Units(c.json), c.json)
		}
	}
}

func TestPrune(t *testing.T) {
	outputs := func(oldest int, later ...Part) *transcript.Transcript {
		parts := []Part{User("one"), Round("skill s", 8000), Round("read a", oldest)}
		for _, name := range "bcdef" {
			parts = append(parts, Round("read "+string(name), 40_000))
		}
		return History(Together(parts...), Answer("a"), User("two"), Round("read g", 48_000), Answer("b"), User("three"), Together(later...))
	}
	const on, eager = "prune=on", "prune=on prune_protect=0 prune_minimum=0"
	twoTurns := Together(User("two"), Answer("b"), User("three"), Answer("c"))
	Check(t, "opencode", []Rule{
		{Name: "it is off by default", In: outputs(40_004, Answer("c")), Step: "prune", Fates: AllKept},
		{Name: "saving exactly 20,000 is not enough", In: outputs(40_000, Answer("c")), Set: on, Step: "prune", Fates: AllKept},
		{
			Name: "one token more prunes the oldest two",
			In:   outputs(40_004, Answer("c")), Set: on,
			Step: "prune", Fates: "read a: offloaded, read b: offloaded", Sends: clip.Cleared,
		},
		{
			Name: "it waits for the turn to end",
			In:   outputs(40_004, Round("read h", 4)), Set: on,
			Step: "prune", Fates: AllKept, Says: "the unfinished turn",
		},
		{
			Name: "which it does not while its answer sets off a compaction",
			In:   outputs(40_004, Answer("c"), Usage(168_000)), Set: on,
			Step: "prune", Fates: AllKept,
		},
		{
			Name: "nor at a message to go on", Set: eager, Step: "prune", Fates: AllKept,
			In: History(User("one"), Round("read a", 400), twoTurns, Injected(transcript.Continue, "go on"), Round("read b", 4)),
		},
		{
			Name: "it skips errors, and stops at a pruned output", Set: eager, Step: "prune", Fates: "read d: offloaded",
			In: History(User("one"), Round("read a", 400), Edited(Round("read b", 0), func(item *transcript.Item) { item.Text = clip.Cleared }),
				Failing(Round("read c", 400)), Round("read d", 400), twoTurns),
		},
		{
			Name: "it stops at a summary", Set: eager, Step: "prune", Fates: "read b: offloaded",
			In: History(User("one"), Round("read a", 400), Compacted("one", OldSummary("old")), Round("read b", 400), twoTurns),
		},
		{
			Name: "a message of two texts is one turn", Set: eager, Step: "prune", Fates: AllKept,
			In: History(User("one"), Round("read a", 400), OneMessage(User("two"), User("and")), Answer("b")),
		},
	})
}

func TestTail(t *testing.T) {
	three := History(Turn("one", 100), Turn("two", 100), Turn("three", 100), Turn("four", 100))
	split := History(User("one"), Round("read a", 52_000), Round("read b", 40), Answer("one!"), Turn("two", 1113), Turn("three", 5965))
	budget := func(name, set string, window, want int) Rule {
		says := fmt.Sprintf("of the %s tokens", view.Number(want))
		return Rule{Name: name, In: three, Set: "tail_turns=1 " + set, Window: window, Output: 4000, Says: says}
	}
	Check(t, "opencode", []Rule{
		budget("the budget is a quarter of what is usable", "", 40_000, 9000),
		budget("at least 2,000", "", 8000, 2000),
		budget("at most 15,000", "", 200_000, 15_000),
		budget("or 8,000 in 1.17.11", "preset=1.17.11", 200_000, 8000),
		budget("the share is a setting", "tail_percent=10", 40_000, 3600),
		budget("and so is the floor", "tail_min=3000", 8000, 3000),
		{
			Name: "two turns fit, and the third is split",
			In:   split, Window: 40_000, Output: 4000,
			Context: projected + ", read b, one!, two, two!, three, three!",
		},
		{
			Name: "a turn that fits exactly is kept",
			In:   three, Set: "preserve_recent_tokens=200",
			Context: projected + ", three, three!, four, four!",
		},
		{Name: "one token fewer splits it", In: three, Set: "preserve_recent_tokens=199", Context: projected + ", three!, four, four!"},
		{
			Name: "1.17.11 keeps two turns, under its own headings",
			In:   three, Set: "preset=1.17.11",
			Context: projected + ", three, three!, four, four!", Sends: "## Goal",
		},
		{Name: "no turns means no tail", In: three, Set: "tail_turns=0", Context: projected, Sends: "## Objective"},
		{Name: "a tail may not start at the first message", In: three, Context: projected, Says: "never keeps all of it"},
		{Name: "even behind another agent's notice", In: History(Injected("", "note"), Turn("one", 100)), Context: projected},
		{
			Name:    "a message is never cut",
			In:      History(Turn("one", 100), User("two"), Round("read a", 80_000)),
			Context: projected, Says: "Not even the last message",
		},
		{
			Name: "a message to continue starts a turn",
			In:   History(Turn("one", 100), Injected(transcript.Continue, "go on"), Answer("ok")), Set: "tail_turns=1",
			Context: projected + ", go on, ok",
		},
		{
			Name:    "the remains of a split belong to no turn",
			In:      History(Turn("one", 100), Compacted("one!", Injected(transcript.Marker, "marker"), OldSummary("old")), Turn("two", 100)),
			Context: projected + ", two, two!", Fates: "one!: summarised, marker: dropped, old: summarised", Sends: "- old",
		},
	})
}

func TestNestedCompactions(t *testing.T) {
	marker := Injected(transcript.Marker, "marker")
	nested := History(Turn("one", 100), Turn("two", 100), Turn("three", 100), Compacted("two", marker, OldSummary("older")),
		Turn("four", 100), Compacted("three", marker, OldSummary("newer")), Turn("five", 100))
	Check(t, "opencode", []Rule{
		{Name: "the older summary is anchored, and the newer lost", In: nested, Sends: "- older", Omits: "newer", Context: projected},
		{
			Name: "a tail that spans a compaction sends it again",
			In:   nested, Set: "tail_turns=2",
			Context: projected + ", four, four!, marker, newer, five, five!", Omits: "- newer",
		},
	})
}

func TestTheEmptyMessageOfARefusedRequestCountsAsOne(t *testing.T) {
	refused := func(tail string) Part {
		return Together(Compacted(tail, Injected(transcript.Marker, "marker"), OldSummary("old")),
			func(t *transcript.Transcript) { t.Compactions[0].KeepsRefused = true })
	}
	Check(t, "opencode", []Rule{
		{
			Name:    "so what follows it is not the first message",
			In:      History(Turn("one", 100), refused(""), Turn("two", 100)),
			Context: projected + ", two, two!",
		},
		{
			Name: "and a tail that starts at it holds the compaction that it set off",
			In:   History(Turn("one", 100), Turn("two", 100), refused("two"), Turn("three", 100)), Set: "preserve_recent_tokens=101",
			Context: projected + ", marker, old, three, three!",
		},
	})
}

func TestSummariser(t *testing.T) {
	const headOnly = "tail_turns=0 "
	results := History(User("go"), Round("read a", 2000), Round("read b", 2007))
	Check(t, "opencode", []Rule{
		{
			Name: "a result is capped at 2,000 characters",
			In:   results, Set: headOnly,
			Step: "cap", Sends: "}\n" + Filler(2000) + "\n[truncated]", Says: "1 long result.",
		},
		{
			Name: "1.17.11 says how many it omitted",
			In:   results, Set: headOnly + "legacy_prompt=on",
			Step: "cap", Sends: "\n[Tool output truncated for compaction: omitted 7 chars]",
		},
		{Name: "the cap is a setting", In: results, Set: headOnly + "result_cap=4", Step: "cap", Sends: "}\n the\n[truncated]"},
		{
			Name: "errors and prompts are not capped",
			In:   History(Sized(User("go"), 3000), Failing(Round("read a", 3000))),
			Step: "cap", Omits: "[truncated]",
		},
		{
			Name: "nor is the tail, which the summariser never sees",
			In:   History(Turn("one", 100), User("two"), Round("read a", 3000)), Set: "tail_turns=1",
			Sends: Filler(3000), Omits: "Read `a`",
		},
		{
			Name:  "media become labels",
			In:    History(OneMessage(User("go"), Image("a.png")), Answer("ok")),
			Fates: "go: summarised, a.png: dropped, ok: summarised", Says: "sees only the name of 1 attachment.",
		},
		{
			Name:    "a summary alone is summarised again",
			In:      History(Turn("one", 100), Compacted("", Injected(transcript.Marker, "marker"), OldSummary("old"))),
			Context: projected, Fates: "marker: dropped, old: summarised",
		},
		{
			Name: "a request over the window would fail",
			In:   History(Sized(User("go"), 8000), Answer("ok")), Set: headOnly, Window: 1000,
			Says: "would stop with an error",
		},
	})
}

func TestContinue(t *testing.T) {
	Refused := History(Turn("one", 100), Turn("two", 100), OneMessage(User("three"), Image("a.png")), Round("read a", 40))
	Check(t, "opencode", []Rule{
		{Name: "it goes on even after a final answer", In: AnsweredAt(170_000), Context: projected + ", continue"},
		{Name: "a manual compaction waits", In: AnsweredAt(100), Context: projected, Says: "waits for you"},
		{
			Name: "a refused turn is replayed, and its work lost", In: Refused, Set: "overflow=on",
			Context: projected + ", replayed prompt, replayed attachment",
			Sends:   "three\n[Attached image/png: a.png]", Omits: "Read `a`", Says: "the work of the refused turn is lost",
		},
		{
			Name: "with a tail, its prompt is sent twice",
			In:   Refused, Set: "overflow=on tail_turns=1",
			Context: projected + ", two, two!, three, a.png, read a, replayed prompt, replayed attachment",
		},
		{
			Name: "a message to go on is replayed as one",
			In:   History(Turn("one", 100), Injected(transcript.Continue, "go on"), Round("read a", 40)), Set: "overflow=on",
			Context: projected + ", go on",
		},
		{
			Name: "with no earlier prompt, attachments get the blame",
			In:   AnsweredAt(100), Set: "overflow=on",
			Context: projected + ", continue", Sends: "attachments",
		},
	})
}

func TestNoticesHaveTheRealLengths(t *testing.T) {
	for set, want := range map[string]string{"input_limit=1": "22 100", "overflow=on": "22 429"} {
		in := AnsweredAt(100)
		sent := LastStage(MustRun(t, InputOf(t, in, view.Cut{}), PlanOf(t, "opencode", set))).Entries
		if got := fmt.Sprint(clip.Units(sent[0].Text), clip.Units(sent[2].Text)); got != want {
			t.Errorf("%s: the marker and the prompt have %s characters, want %s", set, got, want)
		}
	}
}
