//go:build !js

package e2e_test

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const (
	rootThread = "00000000-0000-4000-8000-000000000001"
	rootName   = "rollout-a-" + rootThread + ".jsonl"
	forkName   = "rollout-b-00000000-0000-4000-8000-000000000002.jsonl"
)

// claudeRows chains rows, each given as its type and its message's content, with the fields that all share.
func claudeRows(fields string, rows ...string) string {
	var text strings.Builder
	parent := "null"
	for i := 0; i < len(rows); i += 2 {
		fmt.Fprintf(&text, `{"type":%q,"uuid":"%d","parentUuid":%s,%s,"message":{"id":"m%[2]d","content":%[5]s}}`+"\n", rows[i], i, parent, fields, rows[i+1])
		parent = fmt.Sprintf(`"%d"`, i)
	}
	return text.String()
}

func codexRows(header, prompt string) string {
	const row = `{"timestamp":"2026-01-01T12:00:00Z","type":"response_item","payload":{"type":"message","role":%q,"content":[{"type":"input_text","text":%q}]}}` + "\n"
	return `{"type":"session_meta","payload":{"cwd":"/srv/ledger",` + header + "}}\n" + fmt.Sprintf(row, "user", prompt) + fmt.Sprintf(row, "assistant", "Done.")
}

var agentFiles = map[string]string{
	"projects/shop/s1.jsonl": claudeRows(`"sessionId":"s1","cwd":"/srv/shop","timestamp":"2026-03-09T12:00:00Z"`,
		"user", `"Fix the <b>login</b>"`, "assistant", `"On it."`, "user", `"Go on"`, "assistant", `[{"type":"tool_use","id":"c","name":"Bash","input":{}}]`,
		"user", `[{"type":"tool_result","tool_use_id":"c","content":"<persisted-output>\nToo large. Full output saved to: /x/s1/tool-results/b1.txt\n\nrow 1"}]`),
	"projects/shop/s1/tool-results/b1.txt": "row 1\nthe last row\n",
	"projects/shop/s1/subagents/agent-k1.jsonl": claudeRows(`"sessionId":"s1","agentId":"k1","isSidechain":true,"cwd":"/srv/shop"`,
		"user", `"Find the cookie"`, "assistant", `"Found."`),
	"projects/shop/memory/notes.md":   "# Notes\n",
	"sessions/2026/01/01/" + rootName: codexRows(`"id":"`+rootThread+`"`, "Balance the books"),
	"sessions/2026/01/02/" + forkName: codexRows(`"id":"fork","forked_from_id":"x","history_base":{"thread_id":"`+rootThread+`","end_ordinal_exclusive":3}`, "Try it in cents"),
}

