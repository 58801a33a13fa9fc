package summary

import (
	"fmt"
	"strings"
	"testing"

	"carryover/core/transcript"
)

func replaced(path, old, with string) part {
	return editWith(path, fmt.Sprintf(`{"old_string":%q,"new_string":%q}`, old, with))
}

func TestAHandoversSections(t *testing.T) {
	const query = "SELECT height FROM tides\nWHERE port_id = $1 AND measured_at > $2"
	byAModel := earlier("## Objective\nFix it.\n**Next action:** read the log.\n" +
		"## Failed Approaches\n3. Caching, which\n   went stale.\n   - Why: no expiry.\n\n**7.** Locking.")
	for _, c := range []struct {
		name          string
		in            part
		heading, want string
	}{
		{
			name:    "directives are apart from the task",
			in:      user("Fix the tide table. Never touch the schema."),
			heading: "User Directives",
			want:    "- “Never touch the schema.”",
		},
		{
			name:    "and accumulate, each once",
			in:      all(earlier("## User Directives\n- \"Never push.\"\n- “Always lint.”"), user("Never push. Do not add files.")),
			heading: "User Directives",
			want:    "- \"Never push.\"\n- “Always lint.”\n- “Do not add files.”",
		},
		{
			name:    "another agent's summary gives up the user's rules",
			in:      earlier("6. All user messages:\n   - \"Fix it. Never push.\""),
			heading: "User Directives",
			want:    "- “Never push.” (as an earlier summary gave it)",
		},
		{
			name:    "failures keep their numbers, and new ones follow",
			in:      all(byAModel, failing(run("pip install x", "ERROR: no wheel"))),
			heading: "Failed Approaches",
			want:    "3. Caching, which went stale. Why: no expiry.\n7. Locking.\n8. `pip install x` → “ERROR: no wheel”",
		},
		{
			name:    "an earlier next action is not carried",
			in:      byAModel,
			heading: "Objective",
			want:    "- Fix it.\n- Unless later messages say otherwise, go on from where the work stood.",
		},
		{
			name:    "a fix that the user rejects has failed",
			in:      all(edit("a.go"), say("I added a grace period."), user("No, that hides the real fault.")),
			heading: "Failed Approaches",
			want:    "1. Corrected by the user: I added a grace period. They said: “No, that hides the real fault.”",
		},
		{
			name:    "but a plain answer rejects nothing",
			in:      all(edit("a.go"), say("Shall I commit?"), user("No, not yet")),
			heading: "Failed Approaches",
			want:    "(none)",
		},
		{
			name:    "a failure that later works says so",
			in:      all(earlier("## Failed Approaches\n1. `make` → no rule"), run("make", "")),
			heading: "Failed Approaches",
			want:    "1. `make` → no rule (It later succeeded.)",
		},
		{
			name:    "a query is shown, and trivial code is not",
			in:      all(replaced("/app/q.sql", "", query), replaced("b.go", "", strings.Repeat("total += height\n", 6))),
			heading: "Discoveries",
			want:    "- Written to `q.sql`:\n  ```sql\n  SELECT height FROM tides\n  WHERE port_id = $1 AND measured_at > $2\n  ```",
		},
		{
			name:    "superseded code goes, even from an earlier handover",
			in:      all(earlier(extract(MemoryTransfer, replaced("q.sql", "", query))), replaced("q.sql", "SELECT height FROM tides", "")),
			heading: "Discoveries",
			want:    "(none)",
		},
		{
			name: "a credential is placed, never given",
			in: all(look(".env", "DB_PASSWORD=Tide9-gauge7"), look("ci.yml", "DB_PASSWORD=Tide9-gauge7"),
				run("curl http://me:pw@localhost:8080/up?token=1", "")),
			heading: "environment",
			want: "- Read `.env`\n- Read `ci.yml`\n" +
				"- Address: `http://localhost:8080/up`\n" +
				"- Credential: DB_PASSWORD, in `.env` and `ci.yml`, which hold the same value.",
		},
		{
			name:    "another agent's failures get numbers",
			in:      earlier("## Errors and fixes\n- The cache went stale."),
			heading: "Failed Approaches",
			want:    "1. The cache went stale.",
		},
		{
			name:    "so do failures that a model left without one",
			in:      earlier("## Failed Approaches\n- Caching.\n- Locking."),
			heading: "Failed Approaches",
			want:    "1. Caching.\n2. Locking.",
		},
		{
			name:    "a local port is an address",
			in:      say("It listens on localhost:8080."),
			heading: "environment",
			want:    "- Address: `localhost:8080`",
		},
	} {
		if got := under(extract(MemoryTransfer, c.in), c.heading); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestTheGeneralVariantSurvivesACycle(t *testing.T) {
	fetch := use(transcript.Tool{Name: "webfetch", Class: transcript.OtherTool}, `{"url":"https://tides.example/report"}`, "…")
	first := extract(General, user("Compare the gauges. Always cite a source."), fetch,
		say("The report shows a drift of 4 mm a year. I am going with radar gauges, because floats silt up. "+
			"It is unclear who pays for upkeep."),
		user("Go on."), say("Ok."))
	for _, text := range []string{first, extract(General, earlier(first))} {
		for heading, want := range map[string]string{
			"Directives": "- “Always cite a source.”",
			"Sources":    "- Asked for https://tides.example/report",
		} {
			if got := under(text, heading); got != want {
				t.Errorf("%s: got %s, want %s", heading, got, want)
			}
		}
		if !strings.Contains(under(text, "Findings"), "drift of 4 mm") || !strings.Contains(text, "because floats silt up") {
			t.Errorf("the finding or the decision's reason is lost:\n%s", text)
		}
	}
}

func TestSourcesAreWhatWasSearchedOrCited(t *testing.T) {
	search := use(transcript.Tool{Name: "web_search", Hosted: true}, `{"query":"radar drift"}`, "")
	text := extract(General, user("Start from https://tides.example/a, not from http://localhost:8080."), search)
	if got, want := under(text, "Sources"), "- Cited https://tides.example/a\n- Searched the web for “radar drift”"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestListsThatCannotFitKeepBothEndsAndSaySo(t *testing.T) {
	session, failures := all(), "## Failed Approaches"
	for i := range 400 {
		session = all(session, user(fmt.Sprintf("Never edit table %d.", i)))
		failures += fmt.Sprintf("\n%d. `migrate %d` → locked", i+1, i)
	}
	session = all(earlier(failures), session)
	text := ExtractWithin(MemoryTransfer, given(session), 1000, func(text string) int { return len(text) / 3 })
	for _, want := range []string{
		"“Never edit table 0.”", "“Never edit table 399.”",
		"\n1. `migrate 0`", "\n400. `migrate 399`",
		leftOut, "Latest request",
	} {
		if !strings.Contains(text, want) || len(text) > 3002 {
			t.Fatalf("%d bytes, in which %q is wanted:\n%s", len(text), want, text)
		}
	}
}
