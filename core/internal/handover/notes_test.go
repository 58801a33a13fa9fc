package handover_test

import (
	"fmt"
	"strings"
	"testing"

	"carryover/core/internal/facts/factstest"
	"carryover/core/internal/handover"
)

const instructions = "(a later one wins)"

// noteCases each give one section of the notes. Those that last are also there in the notes of a session that was resumed from these.
var noteCases = []struct {
	name          string
	in            part
	heading, want string
	lasts         bool
}{
	{
		name: "a rule is listed word for word", in: user("Round it. Never touch the schema."),
		heading: instructions, want: "- Never touch the schema.", lasts: true,
	},
	{
		name: "a rule that was withdrawn is not", in: all(user("Never push."), say("ok"), user("You can push now.")),
		heading: instructions, lasts: true,
	},
	{
		name: "a choice comes with its question", in: all(say("Which unit?\n1. Metres\n2. Feet"), user("2")),
		heading: "The user's answers", want: "- Which unit? → 2 (2. Feet)", lasts: true,
	},
	{
		name: "a decision has its reason", in: all(say("I chose the harmonic model because the table has gaps."), user("Good.")),
		heading: "## Decisions", want: "- I chose the harmonic model because the table has gaps.", lasts: true,
	},
	{
		name:    "changed files share their folder's line",
		in:      all(edit("/app/a/tide.go"), edit("a/moon.go"), edit("go.mod"), edit("Makefile"), failing(edit("a/sun.go"))),
		heading: "Files changed", want: "- Makefile\n- go.mod\n- a/{moon.go, tide.go}", lasts: true,
	},
	{
		name: "so do files that were read", in: all(read("a/tide.go", ""), read("a/moon.go", "")),
		heading: "Files read", want: "- a/{moon.go, tide.go}",
	},
	{
		name: "what an edit declared is named", in: factstest.EditWith("tide.go", `{"old_string":"x","new_string":"func springRange() int {"}`),
		heading: "Added to those files", want: "- tide.go: springRange",
	},
	{
		name:    "a commit comes with its branch",
		in:      run("git commit -am x", "[main 1a2b3c4] Round to even\n 1 file changed, 2 insertions(+)"),
		heading: "## Commits", want: "- Branch: main\n- 1a2b3c4 Round to even", lasts: true,
	},
	{
		name:    "a check gives its last run, and whether that is out of date",
		in:      all(failing(run("go test", "--- FAIL: TestNeap")), run("go test", "ok"), edit("a.go")),
		heading: "Last tests and builds", want: "- `go test` passed (not rerun since the last edit)", lasts: true,
	},
	{
		name:    "a test that was mended is only named",
		in:      all(failing(run("go test", "--- FAIL: TestNeapRange")), edit("a.go"), run("go test", "ok")),
		heading: "Last steps", want: "- Failed earlier, and not since: TestNeapRange",
	},
}

func TestEachSectionOfTheNotes(t *testing.T) {
	for _, c := range noteCases {
		state := compose(t, input(2000, followed(c.in, 40)))
		states := map[string]*handover.State{"": state}
		if c.lasts {
			states[", in the distant past"] = compose(t, input(2000, followed(c.in, 1000)))
			states[", in a resumed session"] = compose(t, input(2000, resumed(state), user("Carry on."), busy(40)))
		}
		for route, state := range states {
			if got, _, _ := strings.Cut(under(state, c.heading), "\n- `ls"); got != c.want {
				t.Errorf("%s%s:\n got %s\nwant %s", c.name, route, got, c.want)
			}
		}
	}
}

