package handover

import (
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/notes"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/pathname"
	"carryover/core/transcript"
	"carryover/core/view"
)

// past is the session at a cut, with all that does not depend on how much room there is.
type past struct {
	Input
	end     int // the cut, as the index counts items
	turns   []*facts.Turn
	latest  *facts.Turn // the last request; empty if there is none
	earlier [notes.Sections][]string
	onTop   int // the tokens that pins and a narrative add to a default budget

	essentials []piece
	plan       []piece // the accepted one, if it is whole
	standing   []*document
	documents  []*document
	documentOf map[*transcript.Item]*document
	names      []name
}

func readPast(in Input) *past {
	p := &past{Input: in, latest: &facts.Turn{}}
	if n := len(in.Past); n > 0 {
		p.end = in.Past[n-1].ID + 1
	}
	p.turns = in.Facts.Turns(p.end)
	for _, t := range slices.Backward(p.turns) {
		if t.IsRequest() || t.Prompt == nil {
			p.latest = t
			break
		}
	}
	if item := lastOf(in.Facts.Landmarks(p.end), notes.Are); item != nil {
		p.earlier = notes.Parse(item.Text)
	}
	if in.Window > 0 {
		p.onTop = min(p.exported(p.pins().entries)-p.exported(nil)+p.narrativeCost(), max(0, in.Window-in.Budget))
	}
	p.essentials = slices.Concat(p.briefing(), p.changedFiles(), []piece{p.pins()})
	var abridged []*document
	p.plan, abridged = p.acceptedPlan()
	p.standing = p.standingTexts()
	p.documents = slices.Concat(abridged, p.earlierSummary(), p.unreported(), p.readConversation(), p.standing)
	p.documentOf = map[*transcript.Item]*document{}
	for _, d := range p.documents {
		if !d.inNotes {
			p.documentOf[d.item] = d
		}
	}
	// An item is abridged one way, though a skill is both a standing text and what a command stands for.
	p.documents = slices.DeleteFunc(p.documents, func(d *document) bool { return !d.inNotes && p.documentOf[d.item] != d })
	p.names = p.rankNames()
	return p
}

func lastOf(items []*transcript.Item, wanted func(*transcript.Item) bool) *transcript.Item {
	for _, item := range slices.Backward(items) {
		if wanted(item) {
			return item
		}
	}
	return nil
}

func (p *past) held(kinds ...view.FactKind) []*facts.Fact { return p.Facts.Held(p.end, kinds...) }

func (p *past) pins() (pins piece) {
	for _, item := range p.Pinned {
		pins.entries = append(pins.entries, transcript.Entry{Item: item, Text: item.Text})
	}
	return pins
}

// line puts a text on one line of about so many characters, with its paths relative.
func (p *past) line(text string, length int) string {
	text = pathname.Relative(clip.Head(text, 4*length), p.Directory)
	line := clip.Line(text, length)
	if end := strings.LastIndexByte(line, ' '); end > len(line)*3/4 && line != clip.Line(text, length+1) {
		return line[:end] + " …"
	}
	return line
}

func (p *past) callOf(tool *transcript.Tool) string {
	const longest = 140
	call := "`" + p.line(strings.TrimPrefix(tool.Target, "cd "+p.Directory+" && "), longest) + "`"
	switch {
	case tool.Target == "":
		return tool.Name
	case tool.Class != transcript.ShellTool:
		return tool.Name + " " + call
	}
	return call
}
