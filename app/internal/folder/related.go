package folder

import (
	"path"
	"slices"
	"strings"

	"carryover/core/view"
)

// The kinds of view.Link.
const (
	Origin   = "origin"
	Saved    = "saved result"
	Subagent = "subagent"
)

// Index finds the files that a transcript refers to.
type Index struct {
	files    []*File
	byName   map[string][]*File
	byThread map[string]*File // by the id that ends a rollout's name
	byID     map[string][]*File
	byParent map[string][]*File
	under    map[*File][]*File // subagents of any depth, oldest first, by their session
	tops     []*File           // the files that are under no other
}

// NewIndex indexes files as they are now.
func NewIndex(files []*File) *Index {
	x := &Index{
		files:    files,
		byName:   map[string][]*File{},
		byThread: map[string]*File{},
		byID:     map[string][]*File{},
		byParent: map[string][]*File{},
		under:    map[*File][]*File{},
	}
	for _, f := range files {
		name := f.Name()
		x.byName[name] = append(x.byName[name], f)
		if stem, is := strings.CutSuffix(strings.TrimSuffix(name, ".zst"), ".jsonl"); is && strings.HasPrefix(stem, "rollout-") {
			const uuidLength = 36
			// Codex too prefers the plain file, which may have grown since it was packed.
			if thread := stem[max(0, len(stem)-uuidLength):]; x.byThread[thread] == nil || path.Ext(name) != ".zst" {
				x.byThread[thread] = f
			}
		}
		if f.ID != "" {
			x.byID[f.ID] = append(x.byID[f.ID], f)
		}
		if f.Parent != "" {
			x.byParent[f.Parent] = append(x.byParent[f.Parent], f)
		}
	}
	for _, f := range files {
		if root := x.root(f); root != f {
			x.under[root] = append(x.under[root], f)
		} else {
			x.tops = append(x.tops, f)
		}
	}
	for _, subagents := range x.under {
		slices.SortStableFunc(subagents, oldestFirst)
	}
	return x
}

func oldestFirst(a, b *File) int { return a.Date().Compare(b.Date()) }

// root is a file's first ancestor, or the file itself if it has none or they form a cycle.
func (x *Index) root(f *File) *File {
	const deepest = 32
	for at, depth := f, 0; depth < deepest; depth++ {
		parent := x.Parent(at)
		if parent == nil {
			return at
		}
		at = parent
	}
	return f
}

// Find returns the file that a link of the given transcript means, or nil.
func (x *Index) Find(link view.Link, from *File) *File {
	var found []*File
	switch link.Kind {
	case Origin: // a revert has its origin's id, so the name comes first
		found = slices.DeleteFunc(slices.Clone(x.byID[link.ID]), func(f *File) bool { return f.Reverted })
		if named := x.byThread[link.ID]; named != nil {
			found = []*File{named}
		}
	case Saved: // a transcript could name any file, and its text would go into an export
		found = slices.DeleteFunc(slices.Clone(x.byName[link.Name]), func(f *File) bool { return !f.givenAlone() && !f.amongResults() })
	case Subagent:
		found = slices.Concat(x.byID[link.ID], x.byName[link.Name])
		if named := x.byThread[link.ID]; named != nil {
			found = append(found, named)
		}
	}
	return nearest(found, from)
}

// nearest is the file whose path has the most in common with another's; of equals, the last given.
func nearest(files []*File, to *File) (best *File) {
	most := -1
	for _, f := range files {
		shared := 0
		for shared < min(len(f.Path), len(to.Path)) && f.Path[shared] == to.Path[shared] {
			shared++
		}
		if f != to && shared >= most {
			best, most = f, shared
		}
	}
	return best
}

// Parent is the session that started a subagent, or nil.
func (x *Index) Parent(f *File) *File { return nearest(x.byID[f.Parent], f) }

// Subagents are the sessions that a session started, oldest first.
func (x *Index) Subagents(f *File) []*File {
	return slices.SortedStableFunc(slices.Values(x.byParent[f.ID]), oldestFirst)
}

// Origins are the links to what a fork continues, the nearest first.
func (x *Index) Origins(f *File) (links []view.Link) {
	seen := map[*File]bool{}
	for fork := f; fork != nil && fork.Origin != "" && !seen[fork]; {
		seen[fork] = true
		links = append(links, view.Link{Kind: Origin, ID: fork.Origin})
		fork = x.Find(links[len(links)-1], fork)
	}
	return links
}

// Expected are the links that a session is likely to have, so that it need not be read twice.
func (x *Index) Expected(f *File) []view.Link {
	links := x.Origins(f)
	own := strings.TrimSuffix(f.Path, path.Ext(f.Path)) + "/tool-results/"
	for _, other := range x.files {
		if name, inside := strings.CutPrefix(other.Path, own); inside && name == other.Name() {
			links = append(links, view.Link{Kind: Saved, ID: name, Name: name})
		}
	}
	return links
}
