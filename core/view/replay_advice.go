package view

import (
	"fmt"
	"slices"
)

// Advice says which strategy to run, or that the transcripts cannot tell.
type Advice struct {
	Sentence string   `json:"sentence"`
	Reasons  []string `json:"reasons"`
	// Standings go with Comparison.Strategies, one for one.
	Standings []Standing `json:"strategies"`
	// CostError is the share of a cost within which a difference counts as none.
	CostError float64 `json:"cost_error"`
	// Compacting counts the sessions in which any strategy compacts. If there is none, Window may be a smaller one to try.
	Compacting int `json:"sessions_that_compact"`
	Window     int `json:"smaller_window,omitempty"`
}

// Standing is how one strategy comes out. Several can be level. A baseline has none.
type Standing struct {
	ID        string `json:"id"`
	Name      string `json:"name"` // as the sentences have it
	Cheapest  bool   `json:"cheapest"`
	Safest    bool   `json:"safest"`
	Overflows bool   `json:"overflows"` // so it is not advised

	// Over several files: in how many sessions none was cheaper, or safer,
	// and by what share it cost more than a session's cheapest.
	CheapestIn int     `json:"cheapest_in,omitempty"`
	SafestIn   int     `json:"safest_in,omitempty"`
	LeastExtra float64 `json:"least_extra_cost,omitempty"`
	MostExtra  float64 `json:"most_extra_cost,omitempty"`
}

// Marks words the standing, or is empty.
func (s Standing) Marks() string {
	switch {
	case s.Overflows:
		return "overflows"
	case s.Cheapest && s.Safest:
		return "cheapest, safest"
	case s.Cheapest:
		return "cheapest"
	case s.Safest:
		return "safest"
	}
	return ""
}

// advise decides on a comparison's totals.
func advise(c Comparison, costError float64) Advice {
	a := Advice{CostError: costError, Reasons: []string{}}
	var sessions []ranking
	r, these := rankSession(c.Strategies, c.Files[0].Basis), "This file"
	if len(c.Files) > 1 {
		for _, file := range c.Files {
			if session := rankSession(file.Strategies, file.Basis); !session.idle() {
				sessions = append(sessions, session)
			}
		}
		r, these = rank(c.Strategies, costError, func(at int) bool {
			return slices.ContainsFunc(sessions, func(s ranking) bool { return s.overflowsNeedlessly(at) }) ||
				c.Strategies[at].Over > 0 && !slices.ContainsFunc(sessions, func(s ranking) bool { return len(s.fitting) > 0 })
		}), "These files"
		a.Compacting = len(sessions)
	} else if !r.idle() {
		a.Compacting = 1
	}
	for at, name := range ReplayNames(c.Strategies) {
		s := Standing{ID: c.Strategies[at].ID, Name: name}
		s.Cheapest, s.Safest, s.Overflows = includes(r.cheapest, at), includes(r.safest, at), includes(r.overflowing, at)
		a.Standings = append(a.Standings, s.withSpread(at, sessions))
	}
	if a.Sentence = r.sentence(these); len(r.all) > 0 && r.idle() && len(c.Files) == 1 {
		a.offerWindow(r, c.Files[0].Basis)
	} else if !r.idle() {
		reasons := []string{r.onOverflow(), r.onCost(), r.onLoss(), r.onInstructions(), r.onSpread(sessions, len(c.Files))}
		a.Reasons = slices.DeleteFunc(reasons, func(reason string) bool { return reason == "" })
	}
	return a
}

func (a *Advice) offerWindow(r ranking, basis Basis) {
	peak := slices.MaxFunc(r.all, func(a, b entrant) int { return a.Peak - b.Peak }).Peak
	if peak == 0 {
		return
	}
	reason := fmt.Sprintf("The session peaks at %s tokens, in a window of %s.", Number(peak), Number(basis.Window))
	// Triggers leave room for a reply, which must not be all of the window.
	if window := (peak*2/3 + basis.MaxOutput) / 1000 * 1000; window < basis.Window && peak >= 1000 {
		a.Window, reason = window, reason+" Try a window of "+Number(window)+"."
	}
	a.Reasons = append(a.Reasons, reason)
}
