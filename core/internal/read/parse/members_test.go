package parse

import (
	"maps"
	"reflect"
	"testing"

	"github.com/tidwall/gjson"
)

func TestFieldsAndListAgreeWithTheParsers(t *testing.T) {
	for _, text := range []string{
		`{}`, `[]`, `[ ]`, `"text"`, `7`, `null`, `{"a":1,"a":2}`, `[1,"a,b",null,true,[[],{}],{"k":"]"}]`,
		" {\n\t\"a\" : \"x\\\\\" ,\r\n \"b\\u0021\": {\"c\": [\"\\\"}\", 2]}, \"\": -1.5e3 }",
	} {
		value := gjson.Parse(text)
		fields, members := Fields(value), map[string]gjson.Result{"absent": {}}
		maps.Copy(members, value.Map())
		for key, want := range members {
			if got := fields.Get(key); !reflect.DeepEqual(got, want) || !reflect.DeepEqual(Field(value, key), want) {
				t.Errorf("%q of %s = %#v and %#v, want %#v", key, text, got, Field(value, key), want)
			}
		}
		if got, want := List(value), value.Array(); len(got)+len(want) > 0 && !reflect.DeepEqual(got, want) {
			t.Errorf("List(%s) = %#v, want %#v", text, got, want)
		}
	}
}

func TestAModelsDamagedArgumentsAreReadAsFarAsTheyGo(t *testing.T) {
	for text, want := range map[string]string{`{"timeout": 5 s, "command":"ls"}`: "ls", `{"command":"echo \"`: `echo "`, `{"command":`: ""} {
		if got := Field(gjson.Parse(text), "command").Str; got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
