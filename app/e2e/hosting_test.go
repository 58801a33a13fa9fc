//go:build !js

package e2e_test

import (
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	devtools "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"carryover/app/internal/site/release"
)

// `make test-dist` points these at what it has unpacked and installed.
var (
	siteFolder = flag.String("site", root+"/build/out/site", "the static site to host")
	binary     = flag.String("binary", root+"/build/out/carryover", "the command to serve with")
)

const subPath = "/tools/carry%20over/"

// host is a plain file server: it sends no policy, and does not know WebAssembly's type.
type host struct {
	*httptest.Server
	folder atomic.Value
	down   atomic.Bool
	extras atomic.Int32 // requests for the token view
}

func newHost(t *testing.T, folder string) *host {
	h := &host{}
	h.folder.Store(folder)
	h.Server = httptest.NewServer(http.StripPrefix("/tools/carry over", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if h.down.Load() {
			http.Error(w, "down", http.StatusServiceUnavailable)
			return
		}
		if strings.HasSuffix(r.URL.Path, ".wasm") {
			w.Header().Set("Content-Type", "application/octet-stream")
		}
		if strings.Contains(r.URL.Path, "cl100k") {
			h.extras.Add(1)
		}
		http.FileServer(http.Dir(h.folder.Load().(string))).ServeHTTP(w, r)
	})))
	t.Cleanup(h.Close)
	return h
}

func (p *page) keptWhole() {
	p.Helper()
	p.waitFor(`navigator.serviceWorker.controller && !(await navigator.serviceWorker.ready).installing &&
		(await Promise.all(["carryover.wasm", "cl100k_base.bin", "samples/opencode.json"].map(file => caches.match(file)))).every(Boolean)`)
}

func TestAPlainServerHostsTheSiteAndOneVisitIsEnough(t *testing.T) {
	h := newHost(t, *siteFolder)
	p := visitAt(t, h.URL+subPath)
	p.waitFor("navigator.serviceWorker.controller")
	if h.extras.Load() > 0 {
		t.Error("the token view was fetched before the first result")
	}
	p.open(sample("codex.jsonl"))
	p.downloads("codex", sample("codex.jsonl"))
	p.keptWhole()

	h.Close()
	call(p, network.ClearBrowserCache, cdp.Empty{})
	p.load()
	p.click(sampleCard("opencode.json"))
	p.opened("opencode.json")
	p.showTokens()
}

func TestANewReleaseReplacesTheOldOneAndLeavesItsTabAlone(t *testing.T) {
	parts, next := t.TempDir(), t.TempDir()
	if err := os.CopyFS(parts, os.DirFS(root+"/build/out/parts")); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(parts, "news.txt"), []byte("new"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := release.Seal(os.DirFS(parts), next); err != nil {
		t.Fatal(err)
	}
	base := func(p *page) string { return evaluate[string](p, "document.baseURI") }
	h := newHost(t, *siteFolder)
	old := visitAt(t, h.URL+subPath)
	old.open(sample("codex.jsonl"))
	old.keptWhole()
	first := base(old)

	h.folder.Store(next)
	fresh := visitAt(t, h.URL+subPath)
	second := base(fresh)
	if second == first {
		t.Fatal("the next visit got the old release")
	}
	fresh.keptWhole()
	fresh.do(chromedp.Navigate("about:blank")) // or its own timer would delete the old release, a minute later

	call(old, network.ClearBrowserCache, cdp.Empty{})
	call(old, devtools.BringToFront, cdp.Empty{})
	old.showTokens() // which the server no longer has
	if base(old) != first {
		t.Error("the old tab was reloaded")
	}

	h.down.Store(true)
	old.load()
	if base(old) != second {
		t.Error("with the server down, the old release came back")
	}
	old.open(sample("codex.jsonl"))
	old.waitFor(fmt.Sprintf("!(await caches.has(%q))", first))
}

func TestVersionNamesTheCommit(t *testing.T) {
	commit, err := exec.Command("git", "rev-parse", "HEAD").Output()
	if err != nil {
		t.Skip("this test needs a git checkout")
	}
	got, err := exec.Command(*binary, "--version").Output()
	if err != nil || !strings.Contains(string(got), strings.TrimSpace(string(commit))) {
		t.Errorf("got %q (%v), want %s", got, err, commit)
	}
}
