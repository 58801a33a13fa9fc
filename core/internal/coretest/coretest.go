// Package coretest makes up hard transcripts, and checks what must hold of every
// compaction, whatever the transcript.
package coretest

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"carryover/core"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Case is one compaction, and the format to export it in.
type Case struct {
	Cut    view.Cut
	Choice view.Choice
	Format string
}

// Check runs a case twice, and reads its export back.
func Check(tb testing.TB, counter *core.Counter, session *core.Session, c Case) {
	tb.Helper()
	result, err := session.Compact(c.Cut, c.Choice)
	if small, refused := errors.AsType[*view.BudgetError](err); refused {
		if small.Least <= small.Budget {
			tb.Fatalf("refused a budget that is enough: %v", err)
		}
		return
	}
	if err != nil {
		tb.Fatal(err)
	}
	checkFits(tb, result.Trace())
	checkAccounts(tb, result)
	checkPairs(tb, session, result)

	options := view.Export{Format: c.Format, Seed: "seed", MaskSecrets: true}
	file := must(result.Export(options))(tb)
	again := must(session.Compact(c.Cut, c.Choice))(tb)
	if !reflect.DeepEqual(again.Trace(), result.Trace()) || !bytes.Equal(must(again.Export(options))(tb).Data, file.Data) {
		tb.Errorf("a second run gives another trace or %s export", c.Format)
	}
	state := State(result)
	if len(state) > 0 {
		Reopen(tb, counter, result)
	}
	if slices.ContainsFunc(state, func(e core.Entry) bool { return strings.TrimSpace(e.Text) != "" }) {
		checkReadsBack(tb, counter, file)
	}
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
		return value
	}
}

func checkFits(tb testing.TB, trace view.Trace) {
	tb.Helper()
	explained := slices.ContainsFunc(trace.Warnings, func(w string) bool { return strings.Contains(w, "does not fit") })
	if trace.After < 0 || trace.After > trace.Cut.Window && !explained {
		tb.Errorf("%d tokens in a window of %d, with the warnings %q", trace.After, trace.Cut.Window, trace.Warnings)
	}
	if h := trace.Handover; h != nil && h.Tokens > h.Budget {
		tb.Errorf("%d tokens for a budget of %d", h.Tokens, h.Budget)
	}
}

// AllEntries lists what remains after so many steps, then what is gone.
func AllEntries(result *core.Result, steps int) []core.Entry {
	context := result.Context(steps)
	return slices.Concat(context.Entries, context.Gone)
}

// State is what remains after the last step.
func State(result *core.Result) []core.Entry {
	return result.Context(len(result.Trace().Steps)).Entries
}

// checkAccounts wants each item of the start, and no item twice, after every step.
func checkAccounts(tb testing.TB, result *core.Result) {
	tb.Helper()
	start := AllEntries(result, 0)
	for i, step := range result.Trace().Steps {
		fates := map[int]view.Fate{}
		for _, e := range AllEntries(result, i+1) {
			if _, twice := fates[e.Item.ID]; twice || !slices.Contains(view.Fates[:], e.Fate) || e.Tokens < 0 {
				tb.Fatalf("after %s, this entry is there twice, or is invalid: %+v", step.ID, e)
			}
			fates[e.Item.ID] = e.Fate
		}
		if at := slices.IndexFunc(start, func(e core.Entry) bool { return fates[e.Item.ID] == "" }); at >= 0 {
			tb.Fatalf("after %s, this entry is missing: %+v", step.ID, start[at])
		}
	}
}

// Reopen opens a result's JSON state, which must hold what remains.
func Reopen(tb testing.TB, counter *core.Counter, result *core.Result) *core.Session {
	tb.Helper()
	file := must(result.Export(view.Export{Format: "json"}))(tb)
	reopened := must(core.Open(view.Input{Data: file.Data}, counter, nil))(tb)
	state, read := State(result), reopened.Transcript()
	context := read.Context(read.End())
	if len(context) != len(state) {
		tb.Fatalf("a state of %d items reopens with %d", len(state), len(context))
	}
	for i, e := range state {
		item := context[i].Item
		if item.Kind != e.Item.Kind || item.Text != string([]rune(e.Text)) { // JSON replaces invalid UTF-8
			tb.Fatalf("item %d reopens as %s %.200q, want %s %.200q", i, item.Kind, item.Text, e.Item.Kind, e.Text)
		}
		if item.Failed != e.Item.Failed {
			tb.Fatalf("item %d reopens as failed: %t, want %t", i, item.Failed, e.Item.Failed)
		}
	}
	return reopened
}

// checkPairs wants each call beside its result, unless the start or the whole transcript has them apart.
func checkPairs(tb testing.TB, session *core.Session, result *core.Result) {
	tb.Helper()
	items := session.Transcript().Items
	faultsAfter := func(steps int) []transcript.Fault {
		var entries []transcript.Entry
		for _, e := range AllEntries(result, steps) {
			if e.Item.ID >= 0 && e.Fate.Remains() {
				entries = append(entries, transcript.Entry{Item: items[e.Item.ID]})
			}
		}
		return transcript.Validate(entries)
	}
	var whole []transcript.Entry
	for _, item := range items {
		whole = append(whole, transcript.Entry{Item: item})
	}
	known := slices.Concat(faultsAfter(0), transcript.Validate(whole))
	for _, fault := range faultsAfter(len(result.Trace().Steps)) {
		if !slices.Contains(known, fault) {
			tb.Errorf("the strategy left %s at line %d", fault.Problem, fault.Item.Line)
		}
	}
}

// checkReadsBack allows a format to have found nothing that it can carry.
func checkReadsBack(tb testing.TB, counter *core.Counter, file view.File) {
	tb.Helper()
	if _, err := core.Open(view.Input{Data: file.Data}, counter, nil); err != nil && !strings.Contains(err.Error(), "no messages") {
		tb.Errorf("%s does not open again: %v\n%.600s", file.Name, err, file.Data)
	}
}
