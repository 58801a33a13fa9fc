package replay

import (
	"slices"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/core/view"
)

// Line is a row of the table, a point of the plot, and a line of the chart.
type Line struct {
	Name     string
	Choice   view.Choice
	Strategy view.Strategy // empty but for its ID, if it is a baseline
	Column   *state.Column // nil for a baseline, and for Carryover's own strategy where no column has it
	Run      *view.Replay  // nil until it has come, and if it has failed
	Failure  string
	Standing view.Standing // once all have come
}

// IsReference is true of a baseline.
func (l Line) IsReference() bool { return len(l.Strategy.Presets) == 0 }

// Results is all that the view shows, as far as it is known.
type Results struct {
	Lines []Line // the strategies, then the baselines
	// Comparison is of the lines that did not fail. It is empty until all have come, and Failure says if it stays so.
	Comparison view.Comparison
	Failure    string
	OfFolder   bool
	Progress   Progress // through the folder
	Sweep      Swept

	answers        map[string]*Answer
	missing        []protocol.Replay // in the order in which to ask
	missingFile    fileJob
	missingQueries []view.ReplayQuery
	wanted         map[string]bool
}

// Complete is true once the worker has answered for all of it.
func (r *Results) Complete() bool { return len(r.missing) == 0 && r.missingFile.file == nil }

// Results puts together the answers to the controls as they stand.
func (s *State) Results() *Results {
	r := &Results{Lines: s.lines(), OfFolder: s.Folder.Shown && s.Folder.Count() > 0, answers: s.answers, wanted: map[string]bool{}}
	queries := make([]view.ReplayQuery, len(r.Lines))
	for i, l := range r.Lines {
		queries[i] = s.query(l.Choice)
		queries[i].Quote = !r.OfFolder
	}
	basis := s.query(view.Choice{})
	if known := r.lookUp(protocol.Replay{Basis: &basis}); known != nil && known.Error == "" {
		s.ShownPrices = known.Answer.Basis.Prices
	}
	all := s.compare(r, queries)
	r.Comparison, r.Failure, r.Progress = all.Comparison, all.failure, all.progress
	standings := r.Comparison.Advice.Standings
	for i, each := range all.runs {
		l := &r.Lines[i]
		if l.Run, l.Failure = each.run, each.failure; l.Run != nil && len(standings) > 0 {
			l.Standing, standings = standings[0], standings[1:]
		}
	}
	s.lookUpSweep(r)
	return r
}

// lines are the columns, Carryover's own strategy in any case, and the baselines.
func (s *State) lines() (lines []Line) {
	for _, c := range s.app.Columns.All {
		if c.Strategy.ID != view.RepairStrategy { // a replay is never stuck
			lines = append(lines, Line{Name: c.Strategy.Name, Choice: c.Choice, Strategy: c.Strategy, Column: c})
		}
	}
	for _, strategy := range s.app.Transcript.Catalog.Strategies {
		if strategy.ID == ownStrategy && !slices.ContainsFunc(lines, func(l Line) bool { return l.Strategy.ID == ownStrategy }) {
			choice := view.Choice{Strategy: strategy.ID, Set: map[string]string{}}
			lines = append(lines, Line{Name: strategy.Name, Choice: choice, Strategy: strategy})
		}
	}
	for _, baseline := range []view.Strategy{{ID: view.RecordedBaseline, Name: "Recorded"}, {ID: view.NoneBaseline, Name: "No compaction"}} {
		lines = append(lines, Line{Name: baseline.Name, Choice: view.Choice{Strategy: baseline.ID}, Strategy: baseline})
	}
	named := make([]view.Replay, len(lines))
	for i, l := range lines {
		named[i].Name = l.Name
	}
	for i, name := range view.ReplayNames(named) {
		lines[i].Name = name
	}
	return lines
}

const ownStrategy = "carryover"

// compared is the answers to some queries, for the open transcript or for the folder.
type compared struct {
	view.Comparison
	runs     []outcome // one for each query; over a folder, only of those that sweep nothing
	failure  string
	progress Progress
}

type outcome struct {
	run     *view.Replay
	failure string
}

func (s *State) compare(r *Results, queries []view.ReplayQuery) (c compared) {
	if r.OfFolder {
		return s.compareFolder(r, queries)
	}
	plain := s.query(view.Choice{})
	basis := r.lookUp(protocol.Replay{Basis: &plain})
	complete := basis != nil
	var runs []view.Replay
	for _, query := range queries {
		var each outcome
		switch known := r.lookUp(protocol.Replay{Run: &query}); {
		case known == nil:
			complete = false
		case known.Error != "":
			each.failure = state.Sentence(known.Error)
		default:
			each.run, runs = &known.Answer.Run, append(runs, known.Answer.Run)
		}
		c.runs = append(c.runs, each)
	}
	if complete && basis.Error != "" {
		c.failure = state.Sentence(basis.Error)
	} else if complete {
		c.Comparison = view.NewComparison([]view.Basis{basis.Answer.Basis}, [][]view.Replay{runs})
	}
	return c
}

func (s *State) compareFolder(r *Results, queries []view.ReplayQuery) (c compared) {
	for i := range queries { // these name items of the open transcript
		choice := &queries[i].Choice
		choice.Pins, choice.Unpinned, choice.Answers = nil, nil, nil
	}
	if c.Comparison, c.progress = s.Folder.compare(r, queries); c.progress.Done == c.progress.Total && len(c.Files) == 0 {
		c.failure = "No session of the folder could be replayed."
	}
	for i := range c.Strategies {
		c.runs = append(c.runs, outcome{run: &c.Strategies[i]})
	}
	return c
}

func (s *State) query(choice view.Choice) view.ReplayQuery {
	return view.ReplayQuery{Cut: view.Cut{Window: s.app.Cut.Window, MaxOutput: s.app.Cut.MaxOutput}, Choice: choice, Prices: s.Prices}
}

// lookUp returns the answer to a request, or nil and notes that it is missing.
func (r *Results) lookUp(request protocol.Replay) *Answer {
	key, _ := protocol.AskReplay.Encode(request) // plain data
	known := r.answers[key]
	if known == nil && !r.wanted[key] {
		r.missing = append(r.missing, request)
	}
	r.wanted[key] = true
	return known
}
