package facts

import (
	"slices"
	"strings"

	"carryover/core/internal/facts/edits"
	"carryover/core/internal/notes"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// declaration is a name that stood in a file from one item until another.
type declaration struct {
	edits.Name
	from, until int
}

// Declared lists the names that edits added to a changed file and that still stand after so many items, oldest first.
func (f *Fact) Declared(items int) []string {
	if f.declared == nil {
		return nil
	}
	var names []string
	for _, d := range *f.declared {
		if d.from < items && items <= d.until {
			names = append(names, d.String())
		}
	}
	return names
}

// declare notes the names that a change brought and took. One that it only passed over was not the session's.
func (f *file) declare(item *transcript.Item, c edits.Change) {
	const most = 400
	if f.standing == nil {
		f.standing = map[string]int{}
	}
	for name, at := range f.standing {
		d := &f.declared[at]
		same := func(n edits.Name) bool { return n.Name == name }
		switch {
		case slices.Contains(c.New, d.Name):
			continue
		case c.Whole || slices.ContainsFunc(c.Old, same) || slices.ContainsFunc(c.New, same):
		case c.Replaced == name || d.Value != "" && c.Replaced != "" && strings.HasSuffix(d.String(), c.Replaced):
			name, value, _ := strings.Cut(strings.Replace(d.String(), c.Replaced, c.With, 1), " = ")
			c.New = append(c.New, edits.Name{Name: name, Value: value})
		default:
			continue
		}
		d.until = item.ID
		delete(f.standing, name)
	}
	for _, n := range c.New {
		if _, stands := f.standing[n.Name]; !stands && n.Name != "" && !slices.Contains(c.Old, n) && len(f.standing) < most {
			f.standing[n.Name], f.declared = len(f.declared), append(f.declared, declaration{n, item.ID, Open})
		}
	}
}

// adoptNames takes over the names that notes list, each line under the end of a changed file's path.
func (x *files) adoptNames(item *transcript.Item) {
	const most = 100
	lines := notes.Parse(item.Text)[notes.Declared]
	for _, line := range lines[:min(most, len(lines))] {
		label, list, _ := strings.Cut(line, ": ")
		var c edits.Change
		for text := range strings.SplitSeq(clip.Head(list, 4000), ", ") {
			name, value, _ := strings.Cut(text, " = ")
			c.New = append(c.New, edits.Name{Name: name, Value: value})
		}
		at := slices.IndexFunc(x.b.stated[item], func(f *Fact) bool {
			folder, under := strings.CutSuffix(f.Text, label)
			return f.Kind == view.ChangedFact && under && (folder == "" || strings.TrimRight(folder, `/\`) != folder)
		})
		if at >= 0 {
			x.file(item, x.spell(x.b.stated[item][at].Text)).declare(item, c)
		}
	}
}
