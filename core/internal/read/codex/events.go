package codex

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
)

// displayEvents repeat an item, or tell the screen of a state. So do all that begin or end an action.
var displayEvents = []string{
	"agent_message", "agent_reasoning", "agent_reasoning_raw_content", "context_compacted", "item_started",
	"thread_name_updated", "entered_review_mode", "exited_review_mode",
	"undo_completed", "guardian_assessment", "view_image_tool_call", "dynamic_tool_call_request", "dynamic_tool_call_response",
	"plan_update", "turn_diff", "warning", "background_event",
}

// readEvent takes limits, usage and errors from events.
func (r *codexReader) readEvent(line codexLine) {
	r.Ignore()
	window := gjson.Result{}
	switch kind := line.subtype; kind {
	case "task_started", "turn_started":
		r.endReply()
		r.usage.startTurn()
		r.turn.start()
		window = line.payload.Get("model_context_window")
	case "error", "stream_error":
		r.readError(line, line.payload)
	case "task_complete", "turn_complete", "turn_aborted":
		r.readError(line, line.payload.Get("error"))
		r.turn.open = false
	case "user_message":
		r.checkPrompt(line, line.payload.Get("message").Str)
	case "item_completed":
		if item := line.payload.Get("item"); parse.Keyword(item.Get("type")) == "usermessage" {
			r.checkPrompt(line, item.Get("content.#(text).text").Str)
		}
	case "thread_settings_applied":
		r.Provider = cmp.Or(line.payload.Get("thread_settings.model_provider_id").Str, r.Provider)
	case "thread_goal_updated", "thread_goal_cleared":
		goal := line.payload.Get("goal")
		if status := goal.Get("status").Str; status == "complete" || status == "paused" {
			goal = gjson.Result{}
		}
		r.SetGoal(strings.TrimSpace(goal.Get("objective").Str))
	case "sub_agent_activity":
		if line.payload.Get("kind").Str == "started" {
			r.linkSubagent(line.payload.Get("agent_thread_id").Str)
		}
	case "token_count":
		info := line.payload.Get("info")
		r.noteUsage(r.usage.readCount(info))
		window = info.Get("model_context_window")
	default:
		if !slices.Contains(displayEvents, kind) && !strings.HasSuffix(kind, "_begin") && !strings.HasSuffix(kind, "_end") {
			r.WarnUnknown(line.Line, "event", kind)
		}
	}
	if usable := parse.TokenCount(window); usable > 0 {
		r.Window = codexWindow(usable)
	}
}

// codexInput is a message with the user's role, and its place among the live lines.
type codexInput struct {
	index int
	text  string
}

// checkPrompt warns of typed text that neither of the user's messages around its event holds.
func (r *codexReader) checkPrompt(event codexLine, text string) {
	r.turn.stored = true
	at, _ := slices.BinarySearchFunc(r.inputs, event.index, func(input codexInput, index int) int { return input.index - index })
	holds := func(input codexInput) bool { return strings.Contains(input.text, text) }
	if text = strings.TrimSpace(text); text != "" && !slices.ContainsFunc(r.inputs[max(0, at-1):min(at+1, len(r.inputs))], holds) {
		r.WarnOnce(event.Line, "left out a prompt that is stored only for display, so that Codex does not send it")
	}
}
