package view

import (
	"cmp"
	"math"
	"slices"
)

// The differences that count as none.
const (
	// leastCostError is the cost model's usual miss on files that record usage, and uncheckedCostError its miss as a pure prediction.
	leastCostError, uncheckedCostError = 0.02, 0.07
	fewNames                           = 5
)

// costError is the share of a cost by which the model may be wrong for a file.
func (b Basis) costError() float64 {
	if b.Check == nil || b.Check.Recorded == 0 {
		return uncheckedCostError
	}
	return max(leastCostError, math.Abs(b.Check.Modelled/b.Check.Recorded-1))
}

// cheaper goes by whole percent, as the sentences do.
func cheaper(a, b Replay, costError float64) bool {
	return b.Cost > 0 && math.Round(100*(1-a.Cost/b.Cost)) > math.Round(100*costError)
}

func fewer(a, b int) bool { return b-a >= max(fewNames, b/10) }

// AtRisk is the loss if the summaries keep nothing. If they keep everything, it is Gone.
func (n Names) AtRisk() int { return n.Gone + n.Summarised }

// Lost is the likely loss: real summaries have kept about a third of the names left to them.
func (n Names) Lost() int { return n.Gone + (2*n.Summarised+1)/3 }

func losesMore(a, b Replay) bool { return fewer(b.Names.Lost(), a.Names.Lost()) }

// IsReference is true of a baseline, which is never the advice.
func (r Replay) IsReference() bool { return r.ID == RecordedBaseline || r.ID == NoneBaseline }

// entrant is a strategy's replay, under the name that the advice gives it.
type entrant struct {
	Replay
	at   int // among the replays
	name string
}

func byCost(a, b entrant) int { return cmp.Compare(a.Cost, b.Cost) }

func byLoss(a, b entrant) int {
	return cmp.Or(a.Names.Lost()-b.Names.Lost(), a.Names.Gone-b.Names.Gone)
}

// ranking sorts strategies by cost and by loss. Where nothing tells them apart, a list of the best is empty.
type ranking struct {
	all, overflowing, fitting []entrant
	cheapest, dearer          []entrant
	safest, riskier           []entrant
	costError                 float64
}

func rank(replays []Replay, costError float64, overflows func(at int) bool) ranking {
	r := ranking{costError: costError}
	for at, name := range ReplayNames(replays) {
		if !replays[at].IsReference() {
			r.all = append(r.all, entrant{replays[at], at, name})
		}
	}
	r.overflowing, r.fitting = partition(r.all, func(e entrant) bool { return overflows(e.at) })
	if r.idle() || len(r.fitting) == 0 {
		return r
	}
	sorted := slices.SortedStableFunc(slices.Values(r.fitting), byCost)
	r.dearer, r.cheapest = partition(sorted, func(e entrant) bool { return cheaper(sorted[0].Replay, e.Replay, costError) })
	slices.SortStableFunc(sorted, byLoss)
	r.riskier, r.safest = partition(sorted, func(e entrant) bool { return losesMore(e.Replay, sorted[0].Replay) })
	if alone := len(r.fitting) == 1 && len(r.all) > 1; !alone {
		if len(r.dearer) == 0 {
			r.cheapest = nil
		}
		if len(r.riskier) == 0 {
			r.safest = nil
		}
	}
	if both := r.both(); len(both) == 1 && len(r.dearer) > 0 { // the sentences give the figures of the first
		if cheaper(both[0].Replay, r.dearer[0].Replay, costError) {
			r.cheapest = first(both[0], r.cheapest)
		}
		if losesMore(r.riskier[0].Replay, both[0].Replay) {
			r.safest = first(both[0], r.safest)
		}
	}
	return r
}

// both are those among the cheapest that are also among the safest.
func (r ranking) both() []entrant {
	both, _ := partition(r.cheapest, func(e entrant) bool { return includes(r.safest, e.at) })
	return both
}

func first(e entrant, all []entrant) []entrant {
	own, rest := partition(all, func(other entrant) bool { return other.at == e.at })
	return append(own, rest...)
}

// rankSession ranks the replays of one file, in which any overflow rules a strategy out.
func rankSession(replays []Replay, basis Basis) ranking {
	return rank(replays, basis.costError(), func(at int) bool { return replays[at].Over > 0 })
}

// idle is true if no strategy compacts.
func (r ranking) idle() bool {
	return !slices.ContainsFunc(r.all, func(e entrant) bool { return len(e.Compactions) > 0 })
}

// overflowsNeedlessly is for a total, where a session that no strategy can fit must not rule them all out.
func (r ranking) overflowsNeedlessly(at int) bool {
	least := slices.MinFunc(r.all, func(a, b entrant) int { return a.Over - b.Over }).Over
	return slices.ContainsFunc(r.all, func(e entrant) bool { return e.at == at && e.Over > 2*least })
}

// rival is the first to lose less than the safest as summaries keep more, and the share that they must keep for it.
func (r ranking) rival() (rival entrant, share float64) {
	best := r.safest[0].Names
	share = 1
	for _, e := range r.riskier {
		if !fewer(e.Names.Gone, best.Gone) {
			continue
		}
		if level := 1 - float64(best.Gone-e.Names.Gone)/float64(e.Names.Summarised-best.Summarised); level < share {
			rival, share = e, level
		}
	}
	return rival, share
}

func partition[T any](all []T, test func(T) bool) (yes, no []T) {
	for _, each := range all {
		if test(each) {
			yes = append(yes, each)
		} else {
			no = append(no, each)
		}
	}
	return yes, no
}

func find(entrants []entrant, at int) (entrant, bool) {
	if i := slices.IndexFunc(entrants, func(e entrant) bool { return e.at == at }); i >= 0 {
		return entrants[i], true
	}
	return entrant{}, false
}

func includes(entrants []entrant, at int) bool {
	_, found := find(entrants, at)
	return found
}

// ReplayNames gives each replay its strategy's name, numbered where several share it.
func ReplayNames(replays []Replay) []string {
	names, count, seen := make([]string, len(replays)), map[string]int{}, map[string]int{}
	for _, r := range replays {
		count[r.Name]++
	}
	for i, r := range replays {
		if seen[r.Name]++; count[r.Name] > 1 {
			r.Name += " " + Number(seen[r.Name])
		}
		names[i] = r.Name
	}
	return names
}
