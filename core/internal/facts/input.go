package facts

import (
	"strings"

	"github.com/tidwall/gjson"
)

var unescaper = strings.NewReplacer(`\n`, "\n", `\t`, "\t")

// Unescaped reads a script, a patch or an output inside a string literal well enough to find its words.
func Unescaped(text string) string { return unescaper.Replace(text) }

// InputText is the strings of a call's input, a line each, without the tool's own field names.
func InputText(input string) string {
	if !strings.HasPrefix(input, "{") {
		return Unescaped(input)
	}
	var text strings.Builder
	text.Grow(len(input))
	writeStrings(&text, gjson.Parse(input), 0)
	return text.String()
}

func writeStrings(text *strings.Builder, value gjson.Result, depth int) {
	const deepest = 8
	if value.Type == gjson.String {
		text.WriteString(value.Str)
		text.WriteByte('\n')
	} else if value.Type == gjson.JSON && depth < deepest {
		value.ForEach(func(_, child gjson.Result) bool {
			writeStrings(text, child, depth+1)
			return true
		})
	}
}
