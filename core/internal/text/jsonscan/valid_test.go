package jsonscan

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzAgainstTheStandardLibrary starts from strings in which each hazard stands at every place of a word.
func FuzzAgainstTheStandardLibrary(f *testing.F) {
	for _, text := range []string{
		``, ` `, `{}`, `[ ]`, `[1,]`, `[,1]`, `{"a":1,}`, `{"a"}`, `{"a":}`, `{a:1}`, `{"a" 1}`, `[1 2]`, `[}`, `{]`, `[]]`, `[[]`, `{} {}`,
		`0`, `-0`, `01`, `-`, `1.`, `.5`, `1e`, `1E+2`, `-1.5e-3`, `+1`, `nul`, `nulll`, `true`, `False`, `"`, `"\`, `"\"`, "[\f]",
		" {\n\t\"a\" :                    [ 1, \"x y\" , {\"}\": null} ]\r\n} ",
	} {
		f.Add(text)
	}
	for _, hazard := range []string{
		`"`, `\"`, `\\`, `\\"`, `\\\"`, `\n`, `\/`, `\x`, "\t", "\x00", "\x7f", "é", "#]", `\u00e9`, `\u00`, `\u+0e9`, `\u0_e9`,
		`\ud83d\ude00`, `\ud83d`, `\ude00\ud83d`, `\ud83d\u0041`, `\ud83d\ud83d\ude00`, `\u0000`,
	} {
		for before := range 34 {
			for _, after := range []int{0, 5, 20} {
				f.Add(`["` + strings.Repeat("a", before) + hazard + strings.Repeat("b", after) + `", 1]`)
			}
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		var children []string
		for from, to := Child(text, 1); from < to; from, to = Child(text, to) { // also where it is damaged
			children = append(children, text[from:to])
			Unquote(text[from:to])
		}
		valid := json.Valid([]byte(text))
		if got := Valid(text, 10_000); got != valid {
			t.Fatalf("%q is valid: %t", text, got)
		}
		var compact bytes.Buffer
		if json.Compact(&compact, []byte(text)) == nil && Compact(text) != compact.String() {
			t.Errorf("%q is compacted to %q", text, Compact(text))
		}
		var list []json.RawMessage
		if !strings.HasPrefix(text, "[") || json.Unmarshal([]byte(text), &list) != nil || !utf8.ValidString(text) {
			return
		}
		if len(children) != len(list) || FirstValue(text+"]") != strings.TrimSpace(text) {
			t.Fatalf("%q has the children %q, and ends as %q", text, children, FirstValue(text+"]"))
		}
		for i, raw := range list {
			var want string
			if children[i] != string(raw) || raw[0] == '"' && json.Unmarshal(raw, &want) == nil && Unquote(children[i]) != want {
				t.Errorf("in %q, %s is read as %s: %q", text, raw, children[i], Unquote(children[i]))
			}
		}
	})
}

func TestValidJSONIsWithinTheDepth(t *testing.T) {
	if text := `{"a":[1,{}],"b":"[[[["}`; !Valid(text, 3) || Valid(text, 2) {
		t.Errorf("%s is not found to be 3 deep", text)
	}
	if Valid(strings.Repeat("[", 50_000_000), 500) {
		t.Error("brackets without end are valid")
	}
}
