package summary

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/facts"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// news is what has happened since an earlier summary.
type news struct {
	ended     []ending
	subjects  map[string]bool // on which there is a later word
	passed    map[string]bool // commands
	calledOff string          // the start of a goal that was
	prompted  bool
	replanned bool
}

// ending is how a fact that has ended may still stand in a text.
type ending struct {
	slot  slot
	line  string // the stand-in's own
	words string // that are no longer true wherever they stand, or empty: a file or a command is only a name
}

func (d *draft) endingOf(f *facts.Fact) ending {
	s, line := d.lineOf(f)
	if f.Revised { // it goes on
		return ending{}
	}
	if f.Failed || f.IsInstruction() || slices.Contains(claims, f.Kind) {
		return ending{s, line, normal(d.relative(f.Quote))}
	}
	return ending{s, line, ""}
}

var claims = []view.FactKind{view.PlanFact, view.QuestionFact, view.DecisionFact, view.FailureFact, view.CommitFact}

// without is the sentences of a text that state none of some facts.
func without(text string, ended []ending) string {
	return strings.Join(slices.DeleteFunc(prose.Sentences(text), func(sentence string) bool {
		if len(ended) > 0 {
			sentence = normal(sentence)
		}
		return slices.ContainsFunc(ended, func(f ending) bool {
			return f.words != "" && (strings.Contains(sentence, f.words) || strings.Contains(f.words, sentence))
		})
	}), " ")
}

// newsSince reads what the summariser is given after the summary at some place.
func (d *draft) newsSince(at int, known []*facts.Fact) news {
	n := news{subjects: map[string]bool{}, passed: map[string]bool{}}
	start, stored := d.Items, d.Seen[at].Item.ID // a summary that a strategy made has no id
	for _, e := range d.Seen[at:] {
		if e.Item.ID >= 0 {
			start = min(start, e.Item.ID)
		}
		switch tool := e.Item.Tool; {
		case e.Item.IsPrompt():
			n.prompted = true
		case e.Item.Kind == transcript.Call && tool.Class == transcript.PlanTool:
			n.replanned = n.replanned || gjson.Get(e.Text, "todos").IsArray() || gjson.Get(e.Text, "plan").IsArray()
		case e.Item.Kind == transcript.Result && tool.Class == transcript.ShellTool && e.Text != clip.Cleared && e.Text != clip.Unrecorded:
			failed := func(f *facts.Fact) bool { return f.Failed || f.Kind == view.FailureFact }
			n.passed[d.relative(tool.Target)] = !e.Item.Failed && !slices.ContainsFunc(d.Facts.StatedBy(e.Item), failed)
		}
	}
	for _, f := range known {
		s, line := d.lineOf(f)
		if n.subjects[subjectOf(line)] = true; s == changed {
			n.subjects[readFile+f.Text] = true
		}
	}
	const most = 500 // as each is looked for in each line
	for _, f := range d.Facts.Ended(start, d.Items) {
		if f.Sources[0].ID < max(start, stored+1) && len(n.ended) < most {
			if n.ended = append(n.ended, d.endingOf(f)); d.isCalledOff(f) {
				n.calledOff = normal(clip.Head(f.Quote, 60))
			}
		}
	}
	return n
}

// subjectOf is what a later line must be about to replace one of the stand-in's own.
func subjectOf(line string) string {
	for _, opening := range []string{theGoal, agreedPlan, onBranch} {
		if strings.HasPrefix(line, opening) {
			return opening
		}
	}
	if prose.StartsWithAny(line, changedFile, readFile) {
		return line[:strings.LastIndexByte(line, '`')]
	}
	if prose.StartsWithAny(line, unresolved+"`", lastCheck+"`") {
		return commandOf(line)
	}
	return line
}

// commandOf is the first code in a line.
func commandOf(line string) string {
	_, rest, _ := strings.Cut(line, "`")
	code, _, _ := strings.Cut(rest, "`")
	return code
}

// withoutEnded is what is left of a line once some facts have ended. A directive stays, and says so, as the templates ask.
func withoutEnded(s slot, line string, own bool, ended []ending) string {
	if s == prompts || s == failures || s == attempts || strings.HasPrefix(line, firstRequest) || len(ended) == 0 {
		return line // these tell what happened, not what holds
	}
	text := normal(line)
	at := slices.IndexFunc(ended, func(f ending) bool {
		const telling = 25 // fewer bytes could stand in any line
		related := (f.slot == directives) == (s == directives) && (len(f.words) >= telling || f.slot == s)
		return f.line == line || related && f.words != "" && strings.Contains(text, f.words)
	})
	switch {
	case at < 0:
		return line
	case s == directives:
		return strings.TrimSuffix(line, withdrawn) + withdrawn
	case own:
		return ""
	}
	return without(line, ended)
}
