// Package sweagent reads the trajectories of SWE-agent and mini-swe-agent.
package sweagent

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/openai"
	"carryover/core/internal/read/parse"
	"carryover/core/transcript"
)

// sweCommands are SWE-agent's own; any other action is a shell command.
var sweCommands = []string{
	"open", "goto", "scroll_up", "scroll_down", "create", "edit", "insert",
	"find_file", "search_dir", "search_file", "str_replace_editor", "submit",
}

// Detect reports whether value is a trajectory of SWE-agent.
func Detect(value gjson.Result) bool {
	return value.Get("history.#(role).content").Exists() || value.Get("attempts.0.history").IsArray() ||
		value.Get("trajectory.0.observation").Exists()
}

// sweReader reads the history. The trajectory beside it repeats the same steps.
type sweReader struct {
	*parse.Builder
	action   *transcript.Tool // written as text, so that the next user message answers it
	openFile string           // which an edit changes without naming it
}

// Read reads the last attempt of a SWE-agent run.
func Read(b *parse.Builder, records []parse.Record) error {
	run := records[0]
	if attempts := run.Elements(run.Get("attempts")); len(attempts) > 0 && !run.Get("history").Exists() {
		run = attempts[len(attempts)-1]
		if len(attempts) > 1 {
			b.Warn(run.Line, "read only the last of %d attempts", len(attempts))
		}
	}
	fields := run.Map()
	config := embeddedJSON(fields["replay_config"])
	b.Agent, b.Version, b.Title = "SWE-agent", fields["info"].Get("swe_agent_version").Str, fields["environment"].Str
	b.Model, b.Directory = config.Get("agent.model.name").Str, embeddedJSON(fields["trajectory"].Get("0.state")).Get("working_dir").Str
	if kept := config.Get(`agent.history_processors.#(type=="last_n_observations").n`); kept.Exists() {
		b.Lacks = "This run sent its model only the last " + strconv.Itoa(parse.TokenCount(kept)) +
			" tool results in full. The figures count every result whole, so the real prompts were smaller."
	}
	r := sweReader{Builder: b}
	for _, message := range run.Elements(sweHistory(fields)) {
		b.StartMessage(message, time.Time{})
		r.read(message.Map())
	}
	return nil
}

// sweHistory falls back on the last step's copy, which is all that the head of a long file holds.
func sweHistory(run map[string]gjson.Result) gjson.Result {
	for _, step := range slices.Backward(run["trajectory"].Array()) {
		for _, copied := range []gjson.Result{run["history"], step.Get("messages"), step.Get("query")} {
			if copied.IsArray() {
				return copied
			}
		}
	}
	return run["history"]
}

// embeddedJSON reads a value that some versions store as a string of JSON.
func embeddedJSON(value gjson.Result) gjson.Result {
	if value.Type == gjson.String {
		return gjson.Parse(value.Str)
	}
	return value
}

func (r *sweReader) read(message map[string]gjson.Result) {
	role, from := parse.Keyword(message["role"]), len(r.Items)
	action := strings.TrimSpace(message["action"].Str)
	switch {
	case message["is_demo"].Bool():
		r.Inject(transcript.Setup, "demonstration", openai.Text(r.Builder, message))
	case role == "assistant" && action != "" && len(message["tool_calls"].Array()) == 0:
		text := openai.Text(r.Builder, message)
		if thought := message["thought"]; thought.Exists() { // the text, less its action
			text = thought.Str
		}
		openai.AddReply(r.Builder, message, strings.TrimSpace(text))
		r.readAction(action)
	case role == "user" && r.action != nil:
		r.Result(r.action.CallID, r.Text(message["content"], "\n"), false)
		r.action = nil
	case role == "user" && len(r.Requests) > 0: // nobody types during a run
		r.Inject("", "added by the agent", r.Text(message["content"], "\n"))
	default:
		openai.AddMessage(r.Builder, message)
	}
	for _, item := range r.Items[from:] {
		if item.Kind == transcript.Call {
			r.followOpenFile(item.Tool)
		}
	}
}

func (r *sweReader) readAction(action string) {
	first, _, _ := strings.Cut(action, "\n")
	words := append(strings.Fields(first), "", "")
	name := "bash"
	if slices.Contains(sweCommands, words[0]) {
		name = words[0]
	}
	r.action = r.Call("action_"+strconv.Itoa(len(r.Requests)), name, action).Tool
	path := ""
	switch name {
	case "open", "create":
		path = words[1]
	case "str_replace_editor":
		if path = words[2]; words[1] == "view" {
			r.action.Class = transcript.ReadTool
		}
	}
	if path = strings.Trim(path, `"'`); path != "" {
		r.action.Target, r.action.Paths = path, []string{path}
	}
}

func (r *sweReader) followOpenFile(tool *transcript.Tool) {
	switch {
	case (tool.Name == "open" || tool.Name == "create") && len(tool.Paths) > 0:
		r.openFile = tool.Paths[0]
	case (tool.Name == "edit" || tool.Name == "insert") && r.openFile != "":
		tool.Target, tool.Paths = r.openFile, []string{r.openFile}
	}
}
