//go:build !js

package statetest

import "carryover/app/internal/state"

// Tab is the part of a Browser that outlasts a reload.
type Tab struct {
	Entries []state.Place // of its history
	Storage string
	entry   int
}

// Visit adds to Entries, or replaces the present one.
func (t *Tab) Visit(place state.Place, replace bool) {
	if replace && len(t.Entries) > 0 {
		t.Entries[t.entry] = place
		return
	}
	t.Entries = append(t.Entries[:min(len(t.Entries), t.entry+1)], place)
	t.entry = len(t.Entries) - 1
}

// Store sets Storage.
func (t *Tab) Store(value string) { t.Storage = value }

// Stored reads it.
func (t *Tab) Stored() string { return t.Storage }

// Go presses Back, for a negative number of entries, or Forward, and settles.
func (p *Page) Go(entries int) {
	p.entry += entries
	p.History.GoTo(p.Entries[p.entry])
	p.Settle()
}

// Reload returns the page that takes this one's place in its tab.
func (p *Page) Reload() *Page {
	next := New(p.T)
	next.Tab = p.Tab
	next.Settle()
	return next
}
