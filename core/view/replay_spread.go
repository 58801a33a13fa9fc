package view

import (
	"fmt"
	"slices"
)

// SpreadTitles head the figures of Standing.Spread.
var SpreadTitles = [...]string{"Cheapest or level in", "Safest or level in", "Cost above the cheapest"}

// Spread is how a strategy varies between the sessions that compact.
func (s Standing) Spread() [len(SpreadTitles)]string {
	extra := Percentage(s.MostExtra)
	if least := Percentage(s.LeastExtra); least != extra {
		extra = least + " to " + extra
	}
	return [...]string{Number(s.CheapestIn), Number(s.SafestIn), extra}
}

func (s Standing) withSpread(at int, sessions []ranking) Standing {
	var extras []float64
	for _, session := range sessions {
		own, fits := find(session.fitting, at)
		if !fits {
			continue
		}
		if !includes(session.dearer, at) {
			s.CheapestIn++
		}
		if !includes(session.riskier, at) {
			s.SafestIn++
		}
		if low := slices.MinFunc(session.fitting, byCost).Cost; low > 0 {
			extras = append(extras, own.Cost/low-1)
		}
	}
	if len(extras) > 0 {
		s.LeastExtra, s.MostExtra = slices.Min(extras), slices.Max(extras)
	}
	return s
}

// onSpread says how far the advice on a total holds for each session.
func (r ranking) onSpread(sessions []ranking, files int) string {
	if files == 1 {
		return ""
	}
	text := fmt.Sprintf("Strategies compact in %s of the %s sessions.", Number(len(sessions)), Number(files))
	if len(r.cheapest) > 0 && len(r.dearer) > 0 {
		best, next := r.cheapest[0], r.dearer[0]
		var savings []float64
		for _, session := range sessions {
			own, _ := find(session.all, best.at)
			if other, _ := find(session.all, next.at); other.Cost > 0 {
				savings = append(savings, 1-own.Cost/other.Cost)
			}
		}
		text += " " + best.name + " is the cheapest, or level with it, in " + Number(Standing{}.withSpread(best.at, sessions).CheapestIn)
		if len(savings) > 1 {
			text += fmt.Sprintf(", and costs from %s to %s than %s", lessOrMore(slices.Min(savings)), lessOrMore(slices.Max(savings)), next.name)
		}
		text += "."
	}
	if len(r.safest) > 0 && len(r.riskier) > 0 {
		best := r.safest[0]
		text += fmt.Sprintf(" %s is the safest, or level with it, in %s.", best.name, Number(Standing{}.withSpread(best.at, sessions).SafestIn))
	}
	return text
}

func lessOrMore(saving float64) string {
	if saving <= -0.005 {
		return Percentage(-saving) + " more"
	}
	return Percentage(saving) + " less"
}
