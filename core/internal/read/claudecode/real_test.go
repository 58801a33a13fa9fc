package claudecode_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"carryover/core/internal/sharedtest"
	"carryover/core/transcript"

	rt "carryover/core/internal/read/readtest"
)

func TestEachQueuedPromptOfARealSessionIsReadOnce(t *testing.T) {
	checked := 0
	for _, path := range slices.Concat(sharedtest.Glob(t, "corpus/claude-code/*"), sharedtest.Glob(t, "compacted/*.jsonl")) {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		prompts := map[string]int{}
		for _, item := range rt.Read(t, string(data)).Items {
			if item.Kind == transcript.User {
				prompts[strings.TrimSpace(item.Text)]++
			}
		}
		for _, content := range gjson.GetBytes(data, `..#(operation=="enqueue")#.content`).Array() {
			text, want := strings.TrimSpace(content.Str), 1
			if strings.HasPrefix(text, "<agent-notification>") {
				want = 0
			}
			if checked++; prompts[text] != want {
				t.Errorf("%s: %.40q is a prompt %d times, want %d", path, text, prompts[text], want)
			}
		}
	}
	rt.Equal(t, "queued messages", checked, 19)
}
