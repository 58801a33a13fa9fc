package facts

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"carryover/core/internal/facts/edits"
	"carryover/core/internal/facts/shell"
	"carryover/core/internal/notes"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/pathname"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// files follows what was read and changed, by tools and by commands.
type files struct {
	b       *builder
	speller *pathname.Speller
	known   map[string]*file
	inside  map[string][]*file // by each folder above them
	named   map[string]string  // the first file of each name
}

type file struct {
	path     string
	fact     *Fact // nil once it has come and gone
	created  bool  // the session wrote it without having seen it
	listed   bool  // in the folders above it, none of which has been removed since
	declared edits.History
	seen     []string // what was read of it before it was changed
}

// mayHaveHad reports whether a name in a file that is written anew may be older than the session.
func (f *file) mayHaveHad(name string) bool {
	name = strings.TrimSuffix(strings.TrimPrefix(name, `test "`), `"`)
	return len(f.seen) == 0 || slices.ContainsFunc(f.seen, func(text string) bool { return strings.Contains(text, name) })
}

func newFiles(b *builder) *files {
	return &files{b, pathname.NewSpeller(b.directory), map[string]*file{}, map[string][]*file{}, map[string]string{}}
}

// Relative is a path as it is named from directory, with the separator that it has.
func Relative(file, directory string) string {
	if file = pathname.Within(file+"/.", directory); strings.Contains(file, `\`) {
		return clip.Line(strings.TrimSuffix(file, "/."), 300)
	}
	return clip.Line(path.Clean(file), 300)
}

// isScratch reports whether a path is a temporary one, outside the project.
func (b *builder) isScratch(name string) bool {
	return name != "" && shell.IsScratch(name) && shell.IsScratch(Relative(name, b.directory)) && (b.directory != "" || name[0] != '$')
}

// read reports whether a call changed a file.
func (x *files) read(call, result *transcript.Item, run *shell.Run) (changed bool) {
	if call.Tool.Class == transcript.EditTool && !result.Failed {
		x.edit(call)
		return true
	}
	commands := run.Done()
	for _, name := range call.Tool.Paths {
		if at := slices.IndexFunc(commands, func(c shell.Command) bool { return slices.Contains(c.Args, name) }); at >= 0 {
			if commands[at].Is("sed", name) && !commands[at].Has("-e", "-f") { // it is the script
				continue
			}
			name = commands[at].Path(name)
		}
		if !result.Failed && !strings.Contains(clip.Head(result.Text, 400), "<type>directory</type>") {
			const most = 8
			if f := x.touch(call, name, view.ReadFact, false); f.fact != nil && f.fact.Kind == view.ReadFact && len(f.seen) < most {
				f.seen = append(f.seen, result.Text)
			}
		}
	}
	for _, c := range commands {
		changed = x.readCommand(call, c) || changed
	}
	return changed
}

func (x *files) readCommand(call *transcript.Item, c shell.Command) (wrote bool) {
	written, removed := c.Files()
	written = slices.DeleteFunc(written, func(name string) bool { // what may be a folder, or only holds output, is left out
		return x.b.isScratch(name) || slices.Contains([]string{"", ".", ".log", ".out"}, path.Ext(name)) && x.known[x.spell(name)] == nil
	})
	if len(written) == 1 && len(removed) == 1 {
		x.move(call, removed[0], written[0])
		return true
	}
	for _, name := range written {
		change := edits.Change{Whole: c.Program != "sed" && c.Program != "perl"}
		f := x.write(call, name, change.Whole)
		if !change.Whole { // a script may well rename or delete what it mentions
			change.Old = slices.DeleteFunc(f.declared.Standing(), func(n edits.Name) bool { return !strings.Contains(c.Text, n.Name) })
		}
		if appends := strings.Contains(call.Tool.Target, ">>") || c.Has("-a") || c.Program == "touch"; !appends {
			f.declared.Apply(call.ID, change)
		}
	}
	if c.Undoes() {
		x.undo(call, c)
	}
	for _, name := range removed {
		x.remove(call, name, !prose.ContainsAny(c.Text, " -r", " -R"))
	}
	return len(written) > 0
}

// undo forgets the names in the files that a command puts back, or in all of them if it names none.
func (x *files) undo(call *transcript.Item, c shell.Command) {
	var named []*file
	for _, operand := range c.Operands()[1:] {
		name := x.spell(c.Path(operand))
		if named = append(named, x.inside[name]...); x.known[name] != nil {
			named = append(named, x.known[name])
		}
	}
	if c.Has("--hard") || slices.Contains(c.Args, ".") || c.Is("git", "revert") {
		named = slices.Collect(maps.Values(x.known))
	}
	for _, f := range named {
		f.declared.Apply(call.ID, edits.Change{Whole: true})
	}
}

func (x *files) edit(call *transcript.Item) {
	if len(call.Tool.Paths) == 0 {
		return
	}
	changes := edits.Read(call.Text, call.Tool.Paths[0])
	if len(changes) == 0 {
		for _, name := range call.Tool.Paths {
			changes = append(changes, edits.Change{File: name, Deleted: strings.HasPrefix(strings.ToLower(call.Tool.Name), "delete")})
		}
	}
	for _, c := range changes {
		switch name := cmp.Or(c.File, call.Tool.Paths[0]); {
		case c.Deleted:
			x.remove(call, name, true)
		case c.MovedTo != "":
			x.move(call, name, c.MovedTo).declared.Apply(call.ID, c)
		default:
			f := x.write(call, name, c.Whole)
			if c.Whole && !f.created {
				c.New = slices.DeleteFunc(c.New, func(n edits.Name) bool { return !f.declared.Has(n.Name) && f.mayHaveHad(n.Name) })
			}
			f.declared.Apply(call.ID, c)
		}
	}
}

// spell gives a file's one name. Without a working folder, a whole path is taken for the relative one that ends it.
func (x *files) spell(name string) string {
	name = Relative(x.speller.Spell(name), x.b.directory)
	for rest, more := name, x.b.directory == "" && path.IsAbs(name) && x.known[name] == nil; more; {
		if _, rest, more = strings.Cut(rest, "/"); x.known[rest] != nil {
			return rest
		}
	}
	return name
}

// file finds a file, or starts its record. A path that turns out to have files in it was a folder.
func (x *files) file(item *transcript.Item, name string) *file {
	if x.known[name] == nil {
		x.known[name] = &file{path: name}
	}
	if !x.known[name].listed {
		x.known[name].listed = true
		for folder := parent(name); folder != ""; folder = parent(folder) {
			if x.inside[folder] = append(x.inside[folder], x.known[name]); x.known[folder] != nil {
				x.forget(item, x.known[folder])
			}
		}
	}
	return x.known[name]
}

func parent(name string) string {
	folder, _ := pathname.Split(name)
	return folder[:max(0, len(folder)-1)]
}

func (x *files) forget(item *transcript.Item, f *file) {
	if f.fact != nil {
		x.b.end(item, keyOf(f.fact))
	}
	f.fact = nil
}

func (x *files) touch(item *transcript.Item, name string, kind view.FactKind, deleted bool) *file {
	if name = x.spell(name); name == "." || x.inside[name] != nil {
		return &file{}
	}
	f := x.file(item, name)
	next := Fact{Kind: kind, Author: Agent, Text: name, Deleted: deleted, declared: &f.declared}
	switch old := f.fact; {
	case old != nil && old.Kind == view.ChangedFact && kind == view.ReadFact:
		return f // reading it does not say that it was changed
	case old != nil && old.Kind == kind && old.Deleted == deleted:
		next.Quote = old.Quote
	default:
		x.forget(item, f)
		next.Quote = x.shortest(name)
	}
	f.fact = x.b.report(item, next)
	return f
}

// shortest is a file's name, with its folder if an earlier file has that name.
func (x *files) shortest(name string) string {
	folder, base := pathname.Split(name)
	if x.named[base] = cmp.Or(x.named[base], name); x.named[base] == name || folder == "" {
		return base
	}
	above, _ := pathname.Split(parent(name))
	return name[len(above):]
}

func (x *files) write(item *transcript.Item, name string, whole bool) *file {
	unseen := x.known[x.spell(name)] == nil
	f := x.touch(item, name, view.ChangedFact, false)
	f.created = f.created || unseen && whole
	return f
}

// remove takes a file, or the known files of a folder. An unknown path counts only if it is surely a file's.
func (x *files) remove(item *transcript.Item, name string, isFile bool) {
	name = x.spell(name)
	gone := x.inside[name]
	if f := x.known[name]; f != nil && gone == nil {
		gone = []*file{f}
	} else if gone == nil && isFile && path.Ext(name) != "" && !x.b.isScratch(name) {
		x.touch(item, name, view.ChangedFact, true)
	}
	for _, f := range gone {
		if f.declared.Apply(item.ID, edits.Change{Whole: true}); f.created {
			x.forget(item, f)
		} else if f.fact != nil {
			x.touch(item, f.path, view.ChangedFact, true)
		}
	}
	if gone := x.inside[name]; gone != nil {
		for _, f := range gone {
			f.listed = false
		}
		x.inside[name] = gone[:0]
	}
}

func (x *files) move(item *transcript.Item, from, to string) *file {
	var moved edits.Change
	if old := x.known[x.spell(from)]; old != nil {
		moved.New = old.declared.Standing()
	}
	x.remove(item, from, true)
	f := x.write(item, to, true)
	f.declared.Apply(item.ID, moved)
	return f
}

func (x *files) adopt(restated *Fact) {
	item := restated.Sources[len(restated.Sources)-1]
	f := x.file(item, x.spell(restated.Text))
	switch old := f.fact; {
	case old == restated:
	case old != nil && (old.Kind == view.ChangedFact || restated.Kind == view.ReadFact):
		x.b.end(item, keyOf(restated))
	default:
		x.forget(item, f)
		f.fact, restated.declared, restated.Quote = restated, &f.declared, x.shortest(f.path)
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
			c.New = append(c.New, edits.ParseName(text))
		}
		at := slices.IndexFunc(x.b.stated[item], func(f *Fact) bool {
			folder, under := strings.CutSuffix(f.Text, label)
			return f.Kind == view.ChangedFact && under && (folder == "" || strings.TrimRight(folder, `/\`) != folder)
		})
		if at >= 0 {
			x.file(item, x.spell(x.b.stated[item][at].Text)).declared.Apply(item.ID, c)
		}
	}
}
