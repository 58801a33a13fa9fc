package repair

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/compact"
	"carryover/core/internal/provider"
	"carryover/core/internal/reference"
	"carryover/core/internal/strategy/steps"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// roomyPercent of the limit leaves room to work in, under every agent's own trigger.
const roomyPercent = 70

// A pointer takes about markerTokens, and a text other than a result keeps keptUnits of its ends.
const markerTokens, keptUnits = 40, 400

const why = "[Left out, since the history was too long.]"

// limit is the size that the provider accepts, and whether the history is over it.
func limit(c *compact.Context) (tokens int, tooLong bool) {
	tooLarge := stuckOn(c).Cause == provider.TooLarge && len(provider.Blame(c.Transcript, c.Point)) == 0 // with no attachment to blame
	tokens, refused := steps.ProviderLimit(c, tooLarge)
	return tokens, refused || c.Size.Total() > tokens
}

// fit clears the largest results. It cuts calls and replies, and last of all prompts, only where that is both needed and enough.
func fit(c *compact.Context) compact.Outcome {
	most, tooLong := limit(c)
	size, goal := c.Size.Total(), most*roomyPercent/100
	if !tooLong {
		return compact.Skipped("it fits", "About %s tokens fit the window, so nothing is cleared.", view.Number(size))
	}
	results, size := offload(c, size, goal, markerTokens, transcript.Result, transcript.Media)
	const cutTokens = markerTokens + keptUnits/2
	texts, smaller := offload(c, size, (goal+most)/2, cutTokens, transcript.Call, transcript.Assistant, transcript.Injected)
	prompts, smaller := offload(c, smaller, (goal+most)/2, cutTokens, transcript.User)
	if texts = append(texts, prompts...); smaller <= most {
		size = smaller
	} else {
		texts = nil
	}

	var did []string
	if len(results) > 0 {
		did = append(did, "clears "+view.Plural(len(results), "large result"))
	}
	if len(texts) > 0 {
		did = append(did, "cuts "+view.Plural(len(texts), "long message")+" short")
	}
	outcome := compact.Skipped("nothing to clear", "The history is too long, and holds nothing large to clear.")
	if len(did) > 0 {
		outcome = compact.Outcome{Changes: append(results, texts...), Brief: view.Plural(len(results)+len(texts), "item") + " cut short"}
		outcome.Note = "The history is too long, so the repair " + strings.Join(did, " and ") + ". " +
			"Each points to its line in the transcript, and nothing is summarised."
		outcome.Warning = outcome.Note
	}
	if size > most {
		outcome.Warning = outcome.Note + " That is not enough, so it may be refused again. " +
			"The strategy carryover makes a small state, and needs no summary request either."
	}
	return outcome
}

// offload shortens the largest items of some kinds to so many tokens each, until the size is down to the goal.
func offload(c *compact.Context, size, goal, left int, kinds ...transcript.Kind) (changes []compact.Change, after int) {
	large := compact.Where(untried(c), func(e compact.Entry) bool {
		isSpared := e.Item.ID < 0 || e.Item.Topic != "" || e.Item.Tool != nil && c.Protects(e.Item.Tool)
		return slices.Contains(kinds, e.Item.Kind) && e.Tokens > 2*left && !isSpared &&
			(e.Text == e.Item.Text || !strings.Contains(e.Text, why)) // a long file name makes a pointer large too
	})
	slices.SortStableFunc(large, func(a, b compact.Entry) int { return b.Tokens - a.Tokens })
	for _, e := range large {
		if size <= goal {
			break
		}
		changes = append(changes, compact.Replace(e, pointer(e, c.Name), view.Offloaded, "among the largest, in a history that is too long"))
		size -= e.Tokens - left
	}
	return changes, size
}

// untried is the entries that may be worth shortening. Once a replay's repair has failed to make the history fit, it fires at
// every request, and only what is new can change.
func untried(c *compact.Context) []compact.Entry {
	if c.Past == nil || c.Past.Fired == 0 {
		return c.Entries
	}
	fresh := compact.EntriesFrom(c.Entries, c.Past.Fired)
	if most, _ := limit(c); c.Size.Total()-max(0, c.Size.Unexplained)-c.Size.Hidden-compact.TokensOf(fresh) > most {
		return fresh
	}
	return c.Entries
}

func pointer(e compact.Entry, name string) string {
	marker := why + " " + reference.Item(e.Item, name)
	switch e.Item.Kind {
	case transcript.Result:
		return marker
	case transcript.Media:
		return e.Item.Attachment.Label() + " " + marker
	case transcript.Call:
		return `{"target":` + string(gjson.AppendJSONString(nil, clip.Line(e.Item.Tool.Target, keptUnits/2))) +
			`,"input":` + string(gjson.AppendJSONString(nil, why+" See "+e.Item.Place()+" of the transcript.")) + `}`
	}
	return clip.Head(e.Text, keptUnits/2) + "\n" + marker + "\n" + clip.Tail(e.Text, keptUnits/2)
}
