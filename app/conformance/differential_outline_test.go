//go:build conformance && linux

package conformance_test

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core"
	"carryover/core/transcript"
)

// part is a piece of a request, or of a predicted context.
type part struct {
	name string // of a call, a result, an image or an encrypted summary
	text string
	// label names a text that has no name in it.
	label string
}

// partsOf reads the conversation in a request of any of the three APIs. It shares no code with core's readers.
func partsOf(request string) []part {
	var parts []part
	var add func(value gjson.Result)
	add = func(value gjson.Result) {
		kind := value.Get("type").Str
		switch {
		case value.IsArray():
			for _, element := range value.Array() {
				add(element)
			}
		case !value.IsObject():
			if strings.TrimSpace(value.Str) != "" {
				parts = append(parts, part{text: value.Str})
			}
		case kind == "additional_tools":
		case strings.Contains(kind, "image"):
			parts = append(parts, part{name: "image"})
		case kind == "compaction":
			parts = append(parts, part{name: "encrypted summary"})
		case kind == "tool_use" || kind == "function" || kind == "function_call":
			parts = append(parts, part{name: "call " + cmp.Or(value.Get("call_id").Str, value.Get("id").Str)})
		case kind == "tool_result" || kind == "function_call_output" || value.Get("role").Str == "tool":
			first, id := len(parts), value.Get("[tool_use_id,call_id,tool_call_id].0").Str
			parts = append(parts, part{name: "result " + id})
			add(value.Get("[content,output]"))
			for first+1 < len(parts) && parts[first+1].name == "" {
				parts[first].text += parts[first+1].text
				parts = slices.Delete(parts, first+1, first+2)
			}
		default:
			first := len(parts)
			for _, key := range []string{"reasoning_content", "thinking", "summary", "text", "content", "tool_calls"} {
				add(value.Get(key))
			}
			// Codex sends a text that it cut as three parts.
			for at := len(parts) - 2; at > first; at-- {
				if cutMarker.MatchString(parts[at].text) {
					parts = slices.Replace(parts, at-1, at+2, part{text: parts[at-1].text + parts[at].text + parts[at+1].text})
					at--
				}
			}
		}
	}
	add(gjson.Get(request, "messages"))
	add(gjson.Get(request, "input"))
	return parts
}

// predictedParts puts a context in the same terms.
func predictedParts(entries []core.Entry) []part {
	var parts []part
	for _, e := range entries {
		p := part{text: e.Text, label: cmp.Or(e.Item.Label, string(e.Item.Kind))}
		switch e.Item.Kind {
		case transcript.System:
			continue
		case transcript.User:
			p.label = "" // what is left of it must be the same
		case transcript.Call:
			p = part{name: "call " + e.Item.Tool.CallID}
		case transcript.Result:
			p.name = "result " + e.Item.Tool.CallID
		case transcript.Media:
			if e.Text == "[Old tool result content cleared]" { // with its result, which says so
				continue
			}
			if p.name = "image"; e.Text != "" {
				p.name = "name of an image"
			}
		case transcript.Opaque:
			p.name = "encrypted summary"
		default:
		}
		parts = append(parts, p)
	}
	return parts
}

var (
	textEnd    = regexp.MustCompile(`\[\[(/?)([\w ]+)\]\]`)
	cutMarker  = regexp.MustCompile(`^…\d+ tokens truncated…$`)
	outputFile = regexp.MustCompile(`/toolu_\w+\.\w+`)
)

// outliner tells what a request holds, in order: of each made-up text whether it is whole or how much of
// each end is left, and of the agent's own texts their kinds. Wording is left out, as ours is not the agent's.
type outliner struct {
	texts map[string]string
	own   []*transcript.Item // what the agent added, as its whole file has it, longest first
}

// found is a line of an outline, and the span of text that it stands for.
type found struct {
	line     string
	from, to int
}

func newOutliner(texts map[string]string, whole *transcript.Transcript) outliner {
	o, seen := outliner{texts: texts}, map[string]bool{}
	for _, item := range whole.Items {
		if (item.Kind == transcript.Injected || item.Kind == transcript.System) && !seen[item.Text] && !textEnd.MatchString(item.Text) {
			o.own, seen[item.Text] = append(o.own, item), true
		}
	}
	slices.SortStableFunc(o.own, func(a, b *transcript.Item) int { return len(b.Text) - len(a.Text) })
	return o
}

func (o outliner) outline(parts []part) []string {
	var lines []string
	for _, p := range parts {
		all := o.withOwn(p.text, o.ends(p.text))
		switch {
		case p.name != "":
			lines = append(lines, p.name)
		case len(all) == 0:
			lines = append(lines, cmp.Or(p.label, fmt.Sprintf("%.50q", p.text))+outputFile.FindString(p.text))
		}
		lines = append(lines, linesOf(all)...)
	}
	return lines
}

func linesOf(all []found) (lines []string) {
	for _, f := range all {
		lines = append(lines, f.line)
	}
	return lines
}

// ends finds the made-up texts. White space at a cut does not count, as a notice may start or end with the same.
func (o outliner) ends(text string) []found {
	var all []found
	for _, at := range textEnd.FindAllStringSubmatchIndex(text, -1) {
		name, opens := text[at[4]:at[5]], at[2] == at[3]
		original, from, to := strings.TrimSpace(o.texts[name]), at[0], at[0]
		if len(all) > 0 && from < all[len(all)-1].to {
			continue
		}
		if opens {
			for to < len(text) && to-from < len(original) && text[to] == original[to-from] {
				to++
			}
		} else {
			for from, to = at[1], at[1]; from > 0 && to-from < len(original) && text[from-1] == original[len(original)-1-(to-from)]; {
				from--
			}
		}
		switch kept := len(strings.TrimSpace(strings.ToValidUTF8(text[from:to], ""))); {
		case kept == len(original):
			all = append(all, found{name, from, to})
		case opens:
			all = append(all, found{fmt.Sprintf("%s, its first %d bytes of %d", name, kept, len(original)), from, to})
		default:
			all = append(all, found{fmt.Sprintf("%s, its last %d bytes of %d", name, kept, len(original)), from, to})
		}
	}
	return all
}

// withOwn adds the agent's own texts, which it may have put inside another message.
func (o outliner) withOwn(text string, all []found) []found {
	for _, item := range o.own {
		own := strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(item.Text, "<system-reminder>"), "</system-reminder>"))
		for from := 0; own != ""; from += len(own) {
			at := strings.Index(text[from:], own)
			if at < 0 {
				break
			}
			from += at
			if !slices.ContainsFunc(all, func(f found) bool { return from < f.to && f.from < from+len(own) }) {
				all = append(all, found{item.Label + outputFile.FindString(own), from, from + len(own)})
			}
		}
	}
	slices.SortFunc(all, func(a, b found) int { return a.from - b.from })
	return all
}

// difference shows where two outlines first part, or is empty.
func difference(ours, theirs []string) string {
	same := 0
	for same < min(len(ours), len(theirs)) && ours[same] == theirs[same] {
		same++
	}
	if same == len(ours) && same == len(theirs) {
		return ""
	}
	some := func(lines []string) string { return strings.Join(lines[same:min(len(lines), same+8)], " | ") }
	return fmt.Sprintf("after %d parts that agree\n  predicted: %s\n  sent:      %s", same, some(ours), some(theirs))
}
