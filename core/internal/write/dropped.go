package write

import (
	"slices"

	"carryover/core/transcript"
)

// withoutDropped is a state with no trace of what the user dropped. The title goes too, as it was made from the messages.
func (s State) withoutDropped() State {
	h := s.Trace.Handover
	if h == nil || len(h.Dropped) == 0 {
		return s
	}
	isDropped := func(item *transcript.Item) bool {
		_, found := slices.BinarySearch(h.Dropped, item.ID)
		return found
	}
	source := *s.Source
	source.Title, s.Source = "", &source
	s.Past = slices.DeleteFunc(slices.Clone(s.Past), isDropped)
	s.Entries = slices.DeleteFunc(slices.Clone(s.Entries), func(e transcript.Entry) bool { return isDropped(e.Item) })
	return s
}
