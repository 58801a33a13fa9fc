package facts

import (
	"sort"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Lookahead is the number of tool calls after a cut in which a name counts as used again.
const Lookahead = 30

// Usage knows where each name in the input of a tool call occurs.
type Usage struct {
	calls []namedCall
	names []*Fact
}

type namedCall struct {
	item  *transcript.Item
	names []*Fact
}

// NewUsage reads every item once.
func NewUsage(items []*transcript.Item) *Usage {
	u, byName := &Usage{}, map[string]*Fact{}
	for _, item := range items {
		if item.Kind != transcript.Call {
			continue
		}
		call, known := namedCall{item: item}, len(byName)
		for name := range prose.Names(searchableText(item)) {
			if IsToolWord(name) || byName[name] == nil && len(byName)-known >= mostPerItem {
				continue
			}
			if byName[name] == nil {
				byName[name] = &Fact{Kind: view.NameFact, Text: name, Quote: name, Until: Open}
				u.names = append(u.names, byName[name])
			}
			call.names = append(call.names, byName[name])
		}
		u.calls = append(u.calls, call)
	}
	calls := u.calls
	for _, item := range items {
		note := func(f *Fact) {
			if f != nil && (len(f.Sources) == 0 || f.Sources[len(f.Sources)-1] != item) {
				f.Sources = append(f.Sources, item)
			}
		}
		if item.Kind != transcript.Call {
			for name := range prose.Names(item.Text) {
				note(byName[name])
			}
			continue
		}
		for _, f := range calls[0].names {
			note(f)
		}
		calls = calls[1:]
	}
	return u
}

// All lists the names, each with the items that have it.
func (u *Usage) All() []*Fact { return u.names }

// IsToolWord reports whether a name is the agents' own vocabulary, or a member of a passing variable such as x.name.
func IsToolWord(name string) bool {
	switch name {
	case "apply_patch", "exec_command", "write_stdin", "update_plan",
		"in_progress", "files_with_matches", "yield_time_ms", "max_output_tokens", "session_id", "exit_code", "require_escalated",
		"chunk_id", "wall_time_seconds", "original_token_count", "ALL_TOOLS", "Promise.all", "_test.go":
		return true
	}
	return name[1] == '.'
}

// After lists the names that occur among the first so many items, and again in the next calls.
func (u *Usage) After(items int) []*Fact {
	next := u.calls[sort.Search(len(u.calls), func(i int) bool { return u.calls[i].item.ID >= items }):]
	var uses []*Fact
	listed := map[*Fact]bool{}
	for _, call := range next[:min(Lookahead, len(next))] {
		for _, f := range call.names {
			if f.Sources[0].ID < items && !listed[f] {
				listed[f], uses = true, append(uses, f)
			}
		}
	}
	return uses
}

// searchableText is a call's input. In its JSON, the n of a \n is no part of the
// name that follows it, and the fields' own names are the tool's, not the project's.
func searchableText(item *transcript.Item) string {
	text := []byte(item.Text)
	for i := 0; i+1 < len(text); i++ {
		switch {
		case text[i] == '\\':
			if i++; text[i] == 'n' || text[i] == 't' || text[i] == 'r' {
				text[i] = ' '
			}
		case text[i] == '"' && text[i+1] == ':':
			for at := i - 1; at >= 0 && isWordByte(text[at]); at-- {
				text[at] = ' '
			}
		}
	}
	return string(text)
}

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_'
}

var unescaper = strings.NewReplacer(`\n`, "\n", `\t`, "\t")

// Unescaped reads a script, a patch or an output inside a string literal well enough to find its words.
func Unescaped(text string) string { return unescaper.Replace(text) }

// InputText is the strings of a call's input, a line each, without the tool's own field names.
func InputText(input string) string {
	if !strings.HasPrefix(input, "{") {
		return Unescaped(input)
	}
	var text strings.Builder
	text.Grow(len(input))
	writeStrings(&text, gjson.Parse(input), 0)
	return text.String()
}

func writeStrings(text *strings.Builder, value gjson.Result, depth int) {
	const deepest = 8
	if value.Type == gjson.String {
		text.WriteString(value.Str)
		text.WriteByte('\n')
	} else if value.Type == gjson.JSON && depth < deepest {
		value.ForEach(func(_, child gjson.Result) bool {
			writeStrings(text, child, depth+1)
			return true
		})
	}
}
