package read

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"carryover/core/view"
)

// tokenCount reads a usage figure. One that no provider could report counts as missing.
func tokenCount(value gjson.Result) int {
	if n := value.Float(); n > 0 && n <= view.MaxTokens {
		return int(n)
	}
	return 0
}

// moment reads an RFC 3339 time or epoch milliseconds; anything else is the zero time.
func moment(value gjson.Result) time.Time {
	if value.Type == gjson.Number {
		if t := time.UnixMilli(value.Int()).UTC(); t.Year() >= 1970 && t.Year() <= 9999 {
			return t
		}
	}
	return value.Time()
}

// keyword reads a role or a type, whatever its letter case.
func keyword(value gjson.Result) string {
	return strings.ToLower(strings.TrimSpace(value.Str))
}

// blockText is the text of a content block, or of a bare string.
func blockText(block gjson.Result) string {
	if block.Type == gjson.String {
		return block.Str
	}
	return block.Get("text").Str
}

// joinTexts joins the non-empty texts of a list of blocks or strings.
func joinTexts(list gjson.Result, separator string) string {
	var texts []string
	for _, block := range list.Array() {
		if text := blockText(block); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, separator)
}

// contentText is the text of a message or a result. A harness may give a tool's data there
// in place of text blocks: that counts as the JSON which it would be sent as.
func contentText(content gjson.Result, separator string) string {
	blocks := content.Array()
	isBlock := func(block gjson.Result) bool {
		if block.Type == gjson.String {
			return true
		}
		kind := keyword(block.Get("type"))
		return kind != "" && (content.IsArray() || strings.HasSuffix(kind, "text")) || block.Get("text").Exists() && len(block.Map()) == 1
	}
	if len(blocks) > 0 && !slices.ContainsFunc(blocks, isBlock) {
		return toolInput(content)
	}
	return joinTexts(content, separator)
}

// toolInput is a call's input as the model wrote it: free text, or compact JSON
// in its stored key order. Indentation and escapes such as \u003c come from
// whatever rewrote the file, and were never sent.
func toolInput(value gjson.Result) string {
	switch value.Type {
	case gjson.String:
		return value.Str
	case gjson.Null:
		return "{}"
	default:
		return plainEscapes(value.Get("@ugly").Raw)
	}
}

// jsonEscape matches an escaped backslash too, so that a "u" after it is left alone.
var jsonEscape = regexp.MustCompile(`\\[\\/]|\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....`)

// plainEscapes writes out the characters that JSON need not escape.
func plainEscapes(json string) string {
	if !strings.Contains(json, `\u`) && !strings.Contains(json, `\/`) {
		return json
	}
	return jsonEscape.ReplaceAllStringFunc(json, func(escape string) string {
		plain := gjson.Parse(`"` + escape + `"`).Str
		if r, _ := utf8.DecodeRuneInString(plain); r < ' ' || r == '"' || r == '\\' || r == utf8.RuneError {
			return escape
		}
		return plain
	})
}
