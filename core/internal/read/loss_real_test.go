package read_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	rt "carryover/core/internal/read/readtest"
	"carryover/core/internal/sharedtest"
	"carryover/core/transcript"
)

type sessionFile struct{ name, text string }

// realSessions are the real files in JSON or JSON Lines.
func realSessions(t *testing.T) (files []sessionFile) {
	t.Helper()
	for _, pattern := range []string{
		"corpus/*/*", "compacted/*.jsonl", "recordings/*/*.jsonl", "recordings/*/*/*.json*", "recordings/*/*/*/*.jsonl",
	} {
		for _, path := range sharedtest.Glob(t, pattern) {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if filepath.Ext(path) != ".md" {
				files = append(files, sessionFile{filepath.Base(filepath.Dir(path)) + " " + filepath.Base(path), string(data)})
			}
		}
	}
	return files
}

// unexplained lists the lines of user messages whose text is in no item, beyond as many as the warnings say were left out.
func unexplained(text string, got *transcript.Transcript) (lines []int) {
	all, allowed := allText(got), 0
	for _, w := range got.Warnings {
		var n int
		if _, err := fmt.Sscanf(w.Text, "left out %d", &n); err == nil {
			allowed += n
		}
	}
	for _, m := range storedMessages(text) {
		texts := []gjson.Result{m.content}
		if m.content.IsArray() {
			texts = m.content.Get("#.text").Array()
		}
		isLost := func(typed gjson.Result) bool { // in pieces, as a reader may split a text at a line's end or a tag
			pieces := strings.FieldsFunc(typed.Str, func(r rune) bool { return r == '\n' || r == '<' })
			return slices.ContainsFunc(pieces, func(piece string) bool { return !strings.Contains(all, strings.TrimSpace(piece)) })
		}
		if m.role == "user" && slices.ContainsFunc(texts, isLost) {
			lines = append(lines, lineOf(text, m.Result))
		}
	}
	if len(lines) <= allowed {
		return nil
	}
	return lines
}

func TestWhatWasTypedIsReadOrWarnedOf(t *testing.T) {
	for _, file := range realSessions(t) {
		t.Run(file.name, func(t *testing.T) {
			got := rt.Read(t, file.text)
			if lines := unexplained(file.text, got); len(lines) > 0 {
				t.Errorf("lost the text at lines %v; warnings: %v", lines, got.Warnings)
			}
			isUnknown := regexp.MustCompile(`unknown|nothing readable|has no "|another session starts|cut off|counted once|only for display`)
			for _, w := range got.Warnings {
				if isUnknown.MatchString(w.Text) {
					t.Errorf("a whole file has the warning %q", w)
				}
			}
			got.Items, got.Compactions, got.Warnings = nil, nil, nil
			if len(unexplained(file.text, got)) == 0 {
				t.Error("the check passes with no items at all")
			}
		})
	}
}

// start is the whole lines in the first 300 kB of a long log, so that it can be read many times.
func start(text string) string {
	const size = 300_000
	if len(text) <= size || gjson.Valid(text) {
		return text
	}
	return text[:size+strings.Index(text[size:], "\n")+1]
}

func TestNothingOddInARealFileIsLostWithoutAWord(t *testing.T) {
	for _, file := range realSessions(t) {
		t.Run(file.name, func(t *testing.T) { checkOddities(t, start(file.text)) })
	}
}
