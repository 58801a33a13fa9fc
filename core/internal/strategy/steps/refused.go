package steps

import (
	"carryover/core/internal/compact"
	"carryover/core/internal/provider"
	"carryover/core/internal/tokens"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Mend carries out the provider's mends. Where one needs more than a new text, a made item takes the old one's place.
func Mend(c *compact.Context, faults []provider.Fault) compact.Outcome {
	reasons, texts := map[*transcript.Item]string{}, map[*transcript.Item]string{}
	for _, f := range faults {
		reasons[f.Item] = "the provider refuses " + f.String() + ", so the repair " + f.Remedy
	}
	held := compact.SetOf(c.Entries)
	var outcome compact.Outcome
	outcome.Rebuild = []*transcript.Item{}
	for _, e := range provider.Mend(compact.Plain(c.Entries), faults) {
		if !held(compact.Entry{Entry: e}) {
			e.Item.ID, e.Item.Line, e.Item.Origin, e.Item.Source, e.Item.Text = compact.Unnumbered, 0, nil, "", e.Text
		}
		outcome.Rebuild, texts[e.Item] = append(outcome.Rebuild, e.Item), e.Text
	}
	for _, e := range c.Entries {
		switch text, stays := texts[e.Item]; {
		case !stays && reasons[e.Item] == "":
			outcome.Changes = append(outcome.Changes, compact.Replace(e, e.Text, view.Dropped, "a copy answers the mended call"))
		case !stays:
			outcome.Changes = append(outcome.Changes, compact.Replace(e, e.Text, view.Dropped, reasons[e.Item]))
		case text != e.Text:
			outcome.Changes = append(outcome.Changes, compact.Replace(e, text, view.Shortened, reasons[e.Item]))
		case reasons[e.Item] != "":
			outcome.Changes = append(outcome.Changes, compact.Replace(e, text, e.Fate, reasons[e.Item]))
		}
	}
	return outcome
}

// ProviderLimit is the size that the provider accepts, and whether it has refused the context, as recorded
// or as the caller assumes. A refusal of a context that we take to fit shows that the limit is under the window.
func ProviderLimit(c *compact.Context, assumeRefused bool) (limit int, refused bool) {
	share, recorded := refusedAsTooLong(c)
	if !recorded && !assumeRefused {
		return c.Cut.Window, false
	}
	return min(c.Cut.Window, int(share*float64(c.Estimator.Measure(c.Start).Total()-1))), true
}

// refusedAsTooLong reports whether the transcript's provider found this very context too
// long, in a window no smaller than ours, and what share of it would have fitted.
func refusedAsTooLong(c *compact.Context) (share float64, refused bool) {
	if c.Past != nil {
		return 1, false
	}
	stuck := provider.StuckAt(c.Transcript, c.Point)
	if stuck.Cause != provider.TooLong {
		return 1, false
	}
	size, limit := stuck.Sizes()
	if limit == 0 {
		limit, _ = tokens.Window(c.Transcript)
		size = limit
	}
	if c.Cut.Window > limit {
		return 1, false
	}
	return float64(limit) / float64(size), true
}
