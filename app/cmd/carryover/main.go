//go:build !js

// Carryover serves the inspector, and offers its main results on the command line.
package main

import (
	"os"

	"carryover/app/internal/cli"
)

// commit is set by the Makefile. Go's own stamp is missing in a git worktree.
var commit = "unknown"

func main() { os.Exit(cli.Main(commit)) }
