package view

// Fullness is how much of its window a context takes. The fields are those of Budget.
type Fullness struct {
	Used     int  `json:"used"`
	Window   int  `json:"window"`
	Recorded bool `json:"recorded"`
}

// Fullness is the budget's total against its window.
func (b Budget) Fullness() Fullness {
	return Fullness{Used: b.Used, Window: b.Window, Recorded: b.Recorded}
}

// Percent is rounded down, so that it reaches a limit only when the context does.
func (f Fullness) Percent() int { return 100 * f.Used / max(1, f.Window) }

// NearlyFull is true from 80% of the window, which is about where the agents start to compact.
func (f Fullness) NearlyFull() bool { return f.Used >= f.Window-f.Window/5 }
