//go:build !js

package main

import (
	"context"
	"embed"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/chromedp/chromedp"

	"carryover/app/internal/site"
)

//go:embed page
var pages embed.FS

// requireAssets names a missing file, which the browser would only report as a
// failed import.
func requireAssets(cfg config, names ...string) error {
	for _, name := range names {
		if _, err := os.Stat(filepath.Join(cfg.assets, name)); err != nil {
			return fmt.Errorf("%w: run `make bench`", err)
		}
	}
	return nil
}

// openPage shows page/NAME in the tab, from a loopback server that also holds
// the assets folder under /assets/, the site under /site/ and data under /data/.
func openPage(tab context.Context, cfg config, name string, data map[string][]byte) (stop func(), err error) {
	mux := http.NewServeMux()
	mux.Handle("GET /page/", http.FileServerFS(pages))
	mux.Handle("GET /assets/", http.StripPrefix("/assets", http.FileServer(http.Dir(cfg.assets))))
	app, err := site.Handler()
	if err != nil {
		return nil, err
	}
	mux.Handle("GET /site/", http.StripPrefix("/site", app))
	for file, content := range data {
		mux.HandleFunc("GET /data/"+file, func(w http.ResponseWriter, _ *http.Request) {
			_, _ = w.Write(content) // the page reports a broken download
		})
	}
	server := httptest.NewServer(mux)
	if err := chromedp.Do(tab, chromedp.Navigate(server.URL+"/page/"+name)); err != nil {
		server.Close()
		return nil, err
	}
	return server.Close, nil
}

// evaluate returns the value of a JavaScript expression, awaited.
func evaluate[T any](tab context.Context, expression string) (T, error) {
	return chromedp.Run(tab, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// timeRounds repeats an expression that gives the milliseconds of the peer, then of the site.
func timeRounds(tab context.Context, cfg config, round string) (peer, ours timings, err error) {
	for range cfg.repeats {
		both, err := evaluate[[2]float64](tab, round)
		if err != nil {
			return nil, nil, err
		}
		peer, ours = append(peer, both[0]), append(ours, both[1])
	}
	return peer, ours, nil
}
