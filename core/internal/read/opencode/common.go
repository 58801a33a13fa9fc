package opencode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/transcript"
)

// What the readers of both versions say.
const (
	repeatWarning     = "a message that the export already held counted once"
	revertWarning     = "left out the messages from here on, which a revert undid"
	unfinishedWarning = "this compaction never finished, so the history before it is still sent"

	interrupted = "[Tool execution was interrupted]"
)

func warnOfMissingPrompt(b *parse.Builder, line int) {
	b.Warn(line, "the prompt that this reply answers is missing, so the start is cut off. Only what follows is shown")
	b.CutOff = parse.StartCutOff
}

func warnIfSanitized(b *parse.Builder) {
	at := slices.IndexFunc(b.Items, func(item *transcript.Item) bool { return item.Kind == transcript.User })
	if at >= 0 && strings.HasPrefix(b.Items[at].Text, "[redacted:") {
		b.Warn(b.Items[at].Line, "this export was made with --sanitize: "+
			"its usage is real, but its text is gone, so item sizes and summaries mean nothing")
	}
}

func errorText(failure gjson.Result) string {
	return cmp.Or(parse.JoinTexts(failure.Get("[name,message,data.message,data.responseBody,response.body]"), ": "), failure.String())
}

func linkSubagent(b *parse.Builder, id string) {
	b.Link(transcript.Link{Kind: transcript.SubagentLink, ID: id, Name: "the export of " + id})
}
