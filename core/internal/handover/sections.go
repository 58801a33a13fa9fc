package handover

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/notes"
	"carryover/core/internal/text/pathname"
	"carryover/core/view"
)

// sortBy is a stable sort that works out each key once, as a long past has thousands of facts.
func sortBy(all []*facts.Fact, key func(*facts.Fact) float64) {
	type keyed struct {
		key   float64
		place int
		fact  *facts.Fact
	}
	sorted := make([]keyed, len(all))
	for i, f := range all {
		sorted[i] = keyed{key(f), i, f}
	}
	slices.SortFunc(sorted, func(a, b keyed) int { return cmp.Or(cmp.Compare(a.key, b.key), a.place-b.place) })
	for i, each := range sorted {
		all[i] = each.fact
	}
}

// best is at most so many facts, by weight and then from the newest. It reorders them.
func (p *past) best(all []*facts.Fact, most int) []*facts.Fact {
	slices.Reverse(all)
	sortBy(all, func(f *facts.Fact) float64 { return -f.WeightAt(p.end) })
	return all[:min(len(all), most)]
}

// latestOf is at most so many facts of a kind that hold, from the last to be stated.
func (p *past) latestOf(kind view.FactKind, most int) []*facts.Fact {
	held := p.held(kind)
	sortBy(held, func(f *facts.Fact) float64 { return -float64(f.Source(p.end).ID) })
	return held[:min(len(held), most)]
}

// lines offers the best of some facts, each as a line in the order of the transcript.
func (p *past) lines(section notes.Section, all []*facts.Fact, text func(*facts.Fact) string) []piece {
	const most = 300
	sortBy(all, func(f *facts.Fact) float64 { return float64(f.Source(p.end).ID) })
	best := p.best(slices.Clone(all), most)
	order := make(map[*facts.Fact]int, len(best))
	for _, f := range best {
		order[f] = 0
	}
	for i, f := range all {
		if _, offered := order[f]; offered {
			order[f] = i
		}
	}
	var pieces []piece
	said := map[string]bool{}
	for _, f := range best {
		if line := text(f); !said[line] {
			said[line] = true
			if f.Kind == view.BranchFact {
				order[f] = -1
			}
			pieces = append(pieces, piece{section: section, order: order[f], text: line, source: f.Source(p.end), fact: f})
		}
	}
	return pieces
}

// section offers the facts of some kinds that hold, and have some weight.
func section(in notes.Section, least float64, kinds ...view.FactKind) func(*selection) []piece {
	const longest = 400
	return func(s *selection) []piece {
		held := slices.DeleteFunc(s.held(kinds...), func(f *facts.Fact) bool { return f.Weight < least })
		return s.lines(in, held, func(f *facts.Fact) string {
			if f.Kind == view.BranchFact {
				return notes.Branch + s.line(f.Text, longest)
			}
			return s.line(f.Text, longest)
		})
	}
}

// instructions offers the user's words exactly. They are listed even if their prompt is held, so that they stand out.
func (s *selection) instructions() []piece {
	return s.typed(notes.Instructions, facts.Likely, math.Inf(1))
}

// remarks are sentences that may be instructions. They only stand in for a prompt that is not held.
func (s *selection) remarks() []piece { return s.typed(notes.Remarks, facts.Possible, facts.Likely) }

func (s *selection) typed(in notes.Section, least, below float64) []piece {
	held := slices.DeleteFunc(s.held(view.DirectiveFact, view.CorrectionFact), func(f *facts.Fact) bool {
		return f.WeightAt(s.end) < least || f.WeightAt(s.end) >= below
	})
	return s.lines(in, held, func(f *facts.Fact) string { return f.Text })
}

// checks say whether files have changed since each was run.
func (s *selection) checks() []piece {
	changed := s.latestOf(view.ChangedFact, 1)
	return s.lines(notes.Checks, s.held(view.CheckFact), func(f *facts.Fact) string {
		isLater := func(file *facts.Fact) bool { return file.Source(s.end).ID > f.Source(s.end).ID }
		text, _, stale := strings.Cut(s.line(f.Text, 400), notes.EditedSince)
		if stale || slices.ContainsFunc(changed, isLater) {
			text += notes.EditedSince
		}
		return text
	})
}

// changedByFolder groups the changed files, in the order of their paths.
func (p *past) changedByFolder() [][]string {
	folders := map[string][]string{}
	for _, f := range p.held(view.ChangedFact) {
		folder, _ := pathname.Split(f.Text)
		name := f.Text
		if f.Deleted {
			name += notes.Deleted
		}
		folders[folder] = append(folders[folder], name)
	}
	var groups [][]string
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		if slices.Sort(folders[folder]); folder != "" {
			groups = append(groups, folders[folder])
			continue
		}
		groups = slices.AppendSeq(groups, slices.Chunk(folders[folder], 1))
	}
	return groups
}

func (p *past) changedFiles() []piece {
	var pieces []piece
	for i, names := range p.changedByFolder() {
		pieces = append(pieces, piece{section: notes.Changed, order: i, text: notes.Files(names)})
	}
	return pieces
}

// declared offers the names that edits added, from the newest.
func (s *selection) declared() []piece {
	const mostFiles, mostOfAFile = 40, 16
	var pieces []piece
	for i, f := range s.latestOf(view.ChangedFact, mostFiles) {
		names := f.Declared(s.end)
		for _, name := range slices.Backward(names[max(0, len(names)-mostOfAFile):]) {
			if s.HoldsSecret == nil || !s.HoldsSecret(name) {
				pieces = append(pieces, piece{section: notes.Declared, order: i, label: f.Quote + ": ", text: name, listed: true})
			}
		}
	}
	return pieces
}

// filesRead offers the latest, which are the likeliest to be needed again.
func (s *selection) filesRead() []piece {
	const most = 40
	var pieces []piece
	places := map[string]int{}
	for _, f := range s.latestOf(view.ReadFact, most) {
		folder, name := pathname.Split(f.Text)
		place := cmp.Or(folder, name)
		if _, known := places[place]; !known {
			places[place] = len(places)
		}
		pieces = append(pieces, piece{section: notes.Read, order: places[place], label: folder, text: name, listed: true})
	}
	return pieces
}
