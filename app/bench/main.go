//go:build !js

// Command bench times Carryover against its peers in one run of headless
// Chromium. Run it with `make bench`, which builds and installs what it serves.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/chromedp"

	"carryover/app/internal/chromium"
)

type config struct {
	corpus  string // folder of transcripts
	assets  string // folder of built and installed files
	repeats int
	only    string // part of a measure's name
}

func (c config) binary() string { return filepath.Join(c.assets, "../carryover") }

// repeatsAt is how often a session of size bytes is measured: the largest less often, as they take long.
func (c config) repeatsAt(size int) int { return min(c.repeats, 750e6/size) }

// A measure is one benchmark. It serves its own page, drives the browser's tab
// and prints its results.
type measure struct {
	name string
	run  func(tab context.Context, cfg config) error
}

var measures = []measure{
	{"Counting tokens", measureCounting},
	{"Opening a file", measureOpening},
	{"A large session", measureLarge},
	{"The commands", measureCommands},
	{"A first visit", measureVisit},
	{"Listing a folder", measureListing},
	{"A hook", measureHook},
}

const measureTimeout = 10 * time.Minute

func main() {
	var cfg config
	flag.StringVar(&cfg.corpus, "corpus", "../shared/corpus", "`folder` of transcripts")
	flag.StringVar(&cfg.assets, "assets", "build/out/bench", "`folder` that make bench fills")
	flag.IntVar(&cfg.repeats, "repeats", 9, "timed runs of each contender")
	flag.StringVar(&cfg.only, "only", "", "run only the measures whose name holds this `text`")
	flag.Parse()
	if err := run(cfg); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(cfg config) error {
	if cfg.repeats < 1 {
		return errors.New("-repeats must be at least 1")
	}
	ctx, stopListening := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stopListening()
	tab, stopBrowser, err := chromium.Start(ctx)
	if err != nil {
		return err
	}
	defer stopBrowser()

	browser, err := chromedp.Run(tab, chromedp.Evaluate[string](`navigator.userAgent.match(/\w*Chrome\/\d+/)[0]`))
	if err != nil {
		return err
	}
	for _, m := range measures {
		if !strings.Contains(m.name, cfg.only) {
			continue
		}
		fmt.Printf("%s (%s)\n\n", m.name, browser)
		limited, cancel := context.WithTimeout(tab, measureTimeout)
		err := m.run(limited, cfg)
		cancel()
		if err != nil {
			return fmt.Errorf("%s: %w", m.name, err)
		}
	}
	return nil
}
