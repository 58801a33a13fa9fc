package core

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"carryover/core/internal/audit"
	"carryover/core/internal/facts"
	"carryover/core/internal/summary"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// mostRecorded bounds how many recorded compactions are judged for one answer.
const mostRecorded = 12

// audit is what every audit of the transcript shares.
func (s *Session) audit() *audit.Index {
	if s.index == nil {
		estimator := s.scale.At(transcript.Point{}, nil)
		s.index = audit.NewIndex(s.transcript, s.facts, func(item *transcript.Item) int {
			return estimator.Measure([]transcript.Entry{{Item: item, Text: item.Text}}).Each[0]
		})
	}
	return s.index
}

func (s *Session) recorded(compaction int) (*audit.Compaction, error) {
	if count := len(s.transcript.Compactions); compaction < 0 || compaction >= count {
		return nil, fmt.Errorf("there is no such compaction: this transcript records %s", view.Number(count))
	}
	return s.audit().Recorded(compaction), nil
}

func factRow(f *facts.Fact, items int) view.FactRow {
	const longest, mostSearched = 400, 100_000 // a larger source can state thousands of facts
	source := f.Source(items)
	opening := clip.Head(f.Quote, longest)
	// The quote may lack the source's markup.
	for opening != "" && len(source.Text) <= mostSearched && !strings.Contains(source.Text, opening) {
		opening = clip.Head(opening, clip.Units(opening)/2)
	}
	return view.FactRow{Kind: f.Kind, Text: clip.Line(f.Text, longest), Source: *audit.Place(source), Opening: opening}
}

// Forgotten tells what one of Overview.Compactions, counted from 0, really did.
func (s *Session) Forgotten(compaction int) (view.Forgotten, error) {
	outgoing := s.outgoing()
	defer s.counter.lock()()
	c, err := s.recorded(compaction)
	if err != nil {
		return view.Forgotten{}, err
	}
	t := s.transcript
	recorded := t.Compactions[compaction]
	a := view.Forgotten{
		Compaction: s.compaction(compaction), Time: recorded.Time, Author: c.Author(), Facts: goneRows(c, true),
		Before: s.sizeAt(c.Point), After: s.sizeAt(c.End), Needs: s.needs(func(n audit.Need) bool { return n.Compaction == compaction }),
	}
	for _, item := range t.Items[recorded.From:recorded.To] {
		if item.Kind == transcript.Summary {
			a.Summary, a.SummaryAt = summary.Unframed(item.Text), audit.Place(item)
		}
	}
	a.Tally, _ = c.Score()
	a.Reminder = withMaskingNote(outgoing.audit().Reminder(t.End()))
	return a, nil
}

// Headline is that of Forgotten, with its Tally, for a small part of the work.
func (s *Session) Headline(compaction int) (string, view.Tally, error) {
	defer s.counter.lock()()
	c, err := s.recorded(compaction)
	if err != nil {
		return "", view.Tally{}, err
	}
	tally, _ := c.Score()
	return view.Forgotten{Author: c.Author(), Tally: tally, Facts: goneRows(c, false)}.Headline(), tally, nil
}

func goneRows(c *audit.Compaction, withMinor bool) []view.FactRow {
	fates := c.Gone(withMinor)
	rows := make([]view.FactRow, len(fates))
	for i, fate := range fates {
		rows[i] = factRow(fate.Fact, c.Point.Items)
		rows[i].Fates, rows[i].Minor = []view.Judgement{fate.Judgement}, fate.Minor
		if fate.Kind == view.AgreedFact && fate.Lacks != "" { // its title does not say what was lost
			rows[i].Text += ": " + fate.Lacks
		}
	}
	return rows
}

// Reminder is a message that gives the agent all that still holds at a cut and that it may lack there, whichever
// compaction took it. It is empty if there is nothing of the kind.
func (s *Session) Reminder(cut view.Cut) (string, error) {
	outgoing := s.outgoing()
	defer s.counter.lock()()
	input, err := s.inputAt(cut)
	if err != nil {
		return "", err
	}
	if cut.At > 0 { // the agent is to read it, so it follows a compaction at that request
		input.Point = s.sent(cut.At)
	}
	return withMaskingNote(outgoing.audit().Reminder(input.Point)), nil
}

func (s *Session) sizeAt(p transcript.Point) int {
	context := s.transcript.Context(p)
	return s.scale.At(p, context).Measure(context).Total()
}

