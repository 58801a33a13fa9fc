package handover_test

import (
	"fmt"
	"strings"
	"testing"

	"carryover/core/internal/facts/factstest"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
)

const instructions = "(a later one wins)"

// noteCases each give one section of the notes. Those that last are also there once the work is
// in the distant past, and in the notes of a session that was resumed from these.
var noteCases = []struct {
	name          string
	in            part
	heading, want string
	lasts         bool
}{
	{
		name:    "a rule is listed word for word",
		in:      user("Round it. Never touch the schema."),
		heading: instructions,
		want:    "- Never touch the schema.",
		lasts:   true,
	},
	{
		name:    "a rule of several lines stands in a fence that it cannot close",
		in:      user("Never change the ~~~ marks in the interface of the harbour package without\nasking me."),
		heading: instructions,
		want:    "~~~~\nNever change the ~~~ marks in the interface of the harbour package without\nasking me.\n~~~~",
		lasts:   true,
	},
	{
		name:    "what the user says on refusing a call is an instruction",
		in:      failing(run("rm -r data", "The user rejected this call, and the user said: never delete data")),
		heading: instructions,
		want:    "- On refusing `rm -r data`: never delete data",
		lasts:   true,
	},
	{
		name:    "a decision has its reason",
		in:      say("Done. I am using the harmonic model because the table has gaps."),
		heading: "Decisions",
		want:    "- I am using the harmonic model because the table has gaps.",
	},
	{
		name:    "files are changed by edits and by the shell, but not by a failed edit",
		in:      all(edit("/app/a/tide.go"), run("cat <<EOF > a/moon.go\nx\nEOF", ""), failing(edit("a/sun.go"))),
		heading: "Files changed",
		want:    "- a/moon.go\n- a/tide.go",
		lasts:   true,
	},
	{
		name:    "files that were read share their folder's line",
		in:      all(read("a/tide.go", ""), read("a/moon.go", "")),
		heading: "Files read",
		want:    "- a/{moon.go, tide.go}",
		lasts:   true,
	},
	{
		name: "a function is shown as it was last written",
		in: all(
			read("tide.go", "func springRange() int {"),
			factstest.EditWith("tide.go", `{"old_string":"func springRange() int {","new_string":"func springRange(day int) int {"}`),
		),
		heading: "Signatures",
		want:    "- tide.go: func springRange(day int) int",
	},
	{
		name:    "a commit is read from git's output",
		in:      run("git commit -am x", "[main 1a2b3c4] Round to even\n 1 file changed, 2 insertions(+)"),
		heading: "Commits",
		want:    "- main 1a2b3c4: Round to even",
		lasts:   true,
	},
	{
		name: "failures are numbered, and a misused tool is none",
		in: all(
			failing(run("make a", "fatal: no rule")), failing(edit("a.go")),
			failing(run("make b", "Exit code 2")), run("make b", "ok"),
		),
		heading: "Failed approaches",
		want:    "1. `make a` → “fatal: no rule”\n2. `make b` → no error text. (It worked later.)",
		lasts:   true,
	},
	{
		name:    "a call that the user refused has no error",
		in:      failing(run("rm -r data", "The user rejected this call.")),
		heading: "Failed approaches",
		want:    "1. `rm -r data` → the user refused it.",
		lasts:   true,
	},
	{
		name:    "each kind of check gives its last run",
		in:      all(run("go test ./a", "ok"), failing(run("go test", "--- FAIL: TestNeap")), edit("a.go"), run("go vet", "")),
		heading: "Last tests and builds",
		want:    "- `go test` → FAILED: “--- FAIL: TestNeap” 1 edit since.\n- `go vet` → no failure.",
	},
	{
		name:    "a check whose result is not in the file did not pass",
		in:      run("npm test", clip.Unrecorded),
		heading: "Last tests and builds",
		want:    "- `npm test` → its result was not recorded.",
	},
	{
		name:    "a check may have no outcome",
		in:      all(run("npm test", "Process running with session ID 77"), failing(run("tsc", "The user rejected this call."))),
		heading: "Last tests and builds",
		want:    "- `npm test` → still running when last seen.\n- `tsc` → the user refused it.",
	},
	{
		name: "an open plan says how old it is",
		in: all(
			todo(`{"subject":"Add neaps"}`, "Task #1 created"),
			todo(`{"subject":"Find it"}`, "Task #2 created"),
			todo(`{"taskId":"2","status":"completed"}`, ""),
		),
		heading: "## Plan",
		want:    "Not updated during the last 1 user message, so it may be out of date.\n- To do: Add neaps\n- Done: Find it",
		lasts:   true,
	},
	{
		name:    "a finished plan is left out",
		in:      todo(`{"todos":[{"content":"Find it","status":"completed"}]}`, ""),
		heading: "## Plan",
	},
}

