package claudecode

import (
	"cmp"
	"regexp"
	"strings"

	"carryover/core/internal/read/parse"
	"carryover/core/internal/summary"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// compactionRule is the line that the screen draws at a compaction, in each version's form.
var compactionRule = regexp.MustCompile(`^(?:[✻✽✶✳✢] |\s*[=═─]{2,} *)(?:Previous )?Conversation [cC]ompacted`)

func isCompactionRule(line string) bool {
	return strings.Contains(line, "ompacted") && compactionRule.MatchString(line)
}

func isSummaryHeading(text string) bool {
	return strings.TrimSpace(text) == "Compact summary" || strings.HasPrefix(text, "Compact summary (ctrl")
}

// isSummary allows for a narrow screen, which wraps the summary's opening.
func isSummary(text string) bool {
	return strings.HasPrefix(strings.Join(strings.Fields(clip.Head(text, 200)), " "), summary.ClaudeCodeOpening)
}

// readCompaction reads a compaction's rule or heading. Where the screen was expanded, the summary
// is the text or the first result under it. The other results name what was attached again.
func (r *exportReader) readCompaction(block screenBlock, summary string) {
	notices, first := block.results, cmp.Or(block.second, len(block.results))
	holdsSummary := func(text string) bool {
		return isSummary(text) || prose.StartsWithAny(text, "Summary:", "Analysis:") || strings.Contains(text, "Primary Request and Intent")
	}
	switch result := strings.TrimSpace(strings.Join(notices[:first], "\n")); {
	case holdsSummary(summary):
	case holdsSummary(result):
		summary, notices = result, notices[first:]
	default:
		summary, notices = "", append([]string{summary}, notices...)
	}
	r.compacted(summary)
	if text := strings.TrimSpace(strings.Join(notices, "\n")); text != "" {
		r.Inject("", "notice", text)
	}
}

// compacted records a compaction once, though the screen can show it as a rule, as a summary and under /compact.
func (r *exportReader) compacted(summary string) {
	last := len(r.Compactions) - 1
	if !r.JustCompacted() || summary != "" && r.summaries[last].Kind == transcript.Summary && r.summaries[last].Text != summary {
		r.StartMessage(r.At, r.Time)
		note := r.Inject("", "compaction", "[The conversation was compacted here. Its summary is not in the export.]")
		r.Compact(transcript.Compaction{Line: r.At.Line, From: note.ID, Entries: parse.Entries(r.Items[note.ID:])})
		r.summaries, r.replying, last = append(r.summaries, note), false, last+1
	}
	if item := r.summaries[last]; summary != "" {
		item.Kind, item.Label, item.Text, item.Line, item.Source = transcript.Summary, "", summary, r.At.Line, r.At.Raw
		r.Compactions[last].Entries[0].Text = summary
	}
}
