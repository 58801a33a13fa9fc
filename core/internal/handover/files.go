package handover

import (
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/pathname"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// files holds each file that was read or changed, by its relative path.
type files map[string]*file

type file struct {
	changed  bool
	last     *transcript.Item // call that touched it; nil if only earlier notes name it
	activity float64          // how much it has been worked on lately
}

func (p *past) readFiles() files {
	all, speller := files{}, pathname.NewSpeller(p.Directory)
	touch := func(name string, changed bool, call *transcript.Item, activity float64) {
		name = p.fileKey(speller.Spell(name)) // notes and commands have spellings of their own
		if all[name] == nil {
			all[name] = &file{}
		}
		f := all[name]
		if f.changed, f.last, f.activity = f.changed || changed, call, f.activity+activity; changed {
			f.activity += activity
		}
	}
	for _, section := range []section{changedSection, readSection} {
		for _, line := range p.earlier.texts(section) {
			for _, name := range expandBraces(line) {
				touch(name, section == changedSection, nil, 0)
			}
		}
	}
	for _, t := range facts.Touches(p.entries) {
		touch(t.Path, t.Changed, t.Call, decay(p.age[t.Call.ID], 20))
	}
	for _, e := range p.entries {
		if tool := e.Item.Tool; e.Item.Kind == transcript.Result && tool.Class == transcript.ShellTool && !e.Item.Failed {
			for _, name := range writtenBy(tool.Target) {
				touch(name, true, e.Item, decay(p.age[e.Item.ID], 20))
			}
		}
	}
	return all
}

func (p *past) fileKey(name string) string {
	return p.Cache.fileKeys.of(name, func() string { return strings.TrimPrefix(clip.Line(pathname.Within(name, p.Directory), 300), "./") })
}

// writtenBy lists the files that a command line plainly writes, other than scratch files.
func writtenBy(command string) []string {
	if !strings.Contains(command, ">") && !strings.Contains(command, " -i") && !strings.Contains(command, "tee ") {
		return nil
	}
	if at := strings.Index(command, "<<"); at >= 0 { // past "<<EOF > file" comes the file's own text
		words := strings.Fields(command[at:])
		if command = command[:at]; len(words) > 2 && words[1] == ">" {
			command += "> " + words[2]
		}
	}
	var names []string
	for part := range strings.FieldsFuncSeq(command, func(r rune) bool { return r == ';' || r == '&' || r == '|' }) {
		words := strings.Fields(part)
		if len(words) < 2 || strings.Count(part, `"`)%2+strings.Count(part, "'")%2 > 0 {
			continue
		}
		name := pathname.LastArgument(part)
		before := words[max(0, len(words)-1-len(strings.Fields(name)))]
		writes := before == ">" || before == ">>" || words[0] == "tee" || words[0] == "sed" && strings.HasPrefix(words[1], "-i")
		if writes && len(path.Ext(name)) > 1 && !strings.ContainsAny(name, "$*(){}'\"…") && !prose.StartsWithAny(name, "/tmp/", "/dev/") {
			names = append(names, name)
		}
	}
	return names
}

// withBraces writes files of one folder on a line, as a shell would: src/{a.go, b.go}.
func withBraces(names []string) string {
	if len(names) == 1 {
		return names[0]
	}
	folder, _ := pathname.Split(names[0])
	bases := make([]string, len(names))
	for i, name := range names {
		bases[i] = name[len(folder):]
	}
	return folder + "{" + strings.Join(bases, ", ") + "}"
}

func expandBraces(line string) []string {
	var names []string
	for text := range strings.SplitSeq(line, "\n- ") {
		at := max(strings.LastIndex("/"+text, "/{"), strings.LastIndex("/"+text, `\{`))
		if at < 0 || !strings.HasSuffix(text, "}") || !strings.Contains(text[at:], ", ") {
			names = append(names, text)
			continue
		}
		for base := range strings.SplitSeq(text[at+1:len(text)-1], ", ") {
			names = append(names, text[:at]+base)
		}
	}
	return names
}

// changedByFolder groups the changed files, in the order of their paths.
func (p *past) changedByFolder() [][]string {
	folders := map[string][]string{}
	for name, f := range p.files {
		if folder, _ := pathname.Split(name); f.changed {
			folders[folder] = append(folders[folder], name)
		}
	}
	var groups [][]string
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		groups = append(groups, slices.Sorted(slices.Values(folders[folder])))
	}
	return groups
}

func (s *selection) changedFiles() []piece {
	var pieces []piece
	for i, names := range s.changedByFolder() {
		pieces = append(pieces, piece{section: changedSection, order: i, line: "- " + withBraces(names)})
	}
	return pieces
}

// wholePaths writes the changed files out, so that each can be copied or searched for.
func (s *selection) wholePaths() iter.Seq[piece] {
	var pieces []piece
	for i, names := range s.changedByFolder() {
		pieces = append(pieces, piece{section: changedSection, order: i, line: "- " + strings.Join(names, "\n- ")})
	}
	return slices.Values(pieces)
}

// filesRead adds one file at a time to its folder's line, from the most used of late.
func (s *selection) filesRead() iter.Seq[piece] {
	const most = 200
	return func(yield func(piece) bool) {
		folders := map[string]bool{s.Directory: true} // some agents list one by reading it
		for name := range s.files {
			folder, _ := pathname.Split(name)
			folders[path.Clean(strings.TrimSuffix(folder, `\`))] = true
		}
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(s.files)), func(name string) bool { return s.files[name].changed || folders[name] })
		score := func(name string) float64 {
			if pathname.IsAbs(name) { // outside the project, and long
				return s.files[name].activity / 8
			}
			return s.files[name].activity
		}
		slices.SortStableFunc(names, func(a, b string) int { return descending(score(a), score(b)) })
		places, listed := map[string]int{}, map[string][]string{}
		for _, name := range names[:min(len(names), most)] {
			folder, _ := pathname.Split(name)
			if _, known := places[folder]; !known {
				places[folder] = len(places)
			}
			listed[folder] = append(listed[folder], name)
			p := piece{section: readSection, order: places[folder], line: "- " + withBraces(listed[folder])}
			if len(p.line) > len(s.lines[readSection][p.order].line) && !yield(p) {
				return
			}
		}
	}
}
