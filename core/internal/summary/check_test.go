package summary

import (
	"slices"
	"strings"
	"testing"

	"carryover/core/view"
)

func TestMissingSections(t *testing.T) {
	template := Own("own", view.Prompt{User: "Write.\n## Objective\n## Resolved Code & Discoveries\n## Mood"})
	for summary, want := range map[string]string{
		"## Objective\n## Resolved Code & Discoveries\n## Mood":                    "",
		"# 1. OBJECTIVE\nx\n\n**Resolved\u00a0code and discoveries**\n\nMood\n---": "",
		"**Objective:** fix it\n### Resolved Code & Discoveries (2)\n3. Mood:\n":   "",
		"## Objective\n```md\n## Mood\n```\n- Resolved Code & Discoveries":         "Resolved Code & Discoveries|Mood",
		strings.Repeat("- ", 200_000) + "\n## Objective\n## Mood":                  "Resolved Code & Discoveries",
		"The objective is unclear.":                                                "Objective|Resolved Code & Discoveries|Mood",
	} {
		if got := strings.Join(template.Check(summary, "").Missing, "|"); got != want {
			t.Errorf("%.80q lacks %q, want %q", summary, got, want)
		}
	}
	for _, template := range Templates {
		if missing := template.Check(extract(template, work), "").Missing; len(missing) > 0 {
			t.Errorf("the stand-in's %s lacks %q", template.ID, missing)
		}
	}
}

func TestWhatIsLostSinceThePreviousSummary(t *testing.T) {
	const previous = "## User Directives\n- \"Don't push to `main`.\" (turn 3)\n- Keep the **old** API.\n## Failed Approaches\n" +
		"1. Caching the session, which served stale deadlines.\n2. A bigger pool: the cluster is shared with billing.\n"
	const rules = "## User Directives\n* “don’t push to main”\n* Keep the old\n  API\n"
	for _, c := range []struct {
		name, summary string
		lost          []string
	}{
		{
			name:    "a copy in other typography, with failures reworded",
			summary: rules + "## Failed Approaches\n### 1. Session caching\nDeadlines went stale.\n### 2) Bigger pool\nBilling shares it.",
		},
		{
			name:    "a directive reworded",
			summary: strings.Replace(previous, "Don't push", "Avoid pushing", 1),
			lost:    []string{"“Don't push to `main`.”"},
		},
		{
			name:    "a failure dropped, and the next moved up",
			summary: rules + "## Failed Approaches\n1. A bigger pool: the cluster is shared with billing.",
			lost:    []string{"1. Caching", "2. A bigger"},
		},
		{
			name:    "a number reused",
			summary: rules + "## Failed Approaches\n1. Caching the session.\n2. Retrying every write.",
			lost:    []string{"2. A bigger"},
		},
		{
			name:    "a list inside a failure is not a failure",
			summary: rules + "## Failed Approaches\n1. Caching the session.\n   1. Tried.\n   2. A bigger pool, shared with billing.",
			lost:    []string{"2. A bigger"},
		},
	} {
		got := MemoryTransfer.Check(c.summary, previous)
		lost := slices.Concat(got.LostDirectives, got.LostFailures)
		if got.Directives != 2 || got.Failures != 2 || !slices.EqualFunc(lost, c.lost, strings.HasPrefix) {
			t.Errorf("%s: got %+v, want %q lost", c.name, got, c.lost)
		}
	}
}

func TestTheSummaryInAnAnswer(t *testing.T) {
	const summary = "## Plan\n```go\nrun()\n```"
	for _, answer := range []string{
		"\uFEFF\n" + strings.ReplaceAll(summary, "\n", "\r\n"),
		"<think>\nHm.\n</think>\n" + summary,
		"<analysis>Hm.</analysis>\n<summary>\n" + summary + "\n</summary>\nDone.",
		"````markdown\n" + summary + "\n````", "Here it is:\n\n```md\n" + summary + "\n```",
	} {
		if got, err := FromAnswer(answer); got != summary || err != nil {
			t.Errorf("%q gave %q and %v", answer, got, err)
		}
	}
	for _, kept := range []string{"Run this:\n```\nmake\n```", "```go\nrun()\n```", "## Notes\n<summary>More</summary> is HTML."} {
		if got, _ := FromAnswer(kept); got != kept {
			t.Errorf("%q became %q", kept, got)
		}
	}
	for _, refused := range []string{"<think>It never ends", strings.Repeat("a", 3<<20), Opencode.Request(entriesOf(work)).Text()} {
		if got, err := FromAnswer(refused); err == nil {
			t.Errorf("%.40q gave %.40q", refused, got)
		}
	}
}

func TestEveryTemplateSurvivesItsOwnFile(t *testing.T) {
	for _, template := range Templates {
		text := template.Prompt.Text()
		for _, file := range []string{text, "$ carryover templates\n" + text, "```\n" + text + "```\n"} {
			prompt, err := ParsePrompt(file)
			if err != nil || prompt != template.Prompt || extract(template.Edited(prompt), work) != extract(template, work) {
				t.Errorf("%s: got %+v and %v", template.ID, prompt, err)
			}
		}
	}
}

func TestATemplateFileIsRefusedWithTheReason(t *testing.T) {
	for file, want := range map[string]string{
		"<system>\nBe brief.\nSummarise.":        "each on a line of its own",
		"<system>Be brief.</system>\nSummarise.": "each on a line of its own",
		"<system>\nBe brief.\n</system>":         "no user message",
	} {
		if _, err := ParsePrompt(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", file, err, want)
		}
	}
}

func TestAStoredSummaryLosesItsAgentsNotices(t *testing.T) {
	const summary = "## Plan\nRound to even."
	const toolsUsed = "<system-reminder><tools-used-before-summary>Read</tools-used-before-summary>\n</system-reminder>\n"
	for _, stored := range []string{
		summary,
		CodexPrefix + "\n" + summary,
		FrameClaudeCode(summary, "a.jsonl", true, true),
		FrameClaudeCode(toolsUsed+summary, "a.jsonl", false, false),
	} {
		if got := Unframed(stored); got != summary {
			t.Errorf("%q became %q", stored, got)
		}
	}
	if text := strings.Repeat("x", len(CodexPrefix)) + "\n" + summary; Unframed(text) != text {
		t.Error("a first line was dropped for its length alone")
	}
}

func TestWhatWasAddedToADirectiveNeedNotBeKept(t *testing.T) {
	for _, added := range []string{"after the agent said: Pushed.", "after the agent's call: Bash git push", "in the request: Review it."} {
		got := MemoryTransfer.Check("- "+userDirective+"Don't do that.", "- "+userDirective+"Don't do that. ("+added+")")
		if got.Directives != 1 || len(got.LostDirectives) > 0 {
			t.Errorf("%s: got %+v", added, got)
		}
	}
}
