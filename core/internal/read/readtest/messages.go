package readtest

import (
	"fmt"
	"strings"
)

// Chat puts each message on a line of its own, the first on line 2.
func Chat(messages ...string) string { return "[\n" + strings.Join(messages, ",\n") + "\n]" }

// ChatText is a message whose content is a string.
func ChatText(role, text string) string {
	return fmt.Sprintf(`{"role":%q,"content":%s}`, role, Quote(text))
}

// ChatCalls is a reply that only calls tools.
func ChatCalls(calls ...string) string {
	return `{"role":"assistant","content":null,"tool_calls":` + Array(calls...) + `}`
}

// ChatRead is a call that reads a file.
func ChatRead(id, file string) string {
	return fmt.Sprintf(`{"id":%q,"type":"function","function":{"name":"read_file","arguments":%s}}`, id, Quote(`{"path":`+Quote(file)+`}`))
}

// ChatResult answers the call with that id.
func ChatResult(id, text string) string {
	return With(ChatText("tool", text), `"tool_call_id":`+Quote(id))
}

// Blocks is a message whose content is a list of blocks.
func Blocks(role string, content ...string) string {
	return `{"role":` + Quote(role) + `,"content":` + Array(content...) + `}`
}

// TextBlock is a content block of text.
func TextBlock(text string) string { return `{"type":"text","text":` + Quote(text) + `}` }

// ReadBlock is a call whose id is the name of the file that it reads.
func ReadBlock(file string) string {
	return fmt.Sprintf(`{"type":"tool_use","id":%q,"name":"Read","input":{"file_path":%[1]q}}`, file)
}

// ResultBlock answers a ReadBlock. Its content is JSON.
func ResultBlock(file, content string) string {
	return fmt.Sprintf(`{"type":"tool_result","tool_use_id":%q,"content":%s}`, file, content)
}
