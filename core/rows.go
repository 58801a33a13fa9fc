package core

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"carryover/core/internal/compact"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

const previewLength = 120

// emphasis removes the Markdown that would only clutter a one-line preview.
var emphasis = strings.NewReplacer("### ", "", "## ", "", "**", "")

func (s *Session) row(e transcript.Entry, tokens int) view.Row {
	item := e.Item
	row := view.Row{Item: item.ID, Line: item.Line, Kind: string(item.Kind), Label: cmp.Or(item.Label, string(item.Kind)), Tokens: tokens, Failed: item.Failed}
	if item.Origin != nil {
		row.Origin = item.Place()
	}
	text := e.Text
	switch {
	case item.Kind == transcript.Media:
		a := item.Attachment
		text = a.Label() + ", size unknown, so priced as a screenshot"
		if a.Width > 0 {
			text = fmt.Sprintf("%s, %d × %d", a.Label(), a.Width, a.Height)
		}
	case item.Tool != nil:
		row.Label, text = item.Tool.Name, cmp.Or(item.Tool.Target, text)
	case item.Kind == transcript.User:
		text = prose.Typed(text)
	case item.Kind == transcript.Summary:
		if at := strings.Index(text, "\n## "); at >= 0 {
			text = text[at:]
		}
	case item.Kind == transcript.Opaque:
		text = "Encrypted: only the provider can read it"
	case item.Kind == transcript.Thinking && text == "":
		text = "Not stored in the file"
	case strings.TrimSpace(text) == "":
		text = "Blank"
	}
	if item.Tool == nil && item.Kind != transcript.User {
		text = emphasis.Replace(clip.Head(text, 8*previewLength))
	}
	if directory := s.transcript.Directory; len(directory) > 1 {
		text = strings.ReplaceAll(clip.Head(text, 8*previewLength), directory+"/", "")
	}
	row.Label, row.Preview = clip.Line(row.Label, 60), clip.Line(text, previewLength)
	return row
}

func (r *Result) row(e compact.Entry, step int) view.Row {
	tokens := e.Tokens
	if !e.Fate.Remains() {
		tokens = r.spans[e.Item.ID].Tokens
	}
	row := r.session.row(e.Entry, tokens)
	row.Fate, row.Touched = e.Fate, e.Step == step && step > 0
	if e.Fate.Remains() && step < len(r.run.Stages)-1 { // a mark is a plan
		row.Mark = e.Mark
	}
	return row
}

// search is the last text looked for and the items searched, which every column and every scroll would search again.
type search struct {
	lower string
	found map[*transcript.Item]bool
}

func (s *search) finds(item *transcript.Item, lower string) bool {
	if s.lower != lower {
		*s = search{lower, map[*transcript.Item]bool{}}
	}
	found, searched := s.found[item]
	if !searched {
		found = mentions(item, lower)
		s.found[item] = found
	}
	return found
}

// matching lists a stage's entries as the query filters them.
func (s *search) matching(stage compact.Stage, query view.RowQuery) []compact.Entry {
	find := strings.ToLower(strings.TrimSpace(query.Find))
	return slices.DeleteFunc(slices.Concat(stage.Entries, stage.Gone), func(e compact.Entry) bool {
		return query.Fate != "" && e.Fate != query.Fate || find != "" && !s.finds(e.Item, find)
	})
}

// mentions searches an item's text as it arrived, to find what was later cut from it.
func mentions(item *transcript.Item, lower string) bool {
	names := item.Label
	if item.Tool != nil {
		names = item.Tool.Name + " " + item.Tool.Target
	}
	return strings.Contains(strings.ToLower(names), lower) || strings.Contains(strings.ToLower(item.Original()), lower)
}

// Rows returns a window of the rows after so many steps.
func (r *Result) Rows(steps int, query view.RowQuery) view.Rows {
	stage, steps := r.stage(steps)
	entries := r.session.search.matching(stage, query)
	rows := view.Rows{Total: len(entries), From: query.From, Rows: []view.Row{}}
	rows.Revealed = slices.IndexFunc(entries, func(e compact.Entry) bool {
		return query.Reveal != nil && e.Item.ID == *query.Reveal || query.RevealTouched && e.Step == steps && steps > 0
	})
	if rows.Revealed >= 0 {
		rows.From = rows.Revealed - query.Count/3
	}
	rows.From = max(0, min(rows.From, len(entries)-query.Count))
	for _, e := range entries[rows.From:min(len(entries), rows.From+max(0, query.Count))] {
		rows.Rows = append(rows.Rows, r.row(e, steps))
	}
	return rows
}

// Detail describes one item after so many steps, if it is part of that stage.
func (r *Result) Detail(steps, item int) (view.Detail, bool) {
	stage, steps := r.stage(steps)
	isWanted := func(e compact.Entry) bool { return e.Item.ID == item }
	entries := slices.Concat(stage.Entries, stage.Gone)
	at := slices.IndexFunc(entries, isWanted)
	if at < 0 {
		return view.Detail{}, false
	}
	e := entries[at]
	detail := view.Detail{Row: r.row(e, steps), After: e.Seen(), Original: e.Item.Full, Source: e.Item.Source, Span: r.spans[item], Reason: "No step has changed it."}
	if start := slices.IndexFunc(r.run.Stages[0].Entries, isWanted); start >= 0 {
		detail.Before = r.run.Stages[0].Entries[start].Text
		if detail.Before != e.Item.Text { // the agent itself has cleared or cut it
			detail.Original = e.Item.Original()
		}
	} else if item >= 0 { // brought back from before an earlier compaction
		detail.Before = e.Item.Text
	}
	if e.Fate == view.Dropped {
		detail.After = ""
	}
	if e.Step > 0 {
		detail.Reason = fmt.Sprintf("%s: %s.", r.run.Trace.Steps[e.Step-1].Title, e.Reason)
	}
	return detail, true
}
