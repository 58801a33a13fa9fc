package provider

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
)

// wording matches an error that has one of the words in about, if there are any, and one of the phrases.
type wording struct {
	cause          Cause
	about, phrases string // alternatives, split by |
}

// wordings are those of Anthropic, OpenAI, Azure, Bedrock, Vertex, Gemini and OpenRouter, and the agents' own for the
// same errors. They are tried in order: an error about thinking mentions tool results too, and many say "too long".
var wordings = []wording{
	{TooLong, "", "prompt is too long|maximum context length"}, // OpenRouter goes on to list the text, the images and the tools
	{Surrogate, "", "surrogate|invalid utf-8|not valid utf-8"},
	{MissingReasoning, "thought_signature|reasoning_content", "missing|must be passed back"},
	{LoneReasoning, "of type 'reasoning'", "without its required following"},
	{ForeignReasoning, "thought", "signature"},
	{ForeignReasoning, "", "reasoning_content|reasoning_text|reasoning_details|reasoningcontent"},
	{ForeignReasoning, "].content", "maximum length 0"},
	{ThinkingDisabled, "thinking is disabled", "cannot contain"},
	{ThinkingAltered, "thinking", "signature|cannot be modified|must contain thinking|invalid data in|thinking: field required"},
	{ThinkingOrder, "thinking", "first block|final block|must start with|must begin with|but found|preceeding|preceding"},
	{MissingResult, "srvtoolu_", "without a corresponding"},
	{MissingCall, "srvtoolu_", "unexpected tool_use_id"},
	{HostedResult, "", "advisor tool result|advisor_tool_result|server_tool_use|srvtoolu_|search_result block|web_search_tool_result"},
	{Encrypted, "", "encrypted content|encrypted_content|could not be decrypted"},
	{StoredID, "", "item with id|without its required|id that begins with|duplicate item|items are not persisted"},
	{StoredID, "input[", "].id'"},
	{UnknownTool, "", "tool reference|tool_reference"},

	{RepeatedID, "tool|call", "ids must be unique|duplicate id|duplicate tool|duplicate function|duplicate value|must have a single result"},
	{MissingCall, "", "unexpected tool_use_id|no tool call found|must be a response to a prece|number of toolresult blocks|" +
		"function response turn comes immediately|tool_call_id is not found"},
	{MissingResult, "", "no tool output found|must be followed by tool messages|expected toolresult|number of function response parts|" +
		"number of function calls and responses|tool result is missing|tool results are missing|tool use concurrency"},
	{MissingResult, "tool_use", "without tool_result|corresponding tool_result|tool_result block"},
	{FailedMedia, "is_error", "must be type text"},
	{LongKey, "", "invalid property name|property_name_above_max_length"},
	{LongInput, "].arguments", "string too long"},
	{InvalidID, "tool_use.id|tool_use_id|tooluseid|call_id|call id|].id", "pattern|too long|at most|empty string|must be a-z"},
	{InvalidName, "tool_use.name|tooluse.name|].name|function.name|function_call.name|function_response.name",
		"pattern|too long|at most|at least|empty|length"},
	{InvalidInput, "tool_use.input|tooluse.input|arguments", "valid dictionary|an object|json object|valid json|invalid function|json format"},

	{LockedPDF, "pdf", "password|encrypted"},
	{ManyPages, "pdf", "pages"},
	{LargePDF, "pdf", "too large"},
	{DamagedPDF, "pdf|file you uploaded|document has no", "not valid|invalid|could not|corrupt|no pages"},
	{CrowdedImage, "", "many-image"},
	{ManyImages, "", "too many images|too much media|maximum number of images|images per request"},
	{WideImage, "image", "dimension|patches"},
	{HeavyImage, "image", "mb maximum|too large|exceeds api limit|size exceeds"},
	{WrongType, "image", "does not match the provided media|appears to be a"},
	{NoImages, "image|vision|multimodal", "not support|n't support|only supported by|no endpoints found|unknown variant|not a multimodal"},
	{Unsupported, "", "unsupported mime|unsupported image|media_type: input should|unsupported media type|file part media type"},
	{DamagedImage, "image", "could not process|could not be processed|unable to process|valid image|not valid|invalid|cannot be empty"},

	{Blank, "text|content|message", "non-empty|non-whitespace|is blank|cannot be empty|must not be empty|is empty|or tool_calls must be set"},
	{Blank, "", "empty text block"},
	{LongText, "input[|messages[", "string too long"},
	{TooLong, "", "prompt too long|input is too long|conversation too long|ran out of room|context length|" +
		"context window|context limit|context_length_exceeded|context_window_exceeded|contextoverflowerror|context size|" +
		"maximum prompt length|reduce the length of the messages|model token limit|too large to compact"},
	{TooLong, "token count|input tokens", "exceed"},
	{TooLarge, "", "request_too_large|request too large|entity too large|payload too large|request exceeds the maximum size|" +
		"payload size exceeds|too many total text bytes"},
}

