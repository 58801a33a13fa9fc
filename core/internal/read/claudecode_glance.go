package read

import (
	"cmp"
	"strings"

	"carryover/core/view"
)

func glanceAtClaudeCode(head, tail string) view.SessionInfo {
	g := view.SessionInfo{Partial: true}
	var session, agent string
	for r, whole := range headRecords(head) {
		row := parseClaudeRow(r)
		if !row.isMessage() {
			continue
		}
		if g.Agent == "" {
			g.Agent, g.Subagent, g.Directory = "Claude Code", row.sidechain, row.directory
			session, agent = row.Get("sessionId").Str, row.Get("agentId").Str
		}
		// A command names the session only if the model answers it, as it does not /clear or /model.
		prompt, command := row.typedText()
		g.Title = cmp.Or(promptTitle(prompt), g.Title)
		if prompt != "" && !command || g.Title != "" && row.kind == "assistant" && row.model != syntheticModel {
			g.Partial = !whole
			break
		}
	}
	// A resumed session can open with rows copied from an earlier one.
	g.ID = cmp.Or(lastField(tail, `"sessionId":`, "sessionId").Str, session)
	if g.Subagent {
		g.ID, g.Parent = agent, g.ID
	}
	if title := claudeGivenTitle(head, tail); title != "" {
		g.Title, g.Partial = title, g.Directory == "" && g.Partial
	}
	if g.Title == "" {
		g.Title = promptTitle(lastField(tail, `"lastPrompt":`, "lastPrompt").Str)
	}
	g.Time = lastTime(head, tail)
	return g
}

// typedText is what a person wrote in a row, and whether that is a command.
func (row *claudeRow) typedText() (text string, command bool) {
	if row.kind != "user" || row.summary || !row.typed {
		return "", false
	}
	for _, block := range row.content.Array() {
		for _, part := range splitClaudeText(blockText(block), true) {
			if part.label == "" {
				tag := openingTag(strings.TrimSpace(part.text))
				return part.text, strings.HasPrefix(tag, "command-") || tag == "bash-input"
			}
		}
	}
	return "", false
}

// claudeGivenTitle is the name that the user or the agent last gave the session.
func claudeGivenTitle(head, tail string) string {
	notes := shortLines(head) + shortLines(tail)
	for _, field := range []string{"customTitle", "aiTitle"} {
		if title := lastField(notes, `"`+field+`":`, field).Str; title != "" {
			return title
		}
	}
	// Older versions write the summaries of other sessions here too.
	const marker = `"type":"summary"`
	if leaf := lastField(notes, marker, "leafUuid").Str; leaf != "" && strings.Contains(tail, `"uuid":"`+leaf+`"`) {
		return lastField(notes, marker, "summary").Str
	}
	return ""
}

// shortLines keeps the lines that could be side rows, so that searches skip the bulk.
func shortLines(text string) string {
	const longest = 400
	var short strings.Builder
	for line := range strings.Lines(text) {
		if len(line) <= longest {
			short.WriteString(strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	return short.String()
}
