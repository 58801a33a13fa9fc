// Package wiretest refuses the request bodies that the providers do, for tests and mock servers. It follows
// their documentation and reported errors, and shares no code with package provider, whose work it judges.
// Where a limit differs by model or by date, it takes the lower.
package wiretest

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// An API returns the reasons for which it would refuse a request, or nil. It
// can verify the signatures and encrypted content that are found in issued.
type API func(body, issued string) error

const megabyte = 1 << 20

var (
	identifier = regexp.MustCompile(`^[a-zA-Z0-9_-]+$`)
	// escape matches an escaped backslash, a surrogate pair, or half of one.
	escape = regexp.MustCompile(`(?i)\\\\|\\ud[89ab]..\\ud[c-f]..|\\ud[89a-f]..`)
)

// request is the state of one check.
type request struct {
	gjson.Result
	issued  string
	reasons []error
	calls   map[string]bool // by id: whether it awaits its result
	images  []picture
	tools   []gjson.Result
}

func parse(body, issued string, mostBytes int) *request {
	r := &request{Result: gjson.Parse(body), issued: issued, calls: map[string]bool{}}
	r.require(len(body) <= mostBytes, "body", "request exceeds the maximum size")
	r.checkJSON("body", body)
	return r
}

func (r *request) require(ok bool, at, reason string) {
	if !ok {
		r.reasons = append(r.reasons, fmt.Errorf("%s: %s", at, reason))
	}
}

func (r *request) err() error { return errors.Join(r.reasons[:min(len(r.reasons), 10)]...) }

func (r *request) checkJSON(at, text string) {
	r.require(gjson.Valid(text) && utf8.ValidString(text), at, "not valid JSON")
	if strings.Contains(text, `\ud`) || strings.Contains(text, `\uD`) {
		for _, found := range escape.FindAllString(text, -1) {
			r.require(len(found) != len(`\ud800`), at, "not valid JSON: lone surrogate in string")
		}
	}
}

func (r *request) checkSeal(at string, seal gjson.Result, reason string) {
	r.require(seal.Str != "" && strings.Contains(r.issued, seal.Str), at, reason)
}

func (r *request) call(at, id, name string) {
	_, repeated := r.calls[id]
	r.require(!repeated, at, "call ids must be unique")
	r.require(identifier.MatchString(name) && len(name) <= 64, at, "name does not match the pattern")
	r.calls[id] = true
}

func (r *request) answer(at, id string) {
	r.require(r.calls[id], at, "no tool call found for the result "+id)
	r.calls[id] = false
}

func (r *request) checkAnswered(at string, ids []string, reason string) {
	for _, id := range ids {
		r.require(!r.calls[id], at, reason+" "+id)
	}
}
