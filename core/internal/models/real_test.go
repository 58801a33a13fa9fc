package models

import (
	"os"
	"regexp"
	"slices"
	"testing"

	"carryover/core/internal/sharedtest"
)

func TestEveryModelOfTheRealFilesIsListed(t *testing.T) {
	named, seen := regexp.MustCompile(`"model(?:ID|Id)?": ?"([\w./-]+)"`), map[string]bool{}
	paths := slices.Concat(sharedtest.Glob(t, "corpus/*/*.json*"), sharedtest.Glob(t, "compacted/*.jsonl"),
		sharedtest.Glob(t, "recordings/*/*/*.json*"))
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range named.FindAllSubmatch(data, -1) {
			seen[string(match[1])] = true
		}
	}
	scripted := []string{"m1", "mock/m1", "local-coder"}
	for name := range seen {
		if Find(name).Window == 0 && !slices.Contains(scripted, name) {
			t.Errorf("%s is not listed", name)
		}
	}
	if len(seen) < 10 {
		t.Errorf("only %d models were found", len(seen))
	}
}
