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
	"github.com/klauspost/compress/zstd"
)

const (
	rootThread = "00000000-0000-4000-8000-000000000001"
	rootName   = "rollout-a-" + rootThread + ".jsonl"
	forkName   = "rollout-b-00000000-0000-4000-8000-000000000002.jsonl"
	forkHeader = `"id":"fork","forked_from_id":"x","history_base":{"thread_id":"` + rootThread + `","end_ordinal_exclusive":3}`
)

// claudeRows chains rows, each given as its type and its message's content, with the fields that all share.
func claudeRows(fields string, rows ...string) string {
	const row = `{"type":%q,"uuid":"%d","parentUuid":%s,%s,"message":{"id":"m%[2]d","content":%[5]s}}` + "\n"
	var text strings.Builder
	parent := "null"
	for i := 0; i < len(rows); i += 2 {
		fmt.Fprintf(&text, row, rows[i], i, parent, fields, rows[i+1])
		parent = fmt.Sprintf(`"%d"`, i)
	}
	return text.String()
}

func codexRows(header, prompt string) string {
	const row = `{"timestamp":"2026-01-01T12:00:00Z","type":"response_item",` +
		`"payload":{"type":"message","role":%q,"content":[{"type":"input_text","text":%q}]}}` + "\n"
	meta := `{"type":"session_meta","payload":{"cwd":"/srv/ledger",` + header + "}}\n"
	return meta + fmt.Sprintf(row, "user", prompt) + fmt.Sprintf(row, "assistant", "Done.")
}

var agentFiles = map[string]string{
	"projects/shop/s1.jsonl": claudeRows(`"sessionId":"s1","cwd":"/srv/shop","timestamp":"2026-03-09T12:00:00Z"`,
		"user", `"Fix the <b>login</b>"`,
		"assistant", `"On it."`,
		"user", `"Go on"`,
		"assistant", `[{"type":"tool_use","id":"c","name":"Bash","input":{}}]`,
		"user", `[{"type":"tool_result","tool_use_id":"c",`+
			`"content":"<persisted-output>\nToo large. Full output saved to: /x/s1/tool-results/b1.txt\n\nrow 1"}]`),
	"projects/shop/s1/tool-results/b1.txt": "row 1\nthe last row\n",
	"projects/shop/s1/subagents/agent-k1.jsonl": claudeRows(`"sessionId":"s1","agentId":"k1","isSidechain":true,"cwd":"/srv/shop"`,
		"user", `"Find the cookie"`, "assistant", `"Found."`),
	"projects/shop/memory/notes.md":   "# Notes\n",
	"sessions/2026/01/01/" + rootName: codexRows(`"id":"`+rootThread+`"`, "Balance the books"),
	"sessions/2026/01/02/" + forkName: codexRows(forkHeader, "Try it in cents"),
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
	p.sees(role("status").withText(text).in(anything.idle()), field("Search the sessions").focused())
}

func TestAFolderIsListedAndWorkedByKeyboard(t *testing.T) {
	p := visitBeforeWasm(t)
	p.drop(folderWith(t, agentFiles))
	p.releaseWasm()
	p.listed("3 sessions and 1 subagent.")
	for _, want := range []string{"Fix the <b>login</b>", "shop", "2026-03-", "1 kB", "1 subagent"} {
		p.sees(sessions.chosen().withText(want))
	}
	p.press(kb.ArrowRight + kb.ArrowDown + kb.Enter)
	p.opened("agent-k1.jsonl")

	p.chooseFrom(relatedFiles, "Fix the")
	p.opened("s1.jsonl")
	p.click(relatedFiles)
	p.sees(exactText("attached").in(menuOf(relatedFiles)))
	p.click(role("button").withText("Find the cookie").in(menuOf(relatedFiles)))
	p.opened("agent-k1.jsonl")

	p.click(role("link").named("Sessions"))
	p.listed("3 sessions")
	p.press("ledger CENTS")
	p.sees(role("status").withText("1 found"))
	p.press(kb.Enter)
	p.opened(forkName)
	p.click(items("codex").withText("Balance the books").first()) // the summary quotes it too
	p.sees(selectedItem.withText("line 2 of " + rootName))
}

