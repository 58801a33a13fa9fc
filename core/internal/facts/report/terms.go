package report

import "carryover/core/internal/text/prose"

// Terms is [prose.Terms].
type Terms = prose.Terms

// TermsOf is [prose.TermsOf].
func TermsOf(text string) Terms { return prose.TermsOf(text) }
