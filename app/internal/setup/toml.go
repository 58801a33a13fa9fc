//go:build !js

package setup

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// codexServer is our table. Codex passes a server only the variables that it lists.
const codexServer = `[mcp_servers.carryover]
command = %s
args = ["mcp"]
env = { ` + serverMark + ` = "1" }
env_vars = ["CODEX_HOME", "CLAUDE_CONFIG_DIR", "XDG_DATA_HOME", "OPENCODE_DB"]
`

var (
	// ourTables matches our table, or one that Codex has added under it, up to its last key and with the line end that setup put first.
	ourTables  = regexp.MustCompile(`(?:\A|\r?\n)\[mcp_servers\.carryover[\].].*(?:\n(?:[ \t\r]*(?:#.*)?\n)*[ \t]*[^\s\[#].*)*\n?`)
	ourCommand = regexp.MustCompile(`(?m)^\[mcp_servers\.carryover\].*\n(?:(?:[^\[\n].*)?\n)*?command *= *("(?:[^"\\]|\\.)*"|'[^']*')`)
)

// editCodexConfig appends our table as text, since no encoder keeps comments. It checks that every other setting means what it did.
func (s Setup) editCodexConfig(before Content) (Content, error) {
	others, server, err := besideOurServer(before.Text)
	if err != nil {
		return before, err
	}
	after := before
	switch at := ourCommand.FindStringSubmatchIndex(before.Text); {
	case server == "" && !s.Remove:
		table := fmt.Sprintf(codexServer, quote(s.Program))
		if before.Exists {
			table = "\n" + table
		}
		if strings.Contains(before.Text, "\r\n") {
			table = strings.ReplaceAll(table, "\n", "\r\n")
		}
		after = Content{before.Text + table, true}
	case !strings.Contains(server, serverMark): // the user's own, if any
		return before, nil
	case s.Remove:
		after = withoutOurTables(before.Text)
	case at != nil:
		after.Text = before.Text[:at[2]] + quote(s.Program) + before.Text[at[3]:]
	}
	if left, server, err := besideOurServer(after.Text); err != nil || (server == "") != s.Remove || !reflect.DeepEqual(left, others) {
		return before, errors.New("its mcp_servers are in a layout that setup cannot change safely: give each a [table], a key to a line")
	}
	return after, nil
}

func withoutOurTables(text string) Content {
	made := strings.HasPrefix(text, "[mcp_servers.carryover]")
	for at := ourTables.FindStringIndex(text); at != nil; at = ourTables.FindStringIndex(text) {
		above, below := text[:at[0]], text[at[1]:]
		if above != "" && below != "" && !strings.HasSuffix(above, "\n") && !strings.HasPrefix(strings.TrimPrefix(below, "\r"), "\n") {
			above += "\n"
		}
		text = above + below
	}
	return Content{text, text != "" || !made}
}

// besideOurServer parses a config, and gives all of it but the server of our name, and that as text.
func besideOurServer(text string) (rest map[string]any, server string, _ error) {
	rest = map[string]any{}
	if err := toml.Unmarshal([]byte(strings.TrimPrefix(text, "\uFEFF")), &rest); err != nil {
		if bad, is := errors.AsType[*toml.DecodeError](err); is {
			line, _ := bad.Position()
			err = fmt.Errorf("line %d: %w", line, err)
		}
		return nil, "", fmt.Errorf("it is not valid TOML: %w", err)
	}
	servers, _ := rest["mcp_servers"].(map[string]any)
	if ours, has := servers[serverName]; has {
		server = fmt.Sprint(ours)
	}
	if delete(servers, serverName); len(servers) == 0 {
		delete(rest, "mcp_servers")
	}
	return rest, server, nil
}
