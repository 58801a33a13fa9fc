package opencode_test

import (
	"fmt"
	"strings"
	"testing"

	. "carryover/core/internal/strategy/strategytest"
	"carryover/core/transcript"
	"carryover/core/view"
)

const version2, checkpoint = "preset=2.2.5 ", "stand-in summary"

// turn2 is a prompt and an answer of the given size, in a checkpoint's tail.
func turn2(name string, tokens int) Part {
	return Together(Sized(User(name), 16-len("[User]: ")), Sized(Answer(name+"!"), 4*tokens-16-len("[Assistant]: ")))
}

func TestTriggerOfVersion2(t *testing.T) {
	exited := Edited(Round("bash a", 0), func(item *transcript.Item) { item.Text = Filler(402) + "\nExited with code 3" })
	after := func(parts ...Part) *transcript.Transcript {
		return History(User("go"), Together(parts...), Usage(1000))
	}
	Check(t, "opencode", []Rule{
		{Name: "it leaves 15%", In: AnsweredAt(170_000), Set: version2, Trigger: Fires(170_000, 170_000), Context: checkpoint},
		{Name: "at least 16,000", In: AnsweredAt(100), Set: version2, Window: 32_000, Trigger: Waits(100, 16_000)},
		{Name: "but not in a small window", In: AnsweredAt(100), Set: version2, Window: 30_000, Trigger: Waits(100, 25_500)},
		{Name: "of the input limit", In: AnsweredAt(100), Set: version2 + "input_limit=120000", Trigger: Waits(100, 102_000)},
		{Name: "or what is configured", In: AnsweredAt(100), Set: version2 + "buffer_tokens=10", Trigger: Waits(100, 199_990)},
		{Name: "if that is under the window", In: AnsweredAt(100), Set: version2 + "buffer_tokens=200000", Trigger: Waits(100, 170_000)},
		{Name: "results count at once", In: after(Round("read a", 400)), Set: version2, Trigger: Waits(1100, 170_000)},
		{Name: "an exit status is rounded apart", In: after(exited), Set: version2, Trigger: Waits(1000+101+5, 170_000)},
		{Name: "an error counts with its JSON", In: after(Failing(Round("read a", 39))), Set: version2, Trigger: Waits(1025, 170_000)},
		{
			Name: "an image counts 1,500", Set: version2, Trigger: Waits(2501, 170_000),
			In: after(Answer("ok"), OneMessage(User("look"), Image("a.png"))),
		},
		{
			Name: "with no reply yet, it estimates all", In: History(User("look")),
			Set: version2 + "system_tokens=100 tools_tokens=20", Trigger: Waits(121, 170_000),
		},
	})
}

func TestTailOfVersion2(t *testing.T) {
	four := History(turn2("one", 100), turn2("two", 100), turn2("three", 100), turn2("four", 100))
	work := Together(OneMessage(User("two"), Image("a.png")), Reply(Thinking("hm", 0), Use("read a", 1251)))
	Check(t, "opencode", []Rule{
		{Name: "turns that fit are kept", In: four, Set: version2 + "keep_tokens=295", Context: checkpoint + ", three, three!, four, four!"},
		{
			Name: "and all of one whose last message fits", In: four, Set: version2 + "keep_tokens=296",
			Context: checkpoint + ", two, two!, three, three!, four, four!",
		},
		{Name: "the last turn stays, however long", In: four, Set: version2 + "keep_tokens=0", Context: checkpoint + ", four, four!"},
		{Name: "and only that, if all would fit", In: four, Set: version2, Context: checkpoint + ", four, four!", Says: "only the last"},
		{Name: "a first turn does not", In: History(turn2("one", 100)), Set: version2, Context: checkpoint, Sends: "## Requirements"},
		{
			Name: "unless the last checkpoint kept some", Set: version2, Context: checkpoint + ", three, three!",
			In: History(turn2("one", 100), turn2("two", 100), Compacted("two", OldSummary("old")), turn2("three", 100)),
		},
		{
			Name: "a checkpoint alone is not compacted", Set: version2 + "prune=on", Fates: AllKept, Says: "never clears",
			In: History(turn2("one", 100), turn2("two", 100), Compacted("two", OldSummary("old"))),
		},
		{
			Name: "what stays loses its reasoning, its images and the end of a result", In: History(turn2("one", 100), work), Set: version2,
			Context: checkpoint + ", two, a.png, read a",
			Sends:   "[Attached image/png: a.png]\n" + `{"filePath":"a"}` + "\n" + Filler(1250) + "\n[truncated]",
		},
	})
}

func TestSummaryRequestOfVersion2(t *testing.T) {
	round := func(name string) Part {
		return Together(Sized(User(name), 4000), Reply(Thinking("hm", 0), Use("read "+name, 20_000)), Sized(Answer(name+"!"), 4000))
	}
	for _, c := range []struct {
		name        string
		usage, room int // in a window of 100,000
		want        string
	}{
		{"all of it, if that leaves 16,000", 83_000, 80_000, "a thinking read a a! b thinking read b b! c c!"},
		{"or else all but the tail", 84_000, 80_000, "a thinking read a a! b thinking read b b!"},
		{"or else as text", 84_000, 18_000, "a read a a! b read b b!"},
		{"with short results, oldest first", 84_000, 15_000, "a read a… a! b read b b!"},
		{"then with none", 84_000, 7800, "a a! b read b… b!"},
		{"then without replies", 84_000, 6500, "a… b b!"},
		{"then without turns", 84_000, 3700, "b…"},
	} {
		in := InputOf(t, History(round("a"), round("b"), User("c"), Answer("c!"), Usage(c.usage)), view.Cut{Window: 100_000})
		var seen []string
		for _, e := range MustRun(t, in, PlanOf(t, "opencode", fmt.Sprint(version2, "buffer_tokens=", 100_000-c.room))).Summary.Seen {
			if e.Text != e.Item.Text {
				seen = append(seen, e.Item.Label+"…")
			} else if e.Item.Kind != transcript.Call {
				seen = append(seen, e.Item.Label)
			}
		}
		if got := strings.Join(seen, " "); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestReasoningThatStartsATailIsLeftOutWithIt(t *testing.T) {
	Check(t, "opencode", []Rule{{
		In:  History(turn2("one", 9), User("two"), Compacted("two", OldSummary("old")), Reply(Thinking("hm", 0), Say("ok")), Usage(190_000)),
		Set: version2, Fates: "two: summarised, old: summarised, thinking: dropped",
	}})
}
