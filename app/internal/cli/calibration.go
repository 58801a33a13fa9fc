//go:build !js

package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"carryover/core/view"
)

type calibrationCommand struct {
	Files []string `arg:"" name:"file" help:"Transcripts that record their usage."`
}

func (c *calibrationCommand) Run(term *terminal) error {
	var out strings.Builder
	var misses []float64
	out.WriteString("  error  9 in 10  requests  overhead  ratio  file\n")
	for _, path := range c.Files {
		session, err := term.files.Open(path)
		if err != nil {
			return inFile(path, err)
		}
		overview := session.Overview()
		fit, miss, high := overview.Calibration, "too few", ""
		if fit.Error != nil {
			misses, miss = append(misses, 100**fit.Error), fmt.Sprintf("%.2f%%", 100**fit.Error)
			high = fmt.Sprintf("%.2f%%", 100**fit.HighError)
		}
		fmt.Fprintf(&out, "%7s  %7s  %8d  %8s  %5.2f  %s\n",
			miss, high, overview.Counts.Requests, view.Number(fit.Overhead), fit.Ratio, filepath.Base(path))
	}
	if len(misses) == 0 {
		return errors.New("none of these files records the usage of at least six requests")
	}
	slices.Sort(misses)
	last := len(misses) - 1
	fmt.Fprintf(&out, "\nMedian error over the hidden half: %.2f%% for the typical file, %.2f%% for the worst, of %s.\n",
		(misses[last/2]+misses[(last+1)/2])/2, misses[last], view.Plural(len(misses), "file"))
	return term.print(out.String())
}
