package wiretest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// turn is consecutive messages of one role, which the API merges.
type turn struct {
	at, role string
	blocks   []gjson.Result
}

// Messages is Anthropic's Messages API.
func Messages(body, issued string) error {
	r := parse(body, issued, 32*megabyte)
	turns := r.turns()
	r.require(len(turns) > 0 && turns[0].role == "user", "messages", "first message must use the user role")
	r.require(len(turns) > 0 && turns[len(turns)-1].role == "user", "messages", "the conversation must end with a user message")
	var asked []string
	for _, t := range turns {
		if t.role == "assistant" {
			asked = r.checkReply(t)
			continue
		}
		results := 0
		for ; results < len(t.blocks) && t.blocks[results].Get("type").Str == "tool_result"; results++ {
			r.checkResult(t.at, t.blocks[results])
		}
		r.checkAnswered(t.at, asked, "tool_use ids were found without tool_result blocks immediately after:")
		r.checkContent(t.at, t.blocks[results:])
	}
	r.require(len(r.images) <= 100, "messages", "too many images")
	for _, p := range r.images {
		r.require(p.edge <= 8000, p.at, "image dimensions exceed max allowed size: 8000 pixels")
		r.require(p.edge <= 2000 || len(r.images) <= 20, p.at, "image dimensions exceed max allowed size for many-image requests: 2000 pixels")
	}
	return r.err()
}

func (r *request) turns() []turn {
	var turns []turn
	for i, message := range r.Get("messages").Array() {
		t := turn{fmt.Sprint("messages.", i), message.Get("role").Str, blocksOf(message.Get("content"))}
		switch last := len(turns) - 1; {
		case t.role == "system": // some models take these
			continue
		case last >= 0 && turns[last].role == t.role:
			turns[last].blocks = append(turns[last].blocks, t.blocks...)
		default:
			turns = append(turns, t)
		}
		r.require(t.role == "user" || t.role == "assistant", t.at, "unexpected role")
		r.require(len(t.blocks) > 0, t.at, "all messages must have non-empty content")
	}
	return turns
}

func blocksOf(content gjson.Result) []gjson.Result {
	switch {
	case content.IsArray():
		return content.Array()
	case content.Str == "":
		return nil
	}
	return []gjson.Result{gjson.Parse(`{"type":"text","text":` + content.Raw + `}`)}
}

func isThinking(block gjson.Result) bool { return strings.HasSuffix(block.Get("type").Str, "thinking") }

// checkReply returns the ids of the calls that the next message must answer.
func (r *request) checkReply(t turn) (asked []string) {
	if slices.ContainsFunc(t.blocks, isThinking) {
		r.require(isThinking(t.blocks[0]), t.at, "the first block must be thinking, if any is")
		r.require(!isThinking(t.blocks[len(t.blocks)-1]), t.at, "the final block in an assistant message cannot be thinking")
	}
	for _, block := range t.blocks {
		switch kind, id := block.Get("type").Str, block.Get("id").Str; {
		case kind == "tool_use":
			r.require(identifier.MatchString(id), t.at, "id does not match the pattern")
			r.require(block.Get("input").IsObject(), t.at, "input should be a valid dictionary")
			r.call(t.at, id, block.Get("name").Str)
			asked = append(asked, id)
		case kind == "server_tool_use":
			r.require(strings.HasPrefix(id, "srvtoolu_"), t.at, "id does not match the pattern")
		case strings.HasSuffix(kind, "_tool_result"):
			if sealed := block.Get("content.encrypted_content"); sealed.Exists() {
				r.checkSeal(t.at, sealed, "tool result content could not be processed")
			}
		case kind == "thinking":
			r.checkSeal(t.at, block.Get("signature"), "invalid signature in thinking block")
		case kind == "redacted_thinking":
			r.checkSeal(t.at, block.Get("data"), "invalid data in redacted_thinking block")
		default:
			r.checkText(t.at, block)
		}
	}
	return asked
}

func (r *request) checkResult(at string, result gjson.Result) {
	r.answer(at, result.Get("tool_use_id").Str)
	content := result.Get("content")
	if result.Get("is_error").Bool() {
		r.require(len(blocksOf(content)) > 0, at, "content cannot be empty if is_error is true")
		r.require(!content.Get(`#(type!="text")`).IsObject(), at, "all content must be type text if is_error is true")
	}
	if content.IsArray() {
		r.checkContent(at, content.Array())
	}
}

func (r *request) checkContent(at string, blocks []gjson.Result) {
	for _, block := range blocks {
		data := block.Get("source.data").Str
		switch block.Get("type").Str {
		case "image":
			r.require(len(data) <= 10*megabyte, at, "image exceeds 10 MB maximum")
			r.checkImage(at, block.Get("source.media_type").Str, data)
		case "document":
			r.checkPDF(at, data)
		default:
			r.checkText(at, block)
		}
	}
}

func (r *request) checkText(at string, block gjson.Result) {
	if kind := block.Get("type").Str; kind != "text" {
		r.require(false, at, "unexpected "+kind+" block")
	} else {
		r.require(strings.TrimSpace(block.Get("text").Str) != "", at, "text content blocks must contain non-whitespace text")
	}
}
