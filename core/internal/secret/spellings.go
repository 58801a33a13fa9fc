package secret

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"
)

// form is one way in which a credential can stand in a text.
type form struct {
	text       string // the value, with what must surround it
	from, to   int    // the value's place in text
	credential int
	asFound    bool
	isName     bool // it could name a folder too
	isProject  bool // it does name the working folder
}

func (f form) anywhere() bool { return f.to-f.from == len(f.text) }

// formsOf lists a secret as it was found, and as each escaping would write it.
func formsOf(s Secret, credential int, folder string) []form {
	var forms []form
	seen := map[string]bool{}
	add := func(before, value, after string) {
		if text := before + value + after; !seen[text] && value != "" {
			seen[text] = true
			forms = append(forms, form{
				text: text, from: len(before), to: len(before + value), credential: credential, asFound: len(forms) == 0,
				isName: isWord(s.Value) && !looksGenerated(s.Value), isProject: strings.Contains(folder, s.Value),
			})
		}
	}
	add(s.Before, s.Value, s.After)
	if isWord(s.Before + s.Value + s.After) {
		add(s.Before, strings.ReplaceAll(s.Value, "_", `\_`), s.After) // nothing else escapes a plain key
		return forms
	}
	for _, decode := range []func(string) string{strings.Clone, fromJSON, fromURL} {
		before, value, after := decode(s.Before), decode(s.Value), decode(s.After)
		add(before, value, after)
		for _, escape := range escapings {
			add(escape(before), escape(value), escape(after))
			add(before, escape(value), after)
			add(toJSON(before), toJSON(escape(value)), toJSON(after)) // in a call's input
		}
	}
	return forms
}

func isWord(text string) bool { return wordLength(text) == len(text) }

var toJSON = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`).Replace

var escapings = []func(string) string{
	toJSON,
	func(text string) string { return toJSON(toJSON(text)) },
	func(text string) string { return escapedGo(toJSON(text)) },
	func(text string) string { return strings.ReplaceAll(toJSON(text), "/", `\/`) }, // as PHP writes JSON
	func(text string) string { return escapedASCII(toJSON(text)) },                  // as Python does
	url.QueryEscape,
	func(text string) string { return escapedURIComponent(url.QueryEscape(text)) },
	func(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "%2F", "/") },
	strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&#39;").Replace,
	strings.NewReplacer("'", `'\''`).Replace,
	backslashed("$`\"\\"), backslashed("$`\"\\!"), backslashed("$`\"\\!'&*?()[]{}<>|;#^, "), // a shell's
	backslashed("\\`*_[]"), // Markdown's
}

var (
	escapedGo           = strings.NewReplacer("&", `\u0026`, "<", `\u003c`, ">", `\u003e`).Replace
	escapedURIComponent = strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*").Replace
)

func escapedASCII(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r > '~' && r <= 0xFFFF {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func backslashed(marks string) func(string) string {
	var pairs []string
	for _, mark := range marks {
		pairs = append(pairs, string(mark), `\`+string(mark))
	}
	return strings.NewReplacer(pairs...).Replace
}

func fromJSON(text string) string {
	if quoted := `"` + text + `"`; gjson.Valid(quoted) {
		return gjson.Parse(quoted).Str
	}
	return text
}

func fromURL(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}
