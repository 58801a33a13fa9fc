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
const codexServer = `[mcp_servers.carryover] # added by carryover setup
command = %s
args = ["mcp"]
env_vars = ["CODEX_HOME", "CLAUDE_CONFIG_DIR", "XDG_DATA_HOME", "OPENCODE_DB"]
`

var (
	// ourTables matches our table, or one that Codex has added under it, with its keys and the line end that setup put before it.
	ourTables  = regexp.MustCompile(`(?m)(?:\A|\r?\n)\[mcp_servers\.carryover[\].].*(?:\n[ \t]*[^\s\[#].*)*(\n?)`)
	ourCommand = regexp.MustCompile(`(?m)(^\[mcp_servers\.carryover\] # added by carryover setup\r?\ncommand = )[^\r\n]*`)
)

// editCodexConfig appends our table as text, since no encoder keeps comments. It checks that every other setting means what it did.
func (s Setup) editCodexConfig(before Content) (Content, error) {
	others, known, err := besideOurServer(before.Text)
	if err != nil {
		return before, err
	}
	after := before
	switch at := ourCommand.FindStringSubmatchIndex(before.Text); {
	case at == nil && (known || s.Remove): // the user's own, if any
		return before, nil
	case s.Remove:
		after = withoutOurTables(before.Text)
	case at != nil:
		after.Text = before.Text[:at[3]] + quote(s.Program) + before.Text[at[1]:]
	default:
		table := fmt.Sprintf(codexServer, quote(s.Program))
		if before.Exists {
			table = "\n" + table
		}
		if strings.Contains(before.Text, "\r\n") {
			table = strings.ReplaceAll(table, "\n", "\r\n")
		}
		after = Content{before.Text + table, true}
	}
	if left, has, err := besideOurServer(after.Text); err != nil || has == s.Remove || !reflect.DeepEqual(left, others) {
		return before, errors.New("its mcp_servers are written in a form that setup cannot change safely: make each a [table]")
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

// besideOurServer parses a config, and gives all of it but our server.
func besideOurServer(text string) (rest map[string]any, has bool, _ error) {
	rest = map[string]any{}
	if err := toml.Unmarshal([]byte(strings.TrimPrefix(text, "\uFEFF")), &rest); err != nil {
		if bad, is := errors.AsType[*toml.DecodeError](err); is {
			line, _ := bad.Position()
			err = fmt.Errorf("line %d: %w", line, err)
		}
		return nil, false, fmt.Errorf("it is not valid TOML: %w", err)
	}
	servers, _ := rest["mcp_servers"].(map[string]any)
	_, has = servers[serverName]
	if delete(servers, serverName); len(servers) == 0 {
		delete(rest, "mcp_servers")
	}
	return rest, has, nil
}
