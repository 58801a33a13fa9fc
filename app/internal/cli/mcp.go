//go:build !js

package cli

import "carryover/app/internal/mcp"

type mcpCommand struct{}

func (*mcpCommand) Run(term *terminal) error {
	return mcp.Serve(term.files.Stdin, term.out, term.commit)
}
