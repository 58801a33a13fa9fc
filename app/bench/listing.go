//go:build !js

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/chromedp/chromedp"
)

const listedFiles = 1000

const listingMethod = `From a folder of %d sessions being chosen until the whole list is painted, in a fresh page that has
been idle for two seconds. The peer only reads the same two ends of each file, all at once.
Median and range of %d runs.

`

// measureListing times the list on a folder of Claude Code's and Codex's files, each repeated.
func measureListing(tab context.Context, cfg config) error {
	rows := []string{"sessions\tread the ends\tCarryover\ttime"}
	for _, agent := range []string{"claude-code", "codex"} {
		peer, ours, err := raceListing(tab, cfg, agent)
		if err != nil {
			return fmt.Errorf("%s: %w", agent, err)
		}
		rows = append(rows, fmt.Sprintf("%s\t%v\t%v\t%.1fx", agent, peer, ours, ours.median()/peer.median()))
	}
	fmt.Printf(listingMethod, listedFiles, cfg.repeats)
	return printTable(rows)
}

func raceListing(tab context.Context, cfg config, agent string) (peer, ours timings, err error) {
	folder, err := os.MkdirTemp("", "sessions")
	if err != nil {
		return nil, nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	if err := fillFolder(folder, filepath.Join(cfg.corpus, agent, "*.jsonl")); err != nil {
		return nil, nil, err
	}
	stop, err := openPage(tab, cfg, "listing.html", nil)
	if err != nil {
		return nil, nil, err
	}
	defer stop()
	if err := chromedp.Do(tab, chromedp.SetUploadFiles(chromedp.CSS("input"), []string{folder})); err != nil {
		return nil, nil, err
	}
	return timeRounds(tab, cfg, fmt.Sprintf("race(%d)", listedFiles))
}

// fillFolder copies each source once, and repeats it by hard links.
func fillFolder(folder, pattern string) error {
	sources, err := filepath.Glob(pattern)
	if len(sources) == 0 {
		return errors.Join(err, fmt.Errorf("no file matches %s", pattern))
	}
	name := func(i int) string { return filepath.Join(folder, fmt.Sprintf("%d.jsonl", i)) }
	for i, source := range sources {
		data, err := os.ReadFile(source)
		if err == nil {
			err = os.WriteFile(name(i), data, 0o600)
		}
		if err != nil {
			return err
		}
	}
	for i := len(sources); i < listedFiles; i++ {
		if err := os.Link(name(i%len(sources)), name(i)); err != nil {
			return err
		}
	}
	return nil
}
