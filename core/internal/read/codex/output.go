package codex

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/internal/text/clip"
)

// codexOutputPolicy is the cut that Codex makes as an output enters its history.
// A rollout keeps the uncut text, so the model saw less than the file holds.
type codexOutputPolicy struct {
	limit int // 0 for the default
	bytes bool
}

const codexHistoryLimit = 12_000 // the models' 10,000, and a fifth

var codexBytePolicyModels = []string{"gpt-5", "gpt-5.1", "gpt-5.2", "gpt-oss-120b", "gpt-oss-20b"}

func newCodexOutputPolicy(model string, stated gjson.Result) codexOutputPolicy {
	if limit := parse.TokenCount(stated.Get("limit")); limit > 0 {
		return codexOutputPolicy{limit: (limit*12 + 9) / 10, bytes: parse.Keyword(stated.Get("mode")) == "bytes"}
	}
	return codexOutputPolicy{bytes: slices.Contains(codexBytePolicyModels, model)}
}

// cut spends one budget over the text parts of an output, in order.
func (p codexOutputPolicy) cut(texts []string) string {
	left, omitted := cmp.Or(p.limit, codexHistoryLimit), 0
	var kept []string
	for _, text := range texts {
		switch {
		case left <= 0:
			omitted++
		case p.bytes:
			kept, left = append(kept, clip.MiddleBytes(text, left)), left-len(text)
		default:
			kept, left = append(kept, clip.MiddleTokens(text, left)), left-clip.CodexTokens(len(text))
		}
	}
	if omitted > 0 {
		kept = append(kept, fmt.Sprintf("[omitted %d text items ...]", omitted))
	}
	return strings.Join(kept, "")
}
