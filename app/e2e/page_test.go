//go:build !js

package e2e_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/input"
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
}

// visit opens the site, and waits until its WebAssembly has started.
func visit(t *testing.T) *page {
	p := visitBeforeWasm(t)
	p.releaseWasm()
	p.waitFor(`document.body.classList.contains("ready")`)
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
	tab, closeTab := chromedp.NewContext(sibling)
	p := &page{T: t, tab: tab, origin: server.URL, releaseWasm: sync.OnceFunc(func() { close(released) })}
	var watchers sync.WaitGroup
	t.Cleanup(func() {
		p.releaseWasm()
		closeTab()
		watchers.Wait()
		server.Close()
	})
	p.must(chromedp.Do(tab, chromedp.EmulateViewport(1440, 900)))
	messages, requests := chromedp.Console(tab), chromedp.Events(tab, network.RequestWillBeSent)
	watchers.Go(func() {
		for message, err := range messages {
			// The browser itself logs each error status of a test's model.
			if err == nil && (p.endpoint.Load() == nil || !strings.Contains(fmt.Sprint(message), "responded with a status of 4")) {
				t.Errorf("the page logged: %s", message)
			}
		}
	})
	watchers.Go(func() {
		for sent, err := range requests {
			if origin, set := p.endpoint.Load().(string); err == nil && set && (strings.HasPrefix(sent.Request.URL, origin+"/") || sent.RedirectResponse != nil) {
				continue // a redirect is announced even where it is not followed
			}
			if err == nil && !strings.HasPrefix(strings.TrimPrefix(sent.Request.URL, "blob:"), server.URL+"/") {
				t.Errorf("the page asked for %s", sent.Request.URL)
			}
		}
	})
	p.do(chromedp.Navigate(server.URL))
	return p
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

func call[P any](p *page, command cdp.Command[P, cdp.Empty], params P) {
	p.Helper()
	_, err := chromedp.Call(p.tab, command, params)
	p.must(err)
}

func evaluate[T any](p *page, expression string) T {
	p.Helper()
	return get(p, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// await waits until an expression is truthy, and returns its value.
func await[T any](p *page, expression string) T {
	p.Helper()
	value, err := chromedp.Run(p.tab, chromedp.Poll[T](expression, chromedp.WithPollingTimeout(patience)))
	if err != nil {
		p.Fatalf("waiting for %s: %v\nThe page shows:\n%.3000s", expression, err, evaluate[string](p, "document.body.innerText"))
	}
	return value
}

func (p *page) waitFor(condition string) {
	p.Helper()
	await[bool](p, "!!("+condition+")")
}

// showing is the expression for a visible element that matches and holds the text.
func showing(selector, text string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(%q)].find(e => e.checkVisibility() && (e.ariaLabel + e.innerText).includes(%q))`, selector, text)
}

func (p *page) sees(selector, text string) {
	p.Helper()
	p.waitFor(showing(selector, text))
}

// onElement waits for an element and calls a function on it, in one step, so that no redraw can come between.
func onElement[T any](p *page, selector, text, function string) T {
	p.Helper()
	return await[[1]T](p, fmt.Sprintf("(found => found && [(%s)(found)])(%s)", function, showing(selector, text)))[0]
}

func (p *page) text(selector string) string {
	p.Helper()
	return onElement[string](p, selector, "", "e => e.innerText")
}

func (p *page) count(selector string) int {
	p.Helper()
	return evaluate[int](p, fmt.Sprintf("document.querySelectorAll(%q).length", selector))
}

func (p *page) press(keys string) {
	p.Helper()
	p.do(chromedp.KeyEvent(keys))
}

// enter replaces the text of a field, and presses Enter.
func (p *page) enter(selector, text string) {
	p.Helper()
	p.click(selector, "")
	evaluate[chromedp.Void](p, "document.activeElement.select()")
	p.press(text + "\r")
}

// settle waits until every column shows its result.
func (p *page) settle() {
	p.Helper()
	evaluate[chromedp.Void](p, `new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done, 30))))`)
	p.waitFor(`document.querySelector("[data-strategy]") && !document.querySelector("[data-strategy]:not([aria-busy=false])")`)
}

func (p *page) opened(name string) {
	p.Helper()
	p.sees(".top h1", name)
	p.settle()
}

func (p *page) absolute(path string) string {
	p.Helper()
	path, err := filepath.Abs(path)
	p.must(err)
	return path
}

func (p *page) choose(picker string, paths ...string) {
	p.Helper()
	p.do(chromedp.SetUploadFiles(chromedp.CSS("input[data-"+picker+"]"), paths))
}

func (p *page) pick(path string) {
	p.Helper()
	p.choose("open", p.absolute(path))
}

// pickByButton presses the first screen's button, and answers the dialog that it opens.
func (p *page) pickByButton(path string) {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.tab, patience)
	defer cancel()
	call(p, devtools.SetInterceptFileChooserDialog, devtools.SetInterceptFileChooserDialogParams{Enabled: true})
	dialogs := chromedp.Events(ctx, devtools.FileChooserOpened)
	p.click(".intake button", "Choose a file")
	for dialog, err := range dialogs {
		p.must(err)
		call(p, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: []string{p.absolute(path)}, BackendNodeID: dialog.BackendNodeID})
		return
	}
	p.Fatal("no file dialog opened")
}

func (p *page) drop(path string) {
	p.Helper()
	data := &input.DragData{Items: []*input.DragDataItem{}, Files: []string{p.absolute(path)}, DragOperationsMask: 1}
	for _, phase := range []input.DispatchDragEventType{input.DispatchDragEventTypeDragEnter, input.DispatchDragEventTypeDragOver, input.DispatchDragEventTypeDrop} {
		call(p, input.DispatchDragEvent, input.DispatchDragEventParams{Type: phase, X: 200, Y: 300, Data: data})
	}
}

func (p *page) open(path string) {
	p.Helper()
	p.drop(path)
	p.opened(filepath.Base(path))
}

func (p *page) allowClipboard() {
	p.Helper()
	for _, name := range []string{"clipboard-read", "clipboard-write"} {
		_, err := chromedp.CallBrowser(p.tab, browser.SetPermission, browser.SetPermissionParams{
			Permission: &browser.PermissionDescriptor{Name: name}, Setting: browser.PermissionSettingGranted, Origin: p.origin,
		})
		p.must(err)
	}
}

// paste goes through the real clipboard, into the Transcript box.
func (p *page) paste(text string) {
	p.Helper()
	p.allowClipboard()
	p.click("#transcript", "")
	p.do(chromedp.SetValue(chromedp.CSS("#transcript"), ""))
	get(p, chromedp.PollFunction[bool]("text => navigator.clipboard.writeText(text).then(() => true)", chromedp.WithPollingArgs(text)))
	call(p, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Commands: []string{"paste"}})
}

func column(strategy string) string { return "[data-strategy=" + strategy + "] " }

// download presses a column's Download button, and returns the saved file's path.
func (p *page) download(strategy string) string {
	p.Helper()
	return p.saveBy(column(strategy)+"footer button", "Download")
}

// downloads checks that a column saves what the command prints for the same choices.
func (p *page) downloads(strategy, path string, flags ...string) {
	p.Helper()
	p.settle()
	want := carryover(p.T, append([]string{"compact", "--strategy", strategy, path}, flags...)...)
	if got := contentOf(p.T, p.download(strategy)); got != want {
		p.Errorf("%s by %s %v: the page saved %d bytes that differ from the command's %d", path, strategy, flags, len(got), len(want))
	}
}

// saveBy clicks a control, and returns the path of the file that it saves.
func (p *page) saveBy(selector, text string) string {
	p.Helper()
	folder := p.TempDir()
	ctx, cancel := context.WithTimeout(p.tab, patience)
	defer cancel()
	_, err := chromedp.CallBrowser(ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: folder, EventsEnabled: new(true),
	})
	p.must(err)
	progress := chromedp.BrowserEvents(ctx, browser.DownloadProgress)
	p.click(selector, text)
	for event, err := range progress {
		p.must(err)
		if event.State == browser.DownloadProgressStateCompleted {
			return event.FilePath
		}
	}
	p.Fatal("no file was saved")
	return ""
}

func (p *page) chooseFormat(strategy, name string) {
	p.Helper()
	p.click(column(strategy)+"footer summary", "Format:")
	p.click(column(strategy)+"footer .option strong", name)
	p.sees(column(strategy)+"footer summary", "Format: "+name)
	p.settle()
}
