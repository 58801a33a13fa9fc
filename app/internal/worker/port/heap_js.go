package port

import (
	"runtime"
	"runtime/debug"
	"strings"
)

const (
	largeInput = 1 << 20
	idleHeap   = 12 << 20 // mostly the vocabulary
	// garbage is enough to open a usual file with no collection, in memory that the warm-up has already touched.
	garbage = 48 << 20
)

// allowGarbage sets how far the heap grows between collections. A large one is mostly text, which costs a
// collection nothing, so it need not double.
func allowGarbage(input int) {
	const leastPercent = 25
	debug.SetGCPercent(max(leastPercent, 100*garbage/(idleHeap+2*input)))
}

// makeRoom grows the memory for an input in one step. The browser takes time over each step, and
// Go would take many small ones. Pages that stay untouched cost nothing.
func makeRoom(input int) {
	var stats runtime.MemStats
	if runtime.ReadMemStats(&stats); stats.HeapSys < uint64(idleHeap+3*input) {
		new(strings.Builder).Grow(3 * input) // unlike make, this clears nothing
	}
	runtime.GC()
	allowGarbage(input)
}
