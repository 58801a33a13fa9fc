package core_test

import (
	"fmt"
	"path"
	"regexp"
	"strings"
	"testing"

	"carryover/core"
	"carryover/core/transcript"
	"carryover/core/view"
)

// zipExport is an export's files by their paths, which all start with its folder.
type zipExport struct {
	view.File
	folder string
	files  map[string]string
}

func exportZip(t *testing.T, result *core.Result) zipExport {
	t.Helper()
	file := exportAs(t, result, "zip")
	return zipExport{File: file, folder: strings.TrimSuffix(file.Name, ".zip") + "/", files: filesOf(t, file)}
}

func (z zipExport) text(name string) string { return z.files[z.folder+name] }

func TestEveryReferenceInAZipResolves(t *testing.T) { forEachFile(t, ownFiles(), checkEveryZip) }

func checkEveryZip(t *testing.T, data []byte) {
	forEachStrategy(t, open(t, data), func(t *testing.T, result *core.Result) {
		archive := exportZip(t, result)
		checkReferencesResolve(t, archive)
		checkNothingIsLost(t, archive, result)
	})
}

var zipReference = regexp.MustCompile(`(?:All of it is (?:in|at)|the full transcript is) (\S+?)\.?(?:\s|$)`)

func checkReferencesResolve(t *testing.T, archive zipExport) {
	t.Helper()
	state, index := archive.text("state.md"), archive.text("index.md")
	for _, found := range zipReference.FindAllStringSubmatch(state, -1) {
		if archive.files[found[1]] == "" {
			t.Errorf("the state points to %q, which is not in the zip", found[1])
		}
	}
	for name := range archive.files {
		if !strings.HasPrefix(name, archive.folder) {
			t.Errorf("%s is outside the folder", name)
		}
		if path.Base(name) != "index.md" {
			checkHas(t, "the index", index, name)
		}
		if strings.Contains(name, "/originals/") {
			checkHas(t, "the state", state, name)
		}
	}
}

// checkNothingIsLost wants the prompts and results from before the compaction somewhere in the zip.
func checkNothingIsLost(t *testing.T, archive zipExport, result *core.Result) {
	t.Helper()
	var all strings.Builder
	for name, content := range archive.files {
		if path.Ext(name) == ".md" || path.Ext(name) == ".txt" {
			all.WriteString(content)
		}
	}
	start, stride := result.Context(0).Entries, 1
	if len(start) > 50 {
		stride = 10 // each search reads the whole zip
	}
	for i, e := range start {
		if i%stride != 0 || e.Item.Kind != transcript.User && e.Item.Kind != transcript.Result {
			continue
		}
		repointed := strings.HasPrefix(e.Text, "<persisted-output>")
		if !repointed && !strings.Contains(all.String(), strings.TrimSpace(e.Item.Original())) {
			t.Fatalf("the %s of line %d is nowhere in the zip", e.Item.Kind, e.Item.Line)
		}
	}
}

func TestWithoutAZipAReferenceNamesTheTranscriptAndLine(t *testing.T) {
	log := strings.Repeat("a line of the build log\n", 4000)
	result := keptWhole(t, view.Input{Name: "chat.json"}, chat{}.calls("bash", "{}", log))
	for format, want := range map[string]string{
		"markdown": "line 5 of chat.json",
		"openai":   "line 5 of chat.json",
		"codex":    "line 5 of /work/chat.json",
	} {
		file := export(t, result, view.Export{Format: format, SourcePath: "/work/chat.json"})
		checkHas(t, format, string(file.Data), want)
	}
}

const savedAt = "/home/dev/s/tool-results/b1.txt"

// savedResult is a chat that ends with the preview of a result, compacted. Past a length, the strategy cuts the preview too.
func savedResult(t *testing.T, rows int, linked map[string]view.Linked) *core.Result {
	t.Helper()
	notice := "...output truncated...\n\nFull output saved to: " + savedAt + "\n\n" + strings.Repeat("a late row\n", rows)
	return keptWhole(t, view.Input{Name: "chat.json", Linked: linked}, chat{}.calls("bash", "{}", notice))
}

