package read_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"

	"carryover/core/internal/read"
	"carryover/core/view"
)

// conversations say the same thing in each format.
var conversations = map[string]string{
	"claude-code": lines(types("u", "café"), replyRow("c<u", "m", "", readBlock("a")), returns("r<c", "a", "A"), says("z<r", "ok")),
	"codex":       lines(asks("café"), runs("a"), outputs("a", "A"), answers("ok")),
	"opencode":    export(prompt("u", textBlock("café")), step("c", readPart("a", "A")), step("z", textBlock("ok"))),
	"openai":      chat(chatText("user", "café"), chatCalls(chatRead("1", "a")), chatResult("1", "A"), chatText("assistant", "ok")),

	"anthropic":          anthropicConversation,
	"responses":          `{"input":` + chat(responsesItems...) + `}`,
	"swe-agent":          sweRun(chatText("user", "café"), sweAction("", "open a"), chatText("user", "A"), chatText("assistant", "ok")),
	"mini-swe-agent":     miniRun(chatText("user", "café"), chatCalls(chatRead("1", "a")), chatResult("1", "A"), chatText("assistant", "ok")),
	"claude-code-stream": lines(streamInit, streamed("u", "user", chatText("user", "café")), streamReply("c", "m", 1, readBlock("a")), streamResult("a", "A"), streamReply("z", "n", 2, textBlock("ok"))),
	"pi":                 lines(piHeader, piMessage("", chatText("user", "café")), piMessage("", blocks("assistant", piCall)), piMessage("", piResult), piMessage("", chatText("assistant", "ok"))),
	"gemini":             lines(geminiHeader, geminiSays("u", "user", "café"), with(geminiSays("c", "gemini", ""), geminiCall), geminiSays("z", "gemini", "ok")),
}

