//go:build !js

package cli

import (
	"path/filepath"
	"testing"
)

func TestOpencode2sSessionsAreListedOpenedAndContinued(t *testing.T) {
	m := newMachine(t)
	m.opencode2("Weigh the plums.")
	checkListed(t, listed(t), "opencode New session")

	out, log := succeed(t, "", "continue")
	holds(t, out, "opencode --session ses_")
	holds(t, log, "ses_1", "opencode 2")
	holds(t, contentOf(t, filepath.Join(m.project, "imported")), `"text": "Weigh the plums."`, `"location"`)

	m.write("list", `{"error":"no such route"}`)
	_, log = succeed(t, "", "sessions")
	holds(t, log, "opencode's sessions are left out", "no such route")
}

func TestCompactWritesForTheOpencodeThatWillImportIt(t *testing.T) {
	const first, second = "opencode import", "opencode session import"
	none := func(machine, string) {}
	for _, c := range []struct {
		name, source, to, want string
		install                func(m machine, prompt string)
	}{
		{"version 1, where nothing tells", chat, "opencode", first, none},
		{"the transcript's version", opencode2Export("Go."), "opencode", second, none},
		{"in a zip too", opencode2Export("Go."), "zip", second, none},
		{"the installed version", chat, "opencode", second, machine.opencode2},
		{"which outranks the transcript's", opencodeExport("Go."), "Opencode", second, machine.opencode2},
		{"in a zip as well", opencodeExport("Go."), "zip", second, machine.opencode2},
		{"version 1 by name", opencode2Export("Go."), "opencode-1", first, machine.opencode2},
		{"version 2 by name", opencodeExport("Go."), "opencode-2", second, machine.opencode},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := newMachine(t)
			c.install(m, "")
			_, log := succeed(t, c.source, "compact", "--to", c.to, "--output", m.home, "-")
			holds(t, log, c.want)
		})
	}
}
