package port

import (
	"runtime"
	"runtime/debug"
	"strings"
)

// garbage is how far the heap may grow between collections, or else by a quarter. That opens a usual file with
// one collection at most, in memory that the warm-up has touched. A large heap is mostly text, and need not double.
const garbage, leastPercent, mostPercent = 48 << 20, 25, 400

var percent = 100

// prepareHeap is for a request with so many bytes beside it.
func prepareHeap(input int) {
	const heapForEachByte = 3
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	live := int(stats.NextGC) * 100 / (100 + percent)
	if room := heapForEachByte * input; room > garbage {
		// The browser takes time over each step by which memory grows, and Go would take many small ones.
		if stats.HeapIdle < uint64(room) {
			new(strings.Builder).Grow(room) // unlike make, this touches no page
		}
		runtime.GC()
		live += 2 * input
	}
	percent = min(mostPercent, max(leastPercent, 100*garbage/live))
	debug.SetGCPercent(percent)
}
