// Package edits reads which names a change to a file declares and removes, in the common languages.
package edits

import (
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/text/pattern"
	"carryover/core/internal/text/prose"
)

// Change is what one call did to one file.
type Change struct {
	File     string // empty for the call's own
	MovedTo  string
	Whole    bool // nothing is left of what it held
	Deleted  bool
	Old, New []Name // declared in the text that it took out, and in the text that it put in
	// Replaced is a part of one line, and what took its place.
	Replaced, With string
}

// Name is a function, a type, a test or a constant.
type Name struct {
	Name  string
	Value string // of a constant, if it is short
}

func (n Name) String() string {
	if n.Value == "" {
		return n.Name
	}
	return n.Name + " = " + n.Value
}

// ParseName undoes String.
func ParseName(text string) Name {
	name, value, _ := strings.Cut(text, " = ")
	return Name{name, value}
}

// Read takes apart the input of a call that edits file: its fields, or a patch in any of them.
func Read(input, file string) []Change {
	if !strings.HasPrefix(input, "{") {
		if !strings.Contains(input, "*** Begin Patch\n") { // it is in a script's string literal
			input = unescaper.Replace(input)
		}
		return readPatch(input)
	}
	var changes []Change
	var read func(fields gjson.Result, nested bool)
	read = func(fields gjson.Result, nested bool) {
		var c Change
		var before, after string
		fields.ForEach(func(key, value gjson.Result) bool {
			switch name := strings.ToLower(key.Str); {
			case value.IsArray() && !nested && name == "edits":
				for _, edit := range value.Array() {
					read(edit, true)
				}
			case strings.HasPrefix(name, "old") || name == "search":
				before = value.Str
			case strings.HasPrefix(name, "new") || name == "replace" || name == "insert_text":
				after = value.Str
			case name == "content" || name == "contents" || name == "file_text":
				after, c.Whole = value.Str, true
			case strings.Contains(value.Raw, "*** Begin Patch"):
				changes = append(changes, readPatch(unescaper.Replace(value.Raw))...)
			}
			return true
		})
		if before != "" && !strings.Contains(before, "\n") && !strings.Contains(after, "\n") {
			c.Replaced, c.With = before, after
		}
		if c.Old, c.New = Names(before, file), Names(after, file); before != "" || after != "" {
			changes = append(changes, c)
		}
	}
	read(gjson.Parse(input), false)
	return changes
}

