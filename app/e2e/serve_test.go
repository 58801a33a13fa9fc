//go:build !js

package e2e_test

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	devtools "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"carryover/app/internal/chromium"
)

// serve runs the command in an empty folder, and returns the address that it prints.
func serve(t *testing.T, args ...string) string {
	t.Helper()
	address, _ := serveAt(t, "127.0.0.1:0", args...)
	return address
}

func serveAt(t *testing.T, listen string, args ...string) (address string, stop func()) {
	t.Helper()
	path, _ := filepath.Abs(*binary)
	command := exec.CommandContext(t.Context(), path, append([]string{"serve", "--addr", listen}, args...)...)
	command.Dir, command.Stderr = t.TempDir(), os.Stderr
	out, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	stop = sync.OnceFunc(func() {
		_ = command.Process.Kill()
		_ = command.Wait() // only its end matters
	})
	t.Cleanup(stop)
	line, _ := bufio.NewReader(out).ReadString('\n')
	address = regexp.MustCompile(`http://127\.0\.0\.1:\d+/(#token=\w+)?\n`).FindString(line)
	if address == "" {
		t.Fatalf("serve printed %q", line)
	}
	return strings.TrimSpace(address), stop
}

func sampleCopy(t *testing.T, name string) string {
	return fileWith(t, name, contentOf(t, sample(name)))
}

func TestServeOpensItsFile(t *testing.T) {
	path := fileWith(t, "my séance.jsonl", contentOf(t, sample("codex.jsonl")))
	p := visitAt(t, serve(t, path))
	p.opened("my séance.jsonl")
	p.downloads("codex", path)
	p.keptWhole()
	if stored := p.stored(); strings.Contains(stored, "ance.jsonl") || strings.Contains(stored, "/given\n") {
		t.Errorf("the browser holds\n%s", stored)
	}
}

func TestServeAttachesASavedResult(t *testing.T) {
	saved := fileWith(t, "b1.txt", "the whole log")
	const preview = `<persisted-output>\nOutput too large (40KB). Full output saved to: /p/s/tool-results/b1.txt\n\n` +
		`Preview (first 2KB):\nthe\n</persisted-output>`
	path := fileWith(t, "session.jsonl", claudeRows(`"sessionId":"s"`,
		"user", `"Test."`,
		"assistant", `[{"type":"tool_use","id":"t","name":"Bash","input":{}}]`,
		"user", `[{"type":"tool_result","tool_use_id":"t","content":"`+preview+`"}]`))
	p := visitAt(t, serve(t, "--with", saved, path))
	p.opened("session.jsonl")
	p.click(relatedFiles)
	p.sees(exactText("attached").in(menuOf(relatedFiles)))
	if problems := p.texts(alert); len(problems) > 0 {
		t.Error(problems)
	}
}

func TestServeAdmitsOneBrowser(t *testing.T) {
	address := serve(t, sampleCopy(t, "codex.jsonl"))
	bare, token, _ := strings.Cut(address, "#token=")
	browser, stop, err := chromium.Start(context.Background())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	other := newTab(browser, t, bare)
	other.load()
	other.sees(alert.withText("needs the whole address"))

	p := visitAt(t, address)
	p.opened("codex.jsonl")
	history, err := chromedp.Call(p.tab, devtools.GetNavigationHistory, cdp.Empty{})
	p.must(err)
	for _, entry := range history.Entries {
		if strings.Contains(entry.URL+p.stored(), token) {
			t.Errorf("the token is in %s, or in\n%s", entry.URL, p.stored())
		}
	}
	p.do(chromedp.Reload())
	p.opened("codex.jsonl")
	visitAt(t, address).opened("codex.jsonl")

	other = newTab(browser, t, address)
	other.load()
	other.sees(alert.withText("admits one browser, and has been used"))
	if strings.Contains(evaluate[string](other, "document.body.innerText"), "codex.jsonl") {
		t.Error("the second browser was told the file's name")
	}
}

func TestANewAddressOpensInTheTabOfTheLast(t *testing.T) {
	address, stop := serveAt(t, "127.0.0.1:0", sampleCopy(t, "codex.jsonl"))
	p := visitAt(t, address)
	p.opened("codex.jsonl")
	stop()
	address, _ = serveAt(t, strings.Split(address, "/")[2], sampleCopy(t, "overflow.json"))
	ctx, cancel := context.WithTimeout(p.tab, patience)
	defer cancel()
	loads := chromedp.Events(ctx, devtools.LoadEventFired)
	evaluate[string](p, `location.href = "`+address+`"`)
	for _, err := range loads {
		p.must(err)
		break
	}
	p.opened("overflow.json")
	if hash := evaluate[string](p, "location.hash"); hash != "" {
		t.Errorf("the address ends in %s", hash)
	}
}
