//go:build !js

package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
)

// timings are the milliseconds that repeats of one task took.
type timings []float64

func (t timings) median() float64 {
	sorted := slices.Sorted(slices.Values(t))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// String gives the range with the median, since it shows how noisy the run was.
func (t timings) String() string {
	return fmt.Sprintf("%.0f ms (%.0f to %.0f)", t.median(), slices.Min(t), slices.Max(t))
}

// plain is the same without a unit.
func (t timings) plain() string { return strings.Replace(t.String(), " ms", "", 1) }

// printTable aligns rows whose cells are separated by tabs.
func printTable(rows []string) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	if _, err := fmt.Fprint(table, strings.Join(rows, "\n")+"\n\n"); err != nil {
		return err
	}
	return table.Flush()
}
