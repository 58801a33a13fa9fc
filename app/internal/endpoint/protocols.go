package endpoint

import (
	"cmp"
	"encoding/json"

	"carryover/core/view"
)

// protocol is what differs between the APIs. They follow these sources, and were never tried against a live provider:
//
//	https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons
//	https://platform.claude.com/docs/en/api/errors
//	https://simonwillison.net/2024/Aug/23/anthropic-dangerous-direct-browser-access
//	https://openrouter.ai/docs/api_reference/streaming
//	https://openrouter.ai/docs/api/reference/errors-and-debugging
//	https://learn.microsoft.com/azure/foundry/openai/api-version-lifecycle
//	the SDKs of OpenAI, Anthropic and Mistral, and llama.cpp's tools/server/server-http.cpp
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
	ollama   bool   // the server is known to be Ollama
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
