//go:build !js

package state_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"carryover/app/internal/state"
	"carryover/app/internal/state/statetest"
	"carryover/core/view"
)

func TestAWrongFieldSaysSoAndSendsNothing(t *testing.T) {
	p := statetest.New(t)
	p.Open("codex.jsonl")
	m := &p.Column("codex").Model
	p.Column("codex").ShowSettings(true)
	p.Column("codex").SetSummariser(view.Model)
	p.Settle()
	statetest.Is(t, m.Unready(), "To send, fill in the address.")
	m.SetName("small")
	for _, c := range []struct {
		field, wrong, right string
		set                 func(string)
	}{
		{state.AddressField, "localhost", "http://localhost:1", func(url string) { m.SetURL(url) }},
		{state.KeyField, "two words", "", m.SetKey},
		{state.LimitField, "0", "8k", m.SetLimit},
		{state.TimeoutField, "1.5", " ", m.SetTimeout},
	} {
		c.set(c.wrong)
		m.FinishTyping()
		m.Send()
		p.Settle()
		if m.Mistake(c.field) == "" || !strings.Contains(m.Unready(), strings.ToLower(c.field)) || len(p.ModelCalls) > 0 {
			t.Errorf("%s: it says %q and %q, after %d calls", c.field, m.Mistake(c.field), m.Unready(), len(p.ModelCalls))
		}
		c.set(c.right)
		statetest.Is(t, m.Unready(), "")
	}
}

func TestARecordedSummaryIsOfferedWhetherOrNotTheRunMakesOne(t *testing.T) {
	p := statetest.New(t)
	p.Open("opencode.json")
	all := p.Transcript.Catalog.Strategies
	p.Columns.Add(all[slices.IndexFunc(all, func(s view.Strategy) bool { return s.ID == "masking" })])
	c := p.Column("masking")
	c.ShowSettings(true)
	p.Cut.MoveTo(12)
	p.Settle()
	statetest.Is(t, c.Shown().Summary, nil)
	statetest.Is(t, fmt.Sprint(c.Shown().Summariser.RecordedCuts), "[12]")
}
