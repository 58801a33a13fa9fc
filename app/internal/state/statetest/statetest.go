//go:build !js

// Package statetest runs the page's state on a fake browser, with the real worker behind it.
// Nothing happens by itself: a test says when the worker answers, and when time passes.
package statetest

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/app/internal/worker"
	"carryover/core/vocabulary"
)

// Page is the state under test, and what it has done to the browser.
type Page struct {
	*state.App
	*Browser
	T *testing.T
}

var counter, counterErr = vocabulary.Counter(state.Encodings[0])

// New returns a page on which nothing is open.
func New(t *testing.T) *Page {
	if counterErr != nil {
		t.Fatal(counterErr)
	}
	b := &Browser{worker: worker.New(counter)}
	return &Page{App: state.New(b), Browser: b, T: t}
}

// Sample is the text of a file in samples/.
func (p *Page) Sample(name string) string {
	_, here, _, _ := runtime.Caller(0)
	data, err := os.ReadFile(filepath.Join(filepath.Dir(here), "../../../../samples", name))
	if err != nil {
		p.T.Fatal(err)
	}
	return string(data)
}

// File is a file of the user's.
func File(name, text string) state.Input {
	return state.Input{Name: name, Size: len(text), Content: state.Text(text)}
}

// Open gives the page a sample's text as a file of the user's, and settles.
func (p *Page) Open(sample string) {
	p.Opener.Open(File(sample, p.Sample(sample)))
	p.Settle()
}

// Answer has the worker answer the oldest request.
func (p *Page) Answer() {
	p.T.Helper()
	if len(p.waiting) == 0 {
		p.T.Fatal("no request is waiting")
	}
	next := p.waiting[0]
	p.waiting = p.waiting[1:]
	next.done(p.respond(next))
}

// Settle lets the page draw and the worker answer, until nothing more is asked.
func (p *Page) Settle() {
	for p.Sync(); len(p.waiting) > 0; p.Sync() {
		p.Answer()
	}
}

// Digest has the worker that reads a folder's files answer one request, and reports whether there was one.
// It does nothing in Settle, as if it were slow.
func (p *Page) Digest() bool {
	if p.Sync(); len(p.digests) == 0 {
		return false
	}
	next := p.digests[0]
	p.digests = p.digests[1:]
	next.done(p.respond(next))
	return true
}

// DigestAll has it answer until nothing more is asked.
func (p *Page) DigestAll() {
	for more := true; more; {
		more = p.Digest()
	}
}

// Asked names the questions since it was last called, in order. A request for only rows is "Rows".
func (p *Page) Asked() string {
	var names []string
	for _, request := range p.requests {
		if names = append(names, protocol.Name(request)); strings.Contains(request, `"RowsOnly":true`) {
			names[len(names)-1] = "Rows"
		}
	}
	p.requests = nil
	return strings.Join(names, " ")
}

// Column is the first column of a strategy.
func (p *Page) Column(strategy string) *state.Column {
	p.T.Helper()
	at := slices.IndexFunc(p.Columns.All, func(c *state.Column) bool { return c.Strategy.ID == strategy })
	if at < 0 {
		p.T.Fatalf("no column has %s", strategy)
	}
	return p.Columns.All[at]
}

// Is checks a value.
func Is[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// Has checks that a text has another in it.
func Has(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%.300q lacks %q", text, part)
	}
}

// Rule is what the user does, all that the worker is asked because of it, and what holds once it has answered.
type Rule[S any] struct {
	Name string
	Do   func(S)
	Asks string // as Asked gives them
	Then func(S)
}

// Check checks each rule on a page of its own, which prepare sets up.
func Check[S any](t *testing.T, prepare func(*Page) S, rules []Rule[S]) {
	for _, rule := range rules {
		t.Run(rule.Name, func(t *testing.T) {
			p := New(t)
			subject := prepare(p)
			p.Settle()
			p.Asked()
			rule.Do(subject)
			p.Settle()
			if asked := p.Asked(); asked != rule.Asks {
				t.Errorf("the worker was asked %q, want %q", asked, rule.Asks)
			}
			rule.Then(subject)
		})
	}
}
