package codex

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// codexInheritance is the history that a fork or a revert takes from other
// rollouts. While it is read, its lines are numbered -1, -2 and so on.
type codexInheritance struct {
	b       *parse.Builder
	header  int // the line that names the first origin
	places  []transcript.Origin
	visited []string
}

// withOrigins puts before a rollout's records those that it inherits.
func (h *codexInheritance) withOrigins(records []parse.Record) []parse.Record {
	header := codexHeader(records)
	h.header = header.Line
	generations := [][]parse.Record{records}
	base := header.Get("payload.history_base")
	for end := base.Get("end_ordinal_exclusive").Int(); base.IsObject(); {
		var inherited []parse.Record
		end = min(end, base.Get("end_ordinal_exclusive").Int())
		inherited, base = h.readOrigin(base.Get("thread_id").Str, end)
		generations = append(generations, inherited)
	}
	if len(generations) == 1 {
		return records
	}
	slices.Reverse(generations)
	return slices.Concat(generations...)
}

// codexHeader is the first header, or a blank record.
func codexHeader(records []parse.Record) parse.Record {
	if at := slices.IndexFunc(records, isCodexHeader); at >= 0 {
		return records[at]
	}
	return parse.Record{}
}

func isCodexHeader(r parse.Record) bool { return parse.Keyword(r.Get("type")) == "session_meta" }

// readOrigin returns a rollout's records below an ordinal, and its own base.
func (h *codexInheritance) readOrigin(thread string, end int64) (inherited []parse.Record, base gjson.Result) {
	if slices.Contains(h.visited, thread) {
		h.b.Warn(h.header, "the origins of this fork or revert form a cycle, which was not followed")
		return nil, base
	}
	h.visited = append(h.visited, thread)
	file, supplied := h.b.Input.Linked[thread]
	damage := parse.NewBuilder()
	records, err := parse.SplitLines(damage, parse.LinkedText(file))
	if err != nil {
		h.b.Warn(h.header, "%s was left out: %v", file.Name, err)
		supplied = false
	}
	header := codexHeader(records)
	// A reverted thread's file keeps the thread's id, so only its name tells it apart.
	attached := header.Get("payload.id").Str == thread && thread != "" || header.Exists() && strings.Contains(file.Name, "_"+thread)
	h.b.Link(transcript.Link{Kind: transcript.OriginLink, ID: thread, Name: rolloutName(thread), Attached: attached})
	if !attached {
		if supplied {
			h.b.Warn(h.header, "%s is not the origin of this fork or revert, and was left out", file.Name)
		}
		h.b.Warn(h.header, "this fork or revert holds only its later turns; "+
			"the earlier ones are in the rollout whose name ends %q, and count here as overhead", clip.Line(thread, 80)+".jsonl")
		return nil, base
	}

	ordinal, lastLine := int64(-1), 0
	for _, r := range records {
		if ordinal++; r.Get("ordinal").Exists() {
			ordinal = r.Get("ordinal").Int()
		}
		if ordinal >= end {
			break
		}
		if lastLine = r.Line; !isCodexHeader(r) { // the fork's own header rules
			inherited = append(inherited, parse.Record{Line: h.number(file, r.Line), Result: r.Result})
		}
	}
	for _, warning := range damage.Warnings {
		if warning.Line < lastLine {
			h.b.Warn(h.number(file, warning.Line), "%s", warning.Text)
		}
	}
	if missing := end - 1 - ordinal; missing > 0 {
		h.b.Warn(h.header, "the origin %s lacks the last %s of the history that this fork or revert starts from",
			file.Name, view.Plural(int(missing), "record"))
	}
	return inherited, header.Get("payload.history_base")
}

func rolloutName(thread string) string { return "rollout-…" + thread + ".jsonl" }

func (h *codexInheritance) number(file view.Linked, line int) int {
	h.places = append(h.places, transcript.Origin{File: file.Name, Path: file.Path, Line: line})
	return -len(h.places)
}

// restoreLines takes the stand-in numbers out of what was read.
func (h *codexInheritance) restoreLines() {
	for _, item := range h.b.Items {
		if item.Line < 0 {
			item.Origin, item.Line = &h.places[-item.Line-1], 0
		}
	}
	for i, request := range h.b.Requests {
		h.b.Requests[i].Line = max(0, request.Line)
	}
	for i, compaction := range h.b.Compactions {
		if compaction.Line < 0 {
			h.b.Compactions[i].Origin, h.b.Compactions[i].Line = &h.places[-compaction.Line-1], 0
		}
	}
	for i, refusal := range h.b.Refusals {
		if refusal.Line < 0 {
			h.b.Refusals[i].Origin, h.b.Refusals[i].Line = &h.places[-refusal.Line-1], 0
		}
	}
	for i, warning := range h.b.Warnings {
		if warning.Line < 0 {
			place := h.places[-warning.Line-1]
			text := fmt.Sprintf("in the origin %s, line %d: %s", place.File, place.Line, warning.Text)
			h.b.Warnings[i] = transcript.Warning{Line: h.header, Text: text}
		}
	}
}

// errIfEmpty names the origin without which there is nothing to show.
func (h *codexInheritance) errIfEmpty() error {
	for _, link := range h.b.Links {
		if len(h.b.Items) == 0 && link.Kind == transcript.OriginLink && !link.Attached {
			return fmt.Errorf("all of its turns are in its origin, %s. Open the two together", clip.Line(link.Name, 120))
		}
	}
	return nil
}
