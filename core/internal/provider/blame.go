package provider

import (
	"slices"

	"carryover/core/transcript"
)

// Sendable mends a context of t, which a strategy may have changed since the point p. It takes out what
// the session is stuck on, and then whatever else the API would refuse. It returns the faults that it mended.
func Sendable(api API, t *transcript.Transcript, p transcript.Point, context []transcript.Entry) ([]transcript.Entry, []Fault) {
	held := make(map[*transcript.Item]bool, len(context))
	for _, e := range context {
		held[e.Item] = e.Item.Kind != transcript.Media || e.Text == ""
	}
	blamed := slices.DeleteFunc(Blame(t, p), func(f Fault) bool { return !held[f.Item] || !f.revealed })
	context = Mend(context, blamed)
	faults := Check(api, context)
	return Mend(context, faults), append(blamed, faults...)
}

// Blame finds what the session is stuck on at p.
func Blame(t *transcript.Transcript, p transcript.Point) []Fault {
	cause := StuckAt(t, p).Cause
	if cause == "" {
		return nil
	}
	return slices.DeleteFunc(Check(Of(t), t.Context(p)), func(f Fault) bool { return f.Cause != cause })
}
