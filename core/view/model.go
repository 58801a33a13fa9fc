package view

import (
	"strings"

	"carryover/core/internal/models"
)

// Assumed starts the source of a window that neither the file nor the list of models gives.
const Assumed = "assumed: "

// WindowAssumed reports whether the window is a guess.
func (b Budget) WindowAssumed() bool { return strings.HasPrefix(b.WindowSource, Assumed) }

// OutputLimit is the most tokens that a model writes in one reply, or 0 if that is not known.
func OutputLimit(model string) int { return models.Find(model).MaxOutput }
