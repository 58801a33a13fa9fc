//go:build conformance && linux

package conformance_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// reply is what the model answers, by default a last word. Each API has it as server-sent events.
type reply struct {
	text      string
	thinking  string
	signature string // of the thinking, or the ciphertext of the reasoning
	command   string // for the agent's shell
	recall    string // the arguments of a call to our MCP tool
	calls     []call // any others
	encrypted string // a summary of Codex's remote compaction
	tooLong   bool   // the request is refused for its size
	tokens    int    // the prompt's size, if it is to be more than 1
	output    int    // and the reply's
	number    int    // of the request, for ids
	model     string // that was asked for
}

// call is a use of a tool, whose input is a JSON object.
type call struct{ namespace, name, input string }

// mark is in every id of a reply.
func mark(number int) string { return fmt.Sprintf("reply%04d", number) }

func callID(number, index int) string { return fmt.Sprintf("toolu_%s_%d", mark(number), index) }

func (r reply) prompt() int     { return max(1, r.tokens) }
func (r reply) completion() int { return max(1, r.output) }

// content takes the calls that stand for a command and for recall in one agent.
func (r reply) content(shell, recall call) (text string, calls []call) {
	calls = slices.Clone(r.calls)
	if r.command != "" {
		shell.input = fmt.Sprintf(shell.input, asJSON(r.command))
		calls = append(calls, shell)
	}
	if recall.input = r.recall; r.recall != "" {
		calls = append(calls, recall)
	}
	if len(calls) == 0 && r.encrypted == "" {
		return cmp.Or(r.text, "Done."), nil
	}
	return r.text, calls
}

func messagesReply(r reply) []string {
	text, calls := r.content(call{name: "Bash", input: `{"command":%s}`}, call{name: "mcp__carryover__recall"})
	events := []string{fmt.Sprintf(`{"type":"message_start","message":{"id":"msg_%s","type":"message","role":"assistant","model":%s,`+
		`"content":[],"usage":{"input_tokens":%d,"output_tokens":1}}}`, mark(r.number), asJSON(r.model), r.prompt())}
	index, stop := 0, "end_turn"
	add := func(block string, deltas ...string) {
		events = append(events, fmt.Sprintf(`{"type":"content_block_start","index":%d,"content_block":%s}`, index, block))
		for _, delta := range deltas {
			events = append(events, fmt.Sprintf(`{"type":"content_block_delta","index":%d,"delta":%s}`, index, delta))
		}
		events, index = append(events, fmt.Sprintf(`{"type":"content_block_stop","index":%d}`, index)), index+1
	}
	if r.thinking != "" {
		add(`{"type":"thinking","thinking":"","signature":""}`, `{"type":"thinking_delta","thinking":`+asJSON(r.thinking)+`}`,
			`{"type":"signature_delta","signature":`+asJSON(r.signature)+`}`)
	}
	if text != "" {
		add(`{"type":"text","text":""}`, `{"type":"text_delta","text":`+asJSON(text)+`}`)
	}
	for i, c := range calls {
		stop = "tool_use"
		add(fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":{}}`, callID(r.number, i), c.name),
			`{"type":"input_json_delta","partial_json":`+asJSON(c.input)+`}`)
	}
	return append(events,
		fmt.Sprintf(`{"type":"message_delta","delta":{"stop_reason":%q},"usage":{"output_tokens":%d}}`, stop, r.completion()),
		`{"type":"message_stop"}`)
}

func responsesReply(r reply) []string {
	text, calls := r.content(call{name: "exec_command", input: `{"cmd":%s}`}, call{namespace: "mcp__carryover", name: "recall"})
	events := []string{`{"type":"response.created","response":{"id":"resp_` + mark(r.number) + `"}}`}
	add := func(item string) { events = append(events, `{"type":"response.output_item.done","item":`+item+`}`) }
	if r.thinking != "" {
		add(`{"type":"reasoning","summary":[{"type":"summary_text","text":` + asJSON(r.thinking) + `}],` +
			`"encrypted_content":` + asJSON(r.signature) + `}`)
	}
	if text != "" {
		add(`{"type":"message","role":"assistant","content":[{"type":"output_text","text":` + asJSON(text) + `}]}`)
	}
	for i, c := range calls {
		item := fmt.Sprintf(`{"type":"function_call","call_id":%q,"name":%q,"arguments":%s`, callID(r.number, i), c.name, asJSON(c.input))
		if c.namespace != "" {
			item += `,"namespace":` + asJSON(c.namespace)
		}
		add(item + "}")
	}
	if r.encrypted != "" {
		add(`{"type":"compaction","encrypted_content":` + asJSON(r.encrypted) + `}`)
	}
	return append(events, fmt.Sprintf(
		`{"type":"response.completed","response":{"id":"resp_%s","usage":{"input_tokens":%d,"output_tokens":%d,"total_tokens":%d}}}`,
		mark(r.number), r.prompt(), r.completion(), r.prompt()+r.completion()))
}

func chatReply(r reply) []string {
	text, calls := r.content(call{name: "bash", input: `{"description":"Look it up","command":%s}`}, call{name: "carryover_recall"})
	var events, uses []string
	add := func(member string) {
		events = append(events, `{"choices":[{"index":0,"delta":{"role":"assistant",`+member+`}}]}`)
	}
	if r.thinking != "" {
		add(`"reasoning_content":` + asJSON(r.thinking))
	}
	if text != "" {
		add(`"content":` + asJSON(text))
	}
	for i, c := range calls {
		uses = append(uses, fmt.Sprintf(`{"index":%d,"id":%q,"type":"function","function":{"name":%q,"arguments":%s}}`,
			i, callID(r.number, i), c.name, asJSON(c.input)))
	}
	finish := "stop"
	if len(uses) > 0 {
		finish = "tool_calls"
		add(`"tool_calls":[` + strings.Join(uses, ",") + `]`)
	}
	return append(events, fmt.Sprintf(
		`{"choices":[{"index":0,"delta":{},"finish_reason":%q}],"usage":{"prompt_tokens":%d,"completion_tokens":%d}}`,
		finish, r.prompt(), r.completion()), "[DONE]")
}
