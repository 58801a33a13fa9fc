//go:build !js

package cli

import (
	"fmt"
	"path/filepath"
	"slices"

	"carryover/app/internal/load"
	"carryover/core/view"
)

// comparer replays one file after another, and keeps only their figures.
type comparer struct {
	term    *terminal
	queries []view.ReplayQuery
	bases   []view.Basis
	replays [][]view.Replay
	skipped []view.Skipped
}

// compareAll fails on a file that was named. One that was only found in a folder is skipped.
func compareAll(term *terminal, paths []string, queries []view.ReplayQuery) (view.Comparison, error) {
	c := &comparer{term: term, queries: queries}
	if _, err := view.ParsePrices(queries[0].Prices); err != nil { // which is no file's fault
		return view.Comparison{}, err
	}
	for _, path := range paths {
		if load.IsFolder(path) {
			c.addFolder(path)
		} else if err := c.add(path); err != nil && len(paths) > 1 {
			return view.Comparison{}, inFile(path, err)
		} else if err != nil {
			return view.Comparison{}, err
		}
	}
	if len(c.bases) == 0 {
		return view.Comparison{}, fmt.Errorf("%s holds no session that could be replayed", paths[0])
	}
	comparison := view.NewComparison(c.bases, c.replays)
	comparison.Skipped = c.skipped
	return comparison, nil
}

func (c *comparer) addFolder(root string) {
	paths, skipped := load.Sessions(root)
	files := &c.term.files
	for _, path := range paths {
		known := len(files.maskers)
		if err := c.add(path); err != nil {
			skipped = append(skipped, view.Skipped{File: path, Why: err.Error()})
		} else if !c.queries[0].Quote { // core has masked its name, and its masker would keep it in memory
			files.maskers = slices.Delete(files.maskers, known, len(files.maskers))
		}
	}
	mask := files.maskMessage
	for _, s := range skipped {
		c.term.warn("skipped " + s.File + ": " + s.Why)
		c.skipped = append(c.skipped, view.Skipped{File: mask(filepath.Base(s.File)), Why: mask(s.Why)})
	}
}

func (c *comparer) add(path string) error {
	session, err := c.term.files.openOriginal(path)
	if err != nil {
		return err
	}
	basis, replays, err := session.ReplayAll(c.queries, c.term.progress.report)
	if err != nil {
		return err
	}
	for _, warning := range session.Overview().Warnings {
		c.term.warn(basis.File + ", " + warning)
	}
	c.bases, c.replays = append(c.bases, basis), append(c.replays, replays)
	return nil
}