// followed puts a later turn of so many calls after some work.
func followed(work part, calls int) part {
	return all(task, work, say("Done."), user("Go on."), busy(calls))
}

func TestEachSectionOfTheNotes(t *testing.T) {
	for _, c := range noteCases {
		if got := under(compose(t, input(2000, followed(c.in, 40))), c.heading); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestWhatLastsSurvivesTheDistantPastAndAResumedSession(t *testing.T) {
	for _, c := range noteCases {
		if !c.lasts {
			continue
		}
		notes := compose(t, input(2000, followed(c.in, 40))).Notes.Text
		for route, session := range map[string]part{
			"in the distant past":  followed(c.in, 1000),
			"in a resumed session": followed(earlier(notes), 40),
			"long after resuming":  followed(earlier(notes), 1000),
		} {
			if got := under(compose(t, input(2000, session)), c.heading); got != c.want {
				t.Errorf("%s, %s:\n got %s\nwant %s", c.name, route, got, c.want)
			}
		}
	}
}

func TestNewFailuresFollowTheNumbersOfEarlierNotes(t *testing.T) {
	notes := compose(t, input(2000, task, failing(run("make a", "fatal: a")), busy(40))).Notes.Text
	state := compose(t, input(2000, factstest.Compacted(notes), failing(run("make b", "fatal: b")), busy(40)))
	if got, want := under(state, "Failed approaches"), "1. `make a` → “fatal: a”\n2. `make b` → “fatal: b”"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestALargeResultIsALineUnlessItIsSuperseded(t *testing.T) {
	state := compose(t, input(2000, followed(all(run("tides --old", paste), run("tides --all", paste), run("tides --old", "none")), 40)))
	if got, want := under(state, "Results to look up or run again"), "- Bash `tides --all`: 900 lines, transcript line 5"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTheIndexHasTheNamesAtBothEndsOfAHugeResult(t *testing.T) {
	half := strings.Repeat(paste, 3)
	state := compose(t, input(2000, followed(read("tide.go", "springRange\n"+half+"slackWater\n"+half+"neapRange"), 40)))
	if got, want := under(state, "Index"), "tide.go: neapRange springRange"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestNextSaysHowTheSessionStood(t *testing.T) {
	for want, session := range map[string]part{
		"Wait for the user.":             factstest.Item(transcript.Item{Kind: transcript.System, Text: "Be brief."}),
		"Answer the user's last message": task,
		"The agent was still working":    all(task, run("ls", "")),
		"The agent has replied":          all(task, say("Done.")),
	} {
		if got := under(compose(t, input(2000, session)), "Next"); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want it to start with %q", got, want)
		}
	}
}

func TestTheNewestLinesOfALongSectionStay(t *testing.T) {
	var work []part
	for i := range 200 {
		work = append(work,
			read(fmt.Sprintf("Stage %d.d/a.go", i), fmt.Sprintf("func loadStage%d(name string) error { // one of many", i)),
			run(fmt.Sprint("git commit -m ", i), fmt.Sprintf("[main 1a2b3c4] Stage %d.\n 1 file changed, 1 deletion(-)", i)),
			failing(run(fmt.Sprint("migrate ", i), fmt.Sprintf("fatal: stage %d.", i))),
			say(fmt.Sprintf("I chose a lock because it is shared by stage %d.", i)))
	}
	state := compose(t, input(2000, followed(all(work...), 40)))
	for _, heading := range []string{"Files read", "Signatures", "Commits", "Failed approaches", "Decisions"} {
		if got := under(state, heading); !strings.Contains(got, "199") || strings.Contains(got, "100") {
			t.Errorf("%s:\n%s", heading, got)
		}
	}
}
