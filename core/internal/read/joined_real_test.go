package read_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read"
	rt "carryover/core/internal/read/readtest"
	"carryover/core/internal/sharedtest"
	"carryover/core/transcript"
	"carryover/core/view"
)

func sizeOf(t *transcript.Transcript) string {
	return fmt.Sprintf("%d items, %d requests, %d compactions", len(t.Items), len(t.Requests), len(t.Compactions))
}

// checkSeam passes a refusal, or a warning that the clean file lacks. Given a size, what is read must have it.
func checkSeam(t *testing.T, name, text string, clean *transcript.Transcript, size string) {
	t.Helper()
	got, err := read.Transcript(view.Input{Data: []byte(text)})
	if err != nil {
		return
	}
	if !slices.ContainsFunc(got.Warnings, func(w transcript.Warning) bool {
		return !slices.ContainsFunc(clean.Warnings, func(known transcript.Warning) bool { return known.Text == w.Text })
	}) {
		t.Errorf("%s: read without a word", name)
	}
	if size != "" && sizeOf(got) != size {
		t.Errorf("%s: read %s, not %s; %v", name, sizeOf(got), size, got.Warnings)
	}
}

func TestJoinedAndCutFilesAreRefusedOrWarnedOf(t *testing.T) {
	files := append(realSessions(t), sessionFile{"Markdown", string(sharedtest.Read(t, "corpus/opencode-markdown/*"))})
	previous := map[string]string{} // a file of each format
	for _, file := range files {
		t.Run(file.name, func(t *testing.T) {
			text := strings.TrimSpace(start(file.text)) + "\n"
			clean := rt.Read(t, text)
			if clean.Agent == "Claude Code" {
				return // its rows have ids, and its reader's tests follow them
			}
			lines := slices.Collect(strings.Lines(text))
			head, tail := strings.Join(lines[:len(lines)*2/3], ""), strings.Join(lines[len(lines)/3:], "")
			if log, err := read.Transcript(view.Input{Data: []byte(text + text)}); err == nil && log.Format == "requests" {
				rt.Equal(t, "a request that is sent again", len(log.Items), len(clean.Items))
				return
			}
			checkSeam(t, "twice", text+text, clean, sizeOf(clean))
			checkSeam(t, "its start is missing", tail, clean, "")
			if other := previous[clean.Format]; other != "" {
				checkSeam(t, "after another", other+text, rt.Read(t, other), "")
				checkSeam(t, "before another", text+other, clean, "")
				if both, err := read.Transcript(view.Input{Data: []byte(other + text)}); err == nil {
					checkSeam(t, "twice after another", other+text+text, both, sizeOf(both))
				}
			}
			previous[clean.Format] = text
			if clean.Format == "opencode-markdown" {
				checkSeam(t, "then its longer self", text[:strings.LastIndex(head, "\n## Assistant")+1]+text, clean, sizeOf(clean))
				return
			}
			checkSeam(t, "cut in a record", text[:len(text)-3], clean, "")
			if !gjson.Valid(text) {
				checkSeam(t, "then its longer self", head+text, clean, sizeOf(clean))
				checkSeam(t, "then its shorter self", text+head, clean, sizeOf(clean))
				checkSeam(t, "two pieces that overlap", head+tail, clean, sizeOf(clean))
			}
		})
	}
}
