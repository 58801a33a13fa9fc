package tokens

import (
	"math"
	"slices"

	"carryover/core/transcript"
)

// holdOut hides the second half of the prompt sizes, predicts them, and sorts the relative errors. Too few give none.
func (s *Scale) holdOut(recorded []int) []float64 {
	const fewest = 3 // requests in each half
	half := len(recorded) / 2
	known := slices.Clone(recorded)
	clear(known[half:])
	if half < fewest || slices.Max(known) == 0 {
		return nil
	}
	var misses []float64
	predicted := s.calibrate(known).estimates
	for i := half; i < len(recorded); i++ {
		if recorded[i] > 0 {
			misses = append(misses, math.Abs(float64(predicted[i]-recorded[i]))/float64(recorded[i]))
		}
	}
	if len(misses) < fewest {
		return nil
	}
	slices.Sort(misses)
	return misses
}

// highMiss is the error that nine in ten of the held-out requests are within.
func (s *Scale) highMiss() float64 { return s.misses[(9*len(s.misses)-1)/10] }

// Margin is the error to state for the total of the estimator's own context, in whole percent. It is 0 for a
// recorded size or a plain count. The file's held-out requests can only widen it: a calm past promises little.
func (est *Estimator) Margin(total int) int {
	const least, leastUntested, ofUnrecorded = 0.02, 0.05, 0.15
	s := est.scale
	if est.Exact || !s.calibrated {
		return 0
	}
	margin, unrecorded := leastUntested, 1.0
	if len(s.misses) > 0 {
		margin = max(least, s.highMiss())
	}
	if est.Anchor != transcript.NoRequest && total > 0 {
		unrecorded = math.Abs(1 - float64(s.transcript.Requests[est.Anchor].Usage.Prompt)/float64(total))
	}
	return int(math.Ceil(100*max(margin, ofUnrecorded*min(1, unrecorded)) - 1e-9))
}

// Median sorts values, which must not be empty, and returns the middle one.
func Median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
