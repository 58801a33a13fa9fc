package jsonc

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// Text is the whole file with its edits, less the title or code fence of a paste.
func (v Value) Text() string {
	text := v.start + strings.TrimLeft(v.node.String(), "\r\n")
	if v.addedNewline {
		return strings.TrimSuffix(text, "\n")
	}
	return text
}

// Set puts a number, true or false at the keys, and leaves every other byte as it was.
// Whatever stands on the way there must be an object.
func (v Value) Set(keys []string, literal string) {
	v.ensure(keys, hujson.Literal(literal)).node.Value = hujson.Literal(literal)
}

// Copy puts a value of another file at the keys, with this file's line ends.
func (v Value) Copy(keys []string, from Value) error {
	copied, err := hujson.Parse([]byte(strings.NewReplacer("\r\n", v.newline(), "\n", v.newline()).Replace(from.written())))
	if err == nil {
		v.ensure(keys, copied.Value).node.Value = copied.Value
	}
	return err
}

// Append adds a string to the list at the keys.
func (v Value) Append(keys []string, text string) {
	list := v.ensure(keys, &hujson.Array{}).node.Value.(*hujson.Array)
	added := hujson.Value{Value: hujson.String(text)}
	if n := len(list.Elements); n > 0 {
		last := list.Elements[n-1]
		added.BeforeExtra, list.AfterExtra = spaceAfter(last.BeforeExtra, list.AfterExtra)
		added.AfterExtra = last.AfterExtra[:0] // not nil where the list has a trailing comma
	}
	list.Elements = append(list.Elements, added)
}

// Remove takes the strings that match out of the list at the keys.
func (v Value) Remove(keys []string, matches func(string) bool) error {
	list := v.Get(keys...)
	for i, element := range slices.Backward(list.Elements()) {
		if matches(element.String()) {
			if err := list.node.Patch(fmt.Appendf(nil, `[{"op":"remove","path":"/%d"}]`, i)); err != nil {
				return err
			}
		}
	}
	return nil
}

// ensure returns the value at the keys, and adds what is missing of the way.
func (v Value) ensure(keys []string, leaf hujson.ValueTrimmed) Value {
	unit := "  "
	if members := v.node.Value.(*hujson.Object).Members; len(members) > 0 {
		if _, own := splitLastLine(members[0].Name.BeforeExtra); len(own) > 0 {
			unit = strings.TrimLeft(string(own), "\r\n")
		}
	}
	for depth, key := range keys {
		if !v.Get(key).Exists() {
			object := v.node.Value.(*hujson.Object)
			member := hujson.ObjectMember{
				Name:  hujson.Value{Value: hujson.String(key)},
				Value: hujson.Value{BeforeExtra: []byte(" "), Value: &hujson.Object{}},
			}
			if depth == len(keys)-1 {
				member.Value.Value = leaf
			}
			if n := len(object.Members); n > 0 {
				last := object.Members[n-1]
				member.Name.BeforeExtra, object.AfterExtra = spaceAfter(last.Name.BeforeExtra, object.AfterExtra)
				member.Value.AfterExtra = last.Value.AfterExtra[:0]
			} else {
				comments, _ := splitLastLine(object.AfterExtra)
				member.Name.BeforeExtra = slices.Concat(comments, []byte(v.newline()+strings.Repeat(unit, depth+1)))
				object.AfterExtra = []byte(v.newline() + strings.Repeat(unit, depth))
			}
			object.Members = append(object.Members, member)
		}
		v = v.Get(key)
	}
	return v
}

// spaceAfter lays a new last element out like the one before it, which keeps its comments.
func spaceAfter(beforeLast, closing []byte) (beforeNew, newClosing []byte) {
	_, indent := splitLastLine(beforeLast)
	comments, end := splitLastLine(closing)
	switch {
	case len(indent) == 0 && len(comments) > 0 && len(end) > 0:
		indent = end
	case len(indent) == 0:
		indent = []byte(" ")
	}
	return slices.Concat(comments, indent), closing[len(comments):]
}

// splitLastLine cuts a final newline and its indentation off whitespace and comments.
func splitLastLine(extra []byte) (comments, lastLine []byte) {
	comments = bytes.TrimRight(extra, " \t")
	if !bytes.HasSuffix(comments, []byte("\n")) {
		return comments, nil
	}
	comments = bytes.TrimSuffix(comments[:len(comments)-1], []byte("\r"))
	return comments, extra[len(comments):]
}

func (v Value) newline() string {
	if strings.Contains(v.text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}
