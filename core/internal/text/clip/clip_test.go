package clip

import (
	"strings"
	"testing"
)

func TestCuts(t *testing.T) {
	euros := func(n int) string { return strings.Repeat("€", n) }
	xs := func(n int) string { return strings.Repeat("x", n) }
	for _, c := range []struct{ name, got, want string }{
		{"a token budget keeps both ends", MiddleTokens("abcdefghijklmnopqrst", 2), "abcd…3 tokens truncated…qrst"},
		{"text of exactly the budget is whole", MiddleTokens(xs(48_000), 12_000), xs(48_000)},
		{"the marker is extra to the budget", MiddleTokens(xs(100_000), 12_000), xs(24_000) + "…13000 tokens truncated…" + xs(24_000)},
		{
			"the count ignores the shrinking to whole characters",
			MiddleTokens("a"+euros(20_000)+"b", 12_000),
			"a" + euros(7999) + "…3001 tokens truncated…" + euros(7999) + "b",
		},
		{"no budget leaves only the marker", MiddleTokens("abcde", 0), "…2 tokens truncated…"},
		{"a byte budget counts the code points removed", MiddleBytes("ab"+euros(4)+"cde", 5), "ab…4 chars truncated…cde"},
		{"text within a byte budget is whole", MiddleBytes("abcde", 5), "abcde"},
		{"the head is counted in UTF-16 units", Head("é😀b", 3), "é😀"},
		{"the head never splits a surrogate pair", Head("é😀b", 2), "é"},
		{"the tail is counted in UTF-16 units", Tail("b😀é", 3), "😀é"},
		{"the tail never splits a surrogate pair", Tail("b😀é", 2), "é"},
		{"short text is its own head and tail", Head("ab", 5) + Tail("cd", 5), "abcd"},
		{"a line collapses white space", Line(" a\n\tb  c ", 5), "a b c"},
		{"a cut line ends in an ellipsis", Line("ab cd ef", 6), "ab cd…"},
		{"so does one cut within white space", Line("a"+strings.Repeat(" ", 50)+"b", 5), "a…"},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %d bytes, %.60q; want %d, %.60q", c.name, len(c.got), c.got, len(c.want), c.want)
		}
	}
}

func TestMeasures(t *testing.T) {
	for text, want := range map[string]int{"": 0, "abc": 3, "é€": 2, "😀": 2} {
		if got := Units(text); got != want {
			t.Errorf("Units(%q) = %d, want %d", text, got, want)
		}
	}
	for bytes, want := range map[int]int{0: 0, 1: 1, 4: 1, 5: 2} {
		if got := CodexTokens(bytes); got != want {
			t.Errorf("CodexTokens(%d) = %d, want %d", bytes, got, want)
		}
	}
}
