package bpe_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"carryover/core/internal/sharedtest"
)

// bytesPerTranscript keeps the test short, since tiktoken-go is slow.
const bytesPerTranscript = 150_000

func TestCorpusCountsAsInTiktoken(t *testing.T) {
	var texts []string
	for _, path := range sharedtest.Glob(t, "corpus/*/*") {
		file, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, sample(stringsIn(path, string(file)))...)
	}
	checkAgainstReference(t, texts)
}

// stringsIn returns the distinct string values of a JSON or JSON Lines file, or
// the whole of a Markdown one.
func stringsIn(path, file string) []string {
	if filepath.Ext(path) == ".md" {
		return []string{file}
	}
	var texts []string
	seen := map[string]bool{}
	var visit func(value gjson.Result) bool
	visit = func(value gjson.Result) bool {
		if value.Type == gjson.JSON {
			value.ForEach(func(_, child gjson.Result) bool { return visit(child) })
		} else if !seen[value.Str] {
			seen[value.Str] = true
			texts = append(texts, value.Str)
		}
		return true
	}
	gjson.ForEachLine(file, visit)
	return texts
}

// sample takes about bytesPerTranscript from texts, spread evenly over them.
func sample(texts []string) []string {
	size := 0
	for _, text := range texts {
		size += len(text)
	}
	var taken []string
	for i := 0; i < len(texts); i += 1 + size/bytesPerTranscript {
		taken = append(taken, texts[i][:min(len(texts[i]), bytesPerTranscript)])
	}
	return taken
}
