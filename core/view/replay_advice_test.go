package view

import (
	"regexp"
	"strings"
	"testing"
)

// run is a strategy that compacts once, with its names gone and left to the summariser.
func run(name string, cost float64, gone, left int) Replay {
	return Replay{
		ID: name, Name: name, Cost: cost, InputUnits: cost, Unit: Dollars, Peak: 90_000,
		Names: Names{Gone: gone, Summarised: left}, Compactions: []Drop{{}},
	}
}

func (r Replay) with(change func(*Replay)) Replay {
	change(&r)
	return r
}

func over(r *Replay) { r.Over = 3 }
func idle(r *Replay) { r.Compactions = nil }

// checked is a file whose cost the model misses by a share.
func checked(miss float64) Basis {
	return Basis{Window: 200_000, MaxOutput: 8000, Check: &CostCheck{Recorded: 1, Modelled: 1 + miss}}
}

func TestAdvice(t *testing.T) {
	const tie = "This file cannot tell the strategies apart: they cost and lose about the same."
	for _, c := range []struct {
		name         string
		miss         float64
		runs         []Replay
		want, reason string
	}{{
		name: "the cheapest and the safest, each by its lead over the next",
		runs: []Replay{run("A", 8, 30, 0), run("B", 10, 2, 0), run("C", 12, 14, 0)},
		want: "A is the cheapest, $2.00 (20%) under B; B is the safest, losing 12 fewer needed names than C.",
	}, {
		name: "one strategy is both",
		runs: []Replay{run("A", 8.1, 0, 0), run("B", 8, 9, 0), run("C", 10, 9, 0)},
		want: "A is among the cheapest, $1.90 (19%) under C, and the safest, losing 9 fewer needed names than B.",
	}, {
		name: "a small difference is none",
		runs: []Replay{run("A", 10, 0, 0), run("B", 10.24, 4, 0)},
		want: tie,
	}, {
		name: "so is one within the model's miss on this file, or within a tenth of a large loss", miss: -0.12,
		runs: []Replay{run("A", 9, 200, 0), run("B", 10, 215, 0)},
		want: tie, reason: "up to 12%",
	}, {
		name: "a baseline is never the advice",
		runs: []Replay{run("A", 10, 9, 0), run("B", 10, 9, 0), run(RecordedBaseline, 5, 0, 0), run(NoneBaseline, 5, 0, 0)},
		want: tie,
	}, {
		name: "nor is a strategy that keeps all by overflowing",
		runs: []Replay{run("A", 5, 0, 0).with(over).with(idle), run("B", 10, 9, 0), run("C", 10, 20, 0)},
		want: "They cost about the same; B is the safest, losing 11 fewer needed names than C.", reason: "over the window: A.",
	}, {
		name: "all overflow",
		runs: []Replay{run("A", 5, 0, 0).with(over), run("B", 10, 9, 0).with(over)},
		want: "Every strategy overflows the window, so none is advised.",
	}, {
		name: "one does not",
		runs: []Replay{run("A", 5, 0, 0).with(over), run("B", 10, 9, 0)},
		want: "Only B stays within the window.",
	}, {
		name:   "a summary keeps a third, and the first to gain by better ones is named",
		runs:   []Replay{run("A", 10, 34, 0), run("B", 10, 0, 116), run("C", 10, 6, 60)},
		want:   "They cost about the same; A is the safest, losing about 12 fewer needed names than C.",
		reason: "If yours keep over 53%, C is the safer.",
	}, {
		name: "one that is level with the safest does not claim its lead",
		runs: []Replay{run("A", 8, 4, 0), run("B", 10, 0, 0), run("C", 10, 6, 0)},
		want: "A is the cheapest, $2.00 (20%) under B, and among the safest, within 4 needed names of B.",
	}, {
		name: "nor does one that is level with the cheapest",
		runs: []Replay{run("A", 9.85, 20, 0), run("B", 10, 0, 0), run("C", 10.2, 20, 0)},
		want: "B is among the cheapest, within $0.15 (2%) of A, and the safest, losing 20 fewer needed names than A.",
	}, {
		name: "a summariser wins if it does so even by keeping nothing",
		runs: []Replay{run("A", 10, 30, 0), run("B", 10, 0, 12)},
		want: "They cost about the same; B is the safest, losing about 22 fewer needed names than A.",
	}, {
		name: "facts rank nothing, but a dropped instruction is told",
		runs: []Replay{
			run("A", 8, 0, 0).with(func(r *Replay) { r.FactsLost, r.DirectivesLost = Range{90, 90}, Range{2, 2} }), run("B", 10, 0, 0),
		},
		want: "A is the cheapest, $2.00 (20%) under B; they lose about the same.", reason: "A drops 2 of your instructions.",
	}, {
		name: "nothing compacts",
		runs: []Replay{run("A", 8, 0, 0).with(idle), run("B", 10, 9, 0).with(idle), run(RecordedBaseline, 5, 0, 0)},
		want: "This file cannot tell the strategies apart: none of them compacts.", reason: "Try a window of 68,000.",
	}, {
		name: "a saving has no more digits than the costs",
		runs: []Replay{run("A", 0.6524, 0, 0), run("B", 0.73, 0, 0)},
		want: "A is the cheapest, $0.08 (11%) under B; they lose about the same.",
	}, {
		name: "two of one name are numbered",
		runs: []Replay{run("A", 10, 0, 0), run("A", 8, 0, 0)},
		want: "A 2 is the cheapest, $2.00 (20%) under A 1; they lose about the same.",
	}} {
		t.Run(c.name, func(t *testing.T) {
			got := NewComparison([]Basis{checked(c.miss)}, [][]Replay{c.runs}).Advice
			if got.Sentence != c.want || !strings.Contains(strings.Join(got.Reasons, " "), c.reason) {
				t.Errorf("got %q, because %q\nwant %q, because %q", got.Sentence, got.Reasons, c.want, c.reason)
			}
		})
	}
}

