package folder

import (
	"slices"

	"carryover/core/view"
)

// Sessions are the sessions that a replay of the folder covers: all but subagents, unless it holds nothing else.
// Skipped are the files that are named like a session, and in which none was seen.
func (x *Index) Sessions() (sessions []*File, skipped []view.Skipped) {
	for _, f := range x.files {
		switch {
		case !f.IsSession() && f.MayBeSession():
			skipped = append(skipped, view.Skipped{File: f.Path, Why: "no session could be read in it"})
		case f.IsSession() && x.root(f) == f:
			sessions = append(sessions, f)
		}
	}
	if own := slices.DeleteFunc(slices.Clone(sessions), func(f *File) bool { return f.Subagent }); len(own) > 0 {
		return own, skipped
	}
	return sessions, skipped
}
