//go:build conformance && linux

package conformance_test

import (
	"cmp"
	"fmt"
)

// reply is what the model answers, by default a last word. Each API has it as server-sent events.
type reply struct {
	text      string
	command   string // for the agent's shell
	recall    string // the arguments of a call to our MCP tool
	encrypted string // a summary of Codex's remote compaction
	tokens    int    // the prompt's size, if it is to be more than 1
	number    int    // of the request, for ids
}

func (r reply) words() string { return asJSON(cmp.Or(r.text, "Done.")) }
func (r reply) prompt() int   { return max(1, r.tokens) }

func messagesReply(r reply) []string {
	block, delta, stop := `{"type":"text","text":""}`, `{"type":"text_delta","text":`+r.words()+`}`, "end_turn"
	if r.command+r.recall != "" {
		name, input := "mcp__carryover__recall", r.recall
		if r.command != "" {
			name, input = "Bash", `{"command":`+asJSON(r.command)+`}`
		}
		block, stop = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%d","name":%q,"input":{}}`, r.number, name), "tool_use"
		delta = `{"type":"input_json_delta","partial_json":` + asJSON(input) + `}`
	}
	return []string{
		fmt.Sprintf(`{"type":"message_start","message":{"id":"msg_%d","type":"message","role":"assistant","model":"mock",`+
			`"content":[],"usage":{"input_tokens":%d,"output_tokens":1}}}`, r.number, r.prompt()),
		`{"type":"content_block_start","index":0,"content_block":` + block + `}`,
		`{"type":"content_block_delta","index":0,"delta":` + delta + `}`,
		`{"type":"content_block_stop","index":0}`,
		`{"type":"message_delta","delta":{"stop_reason":"` + stop + `"},"usage":{"output_tokens":1}}`,
		`{"type":"message_stop"}`,
	}
}

func responsesReply(r reply) []string {
	item := `{"type":"message","role":"assistant","content":[{"type":"output_text","text":` + r.words() + `}]}`
	call := fmt.Sprintf(`{"type":"function_call","call_id":"call_%d",`, r.number)
	switch {
	case r.command != "":
		item = call + `"name":"exec_command","arguments":` + asJSON(`{"cmd":`+asJSON(r.command)+`}`) + `}`
	case r.recall != "":
		item = call + `"namespace":"mcp__carryover","name":"recall","arguments":` + asJSON(r.recall) + `}`
	case r.encrypted != "":
		item = `{"type":"compaction","encrypted_content":` + asJSON(r.encrypted) + `}`
	}
	return []string{
		fmt.Sprintf(`{"type":"response.created","response":{"id":"resp_%d"}}`, r.number),
		`{"type":"response.output_item.done","item":` + item + `}`,
		fmt.Sprintf(`{"type":"response.completed","response":{"id":"resp_%d","usage":{"input_tokens":%d,"output_tokens":1,"total_tokens":%d}}}`,
			r.number, r.prompt(), r.prompt()+1),
	}
}

func chatReply(r reply) []string {
	delta, finish := `{"role":"assistant","content":`+r.words()+`}`, "stop"
	if r.command+r.recall != "" {
		name, arguments := "carryover_recall", r.recall
		if r.command != "" {
			name, arguments = "bash", `{"description":"Look it up","command":`+asJSON(r.command)+`}`
		}
		call := fmt.Sprintf(`{"index":0,"id":"call_%d","type":"function","function":{"name":%q,"arguments":%s}}`,
			r.number, name, asJSON(arguments))
		delta, finish = `{"role":"assistant","tool_calls":[`+call+`]}`, "tool_calls"
	}
	return []string{
		`{"choices":[{"index":0,"delta":` + delta + `}]}`,
		fmt.Sprintf(`{"choices":[{"index":0,"delta":{},"finish_reason":%q}],"usage":{"prompt_tokens":%d,"completion_tokens":1}}`,
			finish, r.prompt()),
		"[DONE]",
	}
}
