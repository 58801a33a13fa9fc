package provider

import (
	"testing"
)

func TestTheCauseInEachProvidersWords(t *testing.T) {
	for want, messages := range map[Cause][]string{
		ThinkingAltered: {badSignature, "`thinking` or `redacted_thinking` blocks in the latest assistant message cannot be modified"},
		ThinkingOrder: {
			"Expected `thinking` or `redacted_thinking`, but found `text` (preceeding the lastmost set of `tool_use` and `tool_result`)",
			"The final block in an assistant\n    message cannot be `thinking`.",
		},
		ThinkingDisabled: {"When `thinking` is disabled, an `assistant` message in the final position cannot contain `thinking`"},
		Encrypted:        {"The encrypted content gA...x1 could not be verified.", "Missing required parameter: 'input[4].encrypted_content'."},
		ForeignReasoning: {
			"Corrupted thought signature.", "Invalid 'input[1].content': array too long. Expected an array with maximum length 0",
		},
		MissingReasoning: {
			"Function call is missing a thought_signature in functionCall parts.",
			"thinking is enabled but reasoning_content is missing in assistant tool call message at index 2",
		},
		LoneReasoning: {"Item 'rs_1' of type 'reasoning' was provided without its required following item."},
		StoredID: {
			"Item with id 'rs_1' not found. Items are not persisted when `store` is set to false.",
			"Item 'fc_1' of type 'function_call' was provided without its required 'reasoning' item: 'rs_1'.",
			"Invalid 'input[13].id': 'review_1'. Expected an ID that begins with 'msg'.",
		},
		HostedResult: {"Advisor tool result content could not be processed.", "Invalid `encrypted_content` in `search_result` block"},
		MissingResult: {
			"`tool_use` ids were found without `tool_result` blocks immediately after", "No tool output found for custom tool call call_1.",
			"An assistant message with 'tool_calls' must be followed by tool messages", "Expected toolResult blocks at messages.2.content",
			"API Error: 400 due to tool use concurrency issues.", "the number of function response parts is equal to the number of calls",
			"`advisor` tool use with id `srvtoolu_1` was found without a corresponding `advisor_tool_result` block",
		},
		MissingCall: {"unexpected `tool_use_id` found in `tool_result` blocks: toolu_1", "No tool call found for function call output"},
		RepeatedID: {
			"messages.1.content.2: `tool_use` ids must be unique", "each tool_use must have a single result",
			"Duplicate function_call_output for call_id 'call_1'.",
		},
		InvalidID: {
			"messages.1.content.0.tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'", "Invalid 'input[2].call_id': string too long.",
			"Invalid 'messages[2].tool_calls[0].id': string too long. Expected a string with maximum length 40",
		},
		InvalidName:  {"tool_use.name: String should have at most 200 characters", "Invalid 'input[9].name': string does not match pattern."},
		InvalidInput: {"messages.1.content.0.tool_use.input: Input should be a valid dictionary"},
		LongInput:    {"Invalid 'input[15].arguments': string too long. Expected a string with maximum length 1048576"},
		LongText:     {"Invalid 'input[7].output': string too long. Expected a string with maximum length 10485760"},
		Blank: {
			"messages: text content blocks must contain non-whitespace text", "The text field in the ContentBlock object at messages.3 is blank.",
			"messages.2.content.0.tool_result: content cannot be empty if `is_error` is true", "all messages must have non-empty content",
		},
		Surrogate: {"The request body is not valid JSON: invalid high surrogate in string"},
		WrongType: {"The image was specified using the image/png media type, but the image appears to be a image/jpeg image"},
		DamagedImage: {
			`400 {"type":"invalid_request_error","message":"Could not process image"}`, "image.source.base64: image cannot be empty",
			"The image data you provided does not represent a valid image.", "Invalid 'input[284].output[1].image_url'. Expected a valid URL",
		},
		Unsupported: {
			"Invalid 'input[37].content[0].image_url'. Expected a data URL, but got unsupported MIME type 'image'.",
			"You uploaded an unsupported image. Please make sure your image is below 20 MB in size",
		},
		NoImages:     {"No endpoints found that support image input", "This model doesn't support the image field for user messages."},
		HeavyImage:   {"image exceeds 5 MB maximum: 6521204 bytes > 5242880 bytes", "Image was too large. Double press esc to go back"},
		CrowdedImage: {"An image in the conversation exceeds the dimension limit for many-image requests (2000px)."},
		ManyImages:   {"too many images and documents: 21 + 0 > 20", "Too much media: 0 document pages + 101 images > 100"},
		ManyPages:    {"A maximum of 100 PDF pages may be provided."},
		LargePDF:     {"PDF too large. Please double press esc"},
		DamagedPDF:   {"The PDF specified was not valid."},
		TooLarge:     {`API Error: 413 {"error":{"type":"request_too_large"}}`, "Request too large (max 20MB).", "unexpected status 413: <html>"},
		TooLong: {
			"Prompt is too long", "Input is too long for requested model.", "input length and `max_tokens` exceed context limit",
			"The input token count (1196265) exceeds the maximum number of tokens allowed (1048575)", "exhausted",
			`{"type":"invalid_request_error","message":"The maximum context length is 200000 tokens: 900 of text input, 70 of image input"}`,
		},
	} {
		for _, message := range messages {
			wrapped := `API Error: 400 {"type":"error","error":{"type":"invalid_request_error","message":"` + message + `"}}`
			if got, outside := Classify(message); got != want || outside != "" {
				t.Errorf("%q: got %q and %q, want %q", message, got, outside, want)
			} else if got, _ := Classify(wrapped); got != want && want != TooLarge && message != "exhausted" {
				t.Errorf("%q: got %q, want %q", wrapped, got, want)
			}
		}
	}
}

func TestErrorsThatAreNotTheHistorys(t *testing.T) {
	for want, messages := range map[Outside][]string{
		RateLimit: {
			"API Error: 429 {}", "You've hit your usage limit.", "Request too large for gpt-5 on tokens per min (TPM): Limit 30000",
			"Too many tokens, please wait before trying again.", "Quota exceeded for input tokens",
		},
		Login:   {"Invalid API key · Please run /login", "Credit balance is too low", "unexpected status 401"},
		Server:  {"API Error: 529 Overloaded", `API Error: 500 {"type":"api_error"}`},
		Network: {"API Error: ECONNRESET", "Request timed out.", "stream disconnected before completion"},
		Setting: {
			"400 `max_tokens` must be greater than `thinking.budget_tokens`", "400 tools.12.custom.input_schema: JSON schema is invalid",
			"400 Invalid 'tools[3].name': string too long.",
		},
		"": {
			"The flux is low.", "messages.3.content.0.connection: Extra inputs are not permitted",
			"Invalid value: 'context_compaction'. Supported values are: 'image_generation_call' and 'message'.",
		},
	} {
		for _, message := range messages {
			if cause, got := Classify(message); got != want || cause != "" {
				t.Errorf("%q: got %q and %q, want %q", message, cause, got, want)
			}
		}
	}
}

func TestWords(t *testing.T) {
	for _, message := range []string{
		"No such\n luck.", `API Error: 400 {"error":{"message":"No such luck."}} and more`, `{"detail":"No such luck."}`,
		`{"error":{"message":"Provider returned error","metadata":{"raw":"{\"error\":{\"message\":\"No such luck.\"}}"}}}`,
	} {
		if got := Words(message); got != "No such luck." {
			t.Errorf("%s: got %q", message, got)
		}
	}
}
