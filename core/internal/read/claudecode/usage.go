package claudecode

import (
	"carryover/core/transcript"
)

// mergeUsage adds the copy on one of a response's rows. Earlier ones can be partial.
func mergeUsage(a, b transcript.Usage) transcript.Usage {
	if b.Iterated {
		return b
	}
	return transcript.Usage{
		Prompt: max(a.Prompt, b.Prompt), CacheRead: max(a.CacheRead, b.CacheRead), CacheWrite: max(a.CacheWrite, b.CacheWrite),
		LongCacheWrite: max(a.LongCacheWrite, b.LongCacheWrite),
		Output:         max(a.Output, b.Output), Reasoning: max(a.Reasoning, b.Reasoning),
	}
}
