package core

import "carryover/core/internal/reference"

// ReferredTo is the name of the transcript that a reference from a state points into, or empty if a text holds none.
func ReferredTo(text string) string { return reference.FileIn(text) }
