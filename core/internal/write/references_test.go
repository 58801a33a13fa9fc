package write_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"strings"
	"testing"

	"carryover/core/internal/reference"
	"carryover/core/internal/write"
	"carryover/core/transcript"
	"carryover/core/view"
)

// compacted has a summary in place of its prompt, and a reference in place of its result.
func compacted() write.State {
	state := stateOf("Codex", user("Fix the tides"), exchange("1", "Read", "{}", "package tides"))
	text := "So far.\n" + reference.Transcript(state.Name)
	state.Entries[0] = transcript.Entry{Item: &transcript.Item{ID: -1, Kind: transcript.Summary, Text: text}, Text: text}
	state.Entries[2].Text = reference.Item(state.Past[2], state.Name)
	return state
}

// unzip returns the name of the zip's one folder, and a reader of the files in it.
func unzip(t *testing.T, file view.File) (folder string, member func(name string) string) {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(file.Data), int64(len(file.Data)))
	if err != nil {
		t.Fatal(err)
	}
	folder = strings.TrimSuffix(file.Name, ".zip")
	return folder, func(name string) string {
		data, err := fs.ReadFile(archive, folder+"/"+name)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
}

func TestAZipHoldsWhatItsReferencesPointTo(t *testing.T) {
	const original = "originals/1-Read-result.txt"
	file := export(t, compacted(), view.Export{Format: "zip"})
	folder, member := unzip(t, file)
	checkHolds(t, "the state", member("state.md"), reference.Transcript(folder+"/history.md"), reference.File(folder+"/"+original))
	checkHolds(t, "the history", member("history.md"), "## Line 1: ", "Fix the tides")
	checkHolds(t, "the original", member(original), "package tides")
	checkHolds(t, "the index", member("index.md"), original, "state.json", "a session for Codex")
	checkHolds(t, "the commands", file.Resume.Commands, "unzip -qn", "codex resume")
}

func TestASavedOutputThatIsMissingIsOwnedUpTo(t *testing.T) {
	state := stateOf("", exchange("1", "Bash", "{}", "Full output saved to: /gone/b1.txt"))
	state.Past[1].Unattached = "/gone/b1.txt"
	checkHolds(t, "the warnings", strings.Join(export(t, state, view.Export{Format: "markdown"}).Warnings, " "), "Points to 1 long output")

	file := export(t, state, view.Export{Format: "zip"})
	_, member := unzip(t, file)
	checkHolds(t, "the state", member("state.md"), reference.Lost)
	checkHolds(t, "the index", member("index.md"), "Not included", "/gone/b1.txt")
	checkHolds(t, "the warnings", strings.Join(file.Warnings, " "), "Lacks the whole of 1 long output")
}

func TestASessionsReferencesAreAbsolute(t *testing.T) {
	state := compacted()
	options := view.Export{Format: "claude-code", SourcePath: "/logs/tides.jsonl"}
	checkHolds(t, "the session", string(export(t, state, options).Data), "transcript is /logs/tides.jsonl.", "line 3 of /logs/tides.jsonl.")

	state.Past[2].Origin = &transcript.Origin{File: "first.jsonl", Path: "/logs/first.jsonl", Line: 9}
	state.Entries[2].Text = reference.Item(state.Past[2], state.Name)
	session := string(export(t, state, options).Data)
	checkHolds(t, "a fork's session", session, "turns are in /logs/first.jsonl.", "line 9 of /logs/first.jsonl.")
}

func TestAReferenceToAPastedTranscriptIsWarnedOf(t *testing.T) {
	file := export(t, compacted(), view.Export{Format: "markdown", Unsaved: true})
	checkHolds(t, "the warnings", strings.Join(file.Warnings, " "), "which is in no file")
}
