package folder_test

import (
	"strings"
	"testing"

	"carryover/app/internal/folder"
)

func TestSearchingWhatWasTyped(t *testing.T) {
	filler := strings.Repeat("and so on ", 20)
	for _, c := range []struct{ name, typed, find, want string }{
		{"any case", "Fix the Login\n", "LOGIN", "Fix the [Login]"},
		{"Cyrillic", "Почини КОРЗИНУ\n", "корзину", "Почини [КОРЗИНУ]"},
		{"Greek capitals have no accents, and one sigma", "η οδός μου\n", "ΟΔΟΣ", "η [οδός] μου"},
		{"German", "Die Straße ist zu\n", "STRASSE", "Die [Straße] ist zu"},
		{"Turkish", "İSTANBUL ılık\n", "istanbul ILIK", "[İSTANBUL] [ılık]"},
		{"an accent that stands apart", "un cafe\u0301 noir\n", "café", "un [cafe\u0301] noir"},
		{"Chinese has no spaces", "请不要修改价格表\n", "价格", "请不要修改[价格]表"},
		{"Korean", "로그인 오류\n", "오류", "로그인 [오류]"},
		{"full width", "ＡＰＩを直して\n", "api", "[ＡＰＩ]を直して"},
		{"a phone's apostrophe", "don't push\n", "don’t", "[don't] push"},
		{"only its own line", "first\nthe cart\nlast\n", "cart", "the [cart]"},
		{"after text that folds shorter", "ÀÉÎÕÜ ÀÉÎÕÜ\nthe cart\n", "cart", "the [cart]"},
		{"a long line is cut at words", filler + "cart\n", "cart", "… on and so on [cart]"},
		{"words together before words apart", "red\ncart\nthe red cart\n", "red cart", "the [red] [cart]"},
		{"each word that stands apart", "a cart\nother\nis red\n", "red cart", "a [cart] … is [red]"},
		{"every word must be there", "a cart\n", "red cart", ""},
	} {
		f := session("p/s.jsonl", "s", "", 1)
		f.Typed.Add(c.typed)
		got := ""
		if rows := folder.NewIndex([]*folder.File{f}).List(folder.Query{Find: c.find}); len(rows) > 0 {
			got = bracketed(folder.NewSearch(c.find).Excerpt(&f.Typed))
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func bracketed(spans []folder.Span) (text string) {
	for _, span := range spans {
		if span.Found {
			span.Text = "[" + span.Text + "]"
		}
		text += span.Text
	}
	return text
}

func FuzzExcerpt(f *testing.F) {
	f.Add("Die Straße ﷺ ist\nzu ́ 한글\n", "s ᄒ")
	f.Add(strings.Repeat("ab ", 90)+"c", "c b a")
	f.Fuzz(func(t *testing.T, text, find string) {
		var typed folder.Typed
		typed.Add(strings.ToValidUTF8(text, ""))
		search, joined := folder.NewSearch(find), ""
		for _, span := range search.Mark(text) {
			joined += span.Text
		}
		if excerpt := bracketed(search.Excerpt(&typed)); joined != text || excerpt != "" && !strings.Contains(excerpt, "[") {
			t.Errorf("marked, it is %q, and its excerpt is %q", joined, excerpt)
		}
	})
}
