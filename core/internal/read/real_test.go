package read_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"carryover/core/internal/read"
	rt "carryover/core/internal/read/readtest"
	"carryover/core/internal/sharedtest"
	"carryover/core/view"
)

func TestEveryOtherFormatIsListedToo(t *testing.T) {
	for _, pattern := range []string{
		"corpus/other/*",
		"corpus/openai/*",
		"corpus/opencode-markdown/*",
		"recordings/claude-code/*/stream-json.jsonl",
		"recordings/claude-code/*/export.txt",
	} {
		for _, path := range sharedtest.Glob(t, pattern) {
			if info, _ := identifyFile(t, path); info.Agent == "" {
				t.Errorf("%s is taken for no session", filepath.Base(path))
			}
		}
	}
}

func identifyFile(t testing.TB, path string) (info view.SessionInfo, text string) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	text = string(data)
	return read.Identify(text[:min(len(text), 1<<20)], text[max(0, len(text)-16<<10):]), text
}

func TestIdentifyAgreesWithReadingTheWholeFile(t *testing.T) {
	for _, pattern := range []string{
		"corpus/claude-code/*",
		"corpus/codex/*",
		"corpus/opencode/*",
		"recordings/codex/*/*",
		"recordings/claude-code/*/session.jsonl",
	} {
		for _, path := range sharedtest.Glob(t, pattern) {
			info, text := identifyFile(t, path)
			whole := rt.Read(t, text)
			tooEarly := !info.Time.IsZero() && info.Time.Before(whole.Items[len(whole.Items)-1].Time.Add(-time.Minute))
			if info.Agent != whole.Agent || info.Partial || slices.Contains([]string{info.ID, info.Title, info.Directory}, "") || tooEarly {
				t.Errorf("%s, of %s: %+v", filepath.Base(path), whole.Agent, info)
			}
		}
	}
}

func BenchmarkIdentify(b *testing.B) {
	for _, agent := range []string{"claude-code", "codex"} {
		var ends [][2]string
		for _, path := range sharedtest.Glob(b, "corpus/"+agent+"/*") {
			_, text := identifyFile(b, path)
			ends = append(ends, [2]string{text[:64<<10], text[len(text)-16<<10:]})
		}
		b.Run(agent, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				read.Identify(ends[i%len(ends)][0], ends[i%len(ends)][1])
			}
		})
	}
}
