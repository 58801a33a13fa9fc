package summary

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/markdown"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// snippet is code that a handover shows.
type snippet struct{ caption, language, body string }

// The bounds of a snippet. Less is trivial, and more is better read from its file.
const shortestCode, longestCode = 60, 1400

// addCode takes the code that the agent showed the user, and those of its edits
// that look hard to write again. A snippet goes once an edit removes one of its lines.
func (d *draft) addCode() {
	for _, e := range d.Seen {
		if e.Item.Kind == transcript.Assistant && strings.Contains(e.Text, markdown.Backticks) {
			d.keepShownCode(clip.Head(e.Text, 12_000))
		}
		for _, change := range d.changesBy(e) {
			caption := "Written to `" + change.path + "`:"
			d.snippets = slices.DeleteFunc(d.snippets, func(s snippet) bool {
				sameFile, shown := s.caption == caption, !strings.HasPrefix(s.caption, "Written to")
				return change.whole && sameFile || (sameFile || shown) && change.supersedes(s.body)
			})
			isTestOrDoc := prose.ContainsAny(strings.ToLower(change.path), "test", ".md", "spec.")
			if !isTestOrDoc && len(change.added) <= longestCode && isHardToRewrite(change.added) {
				d.keep(snippet{caption, strings.TrimPrefix(path.Ext(change.path), "."), change.added})
			}
		}
	}
	for _, s := range d.snippets {
		if len(s.body) <= longestCode {
			d.add(code, s.listed())
		}
	}
}

func (d *draft) keep(s snippet) {
	const most = 40 // no summary has room for more
	if len(s.body) >= shortestCode && len(s.body) <= longestCode {
		d.snippets = append(d.snippets[max(0, len(d.snippets)-most):], s)
	}
}

func (d *draft) keepShownCode(reply string) {
	caption := ""
	for _, b := range outlineOf(reply, d.template).blocks {
		if b.code == nil {
			caption = d.relative(clip.Line(prose.Plain(b.text), 160))
			continue
		}
		isOld := prose.StartsWithAny(prose.Spaced(caption), " before", " old", " current", " was", " bad", " wrong")
		if !isOld && !slices.Contains([]string{"", "text", "txt", "console", "log", "diff", "output"}, b.code.language) {
			b.code.caption = "The agent showed: " + caption
			d.keep(*b.code)
		}
	}
}

// isHardToRewrite looks for queries, patterns, state machines, authentication and field names.
func isHardToRewrite(code string) bool {
	return prose.ContainsAny(code,
		"SELECT ", "INSERT INTO", "CREATE ", "UPDATE ", "DELETE FROM", "ALTER TABLE",
		"MustCompile(", "re.compile(", "RegExp(",
		"Authorization", "Bearer ", "hmac", "Hmac",
		"`json:", "`db:", "z.object(", "interface ", "enum ",
	) || strings.Count(code, "case ") >= 3
}

// listed is the snippet as the text of a list item, in a fence that it cannot close.
func (s snippet) listed() string {
	fence := markdown.FenceFor(s.body, markdown.Backticks)
	block := fence + strings.ReplaceAll(s.language, "`", "") + "\n" + dedented(markdown.Newlines(s.body)) + "\n" + fence
	return cmp.Or(clip.Line(s.caption, 200), "Code:") + strings.ReplaceAll("\n"+block, "\n", "\n  ")
}

// change is one edit of a file.
type change struct {
	path, removed, added string
	whole                bool // it replaces the file
}

func (c change) supersedes(code string) bool {
	const shortestLine = 12
	for line := range strings.Lines(code) {
		if line = strings.TrimSpace(line); len(line) >= shortestLine && strings.Contains(c.removed, line) && !strings.Contains(c.added, line) {
			return true
		}
	}
	return false
}

// changesBy reads the input of a call that changed files: a replacement, a whole file or a patch.
func (d *draft) changesBy(call transcript.Entry) []change {
	if call.Item.Kind != transcript.Call || call.Item.Tool.Class != transcript.EditTool || d.failed[call.Item.Tool] {
		return nil
	}
	paths := slices.Clone(call.Item.Tool.Paths)
	for i := range paths {
		paths[i] = d.relative(paths[i])
	}
	if len(paths) == 0 {
		return nil
	}
	input := call.Text
	fields := gjson.Parse(input).Map()
	replacement := change{
		path:    paths[0],
		removed: cmp.Or(fields["old_string"].Str, fields["oldString"].Str),
		added:   cmp.Or(fields["new_string"].Str, fields["newString"].Str, fields["content"].Str),
		whole:   fields["content"].Exists(),
	}
	if replacement.removed+replacement.added != "" {
		return []change{replacement}
	}
	var changes []change
	var removed, added strings.Builder
	file := ""
	closeHunk := func() {
		if file != "" && removed.Len()+added.Len() > 0 {
			changes = append(changes, change{path: file, removed: removed.String(), added: added.String()})
		}
		removed.Reset()
		added.Reset()
	}
	for line := range strings.Lines(cmp.Or(fields["patchText"].Str, fields["input"].Str, input)) {
		switch line[0] {
		case '*':
			closeHunk()
			if at := slices.IndexFunc(paths, func(p string) bool { return strings.HasSuffix(strings.TrimSpace(line), p) }); at >= 0 {
				file = paths[at]
			}
		case '@':
			closeHunk()
		case '-':
			removed.WriteString(line[1:])
		case '+', ' ':
			added.WriteString(line[1:])
		}
	}
	closeHunk()
	return changes
}
