package facts

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/pathname"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Touch is one reading or change of a file.
type Touch struct {
	Call    *transcript.Item
	Path    string
	Changed bool
}

// Touches lists the files that calls read or changed, in order. A failed call did neither.
func Touches(entries []transcript.Entry) []Touch {
	failed := map[*transcript.Tool]bool{}
	for _, e := range entries {
		if e.Item.Failed {
			failed[e.Item.Tool] = true
		}
	}
	var touches []Touch
	for _, e := range entries {
		if tool := e.Item.Tool; e.Item.Kind == transcript.Call && !failed[tool] {
			for _, path := range tool.Paths {
				touches = append(touches, Touch{Call: e.Item, Path: path, Changed: tool.Class == transcript.EditTool})
			}
		}
	}
	return touches
}

func readFiles(b *builder) reader {
	return func(result *transcript.Item) {
		call := b.calls[result.Tool]
		if result.Kind != transcript.Result || result.Failed || call == nil {
			return
		}
		for _, file := range call.Tool.Paths {
			file = Relative(file, b.directory)
			f := Fact{Kind: view.ReadFact, Author: Agent, Text: file, Quote: path.Base(file)}
			if call.Tool.Class == transcript.EditTool {
				b.end(call, key{view.ReadFact, file})
				f.Kind = view.ChangedFact
			} else if b.open[key{view.ChangedFact, file}] != nil {
				continue // reading it does not say that it was changed
			}
			b.state(call, file, f)
		}
	}
}

// Relative is a path as it is named from directory, with forward slashes.
func Relative(file, directory string) string {
	file = pathname.Within(file, directory)
	if strings.HasPrefix(file, `\\`) { // a share
		return clip.Line(strings.ReplaceAll(file, `\`, "/"), 300)
	}
	return clip.Line(path.Clean(strings.ReplaceAll(file, `\`, "/")), 300)
}

// tellFilesApart asks for the folder too, where one name stands for several files.
func (b *builder) tellFilesApart() {
	first, shared := map[string]string{}, map[string]bool{}
	files := slices.DeleteFunc(slices.Clone(b.all), func(f *Fact) bool { return f.Kind != view.ReadFact && f.Kind != view.ChangedFact })
	withFolder := func(file string) string { return path.Join(path.Base(path.Dir(file)), path.Base(file)) }
	for _, f := range files {
		first[f.Quote] = cmp.Or(first[f.Quote], withFolder(f.Text))
		shared[f.Quote] = shared[f.Quote] || first[f.Quote] != withFolder(f.Text)
	}
	for _, f := range files {
		if shared[f.Quote] {
			f.Quote = withFolder(f.Text)
		}
	}
}
