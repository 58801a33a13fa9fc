package claudecode_test

import (
	"strings"
	"testing"

	. "carryover/core/internal/strategy/strategytest"
	"carryover/core/transcript"
	"carryover/core/view"
)

func TestFileReferences(t *testing.T) {
	files := History(User("go"), Round("read a", 4), Round("read b", 4), Round("edit a", 4), Failing(Round("read missing", 4)),
		Round("read c", 4), Round("read d", 4), Round("read e", 4), Round("read f", 4), Answer("ok"))
	named := Edited(Injected("", "compact file reference"), func(item *transcript.Item) { item.Text = `The file "named" was read.` })
	after := func(reference string) *transcript.Transcript {
		return History(Edited(named, func(item *transcript.Item) { item.Text = reference }), User("go"), Answer("ok"))
	}
	picture := func(t *transcript.Transcript) {
		Image("a.png")(t)
		t.Items[len(t.Items)-1].Tool = t.Items[len(t.Items)-2].Tool
	}
	Check(t, "claude-code", []Rule{
		{
			Name:    "five paths return",
			In:      files,
			Context: "stand-in summary, ok" + strings.Repeat(", file reference", 5), Sends: "a was in use", Omits: "b was in use",
		},
		{Name: "but not one that could not be read", In: files, Set: "files=9", Sends: "b was in use", Omits: "missing was in use"},
		{Name: "a reference of ours is read back", In: after("a b.go was in use before the compaction. Its"), Sends: "\na b.go was in use"},
		{Name: "and so is a bare path", In: after("/a b.go"), Sends: "\n/a b.go was in use"},
		{Name: "but no other text", In: after("<system-reminder>\nA file.\n</system-reminder>"), Context: "stand-in summary"},
		{Name: "nor an image", In: History(User("go"), Round("read a.png", 0), picture, Answer("ok")), Context: "stand-in summary, ok"},
		{
			Name: "nor one that the tail reads", Sends: "b was in use", Omits: "a was in use",
			In: History(User("go"), Answer("ok"), User("more"), Reply(Use("read a", 4), Use("edit b", 4))),
		},
		{
			Name: "those that the last compaction named return, and no others from before it", Sends: "named was in use", Omits: "a was in use",
			In: History(User("go"), Reply(Say("reading"), Use("read a", 4)), Compacted("reading", named, OldSummary("old")), Answer("ok")),
		},
	})
}

func TestWhatTheUserDroppedIsNotPutBack(t *testing.T) {
	in := History(User("go"), Injected(transcript.Skill, "skill a"), Round("read b", 4), Round("ExitPlanMode steps", 4), Answer("ok"))
	plan := MustPlan(t, view.Choice{Pins: map[int]bool{1: false, 2: false, 5: false}, File: `{"format":"carryover-strategy","version":1,
		"trigger":"claude-code","steps":["carryover/supersede","carryover/words","carryover/offload","carryover/tail","carryover/notes",
		"claude-code/reattach"]}`})
	result := MustRun(t, InputOf(t, in, view.Cut{}), plan)
	if last := result.Trace.Steps[len(result.Trace.Steps)-1]; last.Brief != "nothing to add" {
		t.Error(last.Note)
	}
}

func TestOrderOfWhatIsPutBack(t *testing.T) {
	setup := func(label string) Part { return Injected(transcript.Setup, label) }
	work := Together(setup("environment"), setup("skill listing"), Injected(transcript.Rules, "CLAUDE.md"), setup("date"),
		Injected("", "nested rules"), User("go"), Injected(transcript.Skill, "skill"), Round("read a", 4), Round("ExitPlanMode steps", 4))
	manual := func(t *transcript.Transcript) { t.Compactions[0].Trigger = "manual" }
	Check(t, "claude-code", []Rule{
		{
			Name:    "files and rules come before the summary; skills, the plan and setup after the tail",
			In:      History(work, Answer("ok"), Usage(170_000)),
			Context: "file reference, CLAUDE.md, date, stand-in summary, ok, skill, plan, skill listing, environment",
		},
		{
			Name:    "after /compact, it all comes after the tail",
			In:      History(work, Answer("ok")),
			Context: "stand-in summary, ok, file reference, skill, plan, skill listing, environment, CLAUDE.md, date",
		},
		{
			Name:    "straight after another /compact, the rules return though the file does not yet have them",
			In:      History(work, Compacted("", OldSummary("old")), manual),
			Context: "stand-in summary, skill, CLAUDE.md, date",
		},
		{
			Name: "a plan in the tail supersedes an older one", Context: "stand-in summary, ExitPlanMode second",
			In: History(User("go"), Round("ExitPlanMode first", 4), Round("ExitPlanMode second", 4)),
		},
	})
}

func TestSkills(t *testing.T) {
	skill := func(name string, characters int) Part { return Sized(Injected(transcript.Skill, name), characters) }
	after := func(parts ...Part) *transcript.Transcript {
		return History(User("go"), Answer("first"), Together(parts...), User("more"), Answer("ok"))
	}
	two := Together(skill("skill old", 20_001), skill("skill new", 20_002))
	Check(t, "claude-code", []Rule{
		{
			Name: "a skill is cut to 20,000 characters, with its notice", In: after(two), Context: "stand-in summary, ok, skill new, skill old",
			Fates: "go: summarised, first: summarised, skill new: shortened, more: summarised",
			Sends: "skill new" + Filler(19_891) + "\n\n[The rest",
		},
		{
			Name: "those that an earlier compaction has cut are not cut again",
			In:   after(skill("invoked skills", 30_000)), Context: "stand-in summary, ok, invoked skills", Omits: "[The rest",
		},
		{Name: "the newest get the room", In: after(two), Set: "skill_tokens=200 skills_total=250", Context: "stand-in summary, ok, skill new"},
		{
			Name: "invoking one again makes it the newest",
			In:   after(two, WithInput(`{"skill":"old"}`, Round("Skill old", 4))), Context: "stand-in summary, ok, skill old, skill new",
		},
		{
			Name: "by the order of the calls, and not of their texts", Context: "stand-in summary, ok, skill old, skill new",
			In: after(skill("skill old", 40),
				Reply(WithInput(`{"skill":"new"}`, Use("Skill new", 4)), WithInput(`{"skill":"old"}`, Use("Skill old", 4))),
				skill("skill new", 40)),
		},
		{
			Name: "each returns by itself at every later compaction",
			In:   after(two, Compacted("", OldSummary("old"), skill("invoked skills", 400))), Context: "stand-in summary, skill new, skill old",
		},
	})
}
