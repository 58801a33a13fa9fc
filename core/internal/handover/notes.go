package handover

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"carryover/core/internal/reference"
	"carryover/core/internal/summary"
	"carryover/core/internal/text/markdown"
	"carryover/core/transcript"
	"carryover/core/view"
)

// section is a heading of the notes.
type section int

const (
	directivesSection section = iota
	narrativeSection
	decisionsSection
	changedSection
	readSection
	signaturesSection
	commitsSection
	failuresSection
	checksSection
	offloadedSection
	stepsSection
	planSection
	questionsSection
	sections
)

// Notes are read again when a resumed session is compacted, so these are a stored format.
const (
	indexHeading = "## Index"
	nextHeading  = "## Next"
)

var headings = [sections]string{
	directivesSection: "## The user's instructions (a later one wins)",
	narrativeSection:  "## Narrative",
	decisionsSection:  "## Decisions",
	changedSection:    "## Files changed",
	readSection:       "## Files read",
	signaturesSection: "## Signatures",
	commitsSection:    "## Commits",
	failuresSection:   "## Failed approaches",
	checksSection:     "## Last tests and builds",
	offloadedSection:  "## Results to look up or run again",
	stepsSection:      "## Last steps",
	planSection:       "## Plan",
	questionsSection:  "## Open questions",
}

// isFenced is true of a section whose lines are all written by bullet.
func (s section) isFenced() bool { return s == directivesSection || s == narrativeSection }

// bullet keeps a text word for word, in a fence if it has several lines or could be taken for markup.
func bullet(text string) string {
	if !strings.Contains(text, "\n") && markdown.Inert(text) == text {
		return "- " + text
	}
	fence := markdown.FenceFor(text, markdown.Tildes)
	return fence + "\n" + text + "\n" + fence
}

// state puts the pieces in their order, around the notes.
func (s *selection) state() *State {
	state := &State{
		TailAt: len(s.Past), Superseded: s.superseded, Prompts: len(s.turns), Failures: len(s.lines[failuresSection]),
		Noted: map[*transcript.Item]string{}, Offloaded: map[*transcript.Item]string{}, Pinned: map[*transcript.Item]bool{},
	}
	for _, e := range s.pinned {
		state.Pinned[e.Item] = true
	}
	missing := 0
	for _, t := range s.turns {
		if text, held := s.held[t.prompt]; text != t.prompt.Text {
			if state.LeftOut = append(state.LeftOut, t.prompt); !held {
				missing++
			}
		}
	}
	if s.tailAt < len(s.entries) {
		state.TailAt = s.entries[s.tailAt].Item.ID
	}

	state.Notes = &transcript.Item{ID: -1, Kind: transcript.Summary, Label: "handover notes", Request: transcript.NoRequest}
	notesAt := 0
	for _, item := range slices.SortedFunc(maps.Keys(s.held), func(a, b *transcript.Item) int { return a.ID - b.ID }) {
		if state.Entries = append(state.Entries, exportable(item, s.held[item])); item.ID < state.TailAt {
			notesAt = len(state.Entries)
		}
	}
	body, closing := s.intro(missing)+s.body(state), "\n"+nextHeading+"\n"+s.next()
	if s.leavesOut() {
		closing += "\n" + markdown.Inert(reference.Transcript(s.Name))
	}
	state.Entries = slices.Insert(state.Entries, notesAt, transcript.Entry{Item: state.Notes, Text: body + closing})
	state.Notes.Text = body + s.index(state) + closing
	state.Entries[notesAt].Text = state.Notes.Text
	return state
}

// leavesOut reports whether the transcript has anything more that an export could carry.
func (s *selection) leavesOut() bool {
	return slices.ContainsFunc(s.Past, func(item *transcript.Item) bool { return isExported(item) && s.held[item] != item.Original() })
}

func isExported(item *transcript.Item) bool {
	return item.Kind != transcript.Thinking && item.Topic != transcript.Setup && item.Topic != transcript.Toolset
}

// exportable copies a pinned item of a kind that exports leave out.
func exportable(item *transcript.Item, text string) transcript.Entry {
	if !isExported(item) {
		item = &transcript.Item{
			ID: -1, Kind: transcript.Injected, Label: "pinned " + string(item.Kind),
			Text: text, Request: transcript.NoRequest, Pinned: true,
		}
	}
	return transcript.Entry{Item: item, Text: text}
}

func (s *selection) intro(missing int) string {
	text := summary.NotesOpening + " Messages above are abridged"
	if missing > 0 {
		text += ", and lack " + view.Plural(missing, "user message")
	}
	text += "; any below are its exact end. Read a file again before you edit it."
	if s.Directory != "" && len(s.files) > 0 && !strings.Contains(s.Directory, "\n") {
		text += summary.NotesDirectory + markdown.Inert(s.Directory)
	}
	return text + "\n"
}

func (s *selection) body(state *State) string {
	var text strings.Builder
	for section, lines := range s.lines {
		if len(lines) == 0 {
			continue
		}
		heading := strings.TrimPrefix(headings[section], "## ")
		text.WriteString("\n" + headings[section] + "\n")
		for _, order := range slices.Sorted(maps.Keys(lines)) {
			p := lines[order]
			if !p.section.isFenced() {
				p.line = markdown.Inert(p.line)
			}
			text.WriteString(p.line + "\n")
			if state.Noted[p.source] = heading; p.section == offloadedSection {
				state.Offloaded[p.source] = strings.TrimPrefix(p.line, "- ")
			}
		}
	}
	for _, f := range s.files {
		if f.changed {
			state.Changed++
			state.Noted[f.last] = "Files changed"
		}
	}
	delete(state.Noted, nil)
	return text.String()
}

// earlierNotes are the lines of the last notes in a session that was resumed from a state.
type earlierNotes [sections][]string

// IsNotes reports whether an item is the notes of an earlier state.
func IsNotes(item *transcript.Item) bool {
	return item.Kind == transcript.Summary && strings.HasPrefix(item.Text, summary.NotesOpening)
}

func readEarlierNotes(item *transcript.Item) (notes earlierNotes) {
	current, fence := -1, ""
	for line := range strings.SplitSeq(strings.ReplaceAll(item.Text, "\r\n", "\n"), "\n") {
		switch {
		case fence != "":
			if notes[current][len(notes[current])-1] += "\n" + line; line == fence {
				fence = ""
			}
		case strings.HasPrefix(line, "## "):
			current = slices.Index(headings[:], line)
		case current >= 0 && line != "":
			notes[current] = append(notes[current], line)
			if section(current).isFenced() && strings.HasPrefix(line, markdown.Tildes) && strings.Trim(line, "~") == "" {
				fence = line
			}
		}
	}
	return notes
}

// texts undoes bullet.
func (n *earlierNotes) texts(in section) []string {
	var texts []string
	for _, line := range n[in] {
		if fence, fenced, found := strings.Cut(line, "\n"); found {
			texts = append(texts, strings.TrimSuffix(fenced, "\n"+fence))
		} else {
			texts = append(texts, strings.TrimPrefix(line, "- "))
		}
	}
	return texts
}

// pieces places a section's earlier lines ahead of any new ones.
func (n *earlierNotes) pieces(in section) []piece {
	pieces := make([]piece, len(n[in]))
	for i, line := range n[in] {
		pieces[i] = piece{section: in, order: i - len(pieces), line: line}
	}
	return pieces
}

// earlierLines offers a section's earlier lines, from the newest.
func (s *selection) earlierLines(in section) iter.Seq[piece] {
	pieces := s.earlier.pieces(in)
	slices.Reverse(pieces)
	return slices.Values(pieces)
}
