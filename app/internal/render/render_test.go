package render_test

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"carryover/app/internal/render"
)

var (
	anyTag  = regexp.MustCompile(`<[^>]*>`)
	safeTag = regexp.MustCompile(`^</?(p|pre|div|span|code|mark|ins|del|dl|dt|dd|br|em|strong|h1|ul|li)( class="[^"]*")?>$`)
)

func TestMarkupStaysText(t *testing.T) {
	for _, markup := range []string{
		`<script>go()</script>`, `text <img src=x onerror=go()>`, `![x](https://example.com/x.png)`, `[x](javascript:go())`,
		`<https://example.com>`, "[x]\n\n[x]: javascript:go()", "```\"><img src=x>\ncode\n```", `<!-- open`,
		`{"<b>":"<i>","list":["<u>"]}`,
	} {
		for name, html := range map[string]string{
			"Markdown": render.Markdown(markup), "Plain": render.Plain(markup, "<"), "Input": render.Input(markup),
			"Record": render.Record(markup), "Note": render.Note(markup), "Diff": render.Diff(markup, markup+markup),
		} {
			for _, tag := range anyTag.FindAllString(html, -1) {
				if !safeTag.MatchString(tag) {
					t.Errorf("%s(%q) holds %s", name, markup, tag)
				}
			}
		}
	}
}

func TestMarkdownHidesNothing(t *testing.T) {
	for text, want := range map[string]string{
		"# Title":                     "<h1>Title</h1>",
		"<reminder>\nhi\n</reminder>": "&lt;reminder&gt;\nhi\n&lt;/reminder&gt;",
		"a <b> c":                     "a &lt;b&gt; c",
		"[docs](https://example.com)": "(https://example.com)",
	} {
		if got := render.Markdown(text); !strings.Contains(got, want) {
			t.Errorf("Markdown(%q) = %q, want %q in it", text, got, want)
		}
	}
}

func TestDiff(t *testing.T) {
	const start, end = "the start of a long tool output ", " and the very end of that output"
	for _, c := range []struct{ name, before, after, want string }{
		{"unchanged", start, start, "<span>" + start + "</span>"},
		{"gone", start, "", "<del>" + start + "</del>"},
		{"cut in the middle", start + "é" + end, start + "è" + end, "<span>" + start + "</span><ins>è</ins><del>é</del><span>" + end + "</span>"},
		{"a notice and a preview", start + "rest", "Saved: " + start, "<ins>Saved: </ins><span>" + start + "</span><del>rest</del>"},
		{"replaced", start, "the notice", "<ins>the notice</ins><del>" + start + "</del>"},
	} {
		if got := render.Diff(c.before, c.after); got != "<pre>\n"+c.want+"</pre>" {
			t.Errorf("%s: got %q", c.name, got)
		}
	}
}

func TestALongTextIsAbridgedAroundItsMatches(t *testing.T) {
	filler := strings.Repeat("é", 500_000)
	got := render.Plain(filler+"Needle"+filler, "needle")
	marked, abridged := strings.Contains(got, "<mark>Needle</mark>"), strings.Contains(got, "bytes not shown")
	if len(got) > 200_000 || !utf8.ValidString(got) || !marked || !abridged {
		t.Errorf("got %d bytes, valid: %t", len(got), utf8.ValidString(got))
	}
}

func TestASourceThatIsNotJSONIsShownAsItIs(t *testing.T) {
	const source = "User: set  {a} to 1"
	if got, want := render.Record(source), render.Plain(source, ""); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
