package write

import (
	"encoding/json"
	"strings"

	"carryover/core/internal/provider"
	"carryover/core/transcript"
)

type chatMessage struct {
	Role      string      `json:"role"`
	Content   chatContent `json:"content"`
	ToolCalls []chatCall  `json:"tool_calls,omitempty"`
	CallID    string      `json:"tool_call_id,omitempty"`
}

type chatCall struct {
	ID       string       `json:"id"`
	Type     string       `json:"type"`
	Function chatFunction `json:"function"`
}

type chatFunction struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// chatContent is null, a string, or parts where there are images.
type chatContent struct {
	text   *string
	images []*transcript.Attachment
}

type chatPart struct {
	Type  string     `json:"type"`
	Text  string     `json:"text,omitempty"`
	Image *chatImage `json:"image_url,omitempty"`
}

type chatImage struct {
	URL string `json:"url"`
}

var _ json.Marshaler = chatContent{}

func (c chatContent) MarshalJSON() ([]byte, error) {
	if len(c.images) == 0 {
		return encodeJSON(c.text, "")
	}
	var parts []chatPart
	if *c.text != "" {
		parts = append(parts, chatPart{Type: "text", Text: *c.text})
	}
	for _, image := range c.images {
		parts = append(parts, chatPart{Type: "image_url", Image: &chatImage{image.URL}})
	}
	return encodeJSON(parts, "")
}

func isChatImage(a *transcript.Attachment) bool {
	return isImage(a) && (isEmbedded(a) || strings.HasPrefix(a.URL, "https://"))
}

func writeOpenAI(d *draft) ([]byte, error) {
	turns := d.toTurns(d.sendable(provider.Chat))
	d.File.Resume.About = "Send it as the \"messages\" of a chat completion, with your next prompt after it."
	content := func(text string, media []*transcript.Attachment) chatContent {
		text, images := d.carry(text, media, isChatImage)
		return chatContent{&text, images}
	}

	messages := []chatMessage{}
	for _, t := range turns {
		t.label()
		message := chatMessage{Role: t.role}
		if t.text != "" || len(t.media) > 0 {
			message.Content = content(t.text, t.media)
		}
		var results []chatMessage
		var media []*transcript.Attachment
		for _, x := range t.exchanges {
			message.ToolCalls = append(message.ToolCalls, chatCall{x.id, "function", chatFunction{x.tool.Name, x.arguments()}})
			results = append(results, chatMessage{Role: "tool", CallID: x.id, Content: content(x.result, nil)})
			media = append(media, x.media...)
		}
		messages = append(append(messages, message), results...)
		if len(media) > 0 { // a tool message cannot hold an image
			messages = append(messages, chatMessage{Role: "user", Content: content(note("tool result", "Returned by the calls above:").text, media)})
		}
	}
	return encodeJSON(messages, "  ")
}
