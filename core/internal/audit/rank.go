package audit

import (
	"carryover/core/internal/facts"
	"carryover/core/view"
)

// Matters reports whether losing a fact would change what the agent does. A score counts only such facts.
func Matters(f *facts.Fact) bool {
	switch f.Kind {
	case view.BranchFact, view.CommitFact, view.ChangedFact, view.ReadFact, view.NameFact:
		return false
	case view.CheckFact:
		return f.Failed
	default:
		return true
	}
}
