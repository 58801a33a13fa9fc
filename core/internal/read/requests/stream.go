package requests

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
)

// object is a JSON object that a stream sends in pieces.
type object struct {
	whole  map[string]string // JSON
	pieces map[string][]string
}

func (o *object) set(value gjson.Result) {
	if o.whole == nil {
		o.whole, o.pieces = map[string]string{}, map[string][]string{}
	}
	for key, field := range value.Map() {
		if field.Type != gjson.Null {
			o.whole[key] = field.Raw
		}
	}
}

func (o *object) append(key, piece string) {
	if o.set(gjson.Result{}); piece != "" {
		o.pieces[key] = append(o.pieces[key], piece)
	}
}

func (o *object) json() string {
	for key, pieces := range o.pieces {
		text := strings.Join(pieces, "")
		if key != "input" || !parse.ValidJSON(text) {
			text = string(gjson.AppendJSONString(nil, text))
		}
		o.whole[key] = text
	}
	var fields []string
	for _, key := range slices.Sorted(maps.Keys(o.whole)) {
		fields = append(fields, string(gjson.AppendJSONString(nil, key))+":"+o.whole[key])
	}
	return "{" + strings.Join(fields, ",") + "}"
}

// list is the blocks or the calls of a reply, by their index.
type list map[int64]*object

func (l list) at(event gjson.Result) *object {
	index := event.Get("index").Int()
	l[index] = cmp.Or(l[index], &object{})
	return l[index]
}

func (l list) json() string {
	var members []string
	for _, index := range slices.Sorted(maps.Keys(l)) {
		members = append(members, l[index].json())
	}
	return "[" + strings.Join(members, ",") + "]"
}

// joinStream turns the server-sent events of any of the three APIs into the response that was not streamed.
func joinStream(text string) gjson.Result {
	var usage, chat object
	blocks, calls, done := list{}, list{}, []string{}
	for line := range strings.Lines(text) {
		data, ok := strings.CutPrefix(line, "data:")
		if !ok || !parse.ValidJSON(data) {
			continue
		}
		event := gjson.Parse(data)
		usage.set(event.Get("message.usage"))
		usage.set(event.Get("usage"))
		switch kind, delta := event.Get("type").Str, event.Get("delta"); {
		case event.Get("error").IsObject():
			return event
		case kind == "response.output_item.done":
			done = append(done, event.Get("item").Raw)
		case kind == "response.completed" || kind == "response.incomplete" || kind == "response.failed":
			var response object
			if response.set(event.Get("response")); !event.Get("response.output.0").Exists() {
				response.whole["output"] = "[" + strings.Join(done, ",") + "]"
			}
			return gjson.Parse(response.json())
		case kind == "content_block_start":
			blocks.at(event).set(event.Get("content_block"))
		case kind == "content_block_delta":
			for _, key := range []string{"text", "thinking", "signature"} {
				blocks.at(event).append(key, delta.Get(key).Str)
			}
			blocks.at(event).append("input", delta.Get("partial_json").Str)
		case event.Get("choices.0.delta").Exists():
			chat.append("content", event.Get("choices.0.delta.content").Str)
			for _, call := range event.Get("choices.0.delta.tool_calls").Array() {
				calls.at(call).set(call.Get("{id}"))
				calls.at(call).append("name", call.Get("function.name").Str)
				calls.at(call).append("arguments", call.Get("function.arguments").Str)
			}
		}
	}
	switch {
	case chat.whole != nil:
		chat.whole["role"], chat.whole["tool_calls"] = `"assistant"`, calls.json()
		return gjson.Parse(`{"choices":[{"message":` + chat.json() + `}],"usage":` + usage.json() + `}`)
	case len(blocks) > 0:
		return gjson.Parse(`{"content":` + blocks.json() + `,"usage":` + usage.json() + `}`)
	}
	return gjson.Result{}
}
