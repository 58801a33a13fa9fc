//go:build !js

package e2e_test

import (
	"context"
	"path/filepath"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/input"
	devtools "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// How files and text get into the page and out of it: by picker, drop, clipboard and download.

func (p *page) absolute(path string) string {
	p.Helper()
	path, err := filepath.Abs(path)
	p.must(err)
	return path
}

// pick gives files to a file input.
func (p *page) pick(picker locator, paths ...string) {
	p.Helper()
	files := make([]string, len(paths))
	for i, path := range paths {
		files[i] = p.absolute(path)
	}
	on[chromedp.Void](p, picker, "e => void (window.picker = e)")
	element := evaluate[*runtime.RemoteObject](p, "window.picker")
	call(p, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: files, ObjectID: element.ObjectID})
}

// pickBy presses a button, and answers the dialog that it opens.
func (p *page) pickBy(control locator, path string) {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.tab, patience)
	defer cancel()
	call(p, devtools.SetInterceptFileChooserDialog, devtools.SetInterceptFileChooserDialogParams{Enabled: true})
	dialogs := chromedp.Events(ctx, devtools.FileChooserOpened)
	p.click(control)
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
	for _, phase := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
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
	p.click(pasteBox)
	on[string](p, pasteBox, `e => e.value = ""`)
	get(p, chromedp.PollFunction[bool]("text => navigator.clipboard.writeText(text).then(() => true)", chromedp.WithPollingArgs(text)))
	call(p, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Commands: []string{"paste"}})
}

// copyBy presses the button of that name, which must then say "Copied", and returns what the clipboard holds.
func (p *page) copyBy(name string, within locator) string {
	p.Helper()
	p.allowClipboard()
	copied := role("button").withText("Copied").in(within)
	p.seesNo(copied) // after an earlier copy
	p.click(button(name).in(within))
	p.sees(copied)
	return evaluate[string](p, "navigator.clipboard.readText()")
}

// download presses a column's Download button, and returns the saved file's path.
func (p *page) download(strategy string) string {
	p.Helper()
	return p.saveBy(button("Download").in(column(strategy)))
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
func (p *page) saveBy(control locator) string {
	p.Helper()
	return p.savedBy(func() { p.click(control) })
}

func (p *page) savedBy(action func()) string {
	p.Helper()
	folder := p.TempDir()
	ctx, cancel := context.WithTimeout(p.tab, patience)
	defer cancel()
	_, err := chromedp.CallBrowser(ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: folder, EventsEnabled: new(true),
	})
	p.must(err)
	events := chromedp.BrowserEvents(ctx, browser.DownloadProgress)
	action()
	for event, err := range events {
		p.must(err)
		if event.State == browser.DownloadProgressStateCompleted {
			return event.FilePath
		}
	}
	p.Fatal("no file was saved")
	return ""
}
