package view

import (
	"cmp"
	"fmt"
	"slices"
)

// SweepAdvice is one strategy's sweep, judged against the value that it runs at now.
type SweepAdvice struct {
	Sentence string `json:"sentence"`
	// Best is the value that is cheaper or safer than the current one and no worse in the other, or else the current one.
	Best    string `json:"best"`
	Current Replay `json:"current"`
}

// SweptValue is a row of a sweep.
type SweptValue struct {
	Replay
	Current, Best bool
}

// Marks words the row's standing, or is empty.
func (v SweptValue) Marks() string {
	switch {
	case v.Current && v.Best:
		return "current, best"
	case v.Current:
		return "current"
	case v.Best:
		return "best"
	}
	return ""
}

// Rows picks the strategy's own values from a sweep, with the current one among them, in rising order.
func (a SweepAdvice) Rows(sweep []Replay) []SweptValue {
	rows := []SweptValue{{Replay: a.Current, Current: true, Best: a.Best == a.Current.Sweep.Value}}
	for _, r := range a.others(sweep) {
		rows = append(rows, SweptValue{Replay: r, Best: a.Best == r.Sweep.Value})
	}
	slices.SortStableFunc(rows, func(a, b SweptValue) int { return cmp.Compare(a.SweptAt, b.SweptAt) })
	return rows
}

func (a SweepAdvice) others(sweep []Replay) []Replay {
	own, _ := partition(sweep, func(r Replay) bool { return r.Label() == a.Current.Label() && r.SweptAt != a.Current.SweptAt })
	return own
}

func adviseSweep(current Replay, sweep []Replay, costError float64) SweepAdvice {
	a := SweepAdvice{Current: current, Best: current.Sweep.Value}
	others := a.others(sweep)
	slices.SortStableFunc(others, func(a, b Replay) int { return cmp.Compare(a.Cost, b.Cost) })
	key, now := current.Sweep.Key, "the current "+current.Sweep.Value
	if current.Sweep.Value == OwnValue {
		now = OwnValue
	}
	for _, r := range others {
		why := ""
		switch {
		case r.Over == 0 && current.Over > 0:
			why = "it is the cheapest that stays within the window, which " + now + " does not"
		case r.Over > current.Over || losesMore(r, current) || cheaper(current, r, costError):
			continue
		case cheaper(r, current, costError) && losesMore(current, r):
			why = "it costs " + saving(r, current) + " less than " + now + ", and loses less"
		case cheaper(r, current, costError):
			why = "it costs " + saving(r, current) + " less than " + now + ", and loses about the same"
		case losesMore(current, r):
			why = "it loses less than " + now + ", and costs about the same"
		default:
			continue
		}
		if r.Over > 0 && slices.ContainsFunc(others, func(other Replay) bool { return other.Over == 0 }) {
			continue
		}
		a.Best, a.Sentence = r.Sweep.Value, fmt.Sprintf("For %s, the best %s is %s: %s.", r.Name, key, r.Sweep.Value, why)
		return a
	}
	a.Sentence = fmt.Sprintf("For %s, no %s is clearly better than %s.", current.Name, key, now)
	if cheap, _ := partition(others, func(r Replay) bool { return cheaper(r, current, costError) }); len(cheap) > 0 {
		low := slices.MinFunc(cheap, func(a, b Replay) int { return cmp.Or(a.Over-b.Over, a.Names.Lost()-b.Names.Lost()) })
		but := "loses " + namesApart(current.Names, low.Names, false) + " more needed names"
		if low.Over > 0 {
			but = "overflows the window"
		}
		a.Sentence += fmt.Sprintf(" At %s it costs %s less, but %s.", low.Sweep.Value, saving(low, current), but)
	}
	return a
}
