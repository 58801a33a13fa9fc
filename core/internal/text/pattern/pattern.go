// Package pattern is regular expressions that cost little until a text may match them.
package pattern

import (
	"regexp"
	"sync"

	"carryover/core/internal/text/prose"
)

// Pattern is a regular expression that is compiled when it is first needed.
type Pattern struct {
	Compiled func() *regexp.Regexp
	hints    []string
}

// New takes an expression and, as hints, any strings of which every match has one. A text without them is spared the search.
func New(expression string, hints ...string) *Pattern {
	return &Pattern{sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) }), hints}
}

func (p *Pattern) mayBeIn(text string) bool {
	return p.hints == nil || prose.ContainsAny(text, p.hints...)
}

// In reports whether a text has a match.
func (p *Pattern) In(text string) bool { return p.mayBeIn(text) && p.Compiled().MatchString(text) }

// Groups is the first match and then its groups, or nil.
func (p *Pattern) Groups(text string) []string {
	if !p.mayBeIn(text) {
		return nil
	}
	return p.Compiled().FindStringSubmatch(text)
}

// Find is the first group of the first match, or that match if it has no group. It is empty if there is none.
func (p *Pattern) Find(text string) string {
	if groups := p.Groups(text); groups != nil {
		return groups[min(1, len(groups)-1)]
	}
	return ""
}

// All lists the groups of at most n matches, or of all if n is negative.
func (p *Pattern) All(text string, n int) [][]string {
	if !p.mayBeIn(text) {
		return nil
	}
	return p.Compiled().FindAllStringSubmatch(text, n)
}

// Replace puts a template, in which $1 is the first group, in place of each match.
func (p *Pattern) Replace(text, template string) string {
	if !p.mayBeIn(text) {
		return text
	}
	return p.Compiled().ReplaceAllString(text, template)
}
