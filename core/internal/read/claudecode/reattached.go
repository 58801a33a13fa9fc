package claudecode

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/transcript"
)

// reattachments are the attachments in which newer versions store what a compaction puts back.
var reattachments = []string{"file", "compact_file_reference", "invoked_skills", "plan_file_reference"}

// The rules here, but for the plan, were observed in the requests of 2.0.76 to 2.1.92.
// The last of those also drop the to-do list and cut a long skill, which is not modelled.
const (
	reattachedFiles = 5
	fileTokens      = 5000
	fileBytes       = 6 * fileTokens // no text above this is within fileTokens
	mostSkills      = 20             // ours, so that many compactions of many skills stay cheap
)

// reattached works out what the compactions of an older version put back: five files, the invoked
// skills, the plan and the to-do list. Each stays for the next compaction, unless something displaces it.
type reattached struct {
	seen, resumed int // so many items: taken in, and ahead of the last resume
	files         []namedText
	skills        []namedText
	plan, todos   *transcript.Unstored
	tabs          bool // Read numbers its lines with a tab, as from 2.1.92, and no longer with an arrow
}

type namedText struct {
	name    string
	text    *transcript.Unstored
	result  *transcript.Item // from which a file's text is yet to be taken
	changed bool
}

// after takes in the items since the last compaction, and gives what the next one puts back.
func (a *reattached) after(items []*transcript.Item) []*transcript.Unstored {
	forgotten := map[*transcript.Tool]bool{}
	for _, item := range items[a.seen:] {
		if item.ID < a.resumed && item.Kind == transcript.Call {
			forgotten[item.Tool] = !outlastsResume(item)
		}
		if !forgotten[item.Tool] && (item.ID >= a.resumed || item.Topic != transcript.Skill) {
			a.note(item)
		}
	}
	a.seen = len(items)
	for i, file := range a.files {
		if file.text == nil {
			a.files[i].text = a.fileText(file.result)
		}
	}
	texts := []*transcript.Unstored{a.plan, a.todos}
	for _, named := range slices.Concat(a.files, a.skills) {
		texts = append(texts, named.text)
	}
	return slices.DeleteFunc(texts, func(text *transcript.Unstored) bool { return text == nil })
}

// resume starts again from what the file tells since the last compaction, as a resumed session does.
func (a *reattached) resume(items int) { a.files, a.skills, a.resumed = nil, nil, items }

// outlastsResume reports whether a resumed session still knows of a call. It forgets edits, and reads of a part.
func outlastsResume(call *transcript.Item) bool {
	if call.Tool.Class == transcript.ReadTool {
		return !gjson.Get(call.Text, "offset").Exists() && !gjson.Get(call.Text, "limit").Exists()
	}
	return call.Tool.Class != transcript.EditTool || call.Tool.Name == "Write"
}

func (a *reattached) note(item *transcript.Item) {
	switch {
	case item.Topic == transcript.Skill:
		a.skills = slices.DeleteFunc(a.skills, func(skill namedText) bool { return skill.name == item.Label })
		a.skills = append(a.skills[max(0, len(a.skills)+1-mostSkills):], namedText{name: item.Label, text: whole(item.Text)})
	case item.Kind == transcript.User && strings.HasPrefix(item.Text, "Implement the following plan:"):
		a.plan = whole(item.Text)
	case item.Kind == transcript.Call && item.Tool.Name == "TodoWrite":
		a.todos = whole(item.Text)
	case item.Kind == transcript.Call && item.Tool.Name == "ExitPlanMode":
		a.plan = cmp.Or(whole(gjson.Get(item.Text, "plan").Str), a.plan)
	case item.Kind == transcript.Result && !item.Failed && len(item.Tool.Paths) > 0:
		a.noteFile(item)
	}
}

// noteFile keeps the files that were modified last. A transcript has no such times,
// so those that the agent changed come first, and then those that it only read.
func (a *reattached) noteFile(result *transcript.Item) {
	file := namedText{name: result.Tool.Paths[0], result: result, changed: result.Tool.Class == transcript.EditTool}
	if !file.changed && result.Tool.Class != transcript.ReadTool || strings.Contains(file.name, "/.claude/plans/") {
		return
	}
	if number, _, found := strings.Cut(result.Text[:min(len(result.Text), 8)], "\t"); found && !file.changed {
		_, err := strconv.Atoi(number)
		a.tabs = err == nil
	}
	if known := slices.IndexFunc(a.files, func(f namedText) bool { return f.name == file.name }); known >= 0 {
		if !file.changed && a.files[known].changed {
			return
		}
		a.files = slices.Delete(a.files, known, known+1)
	}
	place := 0
	for !file.changed && place < len(a.files) && a.files[place].changed {
		place++
	}
	a.files = slices.Insert(a.files, place, file)
	a.files = a.files[:min(len(a.files), reattachedFiles)]
}

// fileText is a file as a result left it, from the copy that the result's row stores.
func (a *reattached) fileText(result *transcript.Item) *transcript.Unstored {
	stored := parse.Fields(parse.Field(gjson.Parse(result.Source), "toolUseResult"))
	content, times := cmp.Or(stored.Get("content").Str, stored.Get("originalFile").Str), 1.0
	if old := stored.Get("oldString").Str; old != "" {
		content = strings.Replace(content, old, stored.Get("newString").Str, 1)
	}
	if file := stored.Get("file"); parse.TokenCount(file.Get("numLines")) > 0 {
		content = file.Get("content").Str
		times = max(1, float64(parse.TokenCount(file.Get("totalLines")))/float64(parse.TokenCount(file.Get("numLines"))))
	}
	if float64(len(content))*times > fileBytes {
		content, times = "", 1
	}
	text := numbered(content, 1, !a.tabs)
	if !a.tabs { // these versions also send it as a JSON string
		text = quoter.Replace(text)
	}
	return &transcript.Unstored{Text: text, File: content, Limit: fileTokens, Times: times}
}

var quoter = strings.NewReplacer("\n", `\n`, "\t", `\t`, "\r", `\r`, `"`, `\"`, `\`, `\\`)

func whole(text string) *transcript.Unstored {
	if text == "" {
		return nil
	}
	return &transcript.Unstored{Text: text, Times: 1}
}

// numbered is a text as Read gives it, with either a padded number and an arrow ahead of each line, or a number and a tab.
func numbered(text string, first int, arrows bool) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if number := strconv.Itoa(first); arrows {
			out.WriteString("      "[min(6, len(number)):] + number + "→")
		} else {
			out.WriteString(number + "\t")
		}
		out.WriteString(line)
		first++
	}
	return out.String()
}
