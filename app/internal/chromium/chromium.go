//go:build !js

// Package chromium starts a headless browser for tests and benchmarks.
package chromium

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/chromedp/chromedp"
)

var usualExecutables = []string{
	"chromium",
	"chromium-browser",
	"google-chrome",
	"/Applications/Chromium.app/Contents/MacOS/Chromium",
	"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
}

// Start launches the browser named by $CHROMIUM, or else the first one found,
// with an empty profile unless extra names one. It returns a chromedp context for the
// first tab and a function that stops the browser, which also stops when ctx ends.
func Start(ctx context.Context, extra ...chromedp.ExecAllocatorOption) (context.Context, context.CancelFunc, error) {
	executable, err := find()
	if err != nil {
		return nil, nil, err
	}
	// The defaults already cover headless, first run, sync and background networking.
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(executable),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // as root it will not start sandboxed
	)
	allocator, stopAllocator := chromedp.NewExecAllocator(ctx, append(options, extra...)...)
	tab, closeTab := chromedp.NewContext(allocator)
	stop := func() {
		closeTab()
		stopAllocator()
	}
	// The browser lives as long as the context of its first action, so run that
	// here, before a caller can put a timeout on it.
	if err := chromedp.Do(tab); err != nil {
		stop()
		return nil, nil, fmt.Errorf("start %s: %w", executable, err)
	}
	return tab, stop, nil
}

func find() (string, error) {
	if name := os.Getenv("CHROMIUM"); name != "" {
		path, err := exec.LookPath(name)
		if err != nil {
			return "", fmt.Errorf("find the browser named by $CHROMIUM: %w", err)
		}
		return path, nil
	}
	for _, name := range usualExecutables {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("no Chromium or Chrome found: run `sudo apt-get install chromium` (Debian) " +
		"or `brew install --cask google-chrome` (macOS), or set $CHROMIUM to a browser's path")
}
