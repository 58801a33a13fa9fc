//go:build !js

package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"

	"github.com/chromedp/chromedp"

	"carryover/app/internal/site"
)

// measureVisit adds up what a first visit fetches until a sample's columns show.
func measureVisit(browser context.Context, _ config) error {
	handler, err := site.Handler()
	if err != nil {
		return err
	}
	var lock sync.Mutex
	fetched := map[string]bool{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		lock.Lock()
		fetched[r.URL.Path] = true
		lock.Unlock()
		handler.ServeHTTP(w, r)
	}))
	defer server.Close()
	tab, closeTab := chromedp.NewContext(browser)
	defer closeTab()
	if err := chromedp.Do(tab, chromedp.Navigate(server.URL)); err != nil {
		return err
	}
	if _, err := evaluate[bool](tab, `(async () => {
		document.querySelector("[data-sample]").click();
		while (!document.querySelector("[data-strategy][aria-busy=false]")) await new Promise(done => setTimeout(done, 10));
		return true;
	})()`); err != nil {
		return err
	}
	lock.Lock()
	paths := slices.Sorted(maps.Keys(fetched))
	lock.Unlock()

	rows, total := []string{"file\tgzipped"}, 0
	for _, path := range paths {
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, httptest.NewRequest(http.MethodGet, server.URL+path, nil))
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		_, _ = packer.Write(response.Body.Bytes()) // a buffer takes everything
		_ = packer.Close()
		if total += packed.Len(); packed.Len() > 20_000 {
			rows = append(rows, fmt.Sprintf("%s\t%.2f MB", path, float64(packed.Len())/1e6))
		}
	}
	return printTable(append(rows, fmt.Sprintf("all %d files\t%.2f MB", len(paths), float64(total)/1e6)))
}