// proseConversations do too, but a chat has no calls.
var proseConversations = map[string]string{
	"chat":               lines("User: café", "Assistant: ok"),
	"claude-code-export": lines("❯ café", "", "● Read(a)", "  ⎿  A", "", "● ok"),
	"opencode-markdown":  opencodeMarkdown("## User\n\ncafé", "## Assistant\n\n**Tool: read**\n\n**Input:**\n~json\n{\"filePath\":\"a\"}\n~\n\n**Output:**\n~\nA\n~", "## Assistant\n\nok"),
	"markdown":           markdownState("## User", "~", "café", "~", "## Assistant", "### Tool call: `read`", "~", `{"path":"a"}`, "~", "Result:", "~", "A", "~", "## Assistant", "~", "ok", "~"),
}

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
	for id, clean := range conversations {
		for name, save := range forms {
			t.Run(id+"/"+name, func(t *testing.T) {
				got := mustRead(t, save(clean))
				equal(t, "format", got.Format, id)
				same(t, "context", describe(got.Context(got.End())), list("user: café", "call a", "result a: A", "assistant: ok"))
				same(t, "warnings", got.Warnings, nil)
			})
		}
	}

	// Prose owns its blank lines, and the text below it.
	for _, name := range list("blank lines", "shell lines", "upper-case keywords", "through jq", "from a web page", "through cat -n") {
		delete(forms, name)
	}
	forms["a shell line"] = func(s string) string { return "\n[me@box app]$ cat session\n" + s + "\n\n" }
	forms["padded"] = func(s string) string { return strings.ReplaceAll(s, "\n", "  \n") }
	for id, clean := range proseConversations {
		want := mustRead(t, clean)
		for name, save := range forms {
			t.Run(id+"/"+name, func(t *testing.T) {
				got := mustRead(t, save(clean))
				equal(t, "format", got.Format, id)
				same(t, "context", describe(got.Context(got.End())), describe(want.Context(want.End())))
				same(t, "warnings", got.Warnings, nil)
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

func TestDamageCostsAWarningAndNeverTheFile(t *testing.T) {
	one, two, three := asks("one"), asks("two"), asks("three")
	header := `{"type":"session_meta","payload":{"id":"a"}}`
	all, ends := list("user: one", "user: two", "user: three"), list("user: one", "user: three")
	checkRules(t, []rule{
		{name: "a torn line", in: lines(one, two[:70], three), context: ends, warnings: list("line 2: skipped a torn")},
		{name: "a torn first line", in: lines(two[70:], one, three), context: ends, warnings: list("line 1: skipped a torn")},
		{name: "a torn last line", in: lines(one, three) + two[:5], context: ends, warnings: list("line 3: skipped a torn")},
		{name: "a torn line that ends on an inner object", in: lines(one, two[:len(two)-1], three), context: ends, warnings: list("line 2: skipped a torn")},
		{name: "two records on a line", in: lines(one, two+three), context: all, warnings: list("line 2: 2 records on one line")},
		{name: "a whole record after a torn one", in: lines(one, two[:70]+three), context: ends, warnings: list("line 2: a torn record shares this line")},
		{name: "prose between records", in: lines(one, "", "oops", three), context: ends, warnings: list("line 3: skipped a line that is not")},
		{name: "another encoding", in: lines(one, strings.Replace(two, "two", "caf\xe9", 1)), context: list("user: one", "user: caf\uFFFD"), warnings: list("line 2: this is not UTF-8")},
		{name: "NULs left by a crash", in: lines(one, "\x00\x00"+two, three), context: all},
		{name: "a rollout pasted twice", in: lines(header, one, two, header, one, two, three), context: all, warnings: list("line 4: the file starts again here; 3 rows")},
		{name: "the same words twice", in: lines(one, two, one, two), context: list("user: one", "user: two", "user: one", "user: two")},
		{
			name: "two rollouts in one file", context: list("user: one", "assistant: ok", "user: two"), warnings: list("line 4: another session starts here"),
			in: lines(header, one, answers("ok"), `{"type":"session_meta","payload":{"id":"b"}}`, two),
		},
		{
			name: "a pi session pasted twice", in: strings.Repeat(conversations["pi"], 2),
			context: list("user: café", "call a", "result a: A", "assistant: ok"), warnings: list("line 6: the file starts again here; 5 rows"),
		},
		{name: "a session as an array", in: array(one, two, three), context: all},
		{name: "an array with a record on each line", in: "[" + one + ",\n" + two + ",\n" + three + "]", context: all},
		{
			name:    "a torn row in the middle of a chain",
			in:      lines(types("u", "one"), says("a<u", "lost")[:50], types("v<a", "three")),
			context: ends, warnings: list("line 2: skipped a torn", "line 3: this row's parent is not in the file"),
		},
		{
			name:     "JSON quoted in a longer text",
			in:       strings.Repeat("Some prose.\n", 9) + chat(chatText("user", "an example")),
			warnings: list("line 10: read only the JSON that starts here, and none of the 9 lines"),
		},
	})
	t.Run("a flood of warnings is cut", func(t *testing.T) {
		got := mustRead(t, lines(one)+strings.Repeat("{\"torn\n", 1000))
		equal(t, "last warning", got.Warnings[len(got.Warnings)-1].String(), "line 202: 800 more warnings from here on")
	})
}

func TestARefusalSaysWhatWasFound(t *testing.T) {
	const accepted = "Carryover reads the sessions of"
	opencode := conversations["opencode"]
	for _, c := range []struct{ name, in, found, advice string }{
		{"nothing", "", "the input is empty", accepted},
		{"white space", "\uFEFF \r\n", "the input is empty", accepted},
		{"binary data", "\x28\xb5\x2f\xfd\x00\x01", "binary data", accepted},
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
		{"two exports", lines(opencode, opencode), "holds 2 JSON documents", "one at a time"},
		{"side rows alone", `{"type":"summary","summary":"A title","leafUuid":"a"}`, "a Claude Code session with no messages", accepted},
		{"a newer state", `{"format":"carryover-state","version":2,"state":"changed"}`, `its version is "2", and this release reads version 1`, "A newer Carryover"},
		{"messages made of parts", chat(`{"role":"user","parts":[{"type":"text","text":"go"}]}`), `line 2 holds "parts"`, accepted},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := read.Transcript(view.Input{Data: []byte(c.in)})
			if err == nil || !strings.Contains(err.Error(), c.found) || !strings.Contains(err.Error(), c.advice) {
				t.Errorf("got %v\nwant %q and %q", err, c.found, c.advice)
			}
		})
	}
}

// A file is often copied while its agent is still writing it.
func TestACutFileIsRefusedOrWarnedOf(t *testing.T) {
	for id, whole := range conversations {
		whole = strings.TrimSpace(whole)
		for end := 1; end < len(whole); end++ {
			if betweenRecords := whole[end] == '\n' || whole[end-1] == '\n'; betweenRecords && strings.HasSuffix(conversations[id], "\n") {
				continue
			}
			if got, err := read.Transcript(view.Input{Data: []byte(whole[:end])}); err == nil && len(got.Warnings) == 0 {
				t.Errorf("%s: read %q without a word", id, whole[:end])
			}
		}
	}
}