func TestAZipFromAFolderHoldsASavedResult(t *testing.T) {
	p := visit(t)
	p.pick(folderPicker, filepath.Join(folderWith(t, agentFiles), "projects"))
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
	p.setWindow("64k")
	p.click(items("codex").startingWith("user").withText("Try it in cents"))
	p.click(button("Drop").in(selectedItem))
	missing := button("Origin missing")
	p.click(missing)
	p.sees(text(rootThread).in(menuOf(missing)))
	// The button would open the system's picker, which a test cannot work.
	on[chromedp.Void](p, severalPicker, "e => void (e.click = () => {})")
	add := func(path string) {
		p.tap(button("Add the files…"))
		p.pick(severalPicker, filepath.Join(home, path))
	}
	add("projects/shop/memory/notes.md")
	p.sees(alert.withText("Nothing was attached"))
	add("sessions/2026/01/01/" + rootName)
	p.sees(items("codex").withText("Balance the books"))
	p.sees(fileName.named(forkName), button("1 related file"), text("of 64,000").in(budget))
	// The origin's items come first, so the dropped one now has another id.
	if saved := contentOf(t, p.continues()); strings.Contains(saved, "in cents") || !strings.Contains(saved, "Balance the books") {
		t.Errorf("the drop has moved to another item:\n%s", saved)
	}
}

func TestPackedRolloutsAreListedAndOpened(t *testing.T) {
	encoder, err := zstd.NewWriter(nil)
	if err != nil {
		t.Fatal(err)
	}
	packed := func(text string) string { return string(encoder.EncodeAll([]byte(text), nil)) }
	root := packed(codexRows(`"id":"`+rootThread+`"`, "Balance the books"))
	home := folderWith(t, map[string]string{rootName + ".zst": root, forkName + ".zst": packed(codexRows(forkHeader, "Try it in cents"))})
	p := visit(t)
	p.pick(filePicker, filepath.Join(home, rootName+".zst"))
	p.opened(rootName + ".zst")
	p.drop(fileWith(t, "cut.jsonl.zst", root[:len(root)/2]))
	p.sees(alert.withText("cut short"))

	p.drop(home)
	p.listed("2 sessions")
	p.press("cents")
	p.sees(role("status").withText("1 found"))
	p.press(kb.Enter)
	p.opened(forkName + ".zst")
	p.sees(items("codex").withText("Balance the books").first())
}

func TestALongListIsWindowedAndFindsLateTitles(t *testing.T) {
	longHeader := `"id":"late","base_instructions":{"text":"` + strings.Repeat("rule ", 40_000) + `"}`
	files := map[string]string{"late.jsonl": codexRows(longHeader, "A late prompt")}
	for i := range 300 {
		fields := fmt.Sprintf(`"sessionId":"s%d","timestamp":"%d-03-09T12:00:00Z"`, i, 2400-i)
		files[fmt.Sprintf("%d.jsonl", i)] = claudeRows(fields, "user", fmt.Sprintf(`"Task %d"`, i))
	}
	p := visit(t)
	p.pick(folderPicker, folderWith(t, files))
	p.listed("301 sessions.")
	if rows := p.count(sessions); rows == 0 || rows > 60 {
		t.Errorf("%d rows are rendered", rows)
	}
	p.press(kb.End)
	p.sees(sessions.chosen().withText("A late prompt"))
	p.press(kb.ArrowUp + kb.Enter)
	p.opened("299.jsonl")
	p.click(role("link").named("Sessions"))
	p.sees(sessions.chosen().withText("Open now"))

	p.shrinkToPhone() // whose rows are taller
	p.press(kb.Home + kb.End)
	p.waitFor(sessions.chosen().withText("A late prompt").String() +
		".some(row => (box => row.contains(document.elementFromPoint(box.left + 20, box.bottom - 5)))(row.getBoundingClientRect()))")
}

func TestAFileThatChangesSpoilsOnlyItself(t *testing.T) {
	home := folderWith(t, agentFiles)
	p := visitBeforeWasm(t)
	p.pick(folderPicker, home)
	p.sees(text("Starting…"), progress)
	p.must(os.Remove(filepath.Join(home, "sessions/2026/01/02", forkName)))
	p.releaseWasm()
	p.listed("2 sessions and 1 subagent. 1 file could not be read")
}

