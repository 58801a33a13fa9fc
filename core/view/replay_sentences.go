package view

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

func (r ranking) sentence(these string) string {
	switch {
	case len(r.all) == 0:
		return "Only baselines were replayed, so there is no strategy to advise."
	case r.idle():
		return these + " cannot tell the strategies apart: none of them compacts."
	case len(r.fitting) == 0:
		return "Every strategy overflows the window, so none is advised."
	case len(r.all) == 1:
		return "Only " + r.all[0].name + " was replayed, so there is nothing to compare it with."
	case len(r.fitting) == 1:
		return "Only " + r.fitting[0].name + " stays within the window."
	case len(r.dearer)+len(r.riskier) == 0:
		return these + " cannot tell the strategies apart: they cost and lose about the same."
	}
	if both := r.both(); len(both) == 1 {
		cost := r.costLead(both[0].at != r.cheapest[0].at)
		return both[0].name + " is " + among(r.cheapest) + cost + ", and " + among(r.safest) + r.lossLead() + "."
	}
	cost, loss := "They cost about the same", "they lose about the same"
	if len(r.cheapest) > 0 {
		cost = r.are(r.cheapest, "All") + " " + r.costLead(len(r.cheapest) > 1)
	}
	if len(r.safest) > 0 {
		loss = r.are(r.safest, "all") + " " + r.lossLead()
	} else if len(r.riskier) > 0 {
		sure, hopeful := r.rivals()
		loss = "the safest is " + sure.name + " or " + hopeful.name + ", depending on the summaries"
	}
	return cost + "; " + loss + "."
}

func (r ranking) costLead(bound bool) string {
	return "the cheapest, " + upTo(bound) + saving(r.cheapest[0].Replay, r.dearer[0].Replay) + " under " + r.dearer[0].name
}

func (r ranking) lossLead() string {
	safer, riskier, _ := r.lead()
	best, next := safer.Names, riskier.Names
	lead := Number(max(next.AtRisk()-best.AtRisk(), next.Gone-best.Gone))
	bound := upTo(len(r.safest) > 1 || best.Summarised+next.Summarised > 0)
	return "the safest, losing " + bound + lead + " fewer needed names than " + riskier.name
}

func among(best []entrant) string {
	if len(best) > 1 {
		return "among "
	}
	return ""
}

// are is the subject and the verb for the best strategies.
func (r ranking) are(best []entrant, all string) string {
	rest, _ := partition(r.fitting, func(e entrant) bool { return !includes(best, e.at) })
	switch {
	case len(best) == 1:
		return best[0].name + " is"
	case len(best) > 3 && len(rest) < 3 && len(r.overflowing) == 0:
		return all + " but " + listed(rest) + " are"
	}
	return listed(best) + " are"
}

func (r ranking) onOverflow() string {
	if len(r.overflowing) == 0 || len(r.fitting) == 0 {
		return ""
	}
	return "Not advised, as a provider would refuse requests over the window: " + listed(r.overflowing) + "."
}

func (r ranking) onCost() string {
	if len(r.fitting) < 2 {
		return ""
	}
	within := "A difference of up to " + Percentage(r.costError) + " is within the cost model’s error."
	low, next := slices.MinFunc(r.fitting, byCost), slices.MaxFunc(r.fitting, byCost)
	if len(r.dearer) > 0 {
		low, next = r.cheapest[0], r.dearer[0]
	}
	return fmt.Sprintf("%s costs %s, and %s %s. %s", low.name, amount(low.Cost, low.Unit), next.name, amount(next.Cost, next.Unit), within)
}

func (r ranking) onLoss() string {
	const opening = "Of the file names and identifiers that later tool calls used, "
	switch {
	case len(r.fitting) < 2:
		return ""
	case len(r.riskier) == 0:
		worst := slices.MaxFunc(r.fitting, byRisk)
		if worst.Names.AtRisk() == 0 {
			return opening + "no strategy lost any."
		}
		return opening + worst.fate() + ". The others come too close to that to tell."
	case len(r.safest) > 0:
		best, next, _ := r.lead()
		return opening + best.fate() + "; " + next.fate() + "."
	}
	sure, hopeful := r.rivals()
	text := opening + sure.fate() + "; " + hopeful.fate() + "."
	if ahead, left := sure.Names.Gone-hopeful.Names.Gone, hopeful.Names.Summarised-sure.Names.Summarised; ahead > 0 && left > ahead {
		text += fmt.Sprintf(" %s is the safer if summaries keep over %s of what is left to them. Real ones have kept about a third.",
			hopeful.name, Percentage(1-float64(ahead)/float64(left)))
	}
	return text
}

func (e entrant) fate() string {
	lost, left := "lost "+Number(e.Names.Gone), "left "+Number(e.Names.Summarised)+" to its summariser"
	switch {
	case e.Names.AtRisk() == 0:
		return e.name + " lost none"
	case e.Names.Summarised == 0:
		return e.name + " " + lost
	case e.Names.Gone == 0:
		return e.name + " " + left
	}
	return e.name + " " + lost + " and " + left
}

// onInstructions warns of what names do not show. It ranks nothing, as Carryover's own state is built from those facts.
func (r ranking) onInstructions() string {
	var warnings []string
	for _, e := range r.fitting {
		if lost := e.DirectivesLost.Least; lost > 0 && (includes(r.cheapest, e.at) || includes(r.safest, e.at)) {
			warnings = append(warnings, e.name+" drops "+Number(lost)+" of your instructions.")
		}
	}
	return strings.Join(warnings, " ")
}

// listed names up to three strategies.
func listed(entrants []entrant) string {
	const most = 3
	var names []string
	for _, e := range entrants {
		names = append(names, e.name)
	}
	if len(names) > most {
		names = append(names[:most-1], Number(len(names)-most+1)+" others")
	}
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}

func upTo(bound bool) string {
	if bound {
		return "up to "
	}
	return ""
}

// saving is how much less one replay costs than another: to the cent of the costs as shown, or else in two digits.
func saving(low, high Replay) string {
	saved := high.Cost - low.Cost
	if cents := math.Round(100*high.Cost) - math.Round(100*low.Cost); low.Unit == Dollars && cents >= 10 {
		saved = cents / 100
	} else if low.Unit != Dollars && saved >= 100 {
		step := math.Pow(10, math.Floor(math.Log10(saved))-1)
		saved = math.Round(saved/step) * step
	}
	return amount(saved, low.Unit) + " (" + Percentage(1-low.Cost/high.Cost) + ")"
}

// amount is Money with its unit.
func amount(cost float64, unit string) string {
	if unit == Dollars {
		return Money(cost, unit)
	}
	return Money(cost, unit) + " " + unit
}

// Percentage writes a share in whole percent.
func Percentage(share float64) string { return Number(int(math.Round(100*share))) + "%" }
