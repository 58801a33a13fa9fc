//go:build !js

package e2e_test

import (
	"context"
	"os"
	"testing"
	"testing/fstest"

	"github.com/chromedp/chromedp"

	"carryover/app/internal/chromium"
)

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
	p.tap(".views button", "Replay")
	p.replayed()
	p.tap(".views button", "Findings")
	p.sees(".findings h2", "")
}
