//go:build !js

package e2e_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	devtools "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"carryover/app/internal/site"
)

// patience only bounds a hang, so it is far above what any step takes.
const patience = 90 * time.Second

// page is one tab on its own server. Its methods act as a user would.
type page struct {
	*testing.T
	tab         context.Context
	origin      string
	releaseWasm func()
	endpoint    atomic.Value // the origin of a test's model, which the page may ask
	asked       atomic.Int32 // how often the page has asked before it was left
	staying     atomic.Bool  // the answer to that
}

// newTab opens an empty tab, in the browser that has the given one.
func newTab(sibling context.Context, t *testing.T, origin string) *page {
	tab, closeTab := chromedp.NewContext(sibling)
	t.Cleanup(closeTab)
	p := &page{T: t, tab: tab, origin: origin}
	p.must(chromedp.Do(tab, chromedp.EmulateViewport(1440, 900)))
	call(p, devtools.AddScriptToEvaluateOnNewDocument, devtools.AddScriptToEvaluateOnNewDocumentParams{Source: locateScript})
	dialogs := chromedp.Events(tab, devtools.JavascriptDialogOpening)
	go func() {
		for _, err := range dialogs {
			if err == nil {
				p.asked.Add(1)
				answer := devtools.HandleJavaScriptDialogParams{Accept: !p.staying.Load()}
				_, _ = chromedp.Call(tab, devtools.HandleJavaScriptDialog, answer) // or it has gone
			}
		}
	}()
	return p
}

// visit opens the site, and waits until its WebAssembly has started.
func visit(t *testing.T) *page {
	p := visitBeforeWasm(t)
	p.releaseWasm()
	p.sees(started)
	return p
}

func withSample(t *testing.T, name string) *page {
	p := visit(t)
	p.open(sample(name))
	return p
}

// visitBeforeWasm opens the site, holding back the WebAssembly until releaseWasm.
// The test fails if the page logs an error, or asks another origin for anything.
func visitBeforeWasm(t *testing.T) *page { return visitBeforeWasmIn(firstTab, t) }

// visitBeforeWasmIn does so in the browser that has the given tab.
func visitBeforeWasmIn(sibling context.Context, t *testing.T) *page {
	handler, err := site.Handler()
	if err != nil {
		t.Fatal(err)
	}
	released := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".wasm") {
			<-released
		}
		handler.ServeHTTP(w, r)
	}))
	var watchers sync.WaitGroup
	t.Cleanup(server.Close)
	t.Cleanup(watchers.Wait) // which end with the tab
	p := newTab(sibling, t, server.URL)
	p.releaseWasm = sync.OnceFunc(func() { close(released) })
	t.Cleanup(p.releaseWasm)

	messages, requests := chromedp.Console(p.tab), chromedp.Events(p.tab, network.RequestWillBeSent)
	watchers.Go(func() {
		for message, err := range messages {
			if err == nil && !p.mayLog(fmt.Sprint(message)) {
				t.Errorf("the page logged: %s", message)
			}
		}
	})
	watchers.Go(func() {
		for sent, err := range requests {
			if err == nil && !p.mayAsk(sent.Request.URL, sent.RedirectResponse != nil) {
				t.Errorf("the page asked for %s", sent.Request.URL)
			}
		}
	})
	p.do(chromedp.Navigate(server.URL))
	return p
}

// mayLog allows the error statuses of a test's model, which the browser itself logs.
func (p *page) mayLog(message string) bool {
	return p.endpoint.Load() != nil && strings.Contains(message, "responded with a status of 4")
}

func (p *page) mayAsk(url string, redirected bool) bool {
	// A redirect is announced even where it is not followed.
	if model, set := p.endpoint.Load().(string); set && (strings.HasPrefix(url, model+"/") || redirected) {
		return true
	}
	return strings.HasPrefix(strings.TrimPrefix(url, "blob:"), p.origin+"/")
}

// visitAt opens the site on a server of the test's own.
func visitAt(t *testing.T, address string) *page {
	p := newTab(firstTab, t, address)
	p.load()
	return p
}

func (p *page) load() {
	p.Helper()
	p.do(chromedp.Navigate(p.origin))
	p.sees(started)
}

func (p *page) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func get[T any](p *page, action chromedp.Action[T]) T {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.tab, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	p.must(err)
	return value
}

func (p *page) do(actions ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	get(p, chromedp.Steps(actions...))
}

func call[P, R any](p *page, command cdp.Command[P, R], params P) {
	p.Helper()
	_, err := chromedp.Call(p.tab, command, params)
	p.must(err)
}

func evaluate[T any](p *page, expression string) T {
	p.Helper()
	return get(p, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}
