package audit

import (
	"strings"
	"testing"

	. "carryover/core/internal/facts/factstest"
)

func TestWhatASummaryQuietlyDrops(t *testing.T) {
	const (
		task  = "Tidy the orchard's ledger."
		plan  = "Implement the following plan:\n\n# Tidy the orchard ledger\n\n1. Mend the dates.\n2. Archive duplicate invoices under attic."
		fixes = "Possible fixes:\n1. Lock the spreadsheet overnight"
		rows  = "| Check | Worth it? | Why |\n|---|---|---|\n| Leap years | No | The calendar library covers them. |\n| Dates | Yes | Odd. |"
	)
	refused := Failing(Read("a.go", "The user rejected permission to use this specific tool call."))
	said := func(prompt, reply string) []Part {
		return []Part{User(task), Edit("b.go"), Say("OK."), User(prompt), Edit("a.go"), Say(reply)}
	}
	stopped := func(words string) []Part { return []Part{User(task), refused, User(words), Edit("a.go"), Say("OK.")} }
	told := func(report string) []Part { return []Part{User(task), Say(report)} }
	earlier := func(message string) []Part {
		return []Part{Compacted(english + "6. All user messages:\n   - \"" + message + "\"\n"), Edit("a.go")}
	}
	for _, c := range []struct {
		name          string
		in            []Part
		kept          string // by the summary
		lost, lacking string
	}{
		{"a way of working", said("Add the totals, including a changelog entry.", "Done."), "", "changelog entry", ""},
		{"a fact about the user's world", said("Our accountant opens everything in a spreadsheet.", "Done."), "", "accountant", ""},
		{"an opinion, with what it is about", said("A popup for each crate? That feels noisy to me.", "Done."), "", "A popup for each", ""},
		{"a rule within a guess", said("I think this breaks the rule that a row must not be wider than its page.", "Done."), "", "wider", ""},
		{
			"a paragraph of its own", said("It is old. Very. Sorry.\n\nThe printer only takes plain ASCII.\n\nIt is my own. It is late.", "OK."),
			"", "printer", "",
		},
		{"what it has to do", said("Add the totals. It needs to print without colour.", "Done."), "", "colour", ""},
		{"not a bug that is reported", said("The report won't open. No rows appear. Our build fails.", "Done."), "", "", ""},
		{"a habit, asked for politely", said("can you paste the raw totals each time?", "Done."), "", "raw totals", ""},
		{"not a polite request for one step", said("can you write a check, which should fail for empty crates?", "Done."), "", "", ""},
		{
			"nor the agent's own advice, typed back later",
			append(told("Recommendations:\n1. Totals should be cached per orchard"), User("Hm."), Say("Yes?"),
				User("Totals should be cached per orchard"), Edit("a.go"), Say("Done.")),
			"", "", "",
		},
		{"a way that would not help", told("These files are corrupt - retrying won't help:\n\n1. It is cut short"), "", "retrying", ""},
		{"not a symptom", told("The file is corrupt, so printing the help page does not work."), "", "", ""},
		{"not a request for one step", said("Fix the typo in the title of the report.", "Done."), "", "", ""},
		{"nor news that stops a call", []Part{User(task), refused, User("oh, the dates are broken again?"), Say("No.")}, "", "", ""},
		{"nor words that steer that step", stopped("delete the copy first, or it will clash"), "", "", ""},
		{"nor an open request that says nothing", append(told("It timed out."), User("Try again"), Edit("a.go")), "", "", ""},
		{"but a reason for the refusal", stopped("not there, because auditors read it"), "", "auditors", ""},
		{"even with no cue", stopped("The share is open to auditors."), "", "auditors", ""},
		{"and a wish that comes with it", []Part{User(task), refused, User("can we archive old invoices?"), Say("No.")}, "", "archive", ""},
		{"nor a guess", said("I'd imagine the ledger has some duplicates, not many though.", "Done."), "", "", ""},
		{"nor a shrug", said("But let's not worry too much about the old invoices.", "Done."), "", "", ""},
		{"nor news", said("We still get that crash on the second page.", "Done."), "", "", ""},
		{
			"an aside, where the rest is kept", said("Always export the crate totals per variety (rounded upward).", "Totals are rounded upward."),
			"Always export crate totals per variety.", "Always export", "rounded upward",
		},
		{"not filler", said("Always export the crate totals per variety (cheers mate).", "Done."), "Export crate totals per variety.", "", ""},
		{"a plan's step", []Part{User(plan), Edit("a.go")}, "Plan: tidy the orchard ledger.", "Tidy", "Archive duplicate invoices under attic"},
		{"a wish that only an earlier summary had", earlier("add the totals to it, using property tests as usual"), "", "property tests", ""},
		{"not its spent request", earlier("fix the typo in the title"), "", "", ""},
		{"a recommendation", told("Recommendations:\n1. Cache exchange rates - saves a call"), "", "exchange rates", ""},
		{"not one that is still named", told("Recommendations:\n1. Cache exchange rates - saves a call"), "Idea: cache exchange rates.", "", ""},
		{"an option not yet taken", told(fixes), "", "overnight", ""},
		{"not once one is", append(told(fixes), User("Hmm, retry."), Edit("a.go"), Say("OK.")), "", "", ""},
		{"a row that a table turns down", told(rows), "", "Leap years — The calendar library", ""},
	} {
		x := indexOf(append(c.in, Compacted(english+task+"\n"+c.kept))...)
		_, fates := x.Recorded(len(x.transcript.Compactions) - 1).Score()
		var lost []Fate
		for _, f := range fates {
			if f.Verdict.Lost() {
				lost = append(lost, f)
			}
		}
		switch {
		case c.lost == "" && len(lost) == 0:
		case c.lost == "" || len(lost) != 1 || !strings.Contains(lost[0].Text, c.lost) || lost[0].Lacks != c.lacking:
			for _, f := range lost {
				t.Logf("%s: %q, lacking %q", f.Kind, f.Text, f.Lacks)
			}
			t.Errorf("%s: %d lost, want %q, lacking %q", c.name, len(lost), c.lost, c.lacking)
		default:
			if reminder := x.Reminder(x.transcript.End()); !strings.Contains(reminder, c.lost) || !strings.Contains(reminder, c.lacking) {
				t.Errorf("%s: the reminder is %q", c.name, reminder)
			}
		}
	}
}
