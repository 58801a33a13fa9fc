package claudecode

import (
	"cmp"
	"strings"

	"carryover/core/internal/read/anthropic"
	"carryover/core/internal/read/parse"
	"carryover/core/view"
)

// Identify describes a session from the two ends of its file.
func Identify(head, tail string) view.SessionInfo {
	info := view.SessionInfo{Partial: true}
	var session, agent string
	for r, whole := range parse.HeadRecords(head) {
		row := parseClaudeRow(r)
		if !row.isMessage() {
			continue
		}
		if info.Agent == "" {
			info.Agent, info.Subagent, info.Directory = "Claude Code", row.sidechain, row.directory
			session, agent = row.Get("sessionId").Str, row.Get("agentId").Str
		}
		// A command names the session only if the model answers it, as it does not /clear or /model.
		prompt, command := row.typedText()
		info.Title = cmp.Or(parse.PromptTitle(prompt), info.Title)
		if prompt != "" && !command || info.Title != "" && row.kind == "assistant" && !row.synthetic() {
			info.Partial = !whole
			break
		}
	}
	// A resumed session can open with rows copied from an earlier one.
	info.ID = cmp.Or(parse.LastField(tail, `"sessionId":`, "sessionId").Str, session)
	if info.Subagent {
		info.ID, info.Parent = agent, info.ID
	}
	if title := claudeGivenTitle(head, tail); title != "" {
		info.Title, info.Partial = title, info.Directory == "" && info.Partial
	}
	if info.Title == "" {
		info.Title = parse.PromptTitle(parse.LastField(tail, `"lastPrompt":`, "lastPrompt").Str)
	}
	info.Time = parse.LastTime(head, tail)
	return info
}

// typedText is what a person wrote in a row, and whether that is a command.
func (row *claudeRow) typedText() (text string, command bool) {
	if row.kind != "user" || row.summary || !row.typed {
		return "", false
	}
	for _, block := range row.content.Array() {
		for _, part := range anthropic.SplitText(parse.BlockText(block), true) {
			if part.Label == "" {
				tag := parse.OpeningTag(strings.TrimSpace(part.Text))
				return part.Text, strings.HasPrefix(tag, "command-") || tag == "bash-input"
			}
		}
	}
	return "", false
}

// claudeGivenTitle is the name that the user or the agent last gave the session.
func claudeGivenTitle(head, tail string) string {
	notes := shortLines(head) + shortLines(tail)
	for _, field := range []string{"customTitle", "aiTitle"} {
		if title := parse.LastField(notes, `"`+field+`":`, field).Str; title != "" {
			return title
		}
	}
	// Older versions write the summaries of other sessions here too.
	const marker = `"type":"summary"`
	if leaf := parse.LastField(notes, marker, "leafUuid").Str; leaf != "" && strings.Contains(tail, `"uuid":"`+leaf+`"`) {
		return parse.LastField(notes, marker, "summary").Str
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
