package write

import (
	"cmp"
	"slices"
	"strings"

	"carryover/core/internal/reference"
	"carryover/core/transcript"
)

// originFiles are the files that a fork inherits from, oldest first.
type originFiles struct{ names, paths []string }

func (d *draft) origins() (files originFiles) {
	for _, item := range d.Past {
		if o := item.Origin; o != nil && !slices.Contains(files.names, o.File) {
			files.names, files.paths = append(files.names, o.File), append(files.paths, cmp.Or(o.Path, o.File))
		}
	}
	return files
}

// nameOrigins completes a summary's pointer to "the full transcript", which a fork's own file is not.
func (d *draft) nameOrigins() {
	names := d.origins().names
	if len(names) == 0 {
		return
	}
	d.Entries = slices.Clone(d.Entries)
	pointer := reference.Transcript(d.Name)
	for i, e := range d.Entries {
		if e.Item.ID < 0 {
			d.Entries[i].Text = strings.Replace(e.Text, pointer, pointer+reference.Origins(names), 1)
		}
	}
}

// withAbsolutePaths is an entry's text for an agent, which runs in another folder than the transcript's.
func (d *draft) withAbsolutePaths(e transcript.Entry, origins originFiles) string {
	absolute := reference.Line(e.Item.Line, d.SourcePath)
	if o := e.Item.Origin; o != nil {
		absolute = reference.Line(o.Line, cmp.Or(o.Path, o.File))
	}
	text := strings.Replace(e.Text, reference.Item(e.Item, d.Name), absolute, 1)
	text = strings.Replace(text, reference.Transcript(d.Name), reference.Transcript(d.SourcePath), 1)
	return strings.Replace(text, reference.Origins(origins.names), reference.Origins(origins.paths), 1)
}

// unattachedPointers counts the entries that name a saved output which nobody has seen to exist.
func (d *draft) unattachedPointers() (n int) {
	for _, e := range d.Entries {
		if e.Item.Unattached != "" && strings.Contains(e.Text, e.Item.Unattached) {
			n++
		}
	}
	return n
}
