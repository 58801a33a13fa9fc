package endpoint

import (
	"encoding/json"
	"strings"

	"carryover/core/view"
)

var openAI = protocol{path: "/chat/completions", request: openAIRequest, read: readOpenAI}

func openAIRequest(e Endpoint, to Target, prompt view.Prompt) (map[string]string, requestBody) {
	body := requestBody{MaxTokens: e.MaxTokens, StreamOptions: &streamOptions{IncludeUsage: true}}
	if to.azure || to.Host == "api.openai.com" { // whose reasoning models refuse the older name, as Mistral does the newer
		body.MaxTokens, body.MaxCompletionTokens = 0, e.MaxTokens
	}
	if prompt.System != "" {
		body.Messages = []message{{"system", prompt.System}}
	}
	switch key := e.key(); {
	case key == "":
		return map[string]string{}, body
	case strings.Contains(to.Address, azureDeployment) && !strings.HasPrefix(key, "eyJ"): // there, only Entra's JWT is a bearer token
		return map[string]string{"api-key": key}, body
	default:
		return map[string]string{"Authorization": "Bearer " + key}, body
	}
}

// adapt changes a field that a refusal names, and reports whether there was one. A gateway's address does not tell what is behind it.
func (b *requestBody) adapt(refusal string) bool {
	switch {
	case b.MaxTokens > 0 && strings.Contains(refusal, "max_completion_tokens"):
		b.MaxTokens, b.MaxCompletionTokens = 0, b.MaxTokens
	case b.StreamOptions != nil && strings.Contains(refusal, "stream_options"): // Mistral, and Azure's older versions
		b.StreamOptions = nil
	default:
		return false
	}
	return true
}

// content is a string or, from Mistral's reasoning models, a list of text and thinking.
type content struct {
	text     string
	thinking bool
}

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, &c.text)
	}
	var parts []struct{ Type, Text string }
	err := json.Unmarshal(data, &parts)
	var text strings.Builder
	for _, part := range parts {
		if part.Type == "thinking" || part.Type == "reasoning" {
			c.thinking = true
		} else {
			text.WriteString(part.Text)
		}
	}
	c.text = text.String()
	return err
}

func readOpenAI(data []byte) (event, error) {
	type said struct {
		Content            content
		Refusal, Reasoning string
		ReasoningContent   string `json:"reasoning_content"`
	}
	var chunk struct {
		Choices []struct {
			Delta, Message said
			FinishReason   string `json:"finish_reason"`
		}
		Usage struct {
			PromptTokens int `json:"prompt_tokens"`
			Details      struct {
				Reasoning int `json:"reasoning_tokens"`
			} `json:"completion_tokens_details"`
		}
		Fingerprint string `json:"system_fingerprint"`
	}
	err := json.Unmarshal(data, &chunk)
	e := event{prompt: chunk.Usage.PromptTokens, thinking: chunk.Usage.Details.Reasoning > 0, ollama: chunk.Fingerprint == "fp_ollama"}
	if len(chunk.Choices) == 0 {
		return e, err
	}
	choice := chunk.Choices[0]
	e.stop = choice.FinishReason
	for _, s := range []said{choice.Delta, choice.Message} {
		e.text += s.Content.text
		e.thinking = e.thinking || s.Content.thinking || s.Reasoning+s.ReasoningContent != ""
		if s.Refusal != "" {
			e.stop = "refusal"
		}
	}
	return e, err
}
