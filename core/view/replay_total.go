package view

import (
	"maps"
	"slices"
	"strings"
)

// Label tells a replay from others of its strategy: "Codex (remote, token_limit=90k)".
func (r Replay) Label() string {
	var details []string
	if r.Preset != "" {
		details = append(details, r.Preset)
	}
	for _, key := range slices.Sorted(maps.Keys(r.Set)) {
		details = append(details, key+"="+r.Set[key])
	}
	if len(details) == 0 {
		return r.Name
	}
	return r.Name + " (" + strings.Join(details, ", ") + ")"
}

// NewComparison gathers each file's replays, and decides between them. All files must have answered the same queries, in one order.
func NewComparison(files []Basis, replays [][]Replay) Comparison {
	c, names := Comparison{Files: make([]FileComparison, len(files))}, make([]string, len(files))
	for i, basis := range files {
		c.Files[i].Basis, names[i] = basis, basis.File
	}
	var current []Replay
	for query, first := range replays[0] {
		across := make([]Replay, len(files))
		for i := range files {
			if across[i] = replays[i][query]; first.Sweep.Key == "" && len(files) > 1 {
				c.Files[i].Strategies = append(c.Files[i].Strategies, across[i])
			}
		}
		switch total := Total(names, across); {
		case first.Sweep.Key == "":
			c.Strategies = append(c.Strategies, total)
		case first.Current:
			current = append(current, total)
		default:
			c.Sweep = append(c.Sweep, total)
		}
	}
	costError := costErrorOf(files, replays)
	for _, r := range current {
		c.SweepAdvice = append(c.SweepAdvice, adviseSweep(r, c.Sweep, costError))
	}
	if len(c.Strategies) > 0 {
		c.Advice = advise(c, costError)
	}
	for i, file := range c.Files {
		if len(file.Strategies) > 0 {
			c.Files[i].Sentence = rankSession(file.Strategies, file.Basis).sentence("This file")
		}
	}
	return c
}

// costErrorOf weighs each file's error by its share of the cost.
func costErrorOf(files []Basis, replays [][]Replay) float64 {
	var wrong, all float64
	for i, basis := range files {
		if len(replays[i]) > 0 {
			cost := replays[i][0].InputUnits
			wrong, all = wrong+cost*basis.costError(), all+cost
		}
	}
	if len(files) == 1 || all == 0 {
		return files[0].costError()
	}
	return wrong / all
}

// Total adds up one strategy's replays of the named files, of which there is at least one.
// It is in dollars only if they all are.
func Total(files []string, replays []Replay) Replay {
	total := replays[0]
	if len(replays) == 1 {
		return total
	}
	total = Replay{
		ID: total.ID, Name: total.Name, Preset: total.Preset, Set: total.Set, Sweep: total.Sweep, AgentSetting: total.AgentSetting,
		SweptAt: total.SweptAt, Current: total.Current, Unit: Dollars, Compactions: []Drop{}, Clearings: []Drop{}, Warnings: []string{},
	}
	for i, r := range replays {
		named := func(all, drops []Drop) []Drop {
			for _, drop := range drops {
				drop.File = files[i]
				all = append(all, drop)
			}
			return all
		}
		total.Compactions, total.Clearings = named(total.Compactions, r.Compactions), named(total.Clearings, r.Clearings)
		total.Peak = max(total.Peak, r.Peak)
		total.CutOnEntry += r.CutOnEntry
		total.Over += r.Over
		total.Sent += r.Sent
		total.Cached += r.Cached
		total.Summariser += r.Summariser
		total.Cost += r.Cost
		total.InputUnits += r.InputUnits
		total.Names = total.Names.Plus(r.Names)
		total.FactsLost = total.FactsLost.Plus(r.FactsLost)
		total.DirectivesLost = total.DirectivesLost.Plus(r.DirectivesLost)
		total.NeededAgain += r.NeededAgain
		total.NeededAgainTokens += r.NeededAgainTokens
		for _, quote := range r.Quotes {
			total.Quotes = append(total.Quotes, files[i]+", "+quote)
		}
		for _, warning := range r.Warnings {
			total.Warnings = append(total.Warnings, files[i]+": "+warning)
		}
		if r.Unit != Dollars {
			total.Unit = r.Unit
		}
		if r.Preset != total.Preset {
			total.Preset = OwnValue
		}
		if r.SweptAt != total.SweptAt {
			total.SweptAt, total.Sweep.Value = 0, OwnValue
		}
		if r.AgentSetting != total.AgentSetting { // it depends on a window that the files do not share
			total.AgentSetting = ""
		}
	}
	if total.Unit != Dollars {
		total.Cost = total.InputUnits
	}
	return total
}

// Plus adds two ranges.
func (r Range) Plus(other Range) Range { return Range{r.Least + other.Least, r.Most + other.Most} }
