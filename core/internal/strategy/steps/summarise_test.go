package steps_test

import (
	"strings"
	"testing"

	"carryover/core/internal/compact"
	. "carryover/core/internal/strategy/strategytest"
	"carryover/core/transcript"
	"carryover/core/view"
)

func TestTheRecordedSummaryIsUsedAtItsOwnCutAlone(t *testing.T) {
	in := History(User("go"), Round("read a", 400), Answer("ok"), Compacted("ok", OldSummary("so far")), Answer("done"))
	for _, c := range []struct {
		name, strategy string
		point          transcript.Point
		author         view.Author
		warning        string
	}{
		{"with the tail that its agent kept", "claude-code", in.Before(0), view.Recorded, ""},
		{"without that tail", "codex", in.Before(0), view.Recorded, "does not cover 1 item"},
		{"at another cut", "codex", in.End(), view.StandIn, "no readable summary at this cut"},
	} {
		plan := MustPlan(t, view.Choice{Strategy: c.strategy, Summariser: view.Recorded})
		got := MustRun(t, InputAt(in, ScaleOf(t, in), c.point, view.Cut{}), plan).Summary
		warned := strings.Join(got.Warnings, " ")
		if got.Author != c.author || (got.Text == "so far") != (c.author == view.Recorded) {
			t.Errorf("%s: got the %s %q", c.name, got.Name(), got.Text)
		}
		if !strings.Contains(warned, c.warning) || c.warning == "" && warned != "" {
			t.Errorf("%s: got the warning %q, want %q", c.name, warned, c.warning)
		}
	}
}

func TestAnAnswerFitsOnlyItsOwnRequest(t *testing.T) {
	answered := func(prompt string, answers map[string]string) *compact.Summary {
		plan := MustPlan(t, view.Choice{Strategy: "codex", Summariser: view.Model, Answers: answers})
		return MustRun(t, InputOf(t, History(User(prompt), Answer("ok")), view.Cut{}), plan).Summary
	}
	answers := map[string]string{answered("go", nil).RequestID(): "It went."}
	if got := answered("go", answers); got.Text != "It went." || got.Author != view.Model || !got.Answered {
		t.Errorf("its own request got %+v", got)
	}
	if got := answered("stop", answers); got.Author != view.StandIn || len(got.Warnings) != 1 {
		t.Errorf("another request got %+v", got)
	}
}

func TestNoPartOfASummaryIsLeftOutInSilence(t *testing.T) {
	const notes = "The ferry's timetable is mended, and its tests pass."
	const quoting = notes + " Each method now starts with:\n<summary>\nWhat it does.\n</summary>\nNever edit the fares."
	for _, c := range []struct{ name, answer, want, warning string }{
		{"one byte", "x", "x", ""},
		{"a model's thinking and tags", "<analysis>" + notes + " Hm.</analysis>\n<summary>\n" + notes + "\n</summary>", notes, ""},
		{"a fence around those", "```xml\n<think>Hm.</think>\n<summary>" + notes + "</summary>\n```", notes, ""},
		{"words after the tags", "<summary>" + notes + "</summary>\nNever push.", notes, "not the 11 characters outside"},
		{"words before the fence", "Never push.\n```\n# State\n" + notes + "\n```", "# State\n" + notes, "not the 11 characters outside"},
		{"a summary that quotes the tags", quoting, quoting, ""},
	} {
		plan := MustPlan(t, view.Choice{Strategy: "codex", Summary: c.answer})
		got := MustRun(t, InputOf(t, History(User("go"), Answer("ok")), view.Cut{}), plan).Summary
		warned := strings.Join(got.Warnings, " ")
		if got.Text != c.want || !strings.Contains(warned, c.warning) || c.warning == "" && warned != "" {
			t.Errorf("%s: got %q, with the warning %q", c.name, got.Text, warned)
		}
	}
}
