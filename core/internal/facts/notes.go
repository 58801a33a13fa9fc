package facts

import (
	"path"
	"strings"

	"carryover/core/internal/facts/directive"
	"carryover/core/internal/notes"
	"carryover/core/transcript"
	"carryover/core/view"
)

// noted is the sections of a state's notes whose every line is a fact of one kind.
var noted = []struct {
	section notes.Section
	kind    view.FactKind
	author  Author
}{
	{notes.Commits, view.CommitFact, Tool},
	{notes.Checks, view.CheckFact, Tool},
	{notes.Failures, view.FailureFact, Tool},
	{notes.Decisions, view.DecisionFact, Agent},
	{notes.DeadEnds, view.DeadEndFact, Agent},
}

// readNotes restates what an earlier state held, so that it accumulates and can still end.
func readNotes(b *builder) reader {
	const weight = 0.8
	return func(item *transcript.Item) {
		if !notes.Are(item) {
			return
		}
		texts := notes.Parse(item.Text)
		for _, text := range texts[notes.Instructions] {
			b.restateInstruction(item, text, Likely)
		}
		for _, text := range texts[notes.Remarks] {
			b.restateInstruction(item, text, Possible)
		}
		for _, n := range noted {
			for _, text := range texts[n.section] {
				f := Fact{Kind: n.kind, Author: n.author, Text: text, Quote: text, Weight: weight}
				if branch, is := strings.CutPrefix(text, notes.Branch); is && n.kind == view.CommitFact {
					f.Kind, f.Text, f.Quote = view.BranchFact, branch, branch
				}
				b.state(item, f.Quote, f)
			}
		}
		for _, section := range []notes.Section{notes.Changed, notes.Read} {
			for _, text := range texts[section] {
				for _, file := range notes.ParseFiles(text) {
					file, deleted := strings.CutSuffix(file, notes.Deleted)
					f := Fact{Kind: view.ReadFact, Author: Agent, Text: file, Quote: path.Base(file), Deleted: deleted}
					if section == notes.Changed {
						f.Kind = view.ChangedFact
					}
					b.state(item, file, f)
				}
			}
		}
	}
}

// restateInstruction is as sure of a sentence as its words allow, and gives it at least the weight for which it was listed.
func (b *builder) restateInstruction(item *transcript.Item, text string, least float64) {
	f := Fact{Kind: view.DirectiveFact, Author: User, Text: text, Quote: text, Weight: least, Doubtful: true}
	candidates, _ := new(directive.Reader).Read(text, false)
	for _, found := range candidates {
		if found.Weight >= directive.Sure {
			f.Weight, f.Doubtful = found.Weight, false
		}
		if found.Correction {
			f.Kind = view.CorrectionFact
		}
	}
	b.end(item, key{view.DirectiveFact, text}, key{view.CorrectionFact, text}) // as an older prompt gave it
	b.state(item, text, f)
}

// notesOrder gives the readers a state's notes after the messages that follow them, which are older. Of
// those they get only the prompts: the notes tell what became of the rest, which is abridged.
type notesOrder struct {
	notes   *transcript.Item
	prompts int // still to come
}

func (o *notesOrder) feed(item *transcript.Item, isLast bool, read reader) {
	switch {
	case notes.Are(item):
		if o.notes != nil {
			read(o.notes)
		}
		o.notes, o.prompts = item, notes.Prompts(item.Text)
	case o.notes == nil || !item.FromModel() && item.Tool == nil:
		if read(item); item.Kind == transcript.User {
			o.prompts--
		}
	}
	if o.notes != nil && (o.prompts <= 0 || isLast) {
		read(o.notes)
		o.notes = nil
	}
}
