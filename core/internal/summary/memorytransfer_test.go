package summary

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"carryover/core/transcript"
)

func replaced(path, old, with string) entries {
	input := fmt.Sprintf(`{"old_string":%q,"new_string":%q}`, old, with)
	return use(transcript.Tool{Name: "edit", Class: transcript.EditTool, Target: path, Paths: []string{path}}, input, "done", false)
}

func shown(path, content string) entries {
	return use(transcript.Tool{Name: "read", Class: transcript.ReadTool, Target: path, Paths: []string{path}}, "", content, false)
}

func TestAHandoversSections(t *testing.T) {
	const query = "SELECT height FROM tides\nWHERE port_id = $1 AND measured_at > $2"
	byAModel := earlier("## Objective\nFix it.\n**Next action:** read the log.\n## Failed Approaches\n3. Caching, which\n   went stale.\n   - Why: no expiry.\n\n**7.** Locking.")
	for _, c := range []struct {
		name          string
		in            entries
		heading, want string
	}{
		{"directives are apart from the task", user("Fix the tide table. Never touch the schema."), "User Directives", "- “Never touch the schema.”"},
		{"and accumulate, each once", slices.Concat(earlier("## User Directives\n- \"Never push.\"\n- “Always lint.”"), user("Never push. Do not add files.")),
			"User Directives", "- \"Never push.\"\n- “Always lint.”\n- “Do not add files.”"},
		{"another agent's summary gives up the user's rules", earlier("6. All user messages:\n   - \"Fix it. Never push.\""),
			"User Directives", "- “Never push.” (as an earlier summary gave it)"},
		{"failures keep their numbers, and new ones follow", slices.Concat(byAModel, run("pip install x", "ERROR: no wheel", true)),
			"Failed Approaches", "3. Caching, which went stale. Why: no expiry.\n7. Locking.\n8. bash `pip install x`, with “ERROR: no wheel”."},
		{"an earlier next action is not carried", byAModel, "Objective", "- Fix it.\n- Unless later messages say otherwise, go on from where the work stood."},
		{"a dead end comes with what it points back to", say("I raised the pool to 50 connections. That didn't help, as the lock is on one row of the table."),
			"Failed Approaches", "1. I raised the pool to 50 connections. That didn't help, as the lock is on one row of the table."},
		{"a check that went green and a slip of the hand are noise", slices.Concat(run("go test | tail", "FAIL", true), file(transcript.EditTool, "a.go", true), run("cat b", "No such file", true), run("go vet && go test", "ok", false)),
			"Failed Approaches", "(none)"},
		{"a fix that the user rejects has failed", slices.Concat(edit("a.go"), say("I added a grace period."), user("No, that hides the real fault.")),
			"Failed Approaches", "1. Rejected by the user: I added a grace period. They said: “No, that hides the real fault.”"},
		{"but a plain answer rejects nothing", slices.Concat(edit("a.go"), say("Shall I commit?"), user("No, not yet")), "Failed Approaches", "(none)"},
		{"a failure that later works says so", slices.Concat(earlier("## Failed Approaches\n1. bash `make`, with “no rule”."), run("make", "", false)),
			"Failed Approaches", "1. bash `make`, with “no rule”. (The same call later succeeded.)"},
		{"a query is shown, and trivial code is not", slices.Concat(replaced("/app/q.sql", "", query), replaced("b.go", "", strings.Repeat("total += height\n", 6))),
			"Discoveries", "- Written to `q.sql`:\n  ```sql\n  SELECT height FROM tides\n  WHERE port_id = $1 AND measured_at > $2\n  ```"},
		{"superseded code goes, even from an earlier handover", slices.Concat(earlier(extract(MemoryTransfer, replaced("q.sql", "", query))), replaced("q.sql", "SELECT height FROM tides", "")),
			"Discoveries", "(none)"},
		{"the last word on a subject stands", slices.Concat(edit("a.go"), say("The `Round` helper now rounds every height down."), run("go test", "FAIL", true),
			say("The `Round` helper now rounds to the even digit."), run("go test 2>&1 | tail", "ok", false)),
			"How Things Work Now", "- The `Round` helper now rounds to the even digit.\n- Check the work with `go test`. It passed when last run."},
		{"a credential is placed, never given", slices.Concat(shown(".env", "DB_PASSWORD=Tide9-gauge7"), shown("ci.yml", "DB_PASSWORD=Tide9-gauge7"), run("curl http://me:pw@localhost:8080/up?token=1", "", false)),
			"environment", "- Read `.env`\n- Read `ci.yml`\n- Address: `http://localhost:8080/up`\n- Credential: DB_PASSWORD, in `.env` and `ci.yml`, which hold the same value."},
		{"an approved plan is outlined", todo(`{"plan":"# Port it\nWhy.\n## 1. Parser\n## 2. Tests"}`, "approved"), "## Plan", "- The agreed plan: Port it; 1. Parser; 2. Tests"},
	} {
		if got := under(extract(MemoryTransfer, c.in), c.heading); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestTheGeneralVariantSurvivesACycle(t *testing.T) {
	fetch := use(transcript.Tool{Name: "webfetch", Class: transcript.OtherTool}, `{"url":"https://tides.example/report"}`, "…", false)
	first := extract(General, user("Compare the gauges. Always cite a source."), fetch,
		say("The report shows a drift of 4 mm a year. I am going with radar gauges, because floats silt up. It is unclear who pays for upkeep."), user("Go on."), say("Ok."))
	for _, text := range []string{first, extract(General, earlier(first))} {
		for heading, want := range map[string]string{
			"Directives": "- “Always cite a source.”", "Sources": "- Opened https://tides.example/report", "Findings": "- The report shows a drift of 4 mm a year.",
			"Open Questions": "- It is unclear who pays for upkeep.",
		} {
			if got := under(text, heading); got != want {
				t.Errorf("%s: got %s, want %s", heading, got, want)
			}
		}
		if !strings.Contains(text, "because floats silt up") {
			t.Errorf("the decision lost its reason:\n%s", text)
		}
	}
}

func TestListsThatCannotFitKeepBothEndsAndSaySo(t *testing.T) {
	var session entries
	for i := range 400 {
		session = slices.Concat(session, user(fmt.Sprintf("Never edit table %d.", i)), run(fmt.Sprint("migrate ", i), "ERROR: locked", true))
	}
	text := ExtractWithin(MemoryTransfer, session, "", 1000, func(text string) int { return len(text) / 3 })
	for _, want := range []string{"“Never edit table 0.”", "“Never edit table 399.”", "\n1. bash `migrate 0`", "\n400. bash `migrate 399`", leftOut, "First request"} {
		if !strings.Contains(text, want) || len(text) > 3002 {
			t.Fatalf("%d bytes, in which %q is wanted:\n%s", len(text), want, text)
		}
	}
}
