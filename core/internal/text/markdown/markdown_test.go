package markdown

import (
	"slices"
	"strings"
	"testing"
)

func TestCutFence(t *testing.T) {
	for _, c := range []struct{ line, fence, info string }{
		{"```", "```", ""},
		{"````go run", "````", "go run"},
		{"~~~```", "~~~", "```"},
		{"``go", "", "``go"},
		{" ```", "", " ```"},
		{"", "", ""},
	} {
		if fence, info := CutFence(c.line); fence != c.fence || info != c.info {
			t.Errorf("CutFence(%q) = %q, %q, want %q, %q", c.line, fence, info, c.fence, c.info)
		}
		if got := IsFence(c.line); got != (c.fence != "") {
			t.Errorf("IsFence(%q) = %v", c.line, got)
		}
	}
}

func TestQuotedTextCannotCloseItsFence(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{FenceFor("a `b`", Backticks), "```"},
		{FenceFor("a ````` b ```", Backticks), "``````"},
		{FenceFor("```\n~~~", Tildes), "~~~~"},
		{Block("a\n"), "\n```text\na\n```\n"},
		{Block("```"), "\n````text\n```\n````\n"},
		{Span("a\nb"), "`a b`"},
		{Span("`a`"), "`` `a` ``"},
		{Span(""), "`  `"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestCodeBlocks(t *testing.T) {
	afterColon := func(line string, at int) bool { return strings.HasSuffix(line[:at], ": ") }
	for _, c := range []struct {
		name, source string
		want         []string
	}{
		{"no fence", "a `b`\n", nil},
		{"both kinds", "```go\na\n```\ntext\n~~~\nb\n~~~\n", []string{"a\n", "b\n"}},
		{"a fence in a longer one", "````\n```\na\n```\n````\n", []string{"```\na\n```\n"}},
		{"one that is never closed", "```\na\n", []string{"a\n(open)"}},
		{"one that the caller allows within a line", "User: ```\na\n```\n", []string{"a\n"}},
		{"one that it does not", "see ```\na\n", nil},
		{"indented code", "    ```\n    a\n", nil},
	} {
		var got []string
		for _, block := range CodeBlocks(c.source, afterColon) {
			body := c.source[block.From:block.To]
			if !block.Closed {
				body += "(open)"
			}
			got = append(got, body)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
