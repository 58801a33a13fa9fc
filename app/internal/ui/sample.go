package ui

import (
	"maps"
	"slices"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/core/view"
	"carryover/samples"
)

// showOff gives a sample the view, window and columns that it was written for.
// A user's file of the same name is a File, which unlike a fetched Blob has a name.
func (d *desk) showOff(src source) {
	at := slices.IndexFunc(samples.All, func(s samples.Sample) bool { return s.File == src.Name })
	if at < 0 || !src.isFetched() {
		return
	}
	sample, strategies := samples.All[at], d.opened.Catalog.Strategies
	d.view, d.cut.Window = sample.View, sample.Window
	if len(sample.Columns) == 0 {
		return
	}
	d.columns, d.showcase = nil, true
	for _, column := range sample.Columns {
		strategy := strategies[slices.IndexFunc(strategies, func(s view.Strategy) bool { return s.ID == column.Strategy })]
		d.addColumn(strategy, strategy.Presets[0].ID)
		maps.Copy(d.columns[len(d.columns)-1].Choice.Set, column.Set)
	}
	d.tab = d.columns[0].Key
}

func (src source) isFetched() bool {
	return len(src.blobs) == 1 && app.ValueOf(src.blobs[0]).Get("name").IsUndefined()
}
