package claudecode

import (
	"slices"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/anthropic"
	"carryover/core/transcript"
)

// replyUsage reads the usage of a response. One that called the advisor or a server's tool, or that was compacted
// or fell back to another model, ran several iterations and sums their prompts. The last one's is the context's size.
func replyUsage(usage gjson.Result) (u transcript.Usage, iterated bool) {
	u = anthropic.Usage(usage)
	iterations := usage.Get("iterations").Array()
	if len(iterations) < 2 {
		return u, false
	}
	for _, iteration := range slices.Backward(iterations) {
		kind, last := iteration.Get("type").Str, anthropic.Usage(iteration)
		if (kind == "" || kind == "message" || kind == "fallback_message") && last.Prompt > 0 {
			last.Output, last.Reasoning = u.Output, u.Reasoning // all of the reply stays in the context
			return last, true
		}
	}
	return u, false
}

// mergeUsage adds the copy on one of a response's rows. Earlier ones can be partial.
func mergeUsage(a transcript.Usage, row *claudeRow) transcript.Usage {
	b := row.usage
	if row.iterated {
		return b
	}
	return transcript.Usage{
		Prompt: max(a.Prompt, b.Prompt), CacheRead: max(a.CacheRead, b.CacheRead), CacheWrite: max(a.CacheWrite, b.CacheWrite),
		LongCacheWrite: max(a.LongCacheWrite, b.LongCacheWrite),
		Output:         max(a.Output, b.Output), Reasoning: max(a.Reasoning, b.Reasoning),
	}
}
