package write

import (
	"cmp"
	"encoding/json"
	"strings"

	"carryover/core/internal/provider"
	"carryover/core/transcript"
	"carryover/core/view"
)

// These are used where the source gives no value.
const (
	anthropicModel     = "claude-sonnet-4-6"
	anthropicMaxTokens = 16_000
)

type anthropicRequest struct {
	Model     string             `json:"model"`
	MaxTokens int                `json:"max_tokens"`
	System    string             `json:"system,omitempty"`
	Tools     []anthropicTool    `json:"tools,omitempty"`
	Messages  []anthropicMessage `json:"messages"`
}

type anthropicTool struct {
	Name   string          `json:"name"`
	Schema json.RawMessage `json:"input_schema"`
}

type anthropicMessage struct {
	Role    string           `json:"role"`
	Content []anthropicBlock `json:"content"`
}

type anthropicBlock struct {
	Type    string           `json:"type"`
	Text    string           `json:"text,omitempty"`
	ID      string           `json:"id,omitempty"`
	Name    string           `json:"name,omitempty"`
	Input   json.RawMessage  `json:"input,omitempty"`
	CallID  string           `json:"tool_use_id,omitempty"`
	Content []anthropicBlock `json:"content,omitempty"`
	Failed  bool             `json:"is_error,omitempty"`
	Source  *anthropicSource `json:"source,omitempty"`
}

type anthropicSource struct {
	Type      string `json:"type"`
	MediaType string `json:"media_type"`
	Data      string `json:"data"`
}

func (d *draft) anthropicBlocks(text string, media []*transcript.Attachment) []anthropicBlock {
	var blocks []anthropicBlock
	text, media = d.carry(text, media, isEmbedded)
	if strings.TrimSpace(text) != "" { // the API refuses a blank block
		blocks = append(blocks, anthropicBlock{Type: "text", Text: text})
	}
	for _, a := range media {
		_, data, _ := strings.Cut(a.URL, ";base64,")
		block := anthropicBlock{Type: "image", Source: &anthropicSource{"base64", a.Type, data}}
		if !isImage(a) {
			block.Type = "document"
		}
		blocks = append(blocks, block)
	}
	return blocks
}

// anthropicTurn is a turn's own blocks, and those of the user message that answers its calls.
func (d *draft) anthropicTurn(t *turn) (own, results []anthropicBlock) {
	own = d.anthropicBlocks(t.text, t.media)
	for _, x := range t.exchanges {
		own = append(own, anthropicBlock{Type: "tool_use", ID: x.id, Name: x.tool.Name, Input: json.RawMessage(x.arguments())})
		content := d.anthropicBlocks(x.result, x.media)
		failed := x.failed && len(content) == 1 && content[0].Type == "text" // an error must be text alone
		results = append(results, anthropicBlock{Type: "tool_result", CallID: x.id, Content: content, Failed: failed})
	}
	return own, results
}

func writeAnthropic(d *draft) ([]byte, error) {
	request := anthropicRequest{Model: cmp.Or(d.claudeModel(), anthropicModel), MaxTokens: anthropicMaxTokens}
	var turns []*turn
	for _, t := range d.toTurns(d.sendable(provider.Anthropic)) {
		if t.role == "system" {
			request.System = strings.TrimPrefix(request.System+"\n\n"+t.text, "\n\n")
		} else {
			t.label()
			turns = append(turns, t)
		}
	}
	turns = openedByUser(turns)
	if last := turns[len(turns)-1]; last.role == "assistant" && len(last.exchanges) == 0 {
		turns = append(turns, note("continue", "Continue."))
		d.warn("Ends with an added “Continue.”, since a request cannot end on a reply. Put your next prompt in its place.")
	}
	d.rewriteCallIDs(turns, "toolu_")

	add := func(role string, blocks []anthropicBlock) {
		if n := len(request.Messages); n > 0 && request.Messages[n-1].Role == role {
			request.Messages[n-1].Content = append(request.Messages[n-1].Content, blocks...)
		} else if len(blocks) > 0 {
			request.Messages = append(request.Messages, anthropicMessage{role, blocks})
		}
	}
	declared := map[string]bool{}
	for _, t := range turns {
		own, results := d.anthropicTurn(t)
		add(t.role, own)
		add("user", results)
		for _, x := range t.exchanges {
			if !declared[x.tool.Name] {
				declared[x.tool.Name] = true
				request.Tools = append(request.Tools, anthropicTool{x.tool.Name, json.RawMessage(`{"type":"object"}`)})
			}
		}
	}
	d.warnOf(len(request.Tools), "tool", "Declares %s by name only. Put your own definitions in their place.")
	d.File.Resume = view.Resume{
		About: "Send it to the Messages API.",
		Commands: `curl https://api.anthropic.com/v1/messages -H "x-api-key: $ANTHROPIC_API_KEY" -H 'anthropic-version: 2023-06-01' \` +
			"\n  -H 'content-type: application/json' --data-binary @" + d.saved(),
	}
	return encodeJSON(request, "  ")
}