func folderWith(t *testing.T, files map[string]string) string {
	t.Helper()
	home := t.TempDir()
	for name, content := range files {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return home
}

func (p *page) listed(text string) {
	p.Helper()
	p.sees(".sessions[aria-busy=false] footer", text)
	p.waitFor(`document.activeElement.id === "find-session"`)
}

func TestAFolderIsListedAndWorkedByKeyboard(t *testing.T) {
	p := visitBeforeWasm(t)
	p.drop(folderWith(t, agentFiles))
	p.releaseWasm()
	p.listed("3 sessions and 1 subagent.")
	for _, want := range []string{"Fix the <b>login</b>", "shop", "2026-03-", "1 kB", "1 subagent"} {
		p.sees(".session[aria-selected=true]", want)
	}
	p.press(kb.ArrowRight + kb.ArrowDown + kb.Enter)
	p.opened("agent-k1.jsonl")

	p.click(".related summary", "")
	p.click(".related button", "Fix the")
	p.opened("s1.jsonl")
	p.click(".related summary", "")
	p.sees(".related p", "attached")
	p.click(".related button", "Find the cookie")
	p.opened("agent-k1.jsonl")

	p.click(".top button", "Sessions")
	p.listed("3 sessions")
	p.press("ledger CENTS")
	p.sees(".sessions footer", "1 found")
	p.press(kb.Enter)
	p.opened(forkName)
	p.click(column("codex")+".row", "Balance the books")
	p.sees(".detail", "line 2 of "+rootName)
}

func TestAZipFromAFolderHoldsASavedResult(t *testing.T) {
	p := visit(t)
	p.choose("folder", filepath.Join(folderWith(t, agentFiles), "projects"))
	p.opened("s1.jsonl") // the only session, so there is nothing to choose
	p.chooseFormat("claude-code", "Zip")
	archive, err := zip.OpenReader(p.download("claude-code"))
	p.must(err)
	defer func() { p.must(archive.Close()) }()
	originals, err := fs.Glob(archive, "*/originals/*")
	if err != nil || len(originals) != 1 {
		t.Fatalf("the originals are %q (%v)", originals, err)
	}
	if got, _ := fs.ReadFile(archive, originals[0]); string(got) != agentFiles["projects/shop/s1/tool-results/b1.txt"] {
		t.Errorf("the zip holds %q", got)
	}
}

func TestAMissingOriginIsNamedAndCanBeAdded(t *testing.T) {
	home := folderWith(t, agentFiles)
	p := visit(t)
	p.open(filepath.Join(home, "sessions/2026/01/02", forkName))
	p.click(".related summary", "Origin missing")
	p.sees(".related p", rootThread)
	// The button would open the system's picker, which a test cannot work.
	evaluate[chromedp.Void](p, `void (document.querySelector("input[data-several]").click = () => {})`)
	add := func(path string) {
		evaluate[chromedp.Void](p, `document.querySelector(".related [data-files=add-several]").click()`)
		p.choose("several", filepath.Join(home, path))
	}
	add("projects/shop/memory/notes.md")
	p.sees("[role=alert]", "Nothing was attached")
	add("sessions/2026/01/01/" + rootName)
	p.sees(column("codex")+".row", "Balance the books")
	p.sees(".top h1", forkName)
	p.sees(".related summary", "1 related file")
}

func TestALongListIsWindowedAndFindsLateTitles(t *testing.T) {
	files := map[string]string{"late.jsonl": codexRows(`"id":"late","base_instructions":{"text":"`+strings.Repeat("rule ", 40_000)+`"}`, "A late prompt")}
	for i := range 300 {
		files[fmt.Sprintf("%d.jsonl", i)] = claudeRows(fmt.Sprintf(`"sessionId":"s%d","timestamp":"%d-03-09T12:00:00Z"`, i, 2400-i), "user", fmt.Sprintf(`"Task %d"`, i))
	}
	p := visit(t)
	p.choose("folder", folderWith(t, files))
	p.listed("301 sessions.")
	if rows := p.count(".session"); rows > 60 {
		t.Errorf("%d rows are rendered", rows)
	}
	p.press(kb.End)
	p.sees(".session[aria-selected=true]", "A late prompt")
	p.press(kb.ArrowUp + kb.Enter)
	p.opened("299.jsonl")
	p.click(".top button", "Sessions")
	p.sees(".session[aria-selected=true]", "Open now")
}

func TestAFileThatChangesSpoilsOnlyItself(t *testing.T) {
	home := folderWith(t, agentFiles)
	p := visitBeforeWasm(t)
	p.choose("folder", home)
	p.sees(".working", "Starting")
	p.must(os.Remove(filepath.Join(home, "sessions/2026/01/02", forkName)))
	p.releaseWasm()
	p.listed("2 sessions and 1 subagent. 1 file could not be read")
}

func TestAFolderWithoutSessionsSaysSo(t *testing.T) {
	p := visit(t)
	p.drop(folderWith(t, map[string]string{"a.jsonl": `{"weather":"fine"}`, "logo.png": "\x89PNG"}))
	p.listed("Found no session in 2 files.")
	p.click(".sessions button", "Show 1 other file")
	p.click(".session", "a.jsonl")
	p.sees("[role=alert]", "weather")
}
