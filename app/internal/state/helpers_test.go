//go:build !js

package state_test

import (
	"fmt"
	"slices"
	"strings"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/app/internal/state/statetest"
	"carryover/core/view"
)

func give(p *page, name, text string) {
	p.Opener.Open(statetest.File(name, text))
	p.Settle()
}

// Rows for claudeSession.
const (
	reply    = `"type":"assistant","message":{"id":"ID","role":"assistant","content":[{"type":"text","text":"Done."}]}`
	boundary = `"type":"system","subtype":"compact_boundary"`
)

func prompt(text string) string {
	return fmt.Sprintf(`"type":"user","message":{"role":"user","content":%q}`, text)
}

func summary(text string) string { return `"isCompactSummary":true,` + prompt(text) }

func claudeSession(rows ...string) string {
	var session strings.Builder
	for i, row := range rows {
		row = strings.Replace(row, `"ID"`, fmt.Sprintf(`"m%d"`, i), 1)
		fmt.Fprintf(&session, `{"uuid":"u%d","parentUuid":"u%d","sessionId":"s","cwd":"/srv/orchard",%s}`+"\n", i+1, i, row)
	}
	return strings.Replace(session.String(), `"u0"`, "null", 1)
}

func openStuck(p *page, name string) { give(p, name, p.Sample("../core/testdata/cases/stuck/"+name)) }

func addColumn(p *page, id string) *state.Column {
	all := p.Transcript.Catalog.Strategies
	p.Columns.Add(all[slices.IndexFunc(all, func(s view.Strategy) bool { return s.ID == id })])
	p.Settle()
	return p.Column(id)
}

// mark pins or drops the first item of the transcript that has a text.
func mark(p *page, text string, mark state.Mark) {
	p.Rows.SetFind(text)
	p.Settle()
	first := p.Columns.All[0]
	rows := first.Shown().Rows.Rows
	p.Selection.Select(first.Key, rows[slices.IndexFunc(rows, func(row protocol.Row) bool { return row.Item >= 0 })].Item)
	p.Settle()
	p.Pins.Toggle(*p.Screen.Pinnable, mark)
	p.Rows.SetFind("")
	p.Settle()
}

// continued is what Continue saves.
func continued(p *page) string {
	p.Continue.Save()
	p.Settle()
	return p.Downloads[len(p.Downloads)-1].Text
}
