package render_test

import (
	"strings"
	"testing"

	"carryover/app/internal/render"
)

func TestIntricateMarkdownIsShownPlain(t *testing.T) {
	for name, text := range map[string]string{
		"quotes":   strings.Repeat(">", 30_000) + " a",
		"lists":    strings.Repeat("1. - ", 6000) + "a",
		"emphasis": strings.Repeat("*", 15_000) + "a" + strings.Repeat("*", 15_000),
		"links":    strings.Repeat("![", 6000) + "a" + strings.Repeat("](b)", 6000),
		"table":    strings.Repeat("|a", 4000) + "\n" + strings.Repeat("|-", 4000) + strings.Repeat("\na", 8000),
	} {
		if render.Markdown(text) != render.Plain(text, "") {
			t.Errorf("%s: rendered as Markdown", name)
		}
	}
	got := render.Markdown(strings.Repeat("> ", 50) + "**a**")
	if !strings.Contains(got, "<strong>") {
		t.Errorf("fifty quotes became %s", got)
	}
}

func TestDeepJSONIsNotIndented(t *testing.T) {
	text := strings.Repeat(`{"a":`, 10_000) + "1" + strings.Repeat("}", 10_000)
	if plain := render.Plain(text, ""); render.Input(text) != plain || render.Record(text) != text {
		t.Error("it was laid out")
	}
}