// Outside is why a request failed through no fault of the history, as a phrase.
type Outside string

// The errors that a change of the history does not cure.
const (
	RateLimit Outside = "a rate or usage limit"
	Login     Outside = "a login or billing error"
	Server    Outside = "an overloaded or failing server"
	Network   Outside = "a network error"
	Setting   Outside = "a setting that the provider does not accept"
	Stopped   Outside = "a reply that was cut short"
)

var outsides = []struct {
	outside Outside
	phrases string
}{
	{RateLimit, "rate limit|rate_limit|ratelimit|usage limit|usage_limit|limit reached|hit your|quota|too many requests|throttl|" +
		"resource_exhausted|per min|extra usage|please wait before"},
	{Login, "/login|log in|logged in|sign in|authenticat|autherror|unauthorized|api key|api-key|oauth|credential|token has expired|" +
		"refresh token|credit|billing|balance|forbidden|permission_error|has been disabled"},
	{Server, "overloaded|internal server|server error|server_error|unavailable|bad gateway|capacity|high demand|high load"},
	{Network, "timed out|timeout|connect|econn|enotfound|etimedout|socket|network|fetch failed|certificate|error sending request|terminated"},
	{Setting, "max_tokens|output token maximum|budget_tokens|tools.|tools[|tool names must be unique|invalid schema|unsupported parameter|" +
		"unsupported value|model not found|model_not_found|selected model|model is not supported|invalid model|not_found_error|anthropic-beta"},
	{Stopped, "abort|cancel|interrupted|outputlength|not enough messages"},
}

var status = regexp.MustCompile(`(?:^|error:? |status:? |http |code"?: ?)([45]\d\d)\b`)

func normalised(message string) string {
	return strings.ToLower(strings.ReplaceAll(clip.Line(message, 4000), "`", ""))
}

func hasAny(text, alternatives string) bool {
	return prose.ContainsAny(text, strings.Split(alternatives, "|")...)
}

func statusOf(text string) string {
	if found := status.FindStringSubmatch(text); found != nil {
		return found[1]
	}
	return ""
}

// Classify reads an error message. At most one result is set, and neither for a wording that is not known.
func Classify(message string) (Cause, Outside) {
	text := normalised(message)
	code := statusOf(text)
	// A limit on tokens for each minute is worded much as one on the request.
	if code == "429" || hasAny(text, "rate limit|rate_limit|per min|quota") {
		return "", RateLimit
	}
	if text == "exhausted" { // Claude Code's stream, of a compaction that found nothing more to cut
		return TooLong, ""
	}
	// The type of nearly every refusal must not read as "invalid", nor a tool's name as "image".
	text = strings.NewReplacer("invalid_request", "", "image_generation", "").Replace(text)
	for _, w := range wordings {
		isAboutTools := w.cause == InvalidName && strings.Contains(text, "tools[") // their definitions, not the history
		if hasAny(text, w.about) && hasAny(text, w.phrases) && !isAboutTools {
			return w.cause, ""
		}
	}
	switch {
	case code == "413":
		return TooLarge, ""
	case code == "401" || code == "402" || code == "403":
		return "", Login
	case code >= "500":
		return "", Server
	case position.MatchString(text): // it points into the history, whatever else it says
		return "", ""
	}
	for _, o := range outsides {
		if hasAny(text, o.phrases) {
			return "", o.outside
		}
	}
	return "", ""
}

// isRejection reports whether an error says that the request itself was wrong, so that a retry fails too.
func isRejection(message string) bool {
	text := normalised(message)
	code := statusOf(text)
	return code == "400" || code == "422" || position.MatchString(text) ||
		hasAny(text, "invalid_request|invalid_argument|bad request|validationexception")
}

// Words is an error's own sentence, without the JSON that gateways and agents wrap it in.
func Words(message string) string {
	text := clip.Head(message, 20_000)
	for range 4 { // a gateway quotes the body of the provider behind it
		_, body, found := strings.Cut(text, "{")
		inner := gjson.Get("{"+body, "[error.metadata.raw,error.message,message,detail].0").Str
		if !found || inner == "" {
			break
		}
		text = inner
	}
	return clip.Line(strings.TrimPrefix(text, "Error: "), 400)
}
