package provider

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

var notInName = regexp.MustCompile(`[^a-zA-Z0-9_-]`)

func isName(name string, longest int) bool {
	return name != "" && (longest == 0 || len(name) <= longest) && !notInName.MatchString(name)
}

// calls checks the id, the tool's name and the argument names of each call.
func (api API) calls(context []transcript.Entry) []Fault {
	taken, seen := map[string]bool{}, map[string]bool{}
	for _, e := range context {
		if e.Item.Kind == transcript.Call {
			taken[e.Item.Tool.CallID] = true
		}
	}
	minted := 0
	newID := func(item *transcript.Item, cause Cause) Fault {
		id := item.Tool.CallID
		for taken[id] {
			minted++
			id = fmt.Sprintf("call_carried_%d", minted)
		}
		return Fault{Item: item, Cause: cause, Remedy: "gives the call a new id", tool: func(t *transcript.Tool) { t.CallID = id }}
	}

	var faults []Fault
	for _, e := range context {
		if e.Item.Kind != transcript.Call {
			continue
		}
		tool := e.Item.Tool
		if !isName(tool.CallID, api.longestID) {
			faults = append(faults, newID(e.Item, InvalidID))
		} else if seen[tool.CallID] {
			faults = append(faults, newID(e.Item, RepeatedID))
		}
		seen[tool.CallID] = true
		if !isName(tool.Name, api.longestName) {
			name := cmp.Or(clip.Head(notInName.ReplaceAllString(tool.Name, "_"), api.longestName), "tool")
			faults = append(faults, Fault{
				Item: e.Item, Cause: InvalidName, Remedy: "gives the tool a valid name", tool: func(t *transcript.Tool) { t.Name = name },
			})
		}
		if api.longestInput > 0 && len(e.Text) > api.longestInput && isObject(e.Text) {
			faults = append(faults, longInput(e.Item, over(len(e.Text), api.longestInput, "bytes")))
		} else if _, longest := shortenKeys(e.Text, api.longestKey); longest > 0 {
			faults = append(faults, Fault{
				Item: e.Item, Cause: LongKey, Detail: over(longest, api.longestKey, "characters"), Remedy: "replaces the name with a marker",
				edit: rewrite(func(input string) string { input, _ = shortenKeys(input, api.longestKey); return input }),
			})
		}
	}
	return faults
}

func longInput(item *transcript.Item, detail string) Fault {
	return Fault{
		Item: item, Cause: LongInput, Detail: detail, Remedy: "puts a marker in the arguments' place",
		edit: func(e *transcript.Entry) {
			e.Text = `{"input":"[Left out: the arguments were too long for the provider.]"}`
		},
	}
}

func over(measure, limit int, unit string) string {
	return fmt.Sprintf("%s %s, where the limit is %s", view.Number(measure), unit, view.Number(limit))
}

// isObject reports whether a call's input is sent as JSON, rather than as free text.
func isObject(input string) bool { return strings.HasPrefix(strings.TrimSpace(input), "{") }

// shortenKeys replaces the keys that are over the limit, at any depth, and gives the length of the longest of them.
func shortenKeys(input string, limit int) (shortened string, longest int) {
	if limit == 0 || len(input) <= limit || !isObject(input) {
		return input, 0
	}
	var out strings.Builder
	copied, opened, count := 0, -1, 0
	for i := 0; i < len(input); i++ {
		switch {
		case input[i] == '\\':
			i++
		case input[i] != '"':
		case opened < 0:
			opened = i
		default:
			if i-opened > limit && strings.HasPrefix(strings.TrimSpace(input[i+1:]), ":") {
				if length := utf8.RuneCountInString(gjson.Parse(input[opened : i+1]).Str); length > limit {
					count++
					fmt.Fprintf(&out, `%s"[name %d left out: too long]"`, input[copied:opened], count)
					copied, longest = i+1, max(longest, length)
				}
			}
			opened = -1
		}
	}
	return out.String() + input[copied:], longest
}
