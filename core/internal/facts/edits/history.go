package edits

import (
	"math"
	"slices"
	"strings"
)

// History is the names that changes added to one file, each with the span of items in which it stood.
type History struct {
	all      []*declaration
	standing []*declaration // those that no change has removed
}

type declaration struct {
	Name
	from, until int
}

// At lists the names that stand after so many items, oldest first.
func (h *History) At(items int) []string {
	var names []string
	for _, d := range h.all {
		if d.from < items && items <= d.until {
			names = append(names, d.String())
		}
	}
	return names
}

// Standing lists the names that stand now.
func (h *History) Standing() (names []Name) {
	for _, d := range h.standing {
		names = append(names, d.Name)
	}
	return names
}

// Has reports whether a name stands now.
func (h *History) Has(name string) bool {
	return slices.ContainsFunc(h.standing, func(d *declaration) bool { return d.Name.Name == name })
}

// Apply notes the names that the change of an item brought and took. One that it only passed over was not the session's.
func (h *History) Apply(item int, c Change) {
	const most = 400
	h.standing = slices.DeleteFunc(h.standing, func(d *declaration) bool {
		same := func(n Name) bool { return n.Name == d.Name.Name }
		switch {
		case slices.Contains(c.New, d.Name):
			return false
		case c.Whole || slices.ContainsFunc(c.Old, same) || slices.ContainsFunc(c.New, same):
		case c.Replaced == d.Name.Name || d.Value != "" && c.Replaced != "" && strings.HasSuffix(d.String(), c.Replaced):
			c.New = append(c.New, ParseName(strings.Replace(d.String(), c.Replaced, c.With, 1)))
		default:
			return false
		}
		d.until = item
		return true
	})
	for _, n := range c.New {
		if !h.Has(n.Name) && n.Name != "" && !slices.Contains(c.Old, n) && len(h.standing) < most {
			d := &declaration{n, item, math.MaxInt}
			h.all, h.standing = append(h.all, d), append(h.standing, d)
		}
	}
}
