package claudecode_test

import (
	"strings"
	"testing"

	rt "carryover/core/internal/read/readtest"
	"carryover/core/transcript"
)

func TestASavedResultIsAttachedOrNamed(t *testing.T) {
	const path = "/home/dev/s/tool-results/b1.txt"
	for name, notice := range map[string]string{
		"a preview": "<persisted-output>\nOutput too large (40KB). Full output saved to: " + path +
			"\n\nPreview (first 2KB):\nrow\n</persisted-output>",
		"a bare notice":    "Error: result (90,000 characters) is too long. Output has been saved to " + path + ".\nRead it in parts.",
		"a tail":           "...output truncated...\n\nFull output saved to: " + path + "\n\nrow",
		"a head":           "row\n\n...12 lines truncated...\n\nIt was cut. Full output saved to: " + path + "\nSearch it.",
		"a tail with CRLF": "...output truncated...\n\nFull output saved to: " + path + "\r\n\nrow",
	} {
		t.Run(name, func(t *testing.T) {
			session := rt.Lines(types("u", "go"), replyRow("c<u", "m", "", rt.ReadBlock("a")), returns("r<c", "a", notice))
			alone := rt.Read(t, session)
			rt.Equal(t, "unattached", alone.Items[2].Unattached, path)
			rt.Same(t, "links", alone.Links, []transcript.Link{{Kind: transcript.SavedLink, ID: "b1.txt", Name: "b1.txt"}})
			result := rt.ReadLinked(t, session, map[string]string{"b1.txt": "every row"}).Items[2]
			rt.Same(t, "sent, whole and unattached", []string{result.Text, result.Full, result.Unattached}, []string{notice, "every row", ""})
		})
	}
	quoted := "notes.md says:\nFull output saved to: /etc/hosts"
	rt.Same(t, "links of an output that quotes a notice", rt.Read(t, rt.Lines(
		types("u", "go"),
		replyRow("c<u", "m", "", rt.ReadBlock("a")),
		returns("r<c", "a", quoted),
	)).Links, nil)
}

func TestASubagentIsLinked(t *testing.T) {
	task := strings.Replace(rt.ReadBlock("t"), "Read", "Task", 1)
	result := rt.With(returns("r<c", "t", "done"), `"toolUseResult":{"agentId":"kid"}`)
	got := rt.Read(t, rt.Lines(types("u", "go"), replyRow("c<u", "m", "", task), result))
	rt.Same(t, "links", rt.DescribeLinks(got), []string{"subagent kid false"})
}