var unescaper = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\t`, "\t", `\"`, `"`, `\r`, "")

func readPatch(patch string) []Change {
	var changes []Change
	for section := range strings.SplitSeq(patch, "\n*** ") {
		header, body, _ := strings.Cut(section, "\n")
		switch action, file, _ := strings.Cut(strings.TrimSpace(header), ": "); {
		case action == "Add File" || action == "Update File" || action == "Delete File":
			changes = append(changes, Change{File: file, Whole: action == "Add File", Deleted: action == "Delete File"})
		case action == "Move to" && len(changes) > 0:
			changes[len(changes)-1].MovedTo = file
		default:
			continue
		}
		var before, after strings.Builder
		for line := range strings.Lines(body) {
			if line[0] == '-' || line[0] == ' ' {
				before.WriteString(line[1:])
			}
			if line[0] == '+' || line[0] == ' ' {
				after.WriteString(line[1:])
			}
		}
		c := &changes[len(changes)-1]
		c.Old, c.New = Names(before.String(), c.File), Names(after.String(), c.File)
	}
	return changes
}

var (
	sourceFiles = strings.Fields(`.go .py .js .jsx .mjs .cjs .ts .tsx .mts .vue .svelte .rs .java .kt .scala .cs .swift .dart .rb .php .c
		.h .cc .cpp .hpp .ex .exs .lua .zig .sh .sql .proto`)
	modifiers = strings.Fields(`export default pub pub(crate) pub(super) public private protected internal static final async abstract
		override unsafe declare data sealed open suspend local readonly inline virtual`)
	keywords = strings.Fields(`func def defp defmodule fn fun function function* class struct enum trait interface type record protocol
		message`)

	identifier = pattern.New(`^(?:self\.)?([\pL_$][\pL\d_$]*)`)
	testCase   = pattern.New(`^(?:it|test)(?:\.only)?[( ]\s*["'` + "`" + `](.{3,100}?)["'` + "`" + `](?:,| do)`)
	// method is one without a keyword, as in Java, C#, C and JavaScript.
	method  = pattern.New(`^(?:[\w<>\[\],.?*&:]+ +)*\*?(\w+)\([^()]*\)(?:: [^={]+| throws [\w, ]+| const)? *\{?$`)
	literal = pattern.New(`^(?:-?\d|["']|true$|false$|True$|False$)`)
)

// mostNames bounds what is kept of one text.
const mostNames = 100

// Names lists what a piece of a source file declares.
func Names(text, file string) []Name {
	if !slices.Contains(sourceFiles, path.Ext(file)) {
		return nil
	}
	var names []Name
	var inConstants, inString bool // of Go's
	for line := range strings.Lines(text) {
		indented := line[0] == ' ' || line[0] == '\t'
		quoted := inString
		if path.Ext(file) == ".go" && strings.Count(line, "`")%2 == 1 {
			inString = !inString && line[0] != '`' // a piece may start inside one
		}
		if quoted {
			continue
		}
		if line = strings.TrimSpace(line); line == "const (" || line == ")" {
			inConstants = line != ")"
		} else if len(line) < 240 && line != "" && len(names) < mostNames {
			if inConstants {
				line, indented = "const "+line, false
			}
			if indented && path.Ext(file) == ".go" { // it is local, or a string's text
				continue
			}
			if name := declaredBy(line, indented, !prose.ContainsAny(file, ".go", ".py", ".rb")); name.Name != "" {
				names = append(names, name)
			}
		}
	}
	return names
}

func declaredBy(line string, indented, hasMethods bool) Name {
	first, rest, _ := strings.Cut(line, " ")
	modified := false
	for slices.Contains(modifiers, first) {
		line, modified = rest, true
		first, rest, _ = strings.Cut(line, " ")
	}
	switch {
	case slices.Contains(keywords, first):
		if first == "func" && strings.HasPrefix(rest, "(") {
			_, rest, _ = strings.Cut(rest, ") ")
		}
		if name := identifier.Groups(rest); name != nil && !strings.HasPrefix(rest[len(name[0]):], ",") {
			return Name{Name: name[1]}
		}
	case first == "#define":
		name, value, _ := strings.Cut(rest, " ")
		return constant(name, strings.TrimSpace(value))
	case prose.StartsWithAny(line, "it(", "it.", "it ", "test(", "test.", "test "):
		if found := testCase.Groups(line); found != nil {
			return Name{Name: `test "` + found[1] + `"`}
		}
	case first == "const" || first == "val" || (first == "var" || first == "let") && !indented:
		_, value, _ := strings.Cut(rest, "= ")
		if upper, name := upperConstant(rest), identifier.Find(rest); upper.Name != "" || indented {
			return upper
		} else if name != "_" {
			return constant(name, value)
		}
	case strings.Contains(line, " = ") && (isUpper(strings.TrimSuffix(first, ":")) || modified):
		return upperConstant(line)
	case hasMethods && strings.Contains(line, "(") && (modified || strings.HasSuffix(line, "{")) && !slices.Contains(statements, first):
		if found := method.Groups(line); found != nil && !slices.Contains(statements, found[1]) {
			return Name{Name: found[1]}
		}
	}
	return Name{}
}

var statements = strings.Fields(`if for while switch catch return else match function constructor foreach using lock with new await } //`)

// upperConstant finds a name in capitals, which its type may precede or follow.
func upperConstant(line string) Name {
	left, value, _ := strings.Cut(line, " = ")
	left, _, _ = strings.Cut(left, ":")
	if words := strings.Fields(left); len(words) > 0 && len(words) <= 2 && isUpper(words[len(words)-1]) {
		return constant(words[len(words)-1], value)
	}
	return Name{}
}

func isUpper(name string) bool {
	return len(name) > 2 && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789") == "" && name[0] >= 'A'
}

// constant keeps a value that is a short literal.
func constant(name, value string) Name {
	const longest = 40
	value, _, _ = strings.Cut(value, " //")
	value, _, _ = strings.Cut(value, " #")
	if value = strings.TrimRight(value, ";, "); len(value) > longest || !literal.In(value) || strings.HasPrefix(value, `"""`) {
		value = ""
	}
	return Name{name, value}
}
