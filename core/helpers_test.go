package core_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"carryover/core"
	"carryover/core/internal/coretest"
	"carryover/core/internal/tokens/bpe/bpetest"
	"carryover/core/view"
	"carryover/samples"
)

func readFile(tb testing.TB, path string) []byte {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func readSample(tb testing.TB, name string) []byte {
	tb.Helper()
	return readFile(tb, "../samples/"+name)
}

// A fileCheck is a rule that holds of many transcripts. It runs on the project's
// own files, and real_test.go runs it again on real ones.
type fileCheck func(t *testing.T, data []byte)

// forEachFile runs a check on several files at once.
func forEachFile(t *testing.T, paths []string, check fileCheck) {
	for _, path := range paths {
		t.Run(filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			check(t, readFile(t, path))
		})
	}
}

// These fixtures are model-written, and hold what no sample does.
const (
	claudeFixture = "testdata/claude-code-compacted.jsonl" // an image, a saved result, a clearing, then a summary
	codexFixture  = "testdata/codex-compacted.jsonl"       // a readable summary, then an encrypted one
)

// ownFiles are the samples and the fixtures.
func ownFiles() []string {
	paths := []string{claudeFixture, codexFixture}
	for _, sample := range samples.All {
		paths = append(paths, "../samples/"+sample.File)
	}
	return paths
}

// forEachStrategy runs a check on what each strategy leaves at the end of a session.
func forEachStrategy(t *testing.T, session *core.Session, check func(*testing.T, *core.Result)) {
	for _, strategy := range core.Catalog().Strategies {
		t.Run(strategy.ID, func(t *testing.T) { check(t, compactWith(t, session, strategy.ID)) })
	}
}

func newCounter(tb testing.TB) *core.Counter {
	tb.Helper()
	counter, err := core.NewCounter(core.O200kBase, bpetest.Packed(tb, core.O200kBase))
	if err != nil {
		tb.Fatal(err)
	}
	return counter
}

// openInput gives each session a counter of its own, so that parallel tests do not wait for each other.
func openInput(tb testing.TB, input view.Input) *core.Session {
	tb.Helper()
	session, err := core.Open(input, newCounter(tb), nil)
	if err != nil {
		tb.Fatal(err)
	}
	return session
}

func open(tb testing.TB, data []byte) *core.Session {
	tb.Helper()
	return openInput(tb, view.Input{Name: "session.jsonl", Data: data})
}

func compact(tb testing.TB, session *core.Session, cut view.Cut, choice view.Choice) *core.Result {
	tb.Helper()
	result, err := session.Compact(cut, choice)
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

// compactWith compacts at the end, with the strategy's defaults.
func compactWith(tb testing.TB, session *core.Session, strategy string) *core.Result {
	tb.Helper()
	return compact(tb, session, view.Cut{}, view.Choice{Strategy: strategy})
}

func export(tb testing.TB, result *core.Result, options view.Export) view.File {
	tb.Helper()
	file, err := result.Export(options)
	if err != nil {
		tb.Fatal(err)
	}
	return file
}

func exportAs(tb testing.TB, result *core.Result, format string) view.File {
	tb.Helper()
	return export(tb, result, view.Export{Format: format})
}

func markdownOf(tb testing.TB, result *core.Result) string {
	tb.Helper()
	return string(exportAs(tb, result, "markdown").Data)
}

// filesOf gives each file of a zip by its path, and any other export by its name.
func filesOf(tb testing.TB, file view.File) map[string]string {
	tb.Helper()
	if !strings.HasSuffix(file.Name, ".zip") {
		return map[string]string{file.Name: string(file.Data)}
	}
	archive, err := zip.NewReader(bytes.NewReader(file.Data), int64(len(file.Data)))
	if err != nil {
		tb.Fatal(err)
	}
	files := map[string]string{}
	for _, file := range archive.File {
		if file.Mode().IsDir() {
			continue
		}
		content, err := fs.ReadFile(archive, file.Name) // refuses a path that would leave the folder
		if err != nil {
			tb.Fatal(err)
		}
		files[file.Name] = string(content)
	}
	return files
}

// checkHas wants each of the parts in a text, which is called what.
func checkHas(tb testing.TB, what, text string, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			tb.Errorf("%s lacks %.200q:\n%.4000s", what, part, text)
		}
	}
}

// checkLacks wants none of the parts in a text, which is called what.
func checkLacks(tb testing.TB, what, text string, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			tb.Errorf("%s holds %.200q:\n%.4000s", what, part, text)
		}
	}
}

func mentions(warnings []string, text string) bool {
	return slices.ContainsFunc(warnings, func(warning string) bool { return strings.Contains(warning, text) })
}

// chat is a list of OpenAI messages being written, a message to a line.
type chat []string

type toolCall struct{ id, name, input string }

func (c chat) add(message string) chat { return append(slices.Clip(c), message) }

func (c chat) user(text string) chat {
	return c.add(`{"role":"user","content":` + coretest.Quote(text) + `}`)
}

func (c chat) says(text string) chat {
	return c.add(`{"role":"assistant","content":` + coretest.Quote(text) + `}`)
}

// asks adds a reply with calls, and none of their results.
func (c chat) asks(calls ...toolCall) chat {
	var written []string
	for _, call := range calls {
		function := fmt.Sprintf(`{"name":%s,"arguments":%s}`, coretest.Quote(call.name), coretest.Quote(call.input))
		written = append(written, fmt.Sprintf(`{"id":%q,"type":"function","function":%s}`, call.id, function))
	}
	return c.add(`{"role":"assistant","tool_calls":[` + strings.Join(written, ",") + `]}`)
}

func (c chat) result(id, text string) chat {
	return c.add(fmt.Sprintf(`{"role":"tool","tool_call_id":%q,"content":%s}`, id, coretest.Quote(text)))
}

// calls adds a call and its result.
func (c chat) calls(name, input, result string) chat {
	id := fmt.Sprint("c", len(c))
	return c.asks(toolCall{id, name, input}).result(id, result)
}

func (c chat) runs(command, result string) chat {
	return c.calls("bash", `{"command":`+coretest.Quote(command)+`}`, result)
}

func (c chat) reads(path, content string) chat {
	return c.calls("read", `{"file_path":`+coretest.Quote(path)+`}`, content)
}

func (c chat) edits(path string) chat {
	return c.calls("edit", `{"file_path":`+coretest.Quote(path)+`}`, "ok")
}

// busy adds more work than a small budget can keep.
func (c chat) busy(rounds int) chat {
	for i := range rounds {
		c = c.runs(fmt.Sprint("ls d", len(c), i), strings.Repeat("some file\n", 60))
	}
	return c
}

func (c chat) data() []byte { return []byte("[" + strings.Join(c, ",\n") + "]") }

func (c chat) open(tb testing.TB) *core.Session {
	tb.Helper()
	return open(tb, c.data())
}

// keptWhole compacts a chat so that its last reply, from line 4, and what follows stay as they are.
func keptWhole(tb testing.TB, input view.Input, lastRound chat) *core.Result {
	tb.Helper()
	input.Data = slices.Concat(chat{}.user("go").says("on it").user("go on"), lastRound).data()
	return compactWith(tb, openInput(tb, input), "claude-code")
}
