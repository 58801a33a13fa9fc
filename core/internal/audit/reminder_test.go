package audit

import (
	"fmt"
	"strings"
	"testing"

	. "carryover/core/internal/facts/factstest"
)

func reminderOf(parts ...Part) string {
	x := indexOf(parts...)
	return x.Reminder(x.transcript.End())
}

func TestAReminderHasWhatHoldsAndIsMissingNow(t *testing.T) {
	const task, lint = "Fix the tide tables.", "Always lint."
	fails := func(command, output string) Part { return Failing(Run(command, output)) }
	for _, c := range []struct {
		name       string
		in         []Part
		has, lacks []string
	}{
		{
			"what an earlier compaction took",
			[]Part{User(rule), Say("OK."), Compacted("Nothing."), User(lint), Say("OK."), Compacted("Nothing.")},
			[]string{"in my own words:\n- " + rule + "\n- " + lint + "\n"}, nil,
		},
		{
			"not what was kept, or has been said again",
			[]Part{User(task), User(rule), User(lint), Say("OK."), Compacted(rule), User(lint)},
			nil, []string{rule, lint},
		},
		{
			"a rule deep in a Thai paragraph",
			[]Part{
				User(strings.Repeat("สมุดบัญชีนี้เริ่มจากสมุดจดในโรงบรรจุ ", 30) + "ห้ามแก้ไขไฟล์ราคาเด็ดขาด นักบัญชีจะมารับไฟล์ตอนสิ้นเดือน"),
				Say("OK."), Compacted("Nothing."),
			},
			[]string{"- ห้ามแก้ไขไฟล์ราคาเด็ดขาด\n"}, nil,
		},
		{
			"every step of a long plan, by its heading",
			[]Part{
				User("Implement the following plan:\n\n# Tidy the tables\n## Dates\n" + strings.Repeat("Mend one more date.\n", 200) + "## Ports"),
				Edit("a.go"), Compacted("Nothing."),
			},
			[]string{"Tidy the tables (read it whole at line 1 of the transcript): Dates; Ports"}, []string{"Mend one"},
		},
		{
			"not the agent's own sentence, which the user only quotes",
			[]Part{User(task), Say("Bug B: Never clear the old table rows"), User("about B: Never clear the old table rows"), Compacted("No.")},
			nil, []string{"What I told you"},
		},
		{
			"a rule that may have been bent",
			[]Part{User(rule), Say("OK."), Compacted("The harbour's schema must not be touched yet.")},
			[]string{rule}, nil,
		},
		{
			"not what has ended since",
			[]Part{User(task), fails("go test ./a", "error: one"), fails("go vet", "error: two"), Compacted("Nothing."), Run("go test ./a", "ok")},
			[]string{"with their own output:\n- `go vet`"}, []string{"error: one"},
		},
		{
			"nor a withdrawn rule, even within the opening prompt",
			[]Part{User(task + " " + rule), Edit("a.go"), Compacted("Nothing."), User("You may touch the harbour schema now."), Say("OK.")},
			[]string{task}, []string{"harbour"},
		},
		{
			"after an encrypted summary, all that is not there word for word",
			[]Part{User(task), fails("go vet", "error: two"), User(rule), Say("OK."), Compacted("")},
			[]string{task, rule, "error: two"}, nil,
		},
		{
			"in another language, what likely stands ahead of what may be done",
			[]Part{
				User(task), Say("OK."), User("Přidej součty do tabulky."), Edit("a.go"), User("Vždy spusť testy."), Say("Ano."), Compacted("Nothing."),
			},
			[]string{"still holds:\n- Vždy spusť testy.\n\nMore", "done):\n- Přidej součty"}, nil,
		},
		{
			"a rule typed between two logs",
			[]Part{User(task), User("ERROR one\nfix it but leave the retry count alone\nERROR two"), Say("OK."), Compacted("Nothing.")},
			[]string{"- fix it but leave the retry count alone\n"}, nil,
		},
		{
			"a rule's new number or choice, and not the old",
			[]Part{
				User(task), User("Keep lines under 80 characters."), User("Always use tabs for indentation."), Say("OK."),
				User("Make that 120: keep lines under 120 characters."), User("From now on use two spaces for indentation, not tabs."),
				Say("OK."), Compacted("Nothing."),
			},
			[]string{"under 120", "two spaces"}, []string{"under 80", "Always use tabs"},
		},
		{
			"not a rule that is lifted in other words",
			[]Part{
				User(task), User("Always run the linter before a commit."), User("Do not touch the tests."), Say("OK."),
				User("You no longer need to run the linter."), User("I take that back: you may change the tests."), Say("OK."), Compacted("Nothing."),
			},
			nil, []string{"Always run", "Do not touch"},
		},
		{
			"files on one line, and none that was only read",
			[]Part{Edit("a.go"), Edit("b.go"), Edit("c.go"), Read("d.go", "x"), Compacted("Nothing."), Edit("b.go")},
			[]string{"changed:\n- a.go, c.go\n"}, []string{"d.go"},
		},
	} {
		got := reminderOf(c.in...)
		for _, want := range c.has {
			if !strings.Contains(got, want) {
				t.Errorf("%s: no %q in %q", c.name, want, got)
			}
		}
		for _, unwanted := range c.lacks {
			if strings.Contains(got, unwanted) {
				t.Errorf("%s: %q is in %q", c.name, unwanted, got)
			}
		}
	}
	if got := reminderOf(User(rule), Say("OK."), Compacted(rule)); got != "" {
		t.Errorf("with nothing missing: %q", got)
	}
}

