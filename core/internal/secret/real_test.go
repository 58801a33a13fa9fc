package secret_test

import (
	"os"
	"testing"

	"carryover/core/internal/secret"
	"carryover/core/internal/sharedtest"
)

// realFiles are published transcripts, which hold no credential, but much code and many ids.
func realFiles(tb testing.TB) (texts []string) {
	tb.Helper()
	for _, pattern := range []string{"corpus/*/*.json*", "compacted/*.jsonl"} {
		for _, path := range sharedtest.Glob(tb, pattern) {
			data, err := os.ReadFile(path)
			if err != nil {
				tb.Fatal(err)
			}
			texts = append(texts, string(data))
		}
	}
	return texts
}

func TestRealTranscriptsHoldNoCredential(t *testing.T) {
	for _, text := range realFiles(t) {
		for _, found := range secret.Find(text) {
			t.Errorf("found %+v", found)
		}
	}
}

func BenchmarkFind(b *testing.B) {
	texts, size := realFiles(b), 0
	for _, text := range texts {
		size += len(text)
	}
	b.SetBytes(int64(size))
	for b.Loop() {
		for _, text := range texts {
			secret.Find(text)
		}
	}
}
