package render_test

import (
	"html"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"carryover/app/internal/render"
)

var (
	anyTag  = regexp.MustCompile(`<[^>]*>`)
	safeTag = regexp.MustCompile(`^</?(p|pre|div|span|code|mark|ins|del|dl|dt|dd|br|em|strong)( class="[^"]*")?( style="--margin: \d+")?>$`)
)

func TestMarkupStaysText(t *testing.T) {
	for _, markup := range []string{
		`<script>go()</script>`, `text <img src=x onerror=go()>`, `![x](https://example.com/x.png)`, `[x](javascript:go())`,
		`<https://example.com>`, "[x]\n\n[x]: javascript:go()", "```\"><img src=x>\ncode\n```", `<!-- open`,
		`{"<b>":"<i>","list":["<u>"]}`,
	} {
		for name, got := range map[string]string{
			"Markdown": render.Markdown(markup), "Plain": render.Plain(markup, "<"), "Input": render.Input(markup),
			"Note": render.Note(markup), "Diff": render.Diff(markup, markup+markup),
		} {
			for _, tag := range anyTag.FindAllString(got, -1) {
				if !safeTag.MatchString(tag) {
					t.Errorf("%s(%q) holds %s", name, markup, tag)
				}
			}
		}
	}
}

// shown is the text that a browser makes of markup.
func shown(markup string) string {
	return html.UnescapeString(anyTag.ReplaceAllString(strings.TrimPrefix(markup, "<pre>\n"), ""))
}

func FuzzMarkdownKeepsEveryCharacter(f *testing.F) {
	for _, text := range []string{
		"__init__.py", "a*b*c", "src/**/*.go and lib/**/*.go", `C:\Users\_me\.config\*`, "~/a and ~/b, ~~c~~", "&amp; &lt; &#35; &copy;",
		"3. three\n7. seven\n1) one", "- old\n+ new\n* star", "# comment #\nx\n---\ny\n===", "> quoted\n>> twice",
		"    indented\n\ttab  \n\n\nend\\\n",
		"[a](b \"c\") ![d](e)\n\n[f]: g", "<reminder>\nhi\n</reminder> <b>", "```go title\ncode\n```", "`` ` `` and ` é `", "***é* 日本**",
		"| a | b |\n|:-|-:|\n| `x \\| y` | **2** | extra |\n| é |", "- a\n\t- b\n\t  ```\n\t  c\n\nd", "a\r\n**b**\r\n", "",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		markup := render.Markdown(text)
		if got := shown(markup); got != text || utf8.ValidString(text) && !utf8.ValidString(markup) {
			t.Errorf("%q is shown as %q, in %q", text, got, markup)
		}
	})
}

func TestMarkdownStylesOnlyWhatIsMeantAsSuch(t *testing.T) {
	for text, want := range map[string]string{
		"## Title":            `<div class="heading"><span class="syntax">##</span> Title</div>`,
		"a **bold**: word":    "<strong>bold</strong>",
		"(*softly*)":          "<em>softly</em>",
		"**see `a.go`**":      "<strong><code>a.go</code></strong>",
		"```\n# a *b*\n```":   `<div class="fenced"># a *b*` + "\n",
		"10. ten":             `<span class="margin">10. </span>ten`,
		"a|b\n-|-\none|two\n": `<div class="tabular"><span>one</span><span>`,
	} {
		if got := render.Markdown(text); !strings.Contains(got, want) {
			t.Errorf("Markdown(%q) = %q, want %q in it", text, got, want)
		}
	}
	for _, text := range []string{"__init__.py", "a*b*c", "2**3**4", "src/**/*.go and lib/**/*.go", "_a_ ~~b~~"} {
		if got := render.Markdown(text); !strings.Contains(got, "<div>"+text+"</div>") {
			t.Errorf("%q is styled: %s", text, got)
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

func TestThePartsOfALongTextAreAllOfIt(t *testing.T) {
	for _, text := range []string{
		"a" + strings.Repeat("日", 200_000), strings.Repeat("<a line>\n\n", 50_000), strings.Repeat("\x80", 300_000),
	} {
		var whole strings.Builder
		for number := range render.PartOf(text, "", 0).Count {
			part := shown(render.PartOf(text, "", number+1).HTML)
			if whole.WriteString(part); len(part) > 120_000 || utf8.ValidString(part) != utf8.ValidString(text) {
				t.Errorf("part %d has %d bytes, or half a character", number+1, len(part))
			}
		}
		if whole.String() != text {
			t.Errorf("the parts have %d bytes of %d", whole.Len(), len(text))
		}
	}
}

func TestALongTextOpensAtItsFirstMatchAndLeadsToTheNext(t *testing.T) {
	filler := strings.Repeat("x", 239_997)
	text := filler + "Needle" + filler + "xxxx" + "needle" // the first lies across two parts
	for _, c := range []struct {
		asked, number, next int
		mark                string
	}{{0, 2, 5, "Nee"}, {3, 3, 5, "dle"}, {1, 1, 2, ""}, {99, 5, 2, "needle"}} {
		got := render.PartOf(text, "NEEDLE", c.asked)
		if got.Number != c.number || got.NextMatch != c.next || c.mark != "" && !strings.Contains(got.HTML, "<mark>"+c.mark) {
			t.Errorf("part %d: got part %d, with the next match in %d", c.asked, got.Number, got.NextMatch)
		}
	}
}

func TestASourceThatIsNotJSONIsShownAsItIs(t *testing.T) {
	const source = "User: set  {a} to 1"
	if got, want := render.Record(source), source; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