func TestTheBriefing(t *testing.T) {
	const began = "- This task began with: Fix the tide table.\n"
	plan := todo(`{"todos":[{"content":"Find it","status":"completed"},{"content":"Add neaps","status":"in_progress"}]}`, "")
	later := all(user("And the next port?"), say("It is fine."))
	for _, c := range []struct {
		name string
		in   part
		want string
	}{
		{"before any reply", task, began + "- Latest request: the one above.\n- Next: answer the latest request, which has had no reply."},
		{
			"in the middle of work",
			all(task, busy(1), say("Done."), user("Now the moon."), plan, say("Testing it."), failing(run("go test", "--- FAIL: TestNeap"))),
			began + "- Latest request: Now the moon.\n- At the cut: the agent was at work. It last said: “Testing it.” Its last call: `go test`.\n" +
				"- Next: go on with the latest request, from the last step.\n- Failing: `go test`\n- In progress: Add neaps",
		},
		{
			"after a question",
			all(task, busy(1), say("The table mixes two units. Should heights be in metres or feet?")),
			began + "- Latest request: the one above.\n- At the cut: the agent had replied: “The table mixes two units. Should heights be in " +
				"metres or feet?”\n- Next: wait for the user's answer to “The table mixes two units. Should heights be in metres or feet?”",
		},
		{
			"after an interruption",
			all(task, busy(1), say("Done."), user("Delete the moon table."), factstest.Notice("[Request interrupted by user]")),
			began + "- Latest request: Delete the moon table.\n- Next: the user interrupted the latest request. Ask before you go on with it.",
		},
		{
			"long after it began, with a request that was broken off",
			all(task, busy(1), say("Done."), later, later, later, user("Now add the moon table."), busy(1), user("Mind the southern ports too.")),
			began + "- That was 5 requests ago, so it may be done.\n- Latest request: Mind the southern ports too.\n" +
				"- Next: answer the latest request, which has had no reply.\n- Begun, and not reported on: Now add the moon table.",
		},
		{
			"after a list",
			all(task, busy(1), say("A port is open if:\n- it is day, OR\n- the tide is high")),
			began + "- Latest request: the one above.\n- At the cut: the agent had replied: “A port is open if: …”\n" +
				"- Next: wait for the user, unless the last reply leaves work to do.",
		},
		{
			"after a bare word",
			all(task, busy(1), say("Done."), user("Now add the moon."), busy(1), say("Half of it."), user("weiter")),
			began + "- Latest request: weiter\n- Before that: Now add the moon.\n- Next: answer the latest request, which has had no reply.",
		},
		{
			"with a plan that a later turn may have undone",
			all(task, plan, say("I have started."), user("Undo all of it."), run("git restore .", ""), say("Undone.")),
			began + "- Latest request: Undo all of it.\n- At the cut: the agent had replied: “Undone.”\n- Next: the plan below is older than " +
				"the latest request. Go on with it only if that and its reply leave it standing.\n- In progress: Add neaps",
		},
		{
			"after a short answer",
			all(task, busy(1), say("Shall I rebuild the moon table?"), user("yes")),
			began + "- Latest request: Shall I rebuild the moon table? → yes\n- Next: answer the latest request, which has had no reply.",
		},
	} {
		state := compose(t, input(2000, c.in))
		if got := under(state, "## Briefing"); got != c.want || state.Entries[0].Item != state.Notes {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestAnEarlierSummaryLosesWhatWasOverturned(t *testing.T) {
	const stands = "- Heights are kept in millimetres."
	state := compose(t, input(2000, followed(all(
		user("Always indent the tables with tabs."), say("The root cause is the rounding in the gauge parser."),
		factstest.Compacted("## Discoveries\n- Drift comes from gauge parser rounding.\n- Indent tables with tabs, always.\n"+stands),
		user("Forget what I said about tabs."), say("I was wrong about the rounding."),
	), 40)))
	if got := under(state, "(anything later wins)"); !strings.Contains(got, stands) || strings.Contains(got, "rounding") ||
		strings.Contains(got, "tabs") {
		t.Errorf("got %s", got)
	}
}

func TestAnOldSearchIsNoStep(t *testing.T) {
	work := all(task, run("grep -rn springRange src", paste), run("./deploy.sh staging", paste), busy(3), say("Done."), user("Go on."))
	if got := under(compose(t, input(2000, work)), "## Last steps"); strings.Contains(got, "grep") || !strings.Contains(got, "deploy") {
		t.Errorf("got %s", got)
	}
}

func TestWordsTypedWithARefusalAreNotCalledUnanswered(t *testing.T) {
	refused := failing(run("rm a", "The user doesn't want to proceed with this tool use. The tool use was rejected (eg. if it was a file "+
		"edit, the new_string was NOT written to the file). To tell you how to proceed, the user said:\nmove it"))
	got := under(compose(t, input(2000, task, refused, run("mv a b", ""))), "## Briefing")
	if !strings.HasSuffix(got, "- On refusing a call, the user said: move it") {
		t.Errorf("got %s", got)
	}
}

func TestTheIndexHasTheNamesThatWereUsed(t *testing.T) {
	work := all(read("tide.go", "springRange slackWater"), failing(run("grep springRange", "")))
	if got, want := under(compose(t, input(2000, followed(work, 40))), "## Index"), "- springRange"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTheNewestLinesOfALongSectionStay(t *testing.T) {
	var work []part
	for i := range 200 {
		work = append(work,
			read(fmt.Sprintf("stage%d/a.go", i), ""),
			run(fmt.Sprint("git commit -m ", i), fmt.Sprintf("[main %07d] Stage %d.\n 1 file changed, 1 deletion(-)", i, i)))
	}
	state := compose(t, input(2000, followed(all(work...), 40)))
	for _, heading := range []string{"Files read", "Commits"} {
		if got := under(state, heading); !strings.Contains(got, "199") || strings.Contains(got, "100") {
			t.Errorf("%s:\n%s", heading, got)
		}
	}
}
