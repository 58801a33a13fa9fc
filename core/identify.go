package core

import (
	"carryover/core/internal/read"
	"carryover/core/view"
)

// Identify describes the session in a file, given only its first and its last
// bytes. They may overlap, and the tail may be empty.
func Identify(head, tail []byte) view.SessionInfo { return read.Identify(string(head), string(tail)) }
