// Package jsonc reads and edits the settings files that people write by hand:
// JSON with comments and trailing commas.
package jsonc

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/markdown"
	"carryover/core/view"
)

const (
	// mostBrackets bounds the parser's recursion, which a browser's stack could not.
	mostBrackets = 2000
	// mostLinesAbove is room for a title, a shell command and a code fence.
	mostLinesAbove = 6
)

// Value is a part of a file. The zero Value is one that the file lacks.
type Value struct {
	node *hujson.Value
	*file
}

type file struct {
	text string // as the parser was given it
	// What Text restores.
	start        string // a byte-order mark, and blank lines
	addedNewline bool
}

// Member is a key of an object, with its value.
type Member struct {
	Key string
	Value
}

// Parse reads a file that holds one object. An error gives its position.
func Parse(text string) (Value, error) {
	switch {
	case len(text) > view.MaxSettings:
		return Value{}, view.ErrSettingsTooLarge
	case strings.Count(text, "{")+strings.Count(text, "[") > mostBrackets:
		return Value{}, fmt.Errorf("it has over %s objects and lists, which no settings file has", view.Number(mostBrackets))
	case strings.TrimSpace(text) == "":
		return Value{}, errors.New("it is empty")
	}
	f := &file{start: text[:len(text)-len(strings.TrimLeft(text, "\uFEFF\r\n"))]}
	f.text = unwrapped(strings.TrimPrefix(text, "\uFEFF"))
	if f.addedNewline = !strings.HasSuffix(f.text, "\n"); f.addedNewline { // the parser wants one after a last comment
		f.text += "\n"
	}
	root, err := hujson.Parse([]byte(f.text))
	if err != nil {
		return Value{}, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	v := Value{&root, f}
	if !v.IsObject() {
		return Value{}, v.Errorf("it must be one object, { … }, not %s", v.Shown())
	}
	return v, nil
}

// unwrapped empties the lines that a paste brings along, so that positions stay true.
func unwrapped(text string) string {
	lines := strings.SplitAfter(text, "\n")
	isJSON := func(line string) bool {
		line = strings.TrimSpace(line)
		return line != "" && strings.ContainsAny(line[:1], `{"/`) || line == "[" || strings.HasPrefix(line, "[{")
	}
	start := max(0, slices.IndexFunc(lines, isJSON))
	isBlank := func(line string) bool { return strings.TrimSpace(line) == "" }
	if above := slices.DeleteFunc(slices.Clone(lines[:start]), isBlank); len(above) > mostLinesAbove {
		start = 0
	}
	body := lines[start:]
	fence := slices.IndexFunc(body, func(line string) bool { return strings.TrimSpace(line) == markdown.Backticks })
	if fence >= 0 && isBlank(strings.Join(body[fence+1:], "")) {
		body = body[:fence]
	}
	return strings.Repeat("\n", start) + strings.Join(body, "")
}

// Exists reports whether the file has the value.
func (v Value) Exists() bool { return v.node != nil }

func (v Value) is(kinds string) bool {
	return v.Exists() && strings.ContainsRune(kinds, rune(v.node.Value.Kind()))
}

// IsObject reports whether the value is an object.
func (v Value) IsObject() bool { return v.is("{") }

// IsList reports whether the value is an array.
func (v Value) IsList() bool { return v.is("[") }

// IsString reports whether the value is a string.
func (v Value) IsString() bool { return v.is(`"`) }

// IsNumber reports whether the value is a number.
func (v Value) IsNumber() bool { return v.is("0") }

// IsBool reports whether the value is true or false.
func (v Value) IsBool() bool { return v.is("tf") }

// String is the text of a string, a number in plain digits (100 for 1e2 or 100.0), or any other value as it was written.
func (v Value) String() string {
	if !v.Exists() {
		return ""
	}
	if literal, ok := v.node.Value.(hujson.Literal); v.IsNumber() {
		return strconv.FormatFloat(literal.Float(), 'f', -1, 64)
	} else if ok {
		return literal.String()
	}
	return v.written()
}

func (v Value) written() string { return v.text[v.node.StartOffset:v.node.EndOffset] }

// Shown is the start of the value as it was written, for a message.
func (v Value) Shown() string { return clip.Line(v.written(), 40) }

// Errorf makes an error at the value's line.
func (v Value) Errorf(format string, args ...any) error {
	return fmt.Errorf("line %d: %w", 1+strings.Count(v.text[:v.node.StartOffset], "\n"), fmt.Errorf(format, args...))
}

// Members lists those of an object, and none of anything else.
func (v Value) Members() []Member {
	var members []Member
	if v.IsObject() {
		all := v.node.Value.(*hujson.Object).Members
		for i := range all {
			members = append(members, Member{all[i].Name.Value.(hujson.Literal).String(), Value{&all[i].Value, v.file}})
		}
	}
	return members
}

// Elements lists those of an array, and none of anything else.
func (v Value) Elements() []Value {
	var elements []Value
	if v.IsList() {
		all := v.node.Value.(*hujson.Array).Elements
		for i := range all {
			elements = append(elements, Value{&all[i], v.file})
		}
	}
	return elements
}

// Get follows keys. Of two equal ones the later counts, as in JavaScript.
func (v Value) Get(keys ...string) Value {
	for _, key := range keys {
		members := v.Members()
		v = Value{}
		for _, m := range members {
			if m.Key == key {
				v = m.Value
			}
		}
	}
	return v
}

// Strings reads a list of them, which may be absent. The error is worded for a key of that name.
func (v Value) Strings(name string) ([]string, error) {
	if v.Exists() && !v.IsList() {
		return nil, v.Errorf("%s must be a list of names, not %s", name, v.Shown())
	}
	var texts []string
	for _, element := range v.Elements() {
		if !element.IsString() {
			return nil, element.Errorf("%s must hold names in quotes, not %s", name, element.Shown())
		}
		texts = append(texts, element.String())
	}
	return texts, nil
}
