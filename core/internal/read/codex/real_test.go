package codex_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	rt "carryover/core/internal/read/readtest"
	"carryover/core/internal/sharedtest"
)

func TestTheRecordedForkAndRevertStartWhereTheyLeftTheirOrigin(t *testing.T) {
	paths := sharedtest.Glob(t, "recordings/codex/manual-fork-revert-*/*")
	var texts []string
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, string(data))
	}
	origin := rt.Read(t, texts[0])
	for i, text := range texts[1:] {
		alone := rt.Read(t, text)
		got := rt.ReadLinked(t, text, map[string]string{alone.Links[0].ID: texts[0]})
		inherited := len(got.Requests) - len(alone.Requests)
		if len(got.Warnings) > 0 || inherited < 1 {
			t.Fatalf("%s inherits %d requests, with the warnings %v", filepath.Base(paths[i+1]), inherited, got.Warnings)
		}
		rt.Same(t, "prompt sizes", rt.PromptSizes(got), append(rt.PromptSizes(origin)[:inherited], rt.PromptSizes(alone)...))
		rt.Equal(t, "all of the origin is inherited", inherited == len(origin.Requests), !strings.Contains(filepath.Base(paths[i+1]), "_"))
	}
}
