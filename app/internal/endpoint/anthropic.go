package endpoint

import (
	"cmp"
	"encoding/json"
	"strings"

	"carryover/core/view"
)

var anthropic = protocol{path: "/messages", request: anthropicRequest, read: readAnthropic}

func anthropicRequest(e Endpoint, _ Target, prompt view.Prompt) (map[string]string, requestBody) {
	headers := map[string]string{"anthropic-version": "2023-06-01"}
	if e.key() != "" {
		headers["x-api-key"] = e.key()
	}
	if inBrowser {
		headers["anthropic-dangerous-direct-browser-access"] = "true"
	}
	// The API requires a limit, and thinking, which the newer models always do, counts against it.
	const everyClaudeSince4 = 32_000
	return headers, requestBody{System: prompt.System, MaxTokens: cmp.Or(e.MaxTokens, view.OutputLimit(e.Model), everyClaudeSince4)}
}

func readAnthropic(data []byte) (event, error) {
	type usage struct {
		Input      int `json:"input_tokens"`
		CacheRead  int `json:"cache_read_input_tokens"`
		CacheWrite int `json:"cache_creation_input_tokens"`
	}
	type part struct {
		Type, Text string
		StopReason string `json:"stop_reason"`
	}
	var chunk struct {
		Delta      part
		Block      part `json:"content_block"`
		Content    []part
		StopReason string `json:"stop_reason"`
		Usage      usage
		Message    struct{ Usage usage }
	}
	err := json.Unmarshal(data, &chunk)
	u := cmp.Or(chunk.Usage, chunk.Message.Usage)
	e := event{stop: cmp.Or(chunk.Delta.StopReason, chunk.StopReason), prompt: u.Input + u.CacheRead + u.CacheWrite}
	var text strings.Builder
	for _, p := range append(chunk.Content, chunk.Block, chunk.Delta) {
		text.WriteString(p.Text)
		e.thinking = e.thinking || strings.Contains(p.Type, "thinking")
	}
	e.text = text.String()
	return e, err
}
