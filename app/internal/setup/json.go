//go:build !js

package setup

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
)

// document is a JSON file, with any comments, that is edited as text so that every other byte stays.
//
// Removing an entry also removes the objects, lists and file that were made for it. No record says which those are: in one
// that was there already, and empty, the entry stands right against the bracket, and in one of ours it starts a line.
type document struct {
	text string
	root *hujson.Value
	made bool // its outermost object is ours, and is empty
}

// editJSON makes one edit of a file out of several.
func editJSON(edits ...func(*document) error) func(Content) (Content, error) {
	return func(before Content) (Content, error) {
		const mark = "\uFEFF"
		body, marked := strings.CutPrefix(before.Text, mark)
		start, d := body, document{made: strings.TrimSpace(body) == ""}
		switch {
		case !before.Exists:
			start = empty + "\n"
		case d.made:
			start = body + empty
		}
		err := d.parse(start)
		for _, edit := range edits {
			if err == nil {
				err = edit(&d)
			}
		}
		if err != nil || d.text == start {
			return before, err
		}
		if d.made && d.text == empty+"\n" {
			return Content{}, nil
		} else if rest, ends := strings.CutSuffix(d.text, empty); d.made && ends && strings.TrimSpace(rest) == "" {
			d.text = rest
		}
		if marked {
			d.text = mark + d.text
		}
		return Content{d.text, true}, nil
	}
}

// empty is the object that a file without one is given.
const empty = "{\n}"

func (d *document) parse(text string) error {
	root, err := hujson.Parse([]byte(text + "\n")) // it wants one after a last comment
	if err != nil {
		return fmt.Errorf("it is not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	} else if root.Value.Kind() != '{' {
		return errors.New("it holds no JSON object")
	}
	d.text, d.root = text, &root
	return nil
}

func (d *document) splice(from, to int, text string) error {
	return d.parse(d.text[:from] + text + d.text[to:])
}

// entry is a member of an object, or an element of a list, whose key is then its index.
type entry struct {
	key   string
	start int
	value *hujson.Value
}

func entriesOf(v *hujson.Value) (entries []entry) {
	if v == nil {
		return nil
	}
	switch container := v.Value.(type) {
	case *hujson.Object:
		for i, m := range container.Members {
			entries = append(entries, entry{m.Name.Value.(hujson.Literal).String(), m.Name.StartOffset, &container.Members[i].Value})
		}
	case *hujson.Array:
		for i, element := range container.Elements {
			entries = append(entries, entry{fmt.Sprint(i), element.StartOffset, &container.Elements[i]})
		}
	}
	return entries
}

// indexOf is -1 for a key that is not there. Of two equal ones the later counts, as in JavaScript.
func indexOf(entries []entry, key string) int {
	for i, e := range slices.Backward(entries) {
		if e.key == key {
			return i
		}
	}
	return -1
}

// at is the value at a path, or nil.
func (d *document) at(path ...string) *hujson.Value {
	v := d.root
	for _, key := range path {
		entries := entriesOf(v)
		i := indexOf(entries, key)
		if i < 0 {
			return nil
		}
		v = entries[i].value
	}
	return v
}

// get reads the value at a path.
func (d *document) get(path ...string) gjson.Result {
	v := d.at(path...)
	if v == nil {
		return gjson.Result{}
	}
	plain := v.Clone()
	plain.Minimize()
	return gjson.Parse(plain.String())
}

// set puts a string in place of the value at a path, unless it is that already.
func (d *document) set(path []string, text string) error {
	if d.get(path...).Str == text {
		return nil
	}
	v := d.at(path...)
	return d.splice(v.StartOffset, v.EndOffset, quote(text))
}

// add ends the object ('{') or list ('[') at a path with an entry of one line, and makes whatever is missing on the way.
func (d *document) add(path []string, bracket byte, text string) error {
	newline, unit := "\n", "  "
	if strings.Contains(d.text, "\r\n") {
		newline = "\r\n"
	}
	if first := entriesOf(d.root); len(first) > 0 {
		before := d.text[:first[0].start]
		unit = cmp.Or(before[len(strings.TrimRight(before, " \t")):], unit)
	}
	line := func() string { return newline + strings.Repeat(unit, len(path)+1) }
	for d.at(path...) == nil {
		key, inner := path[len(path)-1], line()
		path = path[:len(path)-1]
		text, bracket = quote(key)+": "+string(bracket)+inner+text+line()+string(bracket+2), '{' // the closing one is two on
	}
	container := d.at(path...)
	if byte(container.Value.Kind()) != bracket {
		return fmt.Errorf("its %q is not of the form %c…%c", strings.Join(path, "."), bracket, bracket+2)
	}
	entries, inside := entriesOf(container), container.StartOffset+1
	end := len(strings.TrimRight(d.text[:container.EndOffset-1], " \t\r\n")) // after any comment, which stays with its line
	switch {
	case d.made:
		d.made = false
		return d.splice(end, end, line()+text)
	case len(entries) == 0:
		return d.splice(inside, inside, text)
	}
	last := entries[len(entries)-1].value
	if d.commaAfter(last) > 0 {
		return d.splice(end, end, line()+text+",")
	}
	return d.splice(last.EndOffset, end, ","+d.text[last.EndOffset:end]+line()+text)
}

// commaAfter is the offset of the comma that follows a value, or 0.
func (d *document) commaAfter(v *hujson.Value) int {
	if at := v.EndOffset + len(v.AfterExtra); d.text[at] == ',' {
		return at
	}
	return 0
}

// remove undoes add.
func (d *document) remove(path []string) error {
	parent := path[:len(path)-1]
	container := d.at(parent...)
	entries := entriesOf(container)
	i := indexOf(entries, path[len(path)-1])
	e := entries[i]
	from, to, kept := len(strings.TrimRight(d.text[:e.start], " \t\r\n")), e.value.EndOffset, ""
	if comma := d.commaAfter(e.value); comma > 0 {
		to, kept = comma+1, d.text[to:comma]
	} else if i > 0 {
		comma = d.commaAfter(entries[i-1].value)
		from, kept = comma, d.text[comma+1:from]
	}
	alone := strings.TrimSpace(d.text[container.StartOffset+1:e.start]+d.text[e.value.EndOffset:container.EndOffset-1]) == ""
	ours := alone && e.start > container.StartOffset+1
	if ours && len(parent) > 0 {
		return d.remove(parent)
	}
	d.made = ours
	return d.splice(from, to, kept)
}

func quote(text string) string { return string(hujson.String(text)) }
