package cursor

import (
	"slices"
	"strings"
	"time"

	"carryover/core/internal/read/parse"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// Query opens what the user typed, among the context that Cursor adds.
const Query = "<user_query>"

// contextTags mark Cursor's own text where no query stands beside it.
var contextTags = []string{
	"timestamp", "user_info", "rules", "git_status", "attached_files", "image_files", "open_and_recently_viewed_files",
	"system_reminder", "system_notification", "manually_attached_skills", "agent_transcripts", "additional_data",
}

// automaticQueries are those that Cursor sends when a background task ends.
var automaticQueries = []string{"Briefly inform the user about the task result", "Perform any necessary follow-up actions"}

// AddPrompt adds the text of a user's row. A query inside another element, such as an attached file, is no prompt.
func AddPrompt(b *parse.Builder, text string) {
	const mostParts = 64 // each may search the whole text for its end
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "[Previous conversation summary]") {
		b.Summarise(transcript.Compaction{}, text, nil)
		return
	}
	wrapped := strings.HasPrefix(text, Query) || strings.Contains(text, "\n"+Query) || strings.Contains(text, ">"+Query)
	for part := 0; text != ""; part++ {
		tag := parse.OpeningTag(text)
		inside, rest, closed := parse.CutElement(text)
		switch known := slices.Contains(contextTags, tag); {
		case tag == "user_query":
			if !closed {
				inside, rest = strings.TrimPrefix(text, Query), ""
			}
			addQuery(b, strings.TrimSpace(inside))
		case !wrapped && (!known || !closed):
			b.Add(transcript.Item{Kind: transcript.User, Text: text})
			return
		case part == mostParts:
			b.Inject("", "context", text)
			return
		case !closed: // such as "[Image]"
			stray, _, _ := strings.Cut(text, "\n<")
			b.Inject("", "context", strings.TrimSpace(stray))
			rest = strings.TrimSpace(text[len(stray):])
		case tag == "timestamp":
			b.Time = parseTime(inside)
		default:
			b.Inject(topics[tag], strings.ReplaceAll(tag, "_", " "), strings.TrimSpace(text[:len(text)-len(rest)]))
		}
		text = rest
	}
}

var topics = map[string]transcript.Topic{"rules": transcript.Rules, "user_info": transcript.Setup}

func addQuery(b *parse.Builder, query string) {
	switch {
	case prose.StartsWithAny(query, automaticQueries...):
		b.Inject(transcript.Continue, "automatic prompt", query)
	case query != "":
		b.Add(transcript.Item{Kind: transcript.User, Text: query})
	}
}

// parseTime reads "Friday, Sep 4, 2026, 2:52 AM (UTC+5:30)"; anything else is the zero time.
func parseTime(text string) time.Time {
	local, zone, _ := strings.Cut(strings.TrimSuffix(text, ")"), " (UTC")
	when, err := time.Parse("Monday, Jan 2, 2006, 3:04 PM", local)
	if err != nil {
		return time.Time{}
	}
	hours, minutes, _ := strings.Cut(zone, ":")
	offset, _ := time.ParseDuration(hours + "h0" + minutes + "m") // none is UTC
	return when.Add(-offset)
}
