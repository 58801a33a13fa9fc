package provider

import (
	"slices"
	"sort"
	"strconv"
	"strings"

	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Stuck is a recorded refusal that the session has not got past.
type Stuck struct {
	transcript.Refusal
	Cause Cause // empty if the session is not stuck
}

// Unanswered lists the errors that no reply and no summary has followed by p.
func Unanswered(t *transcript.Transcript, p transcript.Point) []transcript.Refusal {
	end := sort.Search(len(t.Refusals), func(i int) bool { return t.Refusals[i].Items > p.Items })
	if end == 0 {
		return nil
	}
	since := p.Items
	for since > 0 && !movedOn(t.Items[since-1]) {
		since--
	}
	return t.Refusals[sort.Search(end, func(i int) bool { return t.Refusals[i].Items >= since }):end]
}

// StuckAt finds the refusal that best tells why the history is refused at p: one of a known wording before any other,
// then one of an ordinary request before one of a summary's, then the latest.
func StuckAt(t *transcript.Transcript, p transcript.Point) Stuck {
	var stuck, unknown Stuck
	for _, r := range Unanswered(t, p) {
		switch cause, outside := Classify(r.Text); {
		case outside != "":
		case cause == "":
			// One that came again after another prompt is no accident either.
			if isRejection(r.Text) || unknown.Cause != "" || unknown.Text != "" && unknown.Items < r.Items {
				cause = Unknown
			}
			unknown = Stuck{r, cause}
		case stuck.Cause == "" || stuck.Compaction || !r.Compaction:
			stuck = Stuck{r, cause}
		}
	}
	if stuck.Cause == "" && unknown.Cause != "" {
		return unknown
	}
	return stuck
}

func movedOn(item *transcript.Item) bool {
	return item.FromModel() || item.Kind == transcript.Summary || item.Kind == transcript.Opaque
}

// Sizes reads the size of a prompt that was too long, and the limit, from its
// error: the larger and the smaller of its first two large numbers. Both are 0 without two.
func (s Stuck) Sizes() (size, limit int) {
	var found []int
	for word := range strings.FieldsSeq(clip.Head(s.Text, 2000)) {
		if n, err := strconv.Atoi(strings.Trim(word, `().,"`)); err == nil && n >= 1000 && n <= view.MaxTokens {
			if found = append(found, n); len(found) == 2 {
				return slices.Max(found), slices.Min(found)
			}
		}
	}
	return 0, 0
}