func TestAFolderWithoutSessionsSaysSo(t *testing.T) {
	p := visit(t)
	p.drop(folderWith(t, map[string]string{"a.jsonl": `{"weather":"fine"}`, "logo.png": "\x89PNG"}))
	p.listed("Found no session in 2 files.")
	p.click(button("Show 1 other file"))
	p.click(sessions.withText("a.jsonl"))
	p.sees(alert.withText("weather"))
}

// needyFiles are, from the newest: a small session, a nearly full one, and a stuck one.
func needyFiles(t *testing.T) map[string]string {
	on := func(day string) string {
		return `"sessionId":"` + day + `","timestamp":"2027-03-` + day + `T12:00:00Z"`
	}
	full := claudeRows(on("02"), "user", `"Tune the cache"`, "assistant", `"Tuned."`)
	return map[string]string{
		"small.jsonl": claudeRows(on("03"), "user", `"Fix the login"`, "assistant", `"Fixed."`,
			"user", `"Почини <i>КОРЗИНУ</i> с ghp_`+strings.Repeat("a1B2c3D4e", 4)+`"`),
		"full.jsonl":  strings.Replace(full, `"id":"m2"`, `"id":"m2","usage":{"input_tokens":171000,"output_tokens":3}`, 1),
		"stuck.jsonl": contentOf(t, "../../core/testdata/cases/stuck/empty-text.jsonl"),
	}
}

func TestTheTableSaysWhichSessionNeedsTheUser(t *testing.T) {
	p := visit(t)
	p.pick(folderPicker, folderWith(t, needyFiles(t)))
	p.sees(role("heading").named("1 session is stuck, and 1 is nearly full."))
	sorted := func(column, way string) locator {
		return role("columnheader").named(column).state("[aria-sort=" + way + "]")
	}
	p.sees(sorted("Date", "descending"), sessions.chosen().withText("Fix the login"))

	p.loses(button("Show them first"), func() { p.click(button("Show them first")) })
	p.sees(sorted("Stuck", "descending"), sorted("Date", "none"), sessions.chosen().having(exactText("Stuck")))
	p.click(button("Fullness"))
	p.sees(sorted("Fullness", "descending"), sessions.chosen().withText("Tune the cache").withText("85%"))
	p.press(kb.Enter)
	p.sees(sorted("Fullness", "ascending"), sessions.chosen().withText("Fix the login"))
	p.press(kb.ArrowDown)
	p.sees(role("treegrid").focused())
	p.press(kb.End + kb.Enter)
	p.opened("full.jsonl")
}

func TestTheSearchShowsWhatWasTyped(t *testing.T) {
	p := visitBeforeWasm(t)
	// Holds back the requests to the worker that reads the files whole.
	evaluate[chromedp.Void](p, `{
		const call = carryover.call, released = new Promise(done => (window.release = done));
		carryover.call = (name, ...rest) => name === "digest" ? void released.then(() => call(name, ...rest)) : call(name, ...rest);
	}`)
	p.releaseWasm()
	p.pick(folderPicker, folderWith(t, needyFiles(t)))
	p.listed("3 sessions.")
	p.press("корзину")
	p.sees(role("status").withText("The search is not complete"), text("Read 0 of 3"))
	p.loses(text("Read 0 of 3"), func() { evaluate[chromedp.Void](p, "release()") })
	p.listed("1 found, of 3 sessions.")
	p.sees(sessions.withText("Почини <i>КОРЗИНУ</i> с [masked GitHub token]").having(role("mark").withText("КОРЗИНУ")))
}

func TestOpenNowGoesBackToTheSessionAsItIs(t *testing.T) {
	p := visit(t)
	p.pick(folderPicker, folderWith(t, needyFiles(t)))
	p.click(sessions.withText("Fix the login"))
	p.opened("small.jsonl")
	p.setWindow("50000")
	window := p.value(windowField)
	p.click(role("link").named("Sessions"))
	p.sees(text("Back to small.jsonl"))
	p.click(sessions.withText("Open now"))
	p.opened("small.jsonl")
	if got := p.value(windowField); got != window {
		t.Errorf("the window is %s, and was %s", got, window)
	}
}
