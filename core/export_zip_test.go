package core_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"testing"

	"carryover/core"
	"carryover/core/transcript"
	"carryover/core/view"
)

// unzip gives each file of an archive by its path.
func unzip(tb testing.TB, data []byte) map[string]string {
	tb.Helper()
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		tb.Fatal(err)
	}
	files := map[string]string{}
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name) // refuses a path that would leave the folder
		if err != nil {
			tb.Fatal(err)
		}
		files[file.Name] = string(content)
	}
	return files
}

var zipReference = regexp.MustCompile(`(?:All of it is (?:in|at)|the full transcript is) (\S+?)\.?(?:\s|$)`)

func TestEveryReferenceInAZipResolves(t *testing.T) {
	forEveryState(t, func(t *testing.T, _ []byte, result *core.Result) {
		file := exportAs(t, result, "zip")
		files, folder := unzip(t, file.Data), strings.TrimSuffix(file.Name, ".zip")
		state, index := files[folder+"/state.md"], files[folder+"/index.md"]
		for _, found := range zipReference.FindAllStringSubmatch(state, -1) {
			if files[found[1]] == "" {
				t.Errorf("the state points to %q, which is not in the zip", found[1])
			}
		}
		for name := range files {
			if !strings.HasPrefix(name, folder+"/") || path.Base(name) != "index.md" && !strings.Contains(index, name) || strings.Contains(name, "/originals/") && !strings.Contains(state, name) {
				t.Errorf("%s is outside the folder, or nothing points to it", name)
			}
		}

		var all strings.Builder
		for name, content := range files {
			if path.Ext(name) == ".md" || path.Ext(name) == ".txt" {
				all.WriteString(content)
			}
		}
		for i, e := range result.Context(0).Entries {
			if i%10 == 0 && (e.Item.Kind == transcript.User || e.Item.Kind == transcript.Result) { // each search reads the whole zip
				if strings.HasPrefix(e.Text, "<persisted-output>") { // its pointer is rewritten
					continue
				}
				if !strings.Contains(all.String(), strings.TrimSpace(e.Item.Original())) {
					t.Fatalf("the %s of line %d is nowhere in the zip", e.Item.Kind, e.Item.Line)
				}
			}
		}
	})
}

func TestWithoutAZipAReferenceNamesTheTranscriptAndLine(t *testing.T) {
	log := strings.Repeat("a line of the build log\n", 4000)
	result := keptWhole(t, "chat.json", "\n"+callMessage([3]string{"1", "bash", "{}"}), "\n"+resultMessage("1", log))
	for format, want := range map[string]string{"markdown": "line 3 of chat.json", "openai": "line 3 of chat.json", "codex": "line 3 of /work/chat.json"} {
		if file := exportWith(t, result, view.Export{Format: format, SourcePath: "/work/chat.json"}); !bytes.Contains(file.Data, []byte(want)) {
			t.Errorf("%s does not say %q", format, want)
		}
	}
}
