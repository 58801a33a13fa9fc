package summary

import (
	"regexp"
	"slices"
	"strings"

	"carryover/core/internal/text/prose"
)

// Scope says what a section of a summary is about.
type Scope int

// The scopes.
const (
	Lasting  Scope = iota
	Moment         // where work stood at that compaction: current work, pending tasks, blockers, the next step
	Messages       // the list of the user's messages
)

// Section is a part of a summary.
type Section struct {
	Heading string // without marks or number; empty for text ahead of the first
	Text    string // Markdown, as it was written but for its indentation
	Scope   Scope
	slot    slot // that continues it
}

// Sections splits any agent's summary, as a transcript stores it. It leaves
// out the agent's notices, the model's analysis and the sections that are empty.
func Sections(stored string) []Section {
	return slices.DeleteFunc(outlineOf(Unframed(Tidy(stored)), &Template{}).sections, func(s Section) bool { return s.Text == "" })
}

var scopes = map[slot]Scope{prompts: Messages, current: Moment, blocked: Moment, plan: Moment, next: Moment, questions: Moment}

// headingSlots maps every known heading to the slot that continues its section.
var headingSlots = func() map[string]slot {
	known := map[string]slot{
		// older opencode
		"instructions": directives, "discoveries": decisions, "relevant files directories": changed, "remaining": plan,
		// pi
		"original request": task, "early progress": done, "context for suffix": current, "read files": read, "modified files": changed,
		// Gemini CLI
		"overall goal": task, "active constraints": directives, "key knowledge": background, "artifact trail": changed,
		"file system state": changed, "recent actions": current, "task state": plan, "current plan": plan,
	}
	for _, template := range slices.Backward(Templates) {
		for _, section := range template.sections {
			known[headingKey(section.heading)] = append(slices.Clip(section.slots), background)[0]
		}
	}
	return known
}()

// guessSlot places a heading that a model chose itself, as under Codex.
func guessSlot(key string) slot {
	switch words := " " + key + " "; {
	case prose.ContainsAny(words, " next "):
		return next
	case prose.ContainsAny(words, " remain", " still ", " pending ", " outstanding ", " to do ", " todo", " left ", " not done ", " not yet "):
		return plan
	case prose.ContainsAny(words, " in progress ", " current state ", " current status ", " current work ", " current task "):
		return current
	case prose.ContainsAny(words, " constraint", " preference"):
		return directives
	}
	return background
}

// The elements that Gemini CLI and pi have in place of headings.
var (
	sectionTag = regexp.MustCompile(`(?m)^[ \t]*<(overall_goal|active_constraints|key_knowledge|artifact_trail|file_system_state|` +
		`recent_actions|task_state|current_plan|read-files|modified-files)>`)
	tagSpaces = strings.NewReplacer("_", " ", "-", " ")
)

// asMarkdown is a summary without what its model thought first, and with headings for its elements.
func asMarkdown(text string) string {
	text = Tidy(text)
	if _, after, found := strings.Cut(text, "\nSummary:\n"); found && strings.HasPrefix(text, "Analysis:") {
		text = after
	} else if answer, err := FromAnswer(text); err == nil && prose.StartsWithAny(text, "<analysis>", "<summary>") {
		text = answer
	}
	if before, inside, found := strings.Cut(text, "<state_snapshot>"); found && prose.StartsWithAny(before+"<s", "<s", "```") {
		text, _, _ = strings.Cut(inside, "</state_snapshot>")
	}
	if !strings.Contains(text, "</") { // the search below is slow
		return text
	}
	var out strings.Builder
	for {
		at := sectionTag.FindStringSubmatchIndex(text)
		if at == nil {
			return out.String() + text
		}
		name := text[at[2]:at[3]]
		inside, after, _ := strings.Cut(text[at[1]:], "</"+name+">")
		out.WriteString(text[:at[0]] + "\n## " + strings.ToUpper(name[:1]) + tagSpaces.Replace(name[1:]) + "\n" + dedented(inside) + "\n")
		text = after
	}
}

// dedented takes away the indentation that all lines share, and the blank lines around them.
func dedented(text string) string {
	text = strings.TrimRight(text, " \t\n")
	text = text[strings.LastIndexByte(text[:len(text)-len(strings.TrimLeft(text, " \t\n"))], '\n')+1:]
	lines, indent := strings.Split(text, "\n"), text[:len(text)-len(strings.TrimLeft(text, " \t"))]
	for _, line := range lines {
		for !strings.HasPrefix(line, indent) && strings.TrimSpace(line) != "" {
			indent = indent[:len(indent)-1]
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(line, indent)
	}
	return strings.Join(lines, "\n")
}