func TestAReminderOfThousandsOfFactsCanBePasted(t *testing.T) {
	var parts []Part
	for i := range 2000 {
		parts = append(parts, User(fmt.Sprintf("Never touch table t%d of the schema.", i)), Edit(fmt.Sprintf("stage%d.go", i)), Say("Noted."))
	}
	got := reminderOf(append(parts, Compacted("Nothing."))...)
	if len(got) > 20_000 || !strings.Contains(got, "t1999 ") || !strings.Contains(got, "more: `carryover forgotten --all`") {
		t.Errorf("got %d bytes, ending %q", len(got), got[max(0, len(got)-200):])
	}
}

func TestASentenceWithNoCueIsRemindedOfUnlessItsTurnDealtWithIt(t *testing.T) {
	const setup, trouble = "Half of the ports are in the southern hemisphere.", "The chart is upside down."
	mended := func(prompt, report string) Part { return All(User(prompt), Edit("a.go"), Say(report)) }
	for _, c := range []struct {
		name, sentence string
		in             Part
		want           bool
	}{
		{"beside a request", setup, mended("Add a legend. "+setup, "Added."), true},
		{"ahead of one", setup, mended(setup+" Add a legend.", "Added."), true},
		{"only acknowledged", setup, All(User(setup), Say("Noted: half of the ports are southern.")), true},
		{"with few small words", "we rebase everything", mended("Add a legend.\n\nwe rebase everything", "Added."), true},
		{"an order for every step", "Make one commit per port.", mended("Add a legend. Make one commit per port.", "Added."), true},
		{"what set the agent to work", trouble, mended(trouble, "Done."), false},
		{"what its report speaks of", trouble, mended(trouble+" Fix it.", "The chart is no longer upside down."), false},
		{"even beside another request", trouble, mended(trouble+" Add a legend.", "The chart is no longer upside down."), false},
		{"what the rest only points at", trouble, mended(trouble+" Please fix it.", "Fixed."), false},
		{"what is taken back", setup, All(User(setup), Say("OK."), User("Forget the southern ports."), Say("OK.")), false},
		{"a guess", "Maybe the cache is stale.", mended("Maybe the cache is stale. Read the loader.", "It was the clock."), false},
		{"thanks", "Looks good, thanks.", mended("Looks good, thanks. Add a legend.", "Added."), false},
		{
			"a rule that is withdrawn, with a remark on its subject between", "Never use mocks",
			All(User("Never use mocks in the tests."), Say("OK."), mended("The mocks in the tests are slow.", "Done."),
				User("Forget the rule about mocks."), Say("OK.")), false,
		},
		{"a diagnosis", "The problem is the rounding.", All(User("The problem is the rounding."), Say("No, it is buoy 7.")), false},
		{"news", "The build is still red.", mended("Add a legend. The build is still red.", "Added."), false},
		{"a dropped file", "Shot", mended("Add a legend.\n\n'/tmp/Shot 2026-01-02 at 10.15.png'", "Added."), false},
		{"deep in a story", setup, mended(strings.Repeat("It was late. ", 9)+setup+strings.Repeat(" It was cold.", 9), "OK."), false},
	} {
		got := reminderOf(mended("Fix the tide tables, and tell me when you are done with that.", "Fixed."), c.in, Compacted("Nothing."))
		if strings.Contains(got, c.sentence) != c.want {
			t.Errorf("%s: the reminder is %q", c.name, got)
		}
	}
}
