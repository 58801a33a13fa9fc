package prose_test

import (
	"slices"
	"strings"
	"testing"

	"carryover/core/internal/text/prose"
)

func TestTyped(t *testing.T) {
	for stored, want := range map[string]string{
		" Fix it.\n":                  "Fix it.",
		"# Plan\nFix it.":             "# Plan\nFix it.",
		"<bash-input>ls</bash-input>": "!ls",
		"# Open tabs\na.go" + prose.CodexRequest + "\nFix it.": "Fix it.",

		"<command-name>/review</command-name><command-args>12</command-args>": "/review 12",
	} {
		if got := prose.Typed(stored); got != want {
			t.Errorf("%q: got %q, want %q", stored, got, want)
		}
	}
}

func TestSentences(t *testing.T) {
	const wide = "This line was wrapped by an editor at a width that is"
	for _, c := range []struct {
		name, text string
		want       []string
	}{
		{"each ends at its mark", "It works. Does it? Yes!", []string{"It works.", "Does it?", "Yes!"}},
		{"an abbreviation ends none", "Use SI, e.g. metres.", []string{"Use SI, e.g. metres."}},
		{"markup goes", "## Plan\n- **Round** it\n> See [a.go](/app/a.go)", []string{"Plan", "Round it", "See a.go"}},
		{"code and tables are left out", "Run:\n```\nmake\n```\n| a | b |\nDone.", []string{"Run:", "Done."}},
		{"a wrapped line is joined", wide + "\nfixed.", []string{wide + " fixed."}},
	} {
		if got := prose.Sentences(c.text); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestContainsAnyAgreesWithASearchForEachCue(t *testing.T) {
	const sentence = " the tide is not in "
	cues := []string{" tide ", " not ", "in ", " neap ", "is", " tidal "}
	for end := range len(sentence) + 1 {
		for n := range len(cues) + 1 {
			text := sentence[:end]
			want := slices.ContainsFunc(cues[:n], func(cue string) bool { return strings.Contains(text, cue) })
			if prose.ContainsAny(text, cues[:n]...) != want {
				t.Errorf("%q with %q: want %v", text, cues[:n], want)
			}
		}
	}
}

func TestSplit(t *testing.T) {
	for _, want := range []string{
		"ok. |never push",
		"хорошо. |не трогай схему",
		"Use SI, e.g. Kelvin. |Nimm z. B. Meter. |Feet vs. metres, etc. are out.",
		"Take option B. |Then edit tide.go and Chart.Draw. |Bump to 1.2. |done",
		"Run `a. B? c` first. |See https://example.com/?a=b!c now.",
		"run go vet ./... and git add . first",
		`He said "why?" and left. |**Stop.** |(Really.) |Now`,
		"wait... is it?! |Yes",
		"1. Round it.",
		"It was\r\nwrapped.",
		"不要改数据库。|先跑测试！|好吗?|好",
		"「変更しないで。」|テストして．|以上",
		"इसे मत बदलो। |ठीक है",
		"هل انتهيت؟ |لا تغير الملف.",
	} {
		text := " " + strings.ReplaceAll(want, "|", "") + "\n"
		var got []string
		for _, s := range prose.Split(text, prose.Span{Start: 1, End: len(text)}) {
			got = append(got, s.In(text))
		}
		if !slices.Equal(got, strings.Split(strings.ReplaceAll(want, " |", "|"), "|")) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWords(t *testing.T) {
	for text, want := range map[string]string{
		"Don’t edit `src/Tide.go`, or max_size (1.5)!": "don't edit src tide.go or max_size 1.5",
		"Ändere NIE die Схему":                         "ändere nie die схему",
		"用 pnpm 而不是npm。":                               "用 pnpm 而不 不是 npm",
		"テストを消すな":                                      "テスト を消 消す すな",
		"— … 👍":                                        "",
	} {
		if got := strings.Join(prose.Words(text), " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
