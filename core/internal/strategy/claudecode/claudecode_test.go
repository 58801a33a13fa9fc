package claudecode_test

import (
	"strings"
	"testing"

	. "carryover/core/internal/strategy/strategytest"
	"carryover/core/transcript"
)

func TestTrigger(t *testing.T) {
	Check(t, "claude-code", []Rule{
		{Name: "a window of 200,000 fires at 167,000", In: AnsweredTwiceAt(167_000), Trigger: Fires(167_000, 167_000)},
		{Name: "but never after the first reply", In: AnsweredAt(170_000), Trigger: Waits(170_000, 167_000), Says: "holds a second reply"},
		{Name: "and not one token sooner", In: AnsweredAt(166_999), Trigger: Waits(166_999, 167_000), Says: "That is 1 short"},
		{Name: "2.1.358 uses 400,000 of a million", In: AnsweredAt(100), Window: 1_000_000, Set: release, Trigger: Waits(100, 367_000)},
		{
			Name: "unless told to use it all",
			In:   AnsweredAt(100), Set: release + " window_cap=1m", Window: 1_000_000,
			Trigger: Waits(100, 967_000),
		},
		{Name: "the window can be lowered", In: AnsweredAt(100), Set: "window_cap=100k", Trigger: Waits(100, 67_000)},
		{Name: "a small output limit leaves more room", In: AnsweredAt(100), Output: 8000, Trigger: Waits(100, 179_000)},
		{Name: "a large one reserves only 20,000", In: AnsweredAt(100), Output: 64_000, Trigger: Waits(100, 167_000)},
		{
			Name: "the reserve and the buffer are settings",
			In:   AnsweredAt(100), Set: "output_reserve=5000 buffer=1000",
			Trigger: Waits(100, 194_000),
		},
		{Name: "a percentage lowers the trigger", In: AnsweredAt(100), Set: "trigger_percent=50", Trigger: Waits(100, 90_000)},
		{Name: "but never raises it", In: AnsweredAt(100), Set: "trigger_percent=99", Trigger: Waits(100, 167_000)},
		{
			Name: "a percentage lifts the cap of 400,000",
			In:   AnsweredAt(100), Window: 1_000_000, Set: release + " trigger_percent=50", Trigger: Waits(100, 490_000),
		},
		{
			Name: "but not one that was set",
			In:   AnsweredAt(100), Window: 1_000_000, Set: release + " trigger_percent=50 window_cap=420k", Trigger: Waits(100, 200_000),
		},
		{
			Name: "a reply's later rows count in place of a smaller output",
			In:   History(User("go"), Reply(Thinking("hm", 0), Say(strings.Repeat("a ", 1000))), Usage(1000)), Trigger: Waits(1700, 167_000),
		},
		{
			Name: "in older releases, 24,000 characters since add 6,000", Set: "weigh_characters=off",
			In: History(User("go"), Round("read a", 24_000), Usage(1000)), Trigger: Waits(7000, 167_000),
		},
		{
			Name: "and a reply counts only by its usage", Set: "weigh_characters=off",
			In: History(User("go"), Reply(Say("first"), Use("read a", 0)), Usage(1000)), Trigger: Waits(1000, 167_000),
		},
		{
			Name: "the usage stored on a kept tail is not the current size",
			In:   History(User("go"), Answer("ok"), Usage(170_000), Compacted("ok", OldSummary("old"))), Says: "no size is recorded here",
		},
		{
			Name: "a request over the window is refused, and compacts",
			In: History(User("go"),
				Edited(Round("read a", 0), func(item *transcript.Item) { item.Text = strings.Repeat("1 ", 40_000) }), Usage(1000)),
			Window: 60_000, Set: "weigh_characters=off",
			Trigger: Fires(21_000, 27_000), Says: "next request is refused",
		},
		{
			Name:    "an image counts as 2,000 tokens, whatever its size",
			In:      History(User("go"), Answer("ok"), Usage(1000), Image("a.png")),
			Trigger: Waits(1000+2000, 167_000),
		},
		{
			Name: "a window under the reserves has no room",
			In:   AnsweredTwiceAt(100), Window: 8000,
			Trigger: Fires(100, 0), Says: "before every request",
		},
	})
}

