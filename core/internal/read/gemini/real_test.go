package gemini_test

import (
	"testing"

	rt "carryover/core/internal/read/readtest"
	"carryover/core/internal/sharedtest"
	"carryover/core/transcript"
)

// The recording is of five prompts, each answered by two calls and a last reply.
func TestTheRecordedCompactionsAddNoPromptOrRequest(t *testing.T) {
	got := rt.Read(t, string(sharedtest.Read(t, "recordings/gemini/*")))
	kinds := map[transcript.Kind]int{}
	for _, item := range got.Items {
		kinds[item.Kind]++
	}
	rt.Same(t, "prompts, calls, results, requests and compactions",
		[]int{kinds[transcript.User], kinds[transcript.Call], kinds[transcript.Result], len(got.Requests), len(got.Compactions)},
		[]int{5, 10, 10, 15, 2})
}
