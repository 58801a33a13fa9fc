package cline

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/anthropic"
	"carryover/core/internal/read/parse"
	"carryover/core/transcript"
)

// spokenParameters hold what the model says to the user, by the tool through which it speaks.
var spokenParameters = map[string]string{
	"attempt_completion": "result", "ask_followup_question": "question",
	"plan_mode_respond": "response", "plan_mode_response": "response", "act_mode_respond": "response",
}

// xmlTools are the others that a reply can call by writing an element.
var xmlTools = strings.Fields(`read_file write_to_file replace_in_file apply_diff apply_patch edit_file insert_content search_and_replace
	delete_file execute_command search_files list_files list_code_definition_names codebase_search browser_action web_fetch web_search
	use_mcp_tool access_mcp_resource load_mcp_documentation use_skill use_subagents new_task switch_mode fetch_instructions
	update_todo_list focus_chain run_slash_command generate_image generate_explanation summarize_task condense new_rule report_bug`)

// parameter is one of a call's, with its value as JSON.
type parameter struct{ name, json string }

// AddReply adds an assistant's message, whose calls are blocks or elements in its text.
func (r *Reader) AddReply(content gjson.Result, model string, usage transcript.Usage) {
	r.EndReply()
	r.ExpectContent(content)
	r.StartReply(model, usage)
	for _, block := range content.Array() {
		switch kind := parse.Keyword(block.Get("type")); {
		case kind == "text" || block.Type == gjson.String:
			r.addReplyText(r.BlockText(block))
		case kind == "tool_use":
			var parameters []parameter
			block.Get("input").ForEach(func(key, value gjson.Result) bool {
				parameters = append(parameters, parameter{key.Str, value.Raw})
				return true
			})
			r.addCall(block.Get("id").Str, block.Get("name").Str, parameters)
		case kind == "reasoning":
			r.Add(transcript.Item{Kind: transcript.Thinking, Text: block.Get("text").Str, Sealed: len(block.Get("encrypted_content").Str)})
		case kind != "thoughtsignature":
			anthropic.AddReplyBlock(r.Builder, block)
		}
	}
}

// EndReply answers the calls that only spoke to the user, since a finished task ends on one.
func (r *Reader) EndReply() {
	for _, call := range r.waiting {
		if spokenParameters[call.Tool.Name] != "" {
			r.Result(call.Tool.CallID, "", false)
		}
	}
	r.waiting = nil
}

func (r *Reader) addReplyText(text string) {
	for from := 0; ; {
		at := strings.IndexByte(text[from:], '<')
		if at < 0 {
			break
		}
		at += from
		from = at + 1
		name := parse.OpeningTag(text[at:])
		opens := strings.HasPrefix(text[at:], "<"+name+">") && !strings.HasSuffix(text[:at], "`")
		if !opens || spokenParameters[name] == "" && !slices.Contains(xmlTools, name) {
			continue
		}
		inside, rest, closed := cutCall(text[at+len(name)+len("<>"):], "</"+name+">")
		if !closed { // the reply was interrupted
			break
		}
		r.say(text[:at])
		r.addCall("call_"+strconv.Itoa(len(r.Items)), name, xmlParameters(inside))
		text, from = rest, 0
	}
	r.say(text)
}

// cutCall ends a call at the first end tag that follows a whole parameter, since a file's text can hold that tag too.
func cutCall(text, end string) (inside, rest string, closed bool) {
	for from := 0; ; from += len(end) {
		at := strings.Index(text[from:], end)
		if at < 0 {
			return "", "", false
		}
		from += at
		if before := strings.TrimSpace(text[:from]); !strings.HasPrefix(before, "<") || strings.HasSuffix(before, ">") {
			return before, text[from+len(end):], true
		}
	}
}

func (r *Reader) say(text string) {
	if text = strings.TrimSpace(text); text != "" {
		r.Add(transcript.Item{Kind: transcript.Assistant, Text: text})
	}
}

// xmlParameters keeps whatever is no element under the name "text".
func xmlParameters(text string) (parameters []parameter) {
	const most = 32 // each may search the whole text for its end
	for text = strings.TrimSpace(text); text != ""; {
		name := parse.OpeningTag(text)
		value, rest, closed := parse.CutElement(text)
		if !closed || len(parameters) == most {
			name, value, rest = "text", text, ""
		}
		parameters, text = append(parameters, parameter{name, quote(strings.Trim(value, "\r\n"))}), rest
	}
	return parameters
}

func quote(text string) string { return string(gjson.AppendJSONString(nil, text)) }

// addCall gives what the model said through a tool as its own words, ahead of the call.
func (r *Reader) addCall(id, name string, parameters []parameter) {
	var fields, paths []string
	for _, p := range parameters {
		if p.name != "" && p.name == spokenParameters[name] {
			r.say(gjson.Parse(p.json).String())
			continue
		}
		fields, paths = append(fields, quote(p.name)+":"+p.json), append(paths, nestedPaths(p)...)
	}
	call := r.Call(id, name, parse.ToolInput(gjson.Parse("{"+strings.Join(fields, ",")+"}")))
	if tool := call.Tool; len(paths) > 0 && (tool.Class == transcript.ReadTool || tool.Class == transcript.EditTool) {
		tool.Target, tool.Paths = strings.Join(paths, ", "), paths
	}
	r.waiting = append(r.waiting, call)
}

// nestedPaths are the files of a call that takes several, as Roo Code's do.
func nestedPaths(p parameter) (paths []string) {
	switch p.name {
	case "files":
		for _, path := range gjson.Get(p.json, "#.path").Array() {
			paths = append(paths, path.Str)
		}
	case "args":
		for _, file := range strings.Split(gjson.Parse(p.json).Str, "<file>")[1:] {
			if path, _, ok := parse.CutElement(strings.TrimSpace(file)); ok {
				paths = append(paths, strings.TrimSpace(path))
			}
		}
	}
	return paths
}
