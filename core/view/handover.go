package view

import "fmt"

// OwnStrategy is the id of Carryover's own strategy.
const OwnStrategy = "carryover"

// BudgetKey is the parameter that bounds the state of a strategy that has a budget.
const BudgetKey = "budget"

// DefaultBudget is that bound where the user sets none, unless a tenth of the window is less.
const DefaultBudget = 8000

// Handover describes a state that was composed within a budget. Its sizes are
// plain counts of the exported Markdown.
type Handover struct {
	Budget int `json:"budget"`
	Tokens int `json:"tokens"`
	Index  int `json:"index"`
	// These are items of the source.
	Pinned  []int `json:"pinned"`
	LeftOut []int `json:"left_out"` // the user's messages that are cut or missing
	// Dropped is what no export may hold: what the user dropped, and the agent's copies and summaries of it.
	Dropped []int `json:"dropped,omitempty"`
}

// BudgetError refuses a budget that cannot hold the essentials.
type BudgetError struct{ Budget, Least int }

func (e *BudgetError) Error() string {
	return fmt.Sprintf("a budget of %s tokens cannot hold the essentials (the briefing, the changed files and any pins): "+
		"the least that works is %d", Number(e.Budget), e.Least)
}
