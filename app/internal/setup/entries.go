//go:build !js

package setup

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// hook keeps our handler among those of an event. A new one comes last, since Codex trusts a hook by its place.
func (s Setup) hook(event, matcher string) func(*document) error {
	return func(d *document) error {
		for _, group := range entriesOf(d.at("hooks", event)) {
			handlers := entriesOf(d.at("hooks", event, group.key, "hooks"))
			for _, handler := range handlers {
				path := []string{"hooks", event, group.key, "hooks", handler.key, "command"}
				switch command := d.get(path...).Str; {
				case !strings.Contains(command, s.commandMark()) || !strings.Contains(command, logName):
				case s.Remove && len(handlers) == 1:
					return d.remove(path[:3])
				case s.Remove:
					return d.remove(path[:5])
				case command != s.command():
					return d.replace(path, quote(s.command()))
				default:
					return nil
				}
			}
		}
		if s.Remove {
			return nil
		}
		group := `"hooks": [{"type": "command", "command": ` + quote(s.command()) + `, "timeout": 20}]`
		if matcher != "" {
			group = `"matcher": ` + quote(matcher) + ", " + group
		}
		return d.add([]string{"hooks", event}, '[', "{"+group+"}")
	}
}

// server keeps our MCP server among the agent's. Its form has a place for the program. One that the user wrote is left alone.
func (s Setup) server(key, form string) func(*document) error {
	written := func(program string) string { return fmt.Sprintf(form, quote(program)) }
	return func(d *document) error {
		path := []string{key, serverName}
		known := d.get(path...)
		program := known.Get("command").Array()
		ours := len(program) > 0 && known.Get(sorted).Raw == gjson.Get(written(program[0].Str), sorted).Raw
		switch {
		case !known.Exists() && !s.Remove:
			return d.add(path[:1], '{', quote(serverName)+": "+written(s.Program))
		case ours && s.Remove:
			return d.remove(path)
		case ours && program[0].Str != s.Program:
			return d.replace(path, written(s.Program))
		}
		return nil
	}
}

// sorted is the gjson path of a value in one layout, however its agent has written it out again.
const sorted = `@pretty:{"sortKeys":true}`