// The real agent was sent each text, and fired so many tokens sooner: with Sonnet 4.6, and with Opus 5.6.
func TestNewTextIsWeighedByItsCharacters(t *testing.T) {
	var rules []Rule
	for unit, added := range map[string][2]int{
		"abc ": {91, 111}, "aBc ": {216, 275}, "1234 ": {212, 212}, "a\r\n": {199, 191}, "a_b ": {263, 265}, "a\t\t": {84, 76},
		"aéa ": {313, 297}, "яя ": {89, 89}, "潮潮 ": {219, 219}, "あ ": {82, 82}, "조 ": {136, 136}, "🌊⚓ ": {281, 281},
		"α ": {79, 79}, "ب ": {77, 77}, "क ": {95, 95},
		strings.Repeat("a", 40) + " ": {1609, 2075}, strings.Repeat("A", 40) + " ": {2153, 3461}, strings.Repeat(".", 40) + " ": {895, 973},
	} {
		for i, model := range []string{"claude-sonnet-4-6", "claude-opus-5-6"} {
			in := History(Model(model), User("go"), Answer("ok"), Usage(1000), User(strings.Repeat(unit, 100)))
			rules = append(rules, Rule{Name: model + " " + unit, In: in, Trigger: Waits(1000+added[i], 167_000)})
		}
	}
	Check(t, "claude-code", rules)
}

func TestOffload(t *testing.T) {
	pair := func(tool string, limit int) *transcript.Transcript {
		return History(User("go"), Round(tool+" small", limit), Round(tool+" large", limit+1))
	}
	failed := func(name string, characters int) Part {
		return Edited(Failing(Round("bash "+name, 0)), func(item *transcript.Item) {
			item.Text = "Exit code 1" + Filler(characters-12) + "."
		})
	}
	const alreadyCut = "\n\n... [900 characters truncated] ...\n\n"
	Check(t, "claude-code", []Rule{
		{
			Name: "a command keeps 30,000 bytes",
			In:   pair("bash", 30_000),
			Step: "offload", Fates: "bash large: offloaded", Sends: "line 5 of session.jsonl",
		},
		{
			Name: "however few characters they are", Step: "offload", Fates: "bash a: offloaded",
			In: History(User("go"), Edited(Round("bash a", 0), func(item *transcript.Item) { item.Text = strings.Repeat("я", 15_001) })),
		},
		{Name: "a search keeps 20,000", In: pair("grep", 20_000), Step: "offload", Fates: "grep large: offloaded"},
		{Name: "another tool keeps 50,000", In: pair("mcp", 50_000), Step: "offload", Fates: "mcp large: offloaded"},
		{Name: "a read is exempt", In: pair("read", 80_000), Step: "offload", Fates: AllKept},
		{
			Name: "each limit is a setting", Set: "shell_limit=500 search_limit=600 result_limit=700 preview=8", Step: "offload",
			In:    History(User("go"), Round("bash a", 501), Round("grep b", 601), Round("mcp c", 701), Round("mcp d", 700)),
			Fates: "bash a: offloaded, grep b: offloaded, mcp c: offloaded", Sends: ":\n the the\n...\n</persisted-output>",
		},
		{Name: "a preview is never longer than its result", In: pair("bash", 1000), Set: "shell_limit=1000", Step: "offload", Fates: AllKept},
		{
			Name: "a failed command keeps both ends",
			In:   History(User("go"), failed("a", 11_024), failed("b", 11_025)),
			Step: "offload", Fates: "bash b: shortened", Sends: "Exit code 1" + Filler(4989) + "\n\n... [1025 characters truncated] ...\n\n",
			Says: "Shrank the output of 1 failed command",
		},
		{
			Name: "which is all that is left under a higher limit", Set: "shell_error_limit=30k", In: History(User("go"), failed("a", 90_000)),
			Step: "offload", Fates: "bash a: shortened", Sends: "[59988 characters truncated]",
		},
		{
			Name: "of its first 30,000 bytes only",
			In:   History(User("go"), Edited(failed("a", 40_000), func(item *transcript.Item) { item.Text += "the real end" })),
			Step: "offload", Sends: "[20011 characters truncated]", Omits: "the real end",
		},
		{
			Name: "one that Claude Code has cut is not cut again", Set: "shell_error_limit=100", Step: "offload", Fates: AllKept,
			In: History(User("go"), Edited(Failing(Round("bash a", 100)), func(item *transcript.Item) { item.Text += alreadyCut })),
		},
		{
			Name: "parallel results have no combined cap", Step: "offload", Fates: AllKept,
			In: History(User("go"), Reply(Use("bash a", 28_000), Use("bash b", 28_000), Use("bash c", 28_000))),
		},
	})
}

