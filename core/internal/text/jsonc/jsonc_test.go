package jsonc_test

import (
	"strings"
	"testing"

	"carryover/core/internal/text/jsonc"
)

func TestAFileReadsTheSameHoweverItWasPasted(t *testing.T) {
	const clean = "{\n  \"a\": 1, // why\n}"
	for _, text := range []string{
		clean, "\uFEFF" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), "\n\n" + clean + " // end", "/* mine */ " + clean,
		"My settings\n```jsonc\n" + clean + "\n```\n", "[me@box app]$ cat settings.json\n" + clean, `{"a": 2, "a": 1}`, `{"a": 1.0}`,
	} {
		if v, err := jsonc.Parse(text); err != nil || v.Get("a").String() != "1" {
			t.Errorf("%q: got %q, %v", text, v.Get("a"), err)
		}
	}
}

func TestWhatIsNoObjectIsRefusedWithItsPosition(t *testing.T) {
	for text, want := range map[string]string{
		"```\n{\n \"a\": 1\n \"b\": 2}":   "line 4, column 2",
		"\"experimental\": {\n}":          "line 1, column 15",
		"{}\n{}":                          "line 2, column 1",
		"```\n{}\n```\n```\n{}\n```":      "line 3",
		"[\n{}\n]":                        "line 1: it must be one object",
		" ":                               "empty",
		strings.Repeat("[", 5000):         "over 2,000",
		strings.Repeat(" ", 1<<20) + "{}": "limit of 1 MB",
	} {
		if _, err := jsonc.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestAnEditLeavesTheRestAsItWas(t *testing.T) {
	for before, want := range map[string]string{
		"{}": "{\n  \"a\": {\n    \"b\": true\n  },\n  \"l\": [\"new\"]\n}",
		"\uFEFF\r\n// top\r\n{\"l\": [], \"a\": {\"b\": 1}} // end": "\uFEFF\r\n// top\r\n{\"l\": [\"new\"], \"a\": {\"b\": true}} // end",
		`{"a": {"b": /* c */ false}, "l": ["x", "old"]}`:            `{"a": {"b": /* c */ true}, "l": ["x", "new"]}`,
		"{\r\n\t\"l\": [\r\n\t\t\"x\", // why\r\n\t],\r\n\t\"z\": 1 // mine\r\n}\r\n": "" +
			"{\r\n\t\"l\": [\r\n\t\t\"x\", // why\r\n\t\t\"new\",\r\n\t],\r\n\t\"z\": 1, // mine\r\n\t\"a\": {\r\n\t\t\"b\": true\r\n\t}\r\n}\r\n",
		"{\"l\": [], \"a\": {\"z\": 1 // mine\n}}": "" +
			"{\"l\": [\"new\"], \"a\": {\"z\": 1, // mine\n\"b\": true\n}}",
	} {
		v, err := jsonc.Parse(before)
		if err != nil {
			t.Fatal(err)
		}
		v.Set([]string{"a", "b"}, "true")
		v.Append([]string{"l"}, "new")
		if err := v.Remove([]string{"l"}, func(text string) bool { return text == "old" }); err != nil || v.Text() != want {
			t.Errorf("got %q (%v)\nwant %q", v.Text(), err, want)
		}
	}
}
