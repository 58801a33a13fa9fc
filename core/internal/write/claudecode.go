package write

import (
	"cmp"
	"regexp"
	"strings"

	"carryover/core/internal/provider"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
)

const (
	claudeCodeVersion = "2.1.358"
	claudeCodeTrigger = 167_000
)

type claudeLine struct {
	Type      string        `json:"type"`
	UUID      string        `json:"uuid"`
	Parent    *string       `json:"parentUuid"`
	Session   string        `json:"sessionId"`
	Time      string        `json:"timestamp"`
	Directory string        `json:"cwd,omitempty"`
	Sidechain bool          `json:"isSidechain"`
	UserType  string        `json:"userType"`
	Version   string        `json:"version"`
	Meta      bool          `json:"isMeta,omitempty"`
	Summary   bool          `json:"isCompactSummary,omitempty"`
	Message   claudeMessage `json:"message"`
}

type claudeMessage struct {
	anthropicMessage
	ID         string       `json:"id,omitempty"`
	Type       string       `json:"type,omitempty"`
	Model      string       `json:"model,omitempty"`
	StopReason string       `json:"stop_reason,omitempty"`
	Usage      *claudeUsage `json:"usage,omitempty"`
}

// claudeUsage stays zero: old usage over the trigger would set off a compaction at once.
type claudeUsage struct {
	Input  int `json:"input_tokens"`
	Output int `json:"output_tokens"`
}

type claudeTitle struct {
	Type    string `json:"type"`
	Title   string `json:"customTitle"`
	Session string `json:"sessionId"`
	Time    string `json:"timestamp"`
}

// writeClaudeCode writes one straight chain of rows, with no boundary.
func writeClaudeCode(d *draft) ([]byte, error) {
	session, now := d.uuid(), d.clock()
	var lines []claudeLine
	add := func(role string, blocks []anthropicBlock) *claudeLine {
		line := claudeLine{
			Type: role, UUID: d.uuid(), Session: session, Time: timestamp(now()),
			Directory: d.project(), UserType: "external", Version: claudeCodeVersion,
			Message: claudeMessage{anthropicMessage: anthropicMessage{role, blocks}},
		}
		if len(lines) > 0 {
			line.Parent = new(lines[len(lines)-1].UUID)
		}
		lines = append(lines, line)
		return &lines[len(lines)-1]
	}
	for _, t := range d.sessionTurns("Claude Code", provider.Anthropic, "toolu_") {
		opens := len(lines) == 0 && t.item.Kind == transcript.Summary // a later flag would mark all before it as gone
		if t.item.Kind == transcript.Summary && !opens {
			t.label()
		}
		own, results := d.anthropicTurn(t)
		line := add(t.role, own)
		if t.role == "user" {
			line.Summary, line.Meta = opens, !t.typed() && !opens
			continue
		}
		m := &line.Message
		m.ID, m.Type, m.Model, m.StopReason, m.Usage = "msg_"+d.randomWord(24), "message", d.claudeModel(), "end_turn", &claudeUsage{}
		if len(results) > 0 {
			m.StopReason = "tool_use"
			add("user", results)
		}
	}
	d.warnIfOver("Claude Code", claudeCodeTrigger)

	d.File.Name = session + ".jsonl"
	d.resumeWith("It becomes a new Claude Code session.",
		d.install("${CLAUDE_CONFIG_DIR:-$HOME/.claude}", "projects/"+claudeProjectFolder(d.project())), "claude --resume "+session)
	rows, err := encodeLines(lines)
	if err != nil {
		return nil, err
	}
	title, err := encodeJSON(claudeTitle{"custom-title", d.title(), session, d.written()}, "")
	return append(rows, title...), err
}

var notAlphanumeric = regexp.MustCompile(`[^a-zA-Z0-9]`)

// claudeProjectFolder is where Claude Code lists a project's sessions. From
// 2.1.223 on it resumes one by id from any such folder.
func claudeProjectFolder(project string) string {
	return cmp.Or(clip.Head(notAlphanumeric.ReplaceAllString(strings.TrimSuffix(project, "/"), "-"), 200), "carryover")
}