func TestClear(t *testing.T) {
	oldest := func(call string, characters int) *transcript.Transcript {
		return History(User("go"), Round(call, characters), Round("read b", 80_000), Round("read c", 80_000), Answer("ok"))
	}
	const small = "clear_protect=100 clear_minimum=100"
	Check(t, "claude-code", []Rule{
		{
			Name: "all but the newest 40,000 tokens go",
			In:   oldest("read a", 80_000),
			Step: "clear", Fates: "read a: offloaded", Sends: "[Old tool result content cleared]",
		},
		{Name: "unless that saves under 20,000", In: oldest("read a", 79_996), Step: "clear", Fates: AllKept, Says: "would save 19,999"},
		{Name: "2.1.358 never clears", In: oldest("read a", 80_000), Set: "preset=2.1.358", Step: "clear", Fates: AllKept},
		{
			Name: "plans, skills and other tools are spared", Set: small, Step: "clear",
			In: History(User("go"), Round("todo a", 400), Round("Skill b", 400), Round("mcp c", 400), Round("edit d", 400),
				Round("grep e", 400), Round("bash f", 400), Round("WebSearch g", 400), Round("read h", 400), Answer("ok")),
			Fates: "edit d: offloaded, grep e: offloaded, bash f: offloaded, WebSearch g: offloaded",
		},
		{
			Name: "a result not yet read is spared",
			In:   History(User("go"), Round("read a", 4000)), Set: small,
			Step: "clear", Fates: AllKept, Says: "has yet to read",
		},
		{Name: "few results are said to be protected", In: AnsweredAt(100), Set: "clear_minimum=0", Says: "the newest 40,000 are never cleared"},
		{
			Name: "enough clearing avoids the summary",
			In:   oldest("read a", 80_000), Window: 80_000,
			Fates: "read a: offloaded", Says: "no summary is needed",
		},
		{
			Name: "too little does not, and what was cleared is lost", In: oldest("read a", 80_000), Window: 70_000,
			Fates: "go: summarised, read a: dropped, read b: summarised, read c: summarised",
		},
	})
}

