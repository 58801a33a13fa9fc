package provider

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"carryover/core/transcript"
)

var (
	position    = regexp.MustCompile(`\b(messages|input)[.\[](\d+)`)
	identifier  = regexp.MustCompile(`[A-Za-z0-9][\w-]{3,}`)
	ciphertext  = regexp.MustCompile(`content \S*\.\.\.([\w=+/-]{3,})`)
	storedID    = regexp.MustCompile(`\b(?:rs|msg|fc|ws|ctc|cmp|ig)_\w+|\.id': '([^']+)'`)
	statedLimit = []*regexp.Regexp{
		regexp.MustCompile(`(?:>|\\u003e) ?(\d+)()`),
		regexp.MustCompile(`(\d+(?:\.\d+)?) ?(mb) (?:max|limit)`),
		regexp.MustCompile(`(?:\bmax|at most|limit)[^\d]{0,45}(\d+(?:\.\d+)?) ?(mb)?`),
	}
)

// limit is the one that the error states, or 0.
func (s Stuck) limit() int {
	for _, pattern := range statedLimit {
		if found := pattern.FindStringSubmatch(normalised(Words(s.Text))); found != nil {
			value, _ := strconv.ParseFloat(found[1], 64)
			if found[2] != "" {
				value *= 1 << 20
			}
			return int(min(value, 1<<30))
		}
	}
	return 0
}

// within lowers a limit to the one that a session's error shows: platforms and gateways have their own.
func (api API) within(s Stuck, refused []transcript.Entry) API {
	limit := s.limit()
	field := map[Cause]*int{
		LongKey: &api.longestKey, LongText: &api.longestText, WideImage: &api.longestEdge, CrowdedImage: &api.crowdEdge,
		HeavyImage: &api.imageBytes, ManyImages: &api.mostImages, ManyPages: &api.mostPages, TooLarge: &api.requestBytes,
		InvalidID: &api.longestID, InvalidName: &api.longestName, LongInput: &api.longestInput,
	}[s.Cause]
	switch s.Cause {
	case CrowdedImage:
		api.manyImages, api.crowdEdge = Anthropic.manyImages, Anthropic.crowdEdge
	case TooLarge:
		text, attached := textBytes(refused), 0
		for _, e := range refused {
			if e.Item.Kind == transcript.Media && e.Text == "" {
				attached += len(e.Item.Attachment.URL)
			}
		}
		if limit <= text || limit > text+attached {
			if limit = 0; text+attached <= api.requestBytes { // under every limit that we know of, so try half
				limit = text + attached/2
			}
		}
	}
	const least = 20 // a smaller number is something else, such as the least length
	if field != nil && limit >= least && (*field == 0 || limit < *field) {
		*field = limit
	}
	return api
}

// names reports whether the error quotes an item's call id, its stored id, or the end of its ciphertext.
func (s Stuck) names() func(*transcript.Item) bool {
	words, ids := Words(s.Text), map[string]bool{}
	for _, id := range identifier.FindAllString(words, -1) {
		ids[id] = true
	}
	var quoted []string
	if found := ciphertext.FindStringSubmatch(words); found != nil {
		quoted = append(quoted, found[1]+`"`)
	}
	if found := storedID.FindStringSubmatch(words); found != nil { // the first: a second is the item that is missing
		quoted = append(quoted, `"`+found[min(len(found[1]), 1)]+`"`)
	}
	return func(item *transcript.Item) bool {
		return item.Tool != nil && ids[item.Tool.CallID] ||
			slices.ContainsFunc(quoted, func(text string) bool { return strings.Contains(item.Source, text) })
	}
}

// pointsAt reports whether an item is at the error's messages.N or input[N]. The agent
// may have sent more than it stored, so this only chooses among items that are suspect already.
func (s Stuck) pointsAt(context []transcript.Entry) func(*transcript.Item) bool {
	there := map[*transcript.Item]bool{}
	if found := position.FindStringSubmatch(normalised(s.Text)); found != nil {
		wanted, _ := strconv.Atoi(found[2]) // the largest int, if it is too long
		at, last := -1, (*transcript.Item)(nil)
		for _, e := range context {
			item := e.Item
			if item.Kind == transcript.System {
				continue
			}
			// Anthropic's API counts a run of one role as a message.
			if last == nil || found[1] == "input" && item.Message != last.Message || isReply(item) != isReply(last) {
				at++
			}
			there[item], last = at == wanted, item
		}
	}
	return func(item *transcript.Item) bool { return there[item] }
}

func isReply(item *transcript.Item) bool {
	return item.FromModel() || item.Tool != nil && item.Tool.Hosted
}
