package summary

import (
	"fmt"
	"strings"
	"testing"
)

func TestASummaryIsSplitIntoItsSections(t *testing.T) {
	const nine = "1. Primary Request and Intent:\n   Fix tides.\n\n6. **All user messages:**\n   - \"Fix it\"\n\n" +
		"### 8. Current Work\n**Goal:** round.\n```\n## Objective\n```\n\n9. **Optional Next Step**: Test."
	const wantNine = "lasting Primary Request and Intent=Fix tides.|messages All user messages=- \"Fix it\"|" +
		"moment Current Work=**Goal:** round.\n```\n## Objective\n```|moment Optional Next Step=Test."
	for _, c := range []struct{ name, in, want string }{
		{"Claude Code", FrameClaudeCode("Summary:\n"+nine, "a.jsonl", true, true), wantNine},
		{"with its analysis", ClaudeCodeOpening + ".\nAnalysis:\n1. **Current Work**: none\n\nSummary:\n## Tides\n" + nine, wantNine},
		{"or that in tags", "<analysis>\nNext steps:\nHm.\n</analysis>\n<summary>\n" + nine + "\n</summary>", wantNine},
		{"with Windows line ends", strings.ReplaceAll("\uFEFF"+FrameClaudeCode(nine, "a", true, true), "\n", "\r\n"), wantNine},
		{
			"opencode", "## Objective\n- Tides\n## Work State\n### Completed\n- A\n### Active\n- B\n### Blocked\n- (none)\n## Next Move\n1. C",
			"lasting Objective=- Tides|lasting Completed=- A|moment Active=- B|moment Next Move=1. C",
		},
		{
			"Codex", CodexPrefix + "\nTides.\n\n**What was done**\n- A\n\n**What remains**\nIn order:\n- B\n\n**Useful data**\n- C",
			"lasting =Tides.|lasting What was done=- A|moment What remains=In order:\n- B|lasting Useful data=- C",
		},
		{
			"pi", "## Goal\nTides\n\n## Next Steps\n1. B\n\n<read-files>\na.go\n</read-files>",
			"lasting Goal=Tides|moment Next Steps=1. B|lasting Read files=a.go",
		},
		{
			"Gemini CLI", "<state_snapshot>\n    <overall_goal>Tides</overall_goal>\n    <task_state>\n        1. A\n        2. B\n" +
				"    </task_state>\n</state_snapshot>",
			"lasting Overall goal=Tides|moment Task state=1. A\n2. B",
		},
		{"no headings", "The factor is 3.", "lasting =The factor is 3."},
	} {
		var got []string
		for _, s := range Sections(c.in) {
			got = append(got, fmt.Sprintf("%s %s=%s", []string{"lasting", "moment", "messages"}[s.Scope], s.Heading, s.Text))
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%s:\n got %q\nwant %q", c.name, strings.Join(got, "|"), c.want)
		}
	}
}
