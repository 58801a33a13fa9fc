package summary

import (
	"strings"
	"testing"

	"carryover/core/internal/facts/factstest"
	"carryover/core/transcript"
)

func TestARequestLabelsEachItem(t *testing.T) {
	image := transcript.Item{Kind: transcript.Media, Attachment: &transcript.Attachment{Type: "image/png", Name: "a.png"}}
	for want, in := range map[string]part{
		"[User]: Fix it.\n\n[Assistant]: Done.":             all(user("Fix it."), say(" "), say("Done.")),
		"[Assistant reasoning]: Hm.":                        factstest.Item(transcript.Item{Kind: transcript.Thinking, Text: "Hm."}),
		"[Assistant tool call]: Bash(ls)\n[Tool result]: a": run("ls", "a"),
		"[Assistant tool call]: Bash(ls)\n[Tool error]: no": failing(run("ls", "no")),
		"[Added by the harness]: It is late.":               notice("It is late."),
		"[Attached image/png: a.png]":                       factstest.Item(image),
		"[Earlier summary]: It works.":                      earlier("It works."),

		"[Earlier work is in an encrypted summary, which cannot be read]": earlier(""),
	} {
		if got := ClaudeCode.Request(entriesOf(in)).User; !strings.Contains(got, conversationStart+want+conversationEnd) {
			t.Errorf("want %q in\n%.300s", want, got)
		}
	}
}

func TestATemplateThatMergesGetsTheEarlierSummaryApart(t *testing.T) {
	for _, template := range []*Template{Opencode, OpencodeLegacy, MemoryTransfer, General} {
		request := template.Request(entriesOf(earlier("It works."), user("Go on."))).User
		conversation, rest, _ := strings.Cut(request, conversationEnd)
		if strings.Contains(conversation, "It works.") || !strings.Contains(rest, "It works.\n</prior-summary>\n\n"+template.merge) {
			t.Errorf("%s asks\n%s", template.ID, request)
		}
	}
}
