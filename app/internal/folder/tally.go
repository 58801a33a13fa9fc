package folder

import (
	"strings"

	"carryover/core/view"
)

// Tally counts a folder's files. A subagent has ended with its task, so none needs the user.
type Tally struct {
	Sessions, Subagents, Others int

	// Of the sessions:
	Read, Waiting int // the rest could not be read
	Unsearched    int // those that a search will never cover whole
	Stuck         int
	NearlyFull    int // and not stuck
}

// Count counts files as they are now.
func Count(files []*File) (t Tally) {
	for _, f := range files {
		switch {
		case f.Subagent:
			t.Subagents++
		case f.IsSession():
			t.addSession(f)
		case f.MayBeSession():
			t.Others++
		}
	}
	return t
}

func (t *Tally) addSession(f *File) {
	t.Sessions++
	t.Unsearched += oneIf(f.Problem != "")
	if f.Digest == nil {
		t.Waiting += oneIf(f.Problem == "")
		return
	}
	t.Read++
	if f.Digest.Stuck != "" {
		t.Stuck++
	} else if f.Digest.NearlyFull() {
		t.NearlyFull++
	}
}

// Answer says which sessions need the user, and claims nothing of those that have not been read.
func (t Tally) Answer() string {
	are := func(n int) string {
		if n == 1 {
			return " is "
		}
		return " are "
	}
	answer := "No session is stuck or nearly full"
	switch {
	case t.Read == 0 && t.Waiting > 0:
		return "Looking for sessions that are stuck or nearly full…"
	case t.Read == 0 && t.Sessions > 0:
		return "No session could be read."
	case t.Read == 0:
		return "Choose a session"
	case t.Stuck > 0 && t.NearlyFull > 0:
		answer = view.Plural(t.Stuck, "session") + are(t.Stuck) + "stuck, and " + view.Number(t.NearlyFull) + are(t.NearlyFull) + "nearly full"
	case t.Stuck > 0:
		answer = view.Plural(t.Stuck, "session") + are(t.Stuck) + "stuck"
	case t.NearlyFull > 0:
		answer = view.Plural(t.NearlyFull, "session") + are(t.NearlyFull) + "nearly full"
	}
	switch {
	case t.Waiting > 0:
		return "So far, " + strings.ToLower(answer) + "."
	case t.Read < t.Sessions:
		return answer + ", of the " + view.Number(t.Read) + " that could be read."
	}
	return answer + "."
}
