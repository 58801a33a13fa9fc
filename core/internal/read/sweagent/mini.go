package sweagent

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/codex"
	"carryover/core/internal/read/openai"
	"carryover/core/internal/read/parse"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
)

// miniActionMarks enclose a command that the model wrote as text.
var miniActionMarks = [][2]string{
	{"```mswea_bash_command", "\n```"},
	{"<mswea_bash_command>", "</mswea_bash_command>"},
	{"```bash", "\n```"},
}

// miniUserOpenings start what a person typed during a run.
var miniUserOpenings = []string{
	"The user added a new task:",
	"Interrupted by user:",
	"Command not executed. The user rejected",
	"Commands not executed. The user rejected",
}

// DetectMini reports whether value is a trajectory of mini-swe-agent.
func DetectMini(value gjson.Result) bool {
	if value.IsObject() {
		return strings.HasPrefix(value.Get("trajectory_format").Str, "mini-swe-agent") || value.Get("info.mini_version").Exists()
	}
	return slices.ContainsFunc(value.Array(), isMiniResult) // the oldest are bare messages
}

func isMiniResult(message gjson.Result) bool {
	return parse.Keyword(message.Get("role")) == "user" && strings.HasPrefix(parse.JoinTexts(message.Get("content"), ""), "<returncode>")
}

type miniReader struct {
	*codex.ResponsesReader
	action string // the id of a command written as text, which the next user message answers
}

// ReadMini reads a mini-swe-agent run.
func ReadMini(b *parse.Builder, records []parse.Record) error {
	document := records[0]
	info := document.Get("info")
	b.Agent, b.Version, b.Title = "mini-swe-agent", info.Get("mini_version").Str, document.Get("instance_id").Str
	b.Model, b.Directory = info.Get("config.model.model_name").Str, info.Get("config.environment.cwd").Str
	r := miniReader{ResponsesReader: codex.NewResponsesReader(b)}
	for i, message := range document.Elements(parse.Messages(document.Result)) {
		if i == 0 && (parse.Keyword(message.Get("role")) == "assistant" || isMiniResult(message.Result)) {
			b.WarnOfMissingStart(message.Line)
		}
		from := len(b.Items)
		r.readMessage(message)
		for _, item := range b.Items[from:] {
			if item.Kind == transcript.Result {
				item.Failed = item.Failed || message.Get("extra.returncode").Int() != 0 || miniCommandFailed(item.Text)
			}
		}
	}
	return nil
}

func (r *miniReader) readMessage(message parse.Record) {
	fields := message.Map()
	role, text, extra := parse.Keyword(fields["role"]), parse.JoinTexts(fields["content"], "\n"), fields["extra"]
	var when time.Time
	if seconds := extra.Get("timestamp").Float(); seconds > 0 {
		when = parse.Time(gjson.Parse(strconv.FormatFloat(seconds*1000, 'f', 0, 64)))
	}
	r.StartMessage(message, when)
	typed := slices.ContainsFunc(miniUserOpenings, func(opening string) bool { return strings.HasPrefix(text, opening) })
	action := r.action
	r.action = ""
	switch {
	case role == "exit": // the run's outcome, which no model is sent
	case fields["output"].IsArray() && role == "":
		r.ReadResponse(message)
	case role == "":
		r.ReadResponseItem(message)
	case role == "assistant":
		if usage := extra.Get("response.usage"); usage.Exists() {
			fields["usage"] = usage
		}
		r.readReply(fields, openai.Text(r.Builder, fields))
	case role == "user" && action != "" && !typed:
		r.Result(action, r.Text(fields["content"], "\n"), false)
	case role == "user" && len(r.Requests) > 0 && !typed:
		r.Inject("", "added by the agent", r.Text(fields["content"], "\n"))
	default:
		openai.AddMessage(r.Builder, fields)
	}
}

func (r *miniReader) readReply(message map[string]gjson.Result, text string) {
	thought, command, found := cutMiniAction(text)
	if !found || len(message["tool_calls"].Array()) > 0 {
		openai.AddReply(r.Builder, message, text)
		return
	}
	openai.AddReply(r.Builder, message, thought)
	r.action = "action_" + strconv.Itoa(len(r.Requests))
	r.Call(r.action, "bash", command)
}

// cutMiniAction finds a reply's one command. The agent runs none of several.
func cutMiniAction(text string) (thought, command string, found bool) {
	for _, marks := range miniActionMarks {
		before, rest, opened := strings.Cut(text, marks[0])
		if command, after, closed := strings.Cut(rest, marks[1]); opened && closed {
			return strings.TrimSpace(before + after), strings.TrimSpace(command), !strings.Contains(after, marks[0])
		}
	}
	return "", "", false
}

func miniCommandFailed(result string) bool {
	_, code, found := strings.Cut(clip.Head(result, 30), "returncode")
	code = strings.TrimLeft(code, `>": `)
	return found && code != "" && code[0] != '0'
}