// Hindsight lists what the recorded compactions dropped and the agent then fetched again.
func (s *Session) Hindsight() []view.Need {
	defer s.counter.lock()()
	return s.needs(func(audit.Need) bool { return true })
}

func (s *Session) needs(wanted func(audit.Need) bool) []view.Need {
	needs := []view.Need{}
	for _, n := range s.audit().Hindsight() {
		if !wanted(n) {
			continue
		}
		need := view.Need{
			What: view.ReadAgain, Target: facts.Relative(n.File, s.transcript.Directory), Tokens: n.Tokens,
			Call: *audit.Place(n.Call), Earlier: *audit.Place(n.Earlier), Compaction: s.transcript.Compactions[n.Compaction].Line,
		}
		if n.File == "" {
			need.What, need.Target = view.FailedAgain, n.Call.Tool.Target
		}
		needs = append(needs, need)
	}
	return needs
}

// judge is a result's run, ready to be judged.
func (r *Result) judge() *audit.Compaction {
	if r.judged == nil {
		r.judged = r.session.audit().Simulated(r.run)
	}
	return r.judged
}

// Facts gives the fate of each fact that matters at a cut: in the latest recorded
// compactions up to and at that cut, and then in each result, which must be of that cut.
func (s *Session) Facts(cut view.Cut, results ...*Result) (view.FactTable, error) {
	defer s.counter.lock()()
	input, err := s.inputAt(cut)
	if err != nil {
		return view.FactTable{}, err
	}
	if slices.ContainsFunc(results, func(r *Result) bool { return r.session != s || r.run.Trace.Cut.At != cut.At }) {
		return view.FactTable{}, errors.New("a result is of another cut")
	}
	t, index, items := s.transcript, s.audit(), input.Point.Items
	table := view.FactTable{Columns: []view.FactColumn{}, Rows: []view.FactRow{}}
	end := input.Point.Compactions
	if end < len(t.Compactions) && t.Before(end) == input.Point {
		end++
	}
	var judges []*audit.Compaction
	for i := max(0, end-mostRecorded); i < end; i++ {
		name := "Recorded compaction"
		if t.Compactions[i].Partial {
			name = "Recorded clearing"
		}
		c := index.Recorded(i)
		tally, _ := c.Score()
		judges = append(judges, c)
		table.Columns = append(table.Columns, view.FactColumn{Name: name, Line: t.Compactions[i].Line, Summary: c.Author(), Tally: tally})
	}
	for _, r := range results {
		trace := r.run.Trace
		judges = append(judges, r.judge())
		table.Columns = append(table.Columns, view.FactColumn{Name: trace.Name, Strategy: trace.Strategy, Summary: trace.Summary})
	}
	held := index.Facts(items)
	for _, f := range held {
		row := factRow(f, items)
		row.Fates, row.Minor = make([]view.Judgement, len(judges)), !index.Matters(f, items)
		table.Rows = append(table.Rows, row)
	}
	for i, c := range judges { // one at a time, as the index keeps few contexts at hand
		simulated := table.Columns[i].Strategy != ""
		for j, f := range held {
			row := &table.Rows[j]
			if simulated || f.Holds(c.Point.Items) && c.Had(index.Fact(f)) {
				row.Fates[i] = c.Fate(f).Judgement
			}
			if simulated && !row.Minor {
				table.Columns[i].Count(row.Fates[i])
			}
		}
	}
	return table, nil
}

// Keeps answers "Did it keep this?" for the state after the last step.
func (r *Result) Keeps(text string) (view.Lookup, error) {
	defer r.session.counter.lock()()
	return r.session.lookUp(r.judge(), text)
}

// Kept answers "Did it keep this?" for one of Overview.Compactions, counted from 0.
func (s *Session) Kept(compaction int, text string) (view.Lookup, error) {
	defer s.counter.lock()()
	c, err := s.recorded(compaction)
	if err != nil {
		return view.Lookup{}, err
	}
	return s.lookUp(c, text)
}

func (s *Session) lookUp(c *audit.Compaction, text string) (view.Lookup, error) {
	subject := s.audit().Text(text)
	if subject == nil {
		return view.Lookup{}, errors.New("there is no text to look for: spaces, quotes and Markdown's marks are ignored")
	}
	lookup := view.Lookup{Judgement: subject.Judge(c)}
	if source := subject.Source(c); source != nil {
		lookup.Source = audit.Place(source)
	}
	return lookup, nil
}
