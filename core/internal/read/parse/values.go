package parse

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"carryover/core/internal/text/jsonscan"
	"carryover/core/view"
)

// TokenCount reads a usage figure. One that no provider could report counts as missing.
func TokenCount(value gjson.Result) int {
	if n := value.Float(); n > 0 && n <= view.MaxTokens {
		return int(n)
	}
	return 0
}

// Time reads an RFC 3339 time or epoch milliseconds; anything else is the zero time.
func Time(value gjson.Result) time.Time {
	if value.Type == gjson.Number {
		if t := time.UnixMilli(value.Int()).UTC(); t.Year() >= 1970 && t.Year() <= 9999 {
			return t
		}
	}
	return value.Time()
}

// Keyword reads a role or a type, whatever its letter case.
func Keyword(value gjson.Result) string {
	return strings.ToLower(strings.TrimSpace(value.Str))
}

// BlockText is the text of a content block, or of a bare string.
func BlockText(block gjson.Result) string {
	if block.Type == gjson.String {
		return block.Str
	}
	return Field(block, "text").Str
}

// JoinTexts joins the non-empty texts of a list of blocks or strings.
func JoinTexts(list gjson.Result, separator string) string {
	var texts []string
	for _, block := range List(list) {
		if text := BlockText(block); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, separator)
}

// ContentText is the text of a message or a result. A harness may give a tool's data there
// in place of text blocks: that counts as the JSON which it would be sent as.
func ContentText(content gjson.Result, separator string) string {
	if isData(content) {
		return ToolInput(content)
	}
	return JoinTexts(content, separator)
}

func isData(content gjson.Result) bool {
	blocks := List(content)
	isBlock := func(block gjson.Result) bool {
		if block.Type == gjson.String {
			return true
		}
		kind := Keyword(Field(block, "type"))
		return kind != "" && (content.IsArray() || strings.HasSuffix(kind, "text")) || block.Get("text").Exists() && len(block.Map()) == 1
	}
	return len(blocks) > 0 && !slices.ContainsFunc(blocks, isBlock)
}

// ToolInput is a call's input as the model wrote it: free text, or compact JSON
// in its stored key order. Indentation and escapes such as \u003c come from
// whatever rewrote the file, and were never sent.
func ToolInput(value gjson.Result) string {
	switch value.Type {
	case gjson.String:
		return value.Str
	case gjson.Null:
		return "{}"
	case gjson.JSON:
		return PlainEscapes(jsonscan.Compact(value.Raw))
	default:
		return value.Raw
	}
}

// jsonEscape matches an escaped backslash too, so that a "u" after it is left alone.
var jsonEscape = regexp.MustCompile(`\\[\\/]|\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....`)

// PlainEscapes writes out the characters that JSON need not escape.
func PlainEscapes(json string) string {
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

// OpeningTag is the name of the element that text starts with, if any.
func OpeningTag(text string) string {
	rest, ok := strings.CutPrefix(text, "<")
	if end := strings.IndexAny(rest[:min(len(rest), 64)], "> \n"); ok && end > 0 {
		return rest[:end]
	}
	return ""
}
