package jsonscan

import (
	"encoding/json"
	"testing"
)

func TestDeeperThan(t *testing.T) {
	for text, depth := range map[string]int{
		`{"a":[1,{"b":2}]}`: 3,
		`[][][]`:            1,
		`[[[[`:              4,
		`["[[[\"[[["]`:      1,
		`["\\",[[]]]`:       3,
		`["never closed[[[`: 1,
	} {
		if !DeeperThan(text, depth-1) || DeeperThan(text, depth) {
			t.Errorf("%s is not found to be %d deep", text, depth)
		}
	}
}

func TestFirstValue(t *testing.T) {
	for text, want := range map[string]string{
		`{"a":[1]}{"b":2}`: `{"a":[1]}`,
		`["]\"]"] and on`:  `["]\"]"]`,
		`{"a":[1]`:         `{"a":[1]`,
		`{"a":"}} and on`:  `{"a":"}} and on`,
	} {
		if got := FirstValue(text); got != want {
			t.Errorf("FirstValue(%s) = %s, want %s", text, got, want)
		}
	}
}

func TestLastObjectStart(t *testing.T) {
	for text, want := range map[string]int{
		`{"torn{"a":{"b":1}}`: 6,
		`{"a":"{\"{\\"}`:      0,
		`"a":1}`:              -1,
		`{"a":1},`:            -1,
	} {
		if got := LastObjectStart(text); got != want {
			t.Errorf("LastObjectStart(%s) = %d, want %d", text, got, want)
		}
	}
}

func TestClose(t *testing.T) {
	for text, want := range map[string]string{
		`{"a":[1,2`:             `{"a":[1]}`,
		`{"a":1,"ke`:            `{"a":1}`,
		`{"a":"some long words`: `{"a":"some long"}`,
		`{"a":1} and on`:        `{"a":1} and on`,
	} {
		if got := Close(text); got != want {
			t.Errorf("Close(%s) = %s, want %s", text, got, want)
		}
	}
	const whole = `{"a":[{"b":"x\"y\\ \u00e9\u00e9\\\\ z"},[1.5,true]],"c":{}}`
	for cut := 1; cut <= len(whole); cut++ {
		if got := Close(whole[:cut]); !json.Valid([]byte(got)) {
			t.Errorf("Close(%s) = %s, which is not JSON", whole[:cut], got)
		}
	}
}
