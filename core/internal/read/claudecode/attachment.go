package claudecode

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/anthropic"
	"carryover/core/internal/read/parse"
	"carryover/core/transcript"
)

// claudeAttachments gives the topic of each attachment type, and where its text
// is in versions that do not store the rendered form.
var claudeAttachments = map[string]struct {
	topic transcript.Topic
	text  string
}{
	"instructions":            {transcript.Rules, "files.#.content"},
	"environment":             {transcript.Setup, ""},
	"model":                   {transcript.Setup, "text"},
	"date":                    {transcript.Setup, "date"},
	"remote_session_change":   {transcript.Setup, ""},
	"skill_listing":           {transcript.Setup, "content"},
	"agent_listing_delta":     {transcript.Setup, "addedLines"},
	"deferred_tools_delta":    {transcript.Setup, "addedLines"},
	"mcp_instructions_delta":  {transcript.Setup, "addedBlocks"},
	"invoked_skills":          {transcript.Skill, "skills.#.content"},
	"plan_file_reference":     {transcript.Plan, "planContent"},
	"nested_memory":           {"", "content.content"},
	"file":                    {"", "content.file.content"},
	"directory":               {"", "content"},
	"edited_text_file":        {"", "snippet"},
	"selected_lines_in_ide":   {"", "content"},
	"compact_file_reference":  {"", "filename"},
	"hook_additional_context": {"", "content"},
	"diagnostics":             {"", "files.#.diagnostics.#.message|@flatten"},
	"task_reminder":           {"", "content.#.subject"},
	"todo_reminder":           {"", "content.#.content"},
}

func (r *claudeReader) readAttachment(row *claudeRow) {
	attachment := row.Get("attachment")
	name := attachment.Get("type").Str
	if name == "queued_command" { // typed while the agent was working
		mode, origin := attachment.Get("commandMode").Str, attachment.Get("origin.kind").Str
		typed := (mode == "" || mode == "prompt") && (origin == "" || origin == "human") && !attachment.Get("isMeta").Bool()
		anthropic.AddUserContent(r.Builder, attachment.Get("prompt"), typed)
		return
	}
	known := claudeAttachments[name]
	text := parse.JoinTexts(row.Get("rendered.#.content"), "\n")
	if text == "" && known.text != "" {
		text = parse.JoinTexts(attachment.Get(known.text), "\n")
	}
	if text == "" {
		return
	}
	// Only the first listing is whole; later ones are changes to it.
	if known.topic == transcript.Setup && r.listed[name] {
		known.topic = ""
	}
	r.listed[name] = true
	r.Inject(known.topic, strings.ReplaceAll(name, "_", " "), text)
}

// reattachedBytes estimates what the open compaction read back in: those of the
// five latest files that are small enough. Their sizes are in the stored copies
// of the results that touched them.
func (r *claudeReader) reattachedBytes() int {
	const files, largest = 5, 20_000
	since := 0
	if last := r.Boundary(r.End()); last != nil {
		since = last.To
	}
	total, seen := 0, map[string]bool{}
	for _, item := range slices.Backward(r.Items[since:r.compaction.From]) {
		if len(seen) == files {
			break
		}
		succeeded := item.Kind == transcript.Result && !item.Failed
		if !succeeded || item.Tool.Class == transcript.ShellTool || len(item.Tool.Paths) == 0 || seen[item.Tool.Paths[0]] {
			continue
		}
		seen[item.Tool.Paths[0]] = true
		stored := gjson.Get(item.Source, "toolUseResult").Map()
		size := max(len(stored["originalFile"].Str), len(stored["content"].Str))
		if file := stored["file"]; parse.TokenCount(file.Get("numLines")) > 0 {
			size = len(file.Get("content").Str) * parse.TokenCount(file.Get("totalLines")) / parse.TokenCount(file.Get("numLines"))
		}
		if size <= largest {
			total += size
		}
	}
	return total
}