func TestTail(t *testing.T) {
	const bare = "files=0 clear=off "
	fiveRounds := History(User("go"), Sized(Answer("long"), 320_000), Round("read a", 20_000), Round("read b", 20_000),
		Round("read c", 20_000), Round("read d", 20_000), Round("read e", 400))
	waiting := History(User("go"), Round("read a", 40), Answer("It was a typo."), Usage(170_000), User("next"))
	refilled := func(between ...Part) *transcript.Transcript {
		return History(User("go"), Round("read a", 4), Compacted("", OldSummary("old")), Together(between...), Round("read z", 4), Usage(170_000))
	}
	Check(t, "claude-code", []Rule{
		{
			Name: "the last reply stays with all that follows",
			In: History(User("go"), Round("read a", 40),
				Reply(Thinking("hm", 0), Say("now"), Use("read b", 40), Use("read c", 40)), Injected("", "note")),
			Set:     bare,
			Context: "stand-in summary, thinking, now, read b, read c, note", Fates: "go: summarised, read a: summarised", Omits: "Carry on",
		},
		{
			Name: "a waiting prompt stays, unseen by the summariser",
			In:   waiting, Set: bare,
			Context: "stand-in summary, It was a typo., next", Omits: "User: next",
		},
		{Name: "but the reply before it is seen", In: waiting, Set: bare, Sends: "The agent last said: It was a typo."},
		{
			Name: "so is one that follows a prompt", Set: bare, Sends: "The agent last said: two", Context: "stand-in summary, two",
			In: History(User("go"), Answer("one"), User("more"), Answer("two")),
		},
		{
			Name: "and not one that follows a result", Set: bare, Omits: "The agent last said: two", Context: "stand-in summary, two",
			In: History(User("go"), Round("read a", 4), Answer("two")),
		},
		{
			Name: "nor one of over 15,000 tokens", Set: bare, Omits: "The agent last said: two", Context: "stand-in summary, two",
			In: History(User("go"), Answer("one"), User("more"), Sized(Answer("two"), 60_004)),
		},
		{Name: "older releases keep none", In: AnsweredTwiceAt(100), Set: "preset=2.1.29", Context: "stand-in summary"},
		{Name: "the only reply is not kept", In: AnsweredAt(100), Context: "stand-in summary", Says: "only one reply"},
		{
			Name: "nor any, if the context refills within two replies", Set: bare, Context: "stand-in summary", Says: "filled up again",
			In: refilled(Round("read b", 4)),
		},
		{Name: "or within one", Set: bare, In: refilled(), Context: "stand-in summary", Says: "filled up again"},
		{Name: "three are enough", Set: bare, In: refilled(Round("read b", 4), Round("read c", 4)), Context: "stand-in summary, read z"},
		{Name: "and so is a new turn", Set: bare, In: refilled(Answer("done"), User("more")), Context: "stand-in summary, read z"},
		{Name: "an automatic compaction says to carry on", In: waiting, Sends: "Carry on"},
		{
			Name: "a request 12,000 over moves three rounds of 5,000",
			In:   fiveRounds, Set: bare + "buffer=0", Window: 89_400,
			Context: "stand-in summary, read b, read c, read d, read e", Says: "the last 4 replies",
		},
		{
			Name: "the instruction counts towards that",
			In:   fiveRounds, Set: bare + "instruction=0", Window: 100_100,
			Context: "stand-in summary, read e",
		},
		{
			Name: "several passes are shown as one",
			In:   fiveRounds, Set: bare, Window: 40_000,
			Context: "stand-in summary, read e", Says: "several passes",
		},
		{
			Name:  "a second compaction never reads the original history",
			In:    History(User("forgotten"), Answer("one"), Compacted("one", OldSummary("remembered")), User("more"), Answer("two")),
			Set:   bare,
			Omits: "forgotten", Sends: "remembered", Context: "stand-in summary, two",
		},
		{
			Name:    "back to back, no tail is kept",
			In:      History(User("go"), Answer("one"), Compacted("one", OldSummary("old"))),
			Context: "stand-in summary",
		},
		{
			Name:    "prompts kept by Codex do not await a reply",
			In:      History(User("go"), Answer("one"), Compacted("", User("kept"), Ciphertext), User("new")),
			Context: "stand-in summary, new", Fates: "kept: summarised, ciphertext: dropped", Sends: "in an encrypted summary",
		},
		{Name: "a lone prompt is left alone", In: History(User("go")), Context: "go", Says: "no earlier conversation"},
	})
}
