package endpoint

import (
	"cmp"
	"encoding/json"
	"strings"

	"carryover/core/view"
)

// protocol is what differs between the APIs. They follow these sources, and were never tried against a live provider:
//
//	https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons
//	https://platform.claude.com/docs/en/api/errors
//	https://simonwillison.net/2024/Aug/23/anthropic-dangerous-direct-browser-access
//	https://openrouter.ai/docs/api_reference/streaming
//	https://openrouter.ai/docs/api/reference/errors-and-debugging
//	OpenAI's SDKs, and llama.cpp's tools/server/server-http.cpp
//
// OpenRouter can send an error after a 200. While it loads, llama.cpp answers 503 with no Retry-After.
type protocol struct {
	path    string
	request func(e Endpoint, to Target, prompt view.Prompt) (headers map[string]string, body requestBody)
	// read takes one event of a stream, or a whole answer from a server that does not stream.
	read func(data []byte) (event, error)
}

var protocols = map[API]protocol{OpenAI: openAI, Anthropic: anthropic}

type requestBody struct {
	Model               string         `json:"model"`
	System              string         `json:"system,omitempty"`
	Messages            []message      `json:"messages"`
	MaxTokens           int            `json:"max_tokens,omitempty"`
	MaxCompletionTokens int            `json:"max_completion_tokens,omitempty"`
	Stream              bool           `json:"stream"`
	StreamOptions       *streamOptions `json:"stream_options,omitempty"`
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type streamOptions struct {
	IncludeUsage bool `json:"include_usage"`
}

// event is what either API can say.
type event struct {
	text     string
	thinking bool
	stop     string // the reason, in the API's own word
	prompt   int    // tokens that the server read
}

var openAI = protocol{
	path: "/chat/completions",
	request: func(e Endpoint, to Target, prompt view.Prompt) (map[string]string, requestBody) {
		body := requestBody{MaxTokens: e.MaxTokens, StreamOptions: &streamOptions{IncludeUsage: true}}
		if to.Host == "api.openai.com" { // whose reasoning models refuse the older name
			body.MaxTokens, body.MaxCompletionTokens = 0, e.MaxTokens
		}
		if prompt.System != "" {
			body.Messages = []message{{"system", prompt.System}}
		}
		if e.key() == "" {
			return map[string]string{}, body
		}
		return map[string]string{"Authorization": "Bearer " + e.key()}, body
	},
	read: func(data []byte) (event, error) {
		type content struct {
			Content, Refusal, Reasoning string
			ReasoningContent            string `json:"reasoning_content"`
		}
		var chunk struct {
			Choices []struct {
				Delta, Message content
				FinishReason   string `json:"finish_reason"`
			}
			Usage struct {
				PromptTokens int `json:"prompt_tokens"`
			}
		}
		if err := json.Unmarshal(data, &chunk); err != nil || len(chunk.Choices) == 0 {
			return event{prompt: chunk.Usage.PromptTokens}, err
		}
		c := chunk.Choices[0]
		if c.Delta.Refusal+c.Message.Refusal != "" {
			c.FinishReason = "refusal"
		}
		return event{
			text:     c.Delta.Content + c.Message.Content,
			thinking: c.Delta.Reasoning+c.Delta.ReasoningContent != "",
			stop:     c.FinishReason,
			prompt:   chunk.Usage.PromptTokens,
		}, nil
	},
}

// anthropicLimit stands in for max_tokens, which that API requires.
const anthropicLimit = 16_000

var anthropic = protocol{
	path: "/messages",
	request: func(e Endpoint, _ Target, prompt view.Prompt) (map[string]string, requestBody) {
		headers := map[string]string{"anthropic-version": "2023-06-01"}
		if e.key() != "" {
			headers["x-api-key"] = e.key()
		}
		if inBrowser {
			headers["anthropic-dangerous-direct-browser-access"] = "true"
		}
		return headers, requestBody{System: prompt.System, MaxTokens: cmp.Or(e.MaxTokens, anthropicLimit)}
	},
	read: func(data []byte) (event, error) {
		type usage struct {
			Input      int `json:"input_tokens"`
			CacheRead  int `json:"cache_read_input_tokens"`
			CacheWrite int `json:"cache_creation_input_tokens"`
		}
		type part struct {
			Text, Thinking string
			StopReason     string `json:"stop_reason"`
		}
		var chunk struct {
			Delta      part
			Content    []part
			StopReason string `json:"stop_reason"`
			Message    struct{ Usage usage }
		}
		err := json.Unmarshal(data, &chunk)
		var text strings.Builder
		for _, p := range append(chunk.Content, chunk.Delta) {
			text.WriteString(p.Text)
		}
		u := chunk.Message.Usage
		return event{
			text:     text.String(),
			thinking: chunk.Delta.Thinking != "",
			stop:     cmp.Or(chunk.Delta.StopReason, chunk.StopReason),
			prompt:   u.Input + u.CacheRead + u.CacheWrite,
		}, err
	},
}

// errorMessageIn is the message of an error that either API sends, in a response or in mid-stream.
func errorMessageIn(data []byte) string {
	var body struct{ Error json.RawMessage }
	if json.Unmarshal(data, &body) != nil || len(body.Error) == 0 || string(body.Error) == "null" {
		return ""
	}
	var text string
	var detail struct{ Message string }
	if json.Unmarshal(body.Error, &text) != nil && json.Unmarshal(body.Error, &detail) == nil {
		text = detail.Message
	}
	return cmp.Or(text, string(body.Error))
}
