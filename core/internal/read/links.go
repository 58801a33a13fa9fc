package read

import (
	"cmp"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"carryover/core/transcript"
	"carryover/core/view"
)

// link notes a file that the transcript refers to, once.
func (b *builder) link(link transcript.Link) {
	if link.ID != "" && !b.linked[link] {
		b.Links, b.linked[link] = append(b.Links, link), true
	}
}

func linkedText(file view.Linked) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), file.Data) // the decoder replaces what it cannot read
	return string(text)
}

// These match only where an agent puts its own notice, since any output may quote one.
var (
	noticeAtStart = regexp.MustCompile(`\A(?:<persisted-output>\n[^\n]*|\.\.\.output truncated\.\.\.\n\n)Full output saved to: ([^\n]+)` +
		`|\AError: result \([^\n]*Output has been saved to ([^\n]+?)\.?(?:\n|\z)`)
	noticeAtEnd = regexp.MustCompile(`\n\.\.\.\d+ (?:lines|bytes) truncated\.\.\.\n\n[^\n]*Full output saved to: ([^\n]+)(?:\n[^\n]*)?\s*\z`)
)

// savedPath is where a result says that its whole text was saved, if it does.
func savedPath(result *transcript.Item) string {
	if result.Kind != transcript.Result {
		return ""
	}
	text := result.Text
	const reach = 1500 // bytes, enough for a notice with a long path
	start, end := text[:min(len(text), reach)], text[max(0, len(text)-reach):]
	var match []string
	if strings.Contains(start, " saved to") {
		match = noticeAtStart.FindStringSubmatch(start)
	}
	if match == nil && strings.Contains(end, " saved to") {
		match = noticeAtEnd.FindStringSubmatch(end)
	}
	if match == nil {
		return ""
	}
	return strings.TrimSpace(strings.Join(match[1:], ""))
}

// attachSavedResults gives each result the whole text that its agent saved in
// another file, or else the path of that file.
func (b *builder) attachSavedResults() {
	paths := map[string]string{} // the first with each name, which alone may have the file
	for _, item := range b.Items {
		path := savedPath(item)
		if path == "" || item.Full != "" {
			continue
		}
		name := path[strings.LastIndexAny(path, `/\`)+1:]
		paths[name] = cmp.Or(paths[name], path)
		file, attached := b.input.Linked[name]
		if attached && paths[name] == path {
			item.Full = linkedText(file)
		} else {
			item.Unattached = path
		}
		b.link(transcript.Link{Kind: transcript.SavedLink, ID: name, Name: name, Attached: attached})
	}
}
