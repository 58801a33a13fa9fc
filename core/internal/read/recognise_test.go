package read_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"

	"carryover/core/internal/read"
	"carryover/core/view"

	rt "carryover/core/internal/read/readtest"
)

var keywords = regexp.MustCompile(`"(type|role)":"\w+"`)

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	forms := map[string]func(string) string{
		"clean":            func(s string) string { return s },
		"byte-order mark":  func(s string) string { return "\uFEFF" + s },
		"CRLF":             func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"CR":               func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"blank lines":      func(s string) string { return "\n\n" + strings.ReplaceAll(s, "\n", "\n \n") },
		"no final newline": strings.TrimSpace,
		"indented":         func(s string) string { return "    " + strings.ReplaceAll(s, "\n", "\n    ") },
		"a title":          func(s string) string { return "# Last night [draft] {old}\n\n" + s },
		"a note's link":    func(s string) string { return "[[Last night]] {{date}}\n\n" + s },
		"shell lines":      func(s string) string { return "[me@box app]$ cat session\n" + s + "\n[me@box app]$ " },
		"a code fence":     func(s string) string { return "Here it is:\n```json\n" + s + "\n```\nThanks!" },
		"UTF-16": func(s string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return encoded
		},
		"upper-case keywords": func(s string) string {
			return keywords.ReplaceAllStringFunc(s, func(field string) string { return field[:7] + strings.ToUpper(field[7:]) })
		},
		"through jq":      prettyPrint,
		"quoted":          func(s string) string { return "> " + strings.ReplaceAll(s, "\n", "\n> ") },
		"from a web page": func(s string) string { return strings.ReplaceAll(prettyPrint(s), "\n  ", "\n\u00a0 ") },
		"through cat -n":  func(s string) string { return "     1\t" + strings.ReplaceAll(s, "\n", "\n     2\t") },
	}
	for id, clean := range rt.Conversations {
		for name, save := range forms {
			t.Run(id+"/"+name, func(t *testing.T) {
				got := rt.Read(t, save(clean))
				rt.Equal(t, "format", got.Format, id)
				rt.Same(t, "context", rt.Describe(got.Context(got.End())), []string{"user: café", "call a", "result a: A", "assistant: ok"})
				rt.Same(t, "warnings", got.Warnings, nil)
			})
		}
	}

	// Prose owns its blank lines, and the text below it.
	for _, name := range []string{"blank lines", "shell lines", "upper-case keywords", "through jq", "from a web page", "through cat -n"} {
		delete(forms, name)
	}
	forms["a shell line"] = func(s string) string { return "\n[me@box app]$ cat session\n" + s + "\n\n" }
	forms["padded"] = func(s string) string { return strings.ReplaceAll(s, "\n", "  \n") }
	for id, clean := range rt.ProseConversations {
		want := rt.Read(t, clean)
		for name, save := range forms {
			t.Run(id+"/"+name, func(t *testing.T) {
				got := rt.Read(t, save(clean))
				rt.Equal(t, "format", got.Format, id)
				rt.Same(t, "context", rt.Describe(got.Context(got.End())), rt.Describe(want.Context(want.End())))
				rt.Same(t, "warnings", got.Warnings, nil)
			})
		}
	}
}

func prettyPrint(text string) string {
	var documents []string
	gjson.ForEachLine(text, func(document gjson.Result) bool {
		documents = append(documents, document.Get("@pretty").Raw)
		return true
	})
	return strings.Join(documents, "")
}

func TestARefusalSaysWhatWasFound(t *testing.T) {
	const accepted = "Carryover reads the sessions of"
	opencode := rt.Conversations["opencode"]
	for _, c := range []struct{ name, in, found, advice string }{
		{"nothing", "", "the input is empty", accepted},
		{"white space", "\uFEFF \r\n", "the input is empty", accepted},
		{"binary data", "\x1f\x8b\x08\x00\x00\x01", "binary data", accepted},
		{"a database", "SQLite format 3\x00\x10{\"role\":\"user\"}", "binary data", accepted},
		{"a picture without a NUL", strings.Repeat("\xff\xd8\x01a", 9), "binary data", accepted},
		{"numbers", "[1, 2]", "a JSON array with no messages", accepted},
		{"a script's object", "{role: 'user'}", "broken JSON at line 1, column 2", accepted},
		{"Python's print", "$ python run.py\n{'role': 'user'}", "broken JSON at line 2, column 2", accepted},
		{"broken JSON under a title", "## Codex\n\n{\"a\":1,}", "broken JSON at line 3, column 8", accepted},
		{"broken JSON in a fence", "Here it is:\n```json\n{\"a\":1,}\n```\nThanks!", "broken JSON at line 3, column 8", accepted},
		{"broken JSON that holds a chat", "[{\"content\":\"\nUser: a\nAssistant: b\"}]", "broken JSON at line 1, column 14", accepted},
		{"broken JSON under much chatter", strings.Repeat("npm warn\n", 9) + opencode[:len(opencode)-40], "cut short", "redirect it to a file"},
		{"other JSON under a shell line", "$ cat package.json\n{\"a\":1}\n$", `a JSON object with the keys "a" at line 2`, accepted},
		{"other JSON", `{"name":"app","private":true}`, `a JSON object with the keys "name", "private"`, accepted},
		{"an empty array", `[]`, "a JSON array with no messages", accepted},
		{"a syntax error", "[\n{\"role\":\"user\",}]", "broken JSON at line 2, column 16", accepted},
		{"a word processor's quotes", `[{"é":1,“role”:1}]`, "column 9: invalid character U+201C '“'", accepted},
		{"a piped export", opencode[:len(opencode)-40], "cut short: it ends unfinished at line 4", "redirect it to a file"},
		{"two exports", rt.Lines(opencode, opencode), "holds 2 JSON documents", "one at a time"},
		{"side rows alone", `{"type":"summary","summary":"A title","leafUuid":"a"}`, "a Claude Code session with no messages", accepted},
		{
			"a newer state",
			`{"format":"carryover-state","version":2,"state":"changed"}`,
			`its version is "2", and this release reads version 1`,
			"A newer Carryover",
		},
		{"messages made of parts", rt.Chat(`{"role":"user","parts":[{"type":"text","text":"go"}]}`), `line 2 holds "parts"`, accepted},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := read.Transcript(view.Input{Data: []byte(c.in)})
			if err == nil || !strings.Contains(err.Error(), c.found) || !strings.Contains(err.Error(), c.advice) {
				t.Errorf("got %v\nwant %q and %q", err, c.found, c.advice)
			}
		})
	}
}

func TestARecordOnTheLineOfItsFenceIsRead(t *testing.T) {
	rt.Check(t, []rt.Rule{{
		Name:    "the only one",
		In:      "```" + `{"type":"user","uuid":"u1","message":{"role":"user","content":"hi"}}`,
		Context: []string{"user: hi"},
	}})
}
