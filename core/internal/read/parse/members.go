package parse

import (
	"iter"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/text/jsonscan"
)

// These stand in for gjson's own where a value may be large, as they pass over strings several times as fast.

// member is a key, and where its value is.
type member struct {
	key      string
	from, to int
}

// scan yields an object's members, and reads none of their values. Any other value has none.
func scan(object *gjson.Result) iter.Seq[member] {
	return func(yield func(member) bool) {
		if !object.IsObject() {
			return
		}
		for from, to := jsonscan.Child(object.Raw, 1); from < to; from, to = jsonscan.Child(object.Raw, to) {
			if object.Raw[from] != '"' { // a model's arguments may be no JSON
				continue
			}
			key := jsonscan.Unquote(object.Raw[from:to])
			if from, to = jsonscan.Child(object.Raw, to); from == to || !yield(member{key, from, to}) {
				return
			}
		}
	}
}

// Members yields an object's keys and values. It is gjson's ForEach.
func Members(object gjson.Result) iter.Seq2[string, gjson.Result] {
	return func(yield func(string, gjson.Result) bool) {
		for m := range scan(&object) {
			if !yield(m.key, child(&object, m.from, m.to)) {
				return
			}
		}
	}
}

func child(parent *gjson.Result, from, to int) (value gjson.Result) {
	switch raw := parent.Raw[from:to]; raw[0] {
	case '"':
		value = gjson.Result{Type: gjson.String, Raw: raw, Str: jsonscan.Unquote(raw)}
	default:
		value = gjson.Parse(raw)
	}
	value.Index = parent.Index + from
	return value
}

// Object is an object that has been scanned once, to read several of its members.
type Object struct {
	whole   gjson.Result
	members []member
}

// Fields scans an object.
func Fields(object gjson.Result) Object {
	const usual = 8
	members := make([]member, 0, usual)
	for m := range scan(&object) {
		members = append(members, m)
	}
	return Object{object, members}
}

// Get reads the first member with a key.
func (o *Object) Get(key string) gjson.Result {
	for _, m := range o.members {
		if m.key == key {
			return child(&o.whole, m.from, m.to)
		}
	}
	return gjson.Result{}
}

// Field is Get for one key of an object.
func Field(object gjson.Result, key string) gjson.Result {
	for m := range scan(&object) {
		if m.key == key {
			return child(&object, m.from, m.to)
		}
	}
	return gjson.Result{}
}

// Get is gjson's, and faster for a path of one key.
func (r Record) Get(path string) gjson.Result {
	if strings.Trim(path, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_") == "" {
		return Field(r.Result, path)
	}
	return r.Result.Get(path)
}

// List is a value's Array.
func List(list gjson.Result) (values []gjson.Result) {
	if !list.IsArray() {
		return list.Array()
	}
	for from, to := jsonscan.Child(list.Raw, 1); from < to; from, to = jsonscan.Child(list.Raw, to) {
		values = append(values, child(&list, from, to))
	}
	return values
}
