// Package render turns transcript text into HTML in which it stays text:
// nothing in the result can run, load or link to anything.
package render

import (
	"html"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/view"
)

// Limits in bytes, which keep the page quick.
const (
	mostShown    = 120_000
	mostMarkdown = 40_000
	// MostSplit bounds the token view, whose encoder is quadratic in a word's length.
	MostSplit = 12_000
)

// Start is the first bytes of text, less any part of a character.
func Start(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return strings.ToValidUTF8(text[:bytes], "")
}

// Note is a remark of ours.
func Note(text string) string { return `<p class="remark">` + html.EscapeString(text) + "</p>" }

// abridged escapes text, leaving out the middle of a long one.
func abridged(text string, most int) string {
	if len(text) <= most {
		return html.EscapeString(text)
	}
	end := strings.ToValidUTF8(text[len(text)-most/2:], "")
	return html.EscapeString(Start(text, most/2)) + gap(len(text)-most) + html.EscapeString(end)
}

func gap(bytes int) string {
	return `<span class="gap">` + view.Plural(bytes, "byte") + ` not shown</span>`
}

// Plain shows text as it is, with the first matches of find marked. A long text loses its middle: PartOf shows all of one.
func Plain(text, find string) string {
	if IsLong(text) {
		return pre(abridged(text, mostShown))
	}
	return PartOf(text, find, 1).HTML
}

// IsLong reports whether a text has more than one part.
func IsLong(text string) bool { return len(text) > mostShown }

func pre(content string) string { return "<pre>\n" + content + "</pre>" } // a browser drops one newline here

// Input shows a call's arguments one by one, with their strings unescaped.
func Input(text string) string {
	if IsLong(text) || !indentable(text) || !gjson.Parse(text).IsObject() {
		return Plain(text, "")
	}
	var out strings.Builder
	gjson.Parse(text).ForEach(func(key, value gjson.Result) bool {
		shown := value.String()
		if value.Type == gjson.JSON {
			shown = strings.TrimSpace(value.Get("@pretty").Raw)
		}
		out.WriteString("<dt>" + html.EscapeString(key.Str) + "</dt><dd>" + Plain(shown, "") + "</dd>")
		return true
	})
	return "<dl>" + out.String() + "</dl>"
}

// indentable leaves out JSON whose margins would dwarf its text.
func indentable(text string) bool {
	const mostLevels = 40
	return !view.JSONDeeperThan(text, mostLevels) && gjson.Valid(text)
}

// Record is the text of a line of the file, indented.
func Record(raw string) string {
	if len(raw) <= 4*mostShown && indentable(raw) {
		return gjson.Get(raw, "@pretty").Raw
	}
	return raw
}