func TestAZipHoldsTheWholeOfASavedResult(t *testing.T) {
	const whole = "the first row\na late row\n"
	for _, rows := range []int{1, 4000} {
		t.Run(view.Plural(rows, "row"), func(t *testing.T) {
			archive := exportZip(t, savedResult(t, rows, map[string]view.Linked{"b1.txt": {Data: []byte(whole)}}))
			state := archive.text("state.md")
			pointer := regexp.MustCompile(`All of it is in (\S+)\.\n`).FindStringSubmatch(state)
			if pointer == nil || archive.files[pointer[1]] != whole {
				t.Errorf("the state does not point to the whole result:\n%s", state)
			}
			checkLacks(t, "the state", state, savedAt)
			checkLacks(t, "the warnings", fmt.Sprint(archive.Warnings), "saved apart")
		})
	}
}

func TestAZipDoesNotPointToASavedResultThatItLacks(t *testing.T) {
	const warning = "1 long output that the agent saved apart"
	for _, rows := range []int{1, 4000} {
		t.Run(view.Plural(rows, "row"), func(t *testing.T) {
			result := savedResult(t, rows, nil)
			archive := exportZip(t, result)
			checkLacks(t, "the state", archive.text("state.md"), savedAt)
			checkHas(t, "the state", archive.text("state.md"), "run the call above again")
			checkHas(t, "the index", archive.text("index.md"), savedAt)
			checkHas(t, "the zip's warnings", fmt.Sprint(archive.Warnings), warning)
			checkHas(t, "the Markdown's warnings", fmt.Sprint(exportAs(t, result, "markdown").Warnings), warning)
		})
	}
}

// openFork opens a fork that has added nothing to its origin, whose line 7 is a long result after a compaction.
func openFork(t *testing.T) *core.Session {
	t.Helper()
	item := func(payload string) string { return `{"type":"response_item","payload":` + payload + "}\n" }
	says := func(role, text string) string {
		return item(fmt.Sprintf(`{"type":"message","role":%q,"content":[{"type":"input_text","text":%q}]}`, role, text))
	}
	origin := `{"type":"session_meta","payload":{"id":"root"}}` + "\n" +
		says("user", "go") +
		`{"type":"compacted","payload":{"message":"so far"}}` + "\n" +
		says("assistant", "on it") +
		says("user", "go on") +
		item(`{"type":"function_call","name":"shell","call_id":"1","arguments":"{}"}`) +
		item(fmt.Sprintf(`{"type":"function_call_output","call_id":"1","output":%q}`, strings.Repeat("a line of the build log\n", 1500)))
	fork := `{"type":"session_meta","payload":{"id":"fork","history_base":{"thread_id":"root","end_ordinal_exclusive":7}}}`
	return openInput(t, view.Input{Name: "fork.jsonl", Data: []byte(fork), Linked: map[string]view.Linked{
		"root": {Name: "root.jsonl", Path: "/old/root.jsonl", Data: []byte(origin)},
	}})
}

func TestAReferenceToAnInheritedItemNamesTheOrigin(t *testing.T) {
	result := compactWith(t, openFork(t), "claude-code")
	for format, wants := range map[string][]string{
		"markdown": {"All of it is at line 7 of root.jsonl.", "the full transcript is fork.jsonl. Its earlier turns are in root.jsonl."},
		"codex": {
			"All of it is at line 7 of /old/root.jsonl.",
			"the full transcript is /new/fork.jsonl. Its earlier turns are in /old/root.jsonl.",
		},
		"json": {"\"line\": 7,\n   \"file\": \"root.jsonl\""},
	} {
		file := export(t, result, view.Export{Format: format, SourcePath: "/new/fork.jsonl"})
		checkHas(t, format, string(file.Data), wants...)
	}
	archive := exportZip(t, result)
	checkHas(t, "the index", archive.text("index.md"), "line 7 of `root.jsonl`")
	checkHas(t, "the history", archive.text("history.md"), "## Line 2 of `root.jsonl`")
	checkLacks(t, "the state", archive.text("state.md"), "root.jsonl")
}

var noLine = regexp.MustCompile(`(?i)\bline (0|-\d)`)

func TestAnInheritedItemIsNeverAtLineZero(t *testing.T) {
	session := openFork(t)
	if got, want := session.Overview().Compactions[0].Place, "line 3 of root.jsonl"; got != want {
		t.Errorf("the compaction is at %q, want %q", got, want)
	}
	forEachStrategy(t, session, func(t *testing.T, result *core.Result) {
		for _, format := range core.Catalog().Formats {
			text := fmt.Sprint(filesOf(t, exportAs(t, result, format.ID)))
			if at := noLine.FindStringIndex(text); at != nil {
				t.Errorf("%s says %q", format.ID, text[max(0, at[0]-60):at[1]])
			}
		}
	})
}
