//go:build !js

package e2e_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	devtools "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"carryover/app/internal/chromium"
)

const canary = "xyzzy"

// stored is the page's addresses, its title, and everything in its storage but the bodies of the site's own files.
func (p *page) stored() string {
	return evaluate[string](p, `(async () => {
		const kept = [];
		for (const name of await caches.keys()) for (const request of await (await caches.open(name)).keys()) kept.push(request.url);
		for await (const name of (await navigator.storage.getDirectory()).keys()) kept.push("a stored file: " + name);
		for (const { name } of await indexedDB.databases()) kept.push("a database: " + name);
		const storage = JSON.stringify([localStorage, sessionStorage, history.state]);
		return [location.href, name, document.title, document.cookie, storage, ...kept, ""].join("\n");
	})()`)
}

// elsewhere is a second origin, which no request may reach.
func elsewhere(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("another origin was asked for %s", r.URL)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// withMarkup is a sample with markup at the start of every field that a view might show.
func withMarkup(t *testing.T, name, markup string) string {
	quoted, _ := json.Marshal(markup)
	text := contentOf(t, sample(name))
	const fields = "text content output name tool title description file_path filePath command " +
		"model modelID cwd directory version cli_version gitBranch"
	for _, field := range strings.Fields(fields) {
		for _, key := range []string{`"` + field + `":"`, `"` + field + `": "`} {
			text = strings.ReplaceAll(text, key, key+string(quoted[1:len(quoted)-1]))
		}
	}
	return fileWith(t, `'"><img class=planted src=`+canary+` onerror=ran=1>`+name, text)
}

// planted is whatever the tests' markup has brought to life, shown or hidden.
const planted = `[...document.body.querySelectorAll(
	".planted, script, iframe, a[href*=javascript], a[href*='127.0.0.1'], img:not([src='icon.svg']), [onerror]"
)].map(e => e.outerHTML).join() + (window.ran ?? "")`

func TestMarkupInATranscriptStaysText(t *testing.T) {
	const script = "<script>window.ran=1</script>"
	p := visit(t)
	markup := fmt.Sprintf("**bold** <img src=%[1]s/a.png onerror='window.ran=1'> ![x](%[1]s/b.png) [y](javascript:window.ran=1) %[2]s",
		p.origin, script)
	p.open(fileWith(t, "<b>name.json", fmt.Sprintf(`[{"role":"user","content":%[1]q},{"role":"assistant","content":%[1]q}]`, markup)))
	p.click(largestItem)
	p.sees(role("strong").withText("bold").in(itemContent))
	for _, tab := range []string{"Before and after", "Source", "Tokens", "Text"} {
		p.click(itemTabs.named(tab))
		p.settle()
		p.sees(itemContent.withText(script))
		live := on[int](p, role("main"), `e => e.querySelectorAll("img, script, a").length`) +
			on[int](p, fileName, `e => e.querySelectorAll("b").length`)
		if live > 0 || evaluate[bool](p, `"ran" in window`) {
			t.Errorf("%s: the markup came alive, with %d elements", tab, live)
		}
	}
}

// The policy is switched off here, so that it cannot hide a fault in the escaping.
func TestMarkupStaysTextInEveryViewAndNothingIsStored(t *testing.T) {
	markup := fmt.Sprintf(`%[2]s '"></pre></svg><img class=planted src=%[1]s/a onerror=ran=1><script class=planted>ran=1</script>`+
		`<a class=planted href=javascript:ran=1>a</a> [b](javascript:ran=1) ![c](%[1]s/c) <%[1]s/d> `, elsewhere(t), canary)
	p := visit(t)
	call(p, devtools.SetBypassCSP, devtools.SetBypassCSPParams{Enabled: true})
	p.load()
	var paths []string
	for _, name := range []string{"claude-code.jsonl", "codex.jsonl", "opencode.json"} {
		paths = append(paths, p.absolute(withMarkup(t, name, markup)))
	}
	shown := 0
	p.tour(paths, func(stop string) {
		if found := evaluate[string](p, planted); found != "" {
			t.Errorf("%s holds %.300s", stop, found)
		}
		if evaluate[bool](p, `document.body.innerText.includes("<img class=planted")`) {
			shown++
		}
	})
	if shown == 0 {
		t.Error("the markup was never on screen")
	}
	p.keptWhole()
	stored := p.stored()
	if strings.Contains(stored, canary) || strings.Contains(stored, "a database") || strings.Contains(stored, "a stored file") {
		t.Errorf("the browser holds\n%s", stored)
	}
}

func TestThePolicyHoldsOnAStaticHost(t *testing.T) {
	p := visitAt(t, newHost(t, *siteFolder).URL+subPath)
	evaluate[chromedp.Void](p, fmt.Sprintf(`{
		window.refused = new Set();
		addEventListener("securitypolicyviolation", ({ effectiveDirective }) => refused.add(effectiveDirective));
		document.body.append(document.createRange().createContextualFragment(
			'<img src="%[1]s" onerror="ran=1"><script>ran=1</script><script src="%[1]s"></script>' +
			'<iframe src="%[1]s"></iframe><link rel=stylesheet href="%[1]s">'));
	}`, elsewhere(t)))
	p.waitFor(`["img-src", "script-src-attr", "script-src-elem", "frame-src", "style-src-elem"].every(rule => refused.has(rule))`)
	if evaluate[bool](p, `"ran" in window`) {
		t.Error("an inline script ran")
	}
}

// blockingSiteData starts a browser that is set not to let sites save data.
func blockingSiteData(t *testing.T) context.Context {
	t.Helper()
	profile := t.TempDir()
	if err := os.CopyFS(profile, fstest.MapFS{
		"Default/Preferences": {Data: []byte(`{"profile":{"default_content_setting_values":{"cookies":2}}}`)},
	}); err != nil {
		t.Fatal(err)
	}
	tab, stop, err := chromium.Start(context.Background(), chromedp.UserDataDir(profile))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = chromedp.Cancel(tab) // an orderly exit, so that nothing writes to the profile while it is removed
		stop()
	})
	return tab
}

func TestThePageWorksWithSiteDataBlocked(t *testing.T) {
	p := visitBeforeWasmIn(blockingSiteData(t), t)
	if got := evaluate[string](p, `caches.keys().then(() => "allowed", refusal => refusal.name)`); got != "SecurityError" {
		t.Fatalf("the browser does not block site data: %s", got)
	}
	p.releaseWasm()
	path := sample("codex.jsonl")
	p.open(path)
	p.downloads("codex", path)
	p.showTokens()
	p.tap(views.named("Replay"))
	p.replayed()
	p.tap(views.named("Findings"))
	p.sees(role("heading").in(checks))
}

func TestThePageShowsACredentialThatItsRemindersAndReportsMask(t *testing.T) {
	p, _ := withKey(t)
	p.sees(role("button").withText("Try " + githubKey).in(group("Largest items")))

	p.showView("Forgotten")
	p.sees(text("Never push without " + githubKey).first())
	p.isMasked("the reminder", p.copyBy("Copy reminder", lossesView))

	p.showView("Replay")
	p.replayed()
	p.click(field("Quote what was lost"))
	p.isMasked("the report", p.copiedReport())
}
