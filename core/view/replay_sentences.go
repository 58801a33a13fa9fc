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
		cost, loss := among(r.cheapest)+"the cheapest", among(r.safest)+"the safest"
		if both[0].at == r.cheapest[0].at {
			cost += r.costLead(false)
		} else {
			cost += ", within " + saving(r.cheapest[0].Replay, both[0].Replay) + " of " + r.cheapest[0].name
		}
		if both[0].at == r.safest[0].at {
			loss += r.lossLead(false)
		} else {
			loss += ", within " + Plural(both[0].Names.Lost()-r.safest[0].Names.Lost(), "needed name") + " of " + r.safest[0].name
		}
		return both[0].name + " is " + cost + ", and " + loss + "."
	}
	cost, loss := "They cost about the same", "they lose about the same"
	if len(r.cheapest) > 0 {
		cost = are(r.cheapest) + " the cheapest" + r.costLead(len(r.cheapest) > 1)
	}
	if len(r.safest) > 0 {
		loss = are(r.safest) + " the safest" + r.lossLead(len(r.safest) > 1)
	}
	return cost + "; " + loss + "."
}

func (r ranking) costLead(bound bool) string {
	return ", " + upTo(bound) + saving(r.cheapest[0].Replay, r.dearer[0].Replay) + " under " + r.dearer[0].name
}

func (r ranking) lossLead(bound bool) string {
	return ", losing " + namesApart(r.safest[0].Names, r.riskier[0].Names, bound) + " fewer needed names than " + r.riskier[0].name
}

// namesApart is the difference in likely loss, which is an estimate wherever a summary has a part in it.
func namesApart(low, high Names, bound bool) string {
	apart := Number(high.Lost() - low.Lost())
	if !bound && low.Summarised+high.Summarised > 0 {
		return "about " + apart
	}
	return upTo(bound) + apart
}

func among(best []entrant) string {
	if len(best) > 1 {
		return "among "
	}
	return ""
}

// are is the subject and the verb for the best strategies.
func are(best []entrant) string {
	if len(best) == 1 {
		return best[0].name + " is"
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
		worst := slices.MaxFunc(r.fitting, byLoss)
		if worst.Names.AtRisk() == 0 {
			return opening + "no strategy lost any."
		}
		return opening + worst.fate() + ". The others come too close to that to tell."
	}
	best, next := r.safest[0], r.riskier[0]
	text := opening + best.fate() + "; " + next.fate() + "."
	rival, share := r.rival()
	if best.Names.Summarised+next.Names.Summarised > 0 || share < 1 {
		text += " A summary is taken to keep a third, as real ones have."
	}
	if share < 1 {
		text += fmt.Sprintf(" If yours keep over %s, %s is the safer.", Percentage(share), rival.name)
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
	saved, share := high.Cost-low.Cost, " ("+Percentage(1-low.Cost/high.Cost)+")"
	if cents := math.Round(100*high.Cost) - math.Round(100*low.Cost); low.Unit == Dollars && high.Cost >= inCentsFrom && cents >= 1 {
		return fmt.Sprintf("$%.2f%s", cents/100, share)
	}
	if low.Unit != Dollars && saved >= 100 {
		step := math.Pow(10, math.Floor(math.Log10(saved))-1)
		saved = math.Round(saved/step) * step
	}
	return amount(saved, low.Unit) + share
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
