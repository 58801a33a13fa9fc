//go:build !js

package setup

import (
	"fmt"
	"slices"
	"strings"
)

// hook keeps our handler among those of an event. A new one comes last, since Codex trusts a hook by its place.
func (s Setup) hook(event, matcher string) func(*document) error {
	return func(d *document) error {
		found := false
		for _, group := range slices.Backward(entriesOf(d.at("hooks", event))) {
			for _, handler := range slices.Backward(entriesOf(d.at("hooks", event, group.key, "hooks"))) {
				path := []string{"hooks", event, group.key, "hooks", handler.key, "command"}
				if command := d.get(path...).Str; !strings.Contains(command, s.commandMark()) || !strings.Contains(command, logName) {
					continue
				}
				var err error
				switch found = true; {
				case !s.Remove:
					err = d.set(path, s.command())
				case len(entriesOf(d.at(path[:4]...))) == 1:
					err = d.remove(path[:3])
				default:
					err = d.remove(path[:5])
				}
				if err != nil {
					return err
				}
			}
		}
		if found || s.Remove {
			return nil
		}
		group := `"hooks": [{"type": "command", "command": ` + quote(s.command()) + `, "timeout": 20}]`
		if matcher != "" {
			group = `"matcher": ` + quote(matcher) + ", " + group
		}
		return d.add([]string{"hooks", event}, '[', "{"+group+"}")
	}
}

// serverMark is a variable of our server's that nothing reads. It tells the entry from one that the user wrote, however
// either has since been edited.
const serverMark = "ADDED_BY_CARRYOVER_SETUP"

// server keeps our MCP server among those under a key. Its form has places for the program and the mark, and the program is at
// a path within it. One that the user wrote is left alone.
func (s Setup) server(key, form string, program ...string) func(*document) error {
	return func(d *document) error {
		path := []string{key, serverName}
		program := slices.Concat(path, program)
		switch known := d.get(path...); {
		case !known.Exists() && !s.Remove:
			return d.add(path[:1], '{', quote(serverName)+": "+fmt.Sprintf(form, quote(s.Program), serverMark))
		case !strings.Contains(known.Raw, serverMark):
		case s.Remove:
			return d.remove(path)
		case d.at(program...) != nil:
			return d.set(program, s.Program)
		}
		return nil
	}
}
