package claudecode

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/internal/text/clip"
)

var (
	// errorWording opens the errors that Claude Code shows in place of a reply. It serves where no flag marks them.
	errorWording = regexp.MustCompile(`^(Please run /login · )?(API Error(:| \(|$)|Autocompact is thrashing:|(` +
		`(Prompt|Input) is too long( for requested model)?|Context limit reached|Request too large|Request timed out|` +
		`PDF (is password protected|too large)|The PDF file was not valid|Image was too large|` +
		`An image in the conversation exceeds the dimension limit for many-image requests|` +
		`Credit balance is too low|Invalid API key|(Claude (AI )?usage|5-hour|Weekly|Session) limit reached|` +
		`You['’]ve hit your (\w+ )?limit` +
		`)(\.|\||$| [·∙]| \(|: \d))`)
	compactionWording = regexp.MustCompile(
		`(?i)^(Error: )*(Error during compaction|Compaction failed)|^[^\n]{0,80} · automatic compaction failed`)
)

// isErrorText reports whether text, which no model wrote, is the error of a request.
func isErrorText(text string) bool {
	head := clip.Head(text, 200)
	return errorWording.MatchString(head) || compactionWording.MatchString(head)
}

// refuse records an error, as a failed compaction if it says that it is one.
func refuse(b *parse.Builder, text string) {
	if compactionWording.MatchString(clip.Head(text, 200)) {
		b.FailCompaction(text)
	} else {
		b.Refuse(text)
	}
}

// refusal is the error that a row records, if it records one.
func (row *claudeRow) refusal() string {
	switch {
	case row.kind == "assistant" && row.synthetic():
		return row.replyError()
	case row.subtype == "api_error":
		return cmp.Or(requestError(row.Get("error")), requestError(row.Get("cause")), row.Get("content").Str, "API Error")
	case row.subtype == "api_retry":
		return strings.Join(strings.Fields("API Error: "+row.Get("error_status").String()+" "+requestError(row.Get("error"))), " ")
	case row.kind == "system":
		return compactionError(row.Get("content").Str, true)
	case row.kind == "user" && !row.summary && !row.isResult() && len(parse.List(row.content)) == 1:
		return compactionError(parse.JoinTexts(row.content, ""), false)
	}
	return ""
}

// replyError adds the provider's own reason to the advice that Claude Code shows in its place.
func (row *claudeRow) replyError() string {
	text := parse.JoinTexts(row.content, "\n")
	if !row.failed && !isErrorText(text) {
		return ""
	}
	if details := row.Get("errorDetails").String(); !strings.Contains(text, details) {
		text = strings.TrimSpace(text + "\n" + details)
	}
	return cmp.Or(text, requestError(row.Get("error")), "API Error")
}

// requestError words the error object of a request that was then retried.
func requestError(failure gjson.Result) string {
	if !failure.IsObject() {
		return failure.String()
	}
	var reason string
	for _, path := range []string{"message", "error.error.message", "error.message", "formatted", "cause.message", "cause.code", "code"} {
		reason = cmp.Or(reason, failure.Get(path).Str)
	}
	reason = cmp.Or(reason, failure.Get("error").String())
	if status := failure.Get("status").String(); !strings.HasPrefix(reason, status) {
		reason = strings.TrimSpace(status + " " + reason)
	}
	if reason == "" {
		return ""
	}
	return "API Error: " + reason
}

// compactionError is what /compact printed on failing. Outside its tags, only a system row's text can be that.
func compactionError(text string, system bool) string {
	text = strings.TrimSpace(text)
	if tag := parse.OpeningTag(text); tag == "local-command-stderr" || tag == "local-command-stdout" {
		inner, closed := strings.CutSuffix(strings.TrimPrefix(text, "<"+tag+">"), "</"+tag+">")
		if !closed {
			return ""
		}
		text = strings.TrimSpace(inner)
	} else if !system {
		return ""
	}
	if !compactionWording.MatchString(clip.Head(text, 200)) {
		return ""
	}
	return text
}
