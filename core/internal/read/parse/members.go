package parse

import (
	"iter"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/text/jsonscan"
)

// These stand in for gjson's own where a value may be large, as they pass over strings several times as fast.

// Members yields an object's keys and values. It is gjson's ForEach.
func Members(object gjson.Result) iter.Seq2[string, gjson.Result] {
	return func(yield func(string, gjson.Result) bool) {
		for end := 1; object.IsObject(); {
			key, from, to := nextMember(object.Raw, end)
			if end = to; from == to || !yield(key, child(&object, from, to)) {
				return
			}
		}
	}
}

func nextMember(object string, at int) (key string, from, to int) {
	for from, to = jsonscan.Child(object, at); from < to && object[from] != '"'; { // a model's arguments may be no JSON
		from, to = jsonscan.Child(object, to)
	}
	if from == to {
		return "", from, to
	}
	key = jsonscan.Unquote(object[from:to])
	from, to = jsonscan.Child(object, to)
	return key, from, to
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

type member struct {
	key      string
	from, to int
}

// Fields scans an object. Any other value has no members.
func Fields(object gjson.Result) Object {
	const usual = 8
	o := Object{object, make([]member, 0, usual)}
	for end := 1; object.IsObject(); {
		key, from, to := nextMember(object.Raw, end)
		if end = to; from == to {
			break
		}
		o.members = append(o.members, member{key, from, to})
	}
	return o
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
	for end := 1; object.IsObject(); {
		name, from, to := nextMember(object.Raw, end)
		if end = to; from == to {
			break
		} else if name == key {
			return child(&object, from, to)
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
