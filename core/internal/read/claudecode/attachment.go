package claudecode

import (
	"cmp"
	"slices"
	"strings"

	"carryover/core/internal/read/parse"
	"carryover/core/transcript"
)

// claudeAttachments gives the topic of each attachment type, and where its text
// is in versions that do not store the rendered form.
var claudeAttachments = map[string]struct {
	topic transcript.Topic
	text  string
}{
	"instructions":             {transcript.Rules, "files.#.content"},
	"environment":              {transcript.Setup, ""},
	"model":                    {transcript.Setup, "text"},
	"date":                     {transcript.Setup, "date"},
	"remote_session_change":    {transcript.Setup, ""},
	"skill_listing":            {transcript.Setup, "content"},
	"agent_listing_delta":      {transcript.Setup, "addedLines"},
	"deferred_tools_delta":     {transcript.Setup, "addedLines"},
	"mcp_instructions_delta":   {transcript.Setup, "addedBlocks"},
	"invoked_skills":           {transcript.Skill, "skills.#.content"},
	"plan_file_reference":      {transcript.Plan, "planContent"},
	"nested_memory":            {"", "content.content"},
	"file":                     {"", "content.file.content"},
	"directory":                {"", "content"},
	"edited_text_file":         {"", "snippet"},
	"selected_lines_in_ide":    {"", "content"},
	"compact_file_reference":   {"", "filename"},
	"hook_additional_context":  {"", "content"},
	"hook_blocking_error":      {"", "blockingError.blockingError"},
	"critical_system_reminder": {"", "content"},
	"diagnostics":              {"", "files.#.diagnostics.#.message|@flatten"},
	"task_reminder":            {"", "content.#.subject"},
	"todo_reminder":            {"", "content.#.content"},
}

// textlessAttachments are either not sent, or sent as a short notice that only their rendered form holds.
var textlessAttachments = []string{
	"hook_success", "hook_system_message", "hook_non_blocking_error", "hook_error_during_execution", "hook_cancelled",
	"hook_permission_decision", "hook_stopped_continuation", "async_hook_response", "command_permissions", "session_context",
	"prompt_snapshot", "thinking_stripped", "deferred_tools_record", "already_read_file", "structured_output", "max_turns_reached",
	"plan_mode", "plan_mode_exit", "plan_mode_reentry", "auto_mode", "auto_mode_exit", "date_change", "output_style", "ultrathink_effort",
	"token_usage", "budget_usd", "total_tokens_reminder", "silent_turn_reminder", "read_truncation_notice", "dynamic_skill",
	"opened_file_in_ide", "agent_mention", "task_status", "goal_status",
}

func (r *claudeReader) readAttachment(row *claudeRow) {
	attachment := row.Get("attachment")
	name := parse.Keyword(attachment.Get("type"))
	known, listed := claudeAttachments[name]
	if event := attachment.Get("hookEvent").Str; name == "hook_success" && (event == "SessionStart" || event == "UserPromptSubmit") {
		known.text = "content" // only these hooks' output is sent
	}
	if name == "goal_status" {
		if attachment.Get("met").Bool() || attachment.Get("failed").Bool() { // a goal that was cleared counts as met
			r.SetGoal("")
		} else {
			r.SetGoal(strings.TrimSpace(attachment.Get("condition").Str))
		}
	}
	text := parse.JoinTexts(row.Get("rendered.#.content"), "\n")
	if text == "" && known.text != "" {
		text = parse.JoinTexts(attachment.Get(known.text), "\n")
		if name == "file" && text != "" { // it is sent as a result of Read
			text = numbered(text, max(1, parse.TokenCount(attachment.Get("content.file.startLine"))), false)
		}
	}
	if file := attachment.Get("content.file"); name == "file" && file.Get("base64").Str != "" {
		url := "data:" + cmp.Or(file.Get("type").Str, "application/pdf") + ";base64," + file.Get("base64").Str
		r.Attach(parse.NewAttachment(url, attachment.Get("filename").Str, ""), nil)
	}
	if text == "" {
		if !listed && !slices.Contains(textlessAttachments, name) {
			r.WarnUnknown(row.Line, "attachment", name)
		}
		return
	}
	// Only the first listing is whole; later ones are changes to it.
	if known.topic == transcript.Setup && r.listed[name] {
		known.topic = ""
	}
	r.listed[name] = true
	r.Inject(known.topic, strings.ReplaceAll(name, "_", " "), text)
}