// Being level is not transitive, so three strategies can stand in many ways.
func TestNoLeadInLossIsUnderAHandful(t *testing.T) {
	counts := []int{0, 3, 5, 7, 10, 40}
	var runs []Replay
	for i, gone := range counts {
		for j, left := range counts {
			runs = append(runs, run(Number(gone)+"+"+Number(left), float64(1+(i+j)%3), gone, left))
		}
	}
	lead := regexp.MustCompile(`losing (about |up to )?([5-9]|\d\d+) fewer|within [1-9] needed name`)
	for i, a := range runs {
		for j, b := range runs[:i] {
			for _, c := range runs[:j] {
				r := rankSession([]Replay{a, b, c}, checked(0))
				if sentence := r.sentence(""); lead.MatchString(sentence) != (len(r.riskier) > 0) {
					t.Fatalf("%s, %s and %s: %s", a.Name, b.Name, c.Name, sentence)
				}
			}
		}
	}
}

func TestAFolderIsJudgedByItsTotalAndShowsTheSpread(t *testing.T) {
	c := NewComparison([]Basis{checked(0), checked(0), checked(0), checked(0)}, [][]Replay{
		{run("A", 10, 0, 0), run("B", 20, 0, 0), run("C", 5, 0, 0).with(over)},
		{run("A", 11, 9, 0), run("B", 10, 0, 0), run("C", 10, 0, 0)},
		{run("A", 1, 0, 0).with(idle), run("B", 1, 0, 0).with(idle), run("C", 1, 0, 0).with(idle)},
		{run("A", 1, 0, 0).with(over), run("B", 1, 0, 0).with(over), run("C", 1, 0, 0).with(over)}, // which rules none out
	})
	const spread = "Strategies compact in 3 of the 4 sessions. A is the cheapest, or level with it, in 1, " +
		"and costs from 10% more to 50% less than B. B is the safest, or level with it, in 2."
	a := c.Advice
	const sentence = "A is the cheapest, $9.00 (28%) under B; B is the safest, losing 9 fewer needed names than A."
	if a.Sentence != sentence || a.Reasons[len(a.Reasons)-1] != spread {
		t.Errorf("got %q, because %q", a.Sentence, a.Reasons)
	}
	if got := a.Standings[1].Spread(); got != [...]string{"1", "2", "0% to 100%"} || !a.Standings[2].Overflows {
		t.Errorf("B's spread is %q, and C is %+v", got, a.Standings[2])
	}
	if got := c.Files[1].Sentence; !strings.HasPrefix(got, "B and C are the cheapest") {
		t.Errorf("the second file says %q", got)
	}
}

func TestTheBestValueOfASweep(t *testing.T) {
	at := func(value int, cost float64, left int) Replay {
		return run("A", cost, 0, left).with(func(r *Replay) {
			r.Sweep, r.SweptAt, r.Current = Setting{"limit", Number(value)}, float64(value), value == 90
		})
	}
	for want, runs := range map[string][]Replay{
		"For A, the best limit is 70: it costs $1.00 (10%) less than the current 90, and loses about the same.": {
			at(50, 6, 40), at(70, 9, 12), at(80, 9.5, 10), at(90, 10, 10),
		},
		"For A, no limit is clearly better than the current 90. At 70 it costs $2.00 (20%) less, but loses about 7 more needed names.": {
			at(50, 6, 40), at(70, 8, 21), at(80, 9.9, 8), at(90, 10, 10),
		},
		"For A, the best limit is 95: it loses less than the current 90, and costs about the same.":   {at(95, 10.1, 0), at(90, 10, 10)},
		"For A, the best limit is 95: it costs $2.00 (20%) less than the current 90, and loses less.": {at(95, 8, 0), at(90, 10, 10)},
		"For A, no limit is clearly better than the current 90.":                                      {at(95, 10, 0).with(over), at(90, 10, 10)},
		"For A, the best limit is 50: it is the cheapest that stays within the window, which the current 90 does not.": {
			at(50, 12, 40), at(80, 5, 0).with(over), at(90, 10, 0).with(over),
		},
	} {
		c := NewComparison([]Basis{checked(0)}, [][]Replay{runs})
		if got := c.SweepAdvice[0]; got.Sentence != want || len(got.Rows(c.Sweep)) != len(runs) {
			t.Errorf("got %q with %d rows, want %q", got.Sentence, len(got.Rows(c.Sweep)), want)
		}
	}
}
