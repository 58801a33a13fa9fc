package parse

import (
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
		fields, members := Fields(value), value.Map()
		members["absent"] = gjson.Result{}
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
