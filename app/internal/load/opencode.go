//go:build !js

package load

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"carryover/core/view"
)

var (
	opencodeID = regexp.MustCompile(`^ses_\w+$`)
	colours    = regexp.MustCompile("\x1b\\[[0-9;]*m")

	errNoOpencode = errors.New("this needs opencode, which is not on the PATH")
)

// opencodeData is where it keeps its database, and its saved results.
func opencodeData() string {
	user, _ := os.UserHomeDir() // without it, no saved result is found
	return filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(user, ".local/share")), "opencode")
}

// runOpencode runs the user's opencode in a folder, and gives what it prints. That goes to a file, since it may cut a pipe short.
func runOpencode(folder string, args ...string) ([]byte, error) {
	const patience = 2 * time.Minute
	out, err := os.CreateTemp("", "carryover-")
	if err != nil {
		return nil, err
	}
	if os.Remove(out.Name()) != nil { // at once where the system allows, so that an interrupt leaves no transcript behind
		defer os.Remove(out.Name())
	}
	defer out.Close()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var log bytes.Buffer
	command := exec.CommandContext(ctx, "opencode", args...)
	command.Dir, command.Stdout, command.Stderr, command.WaitDelay = folder, out, &log, time.Second
	if err := command.Run(); errors.Is(err, exec.ErrNotFound) {
		return nil, errNoOpencode
	} else if err != nil {
		said := strings.Join(strings.Fields(colours.ReplaceAllString(log.String(), "")), " ")
		return nil, fmt.Errorf("opencode %s: %w %.300s", args[0], err, said)
	}
	if _, err := out.Seek(0, 0); err != nil {
		return nil, err
	}
	return readAll(out, 0)
}

// opencodeSessions lists those of the folder's project or, with no folder, of all. It has none of a subagent's.
func opencodeSessions(folder string) ([]Stored, error) {
	args := []string{"session", "list", "--format", "json"}
	if folder == "" {
		const query = "select id, title, directory, time_updated as updated from session where parent_id is null"
		args = []string{"db", "--format", "json", query}
	}
	data, err := runOpencode(folder, args...)
	if errors.Is(err, errNoOpencode) {
		return nil, nil
	} else if err != nil || len(bytes.TrimSpace(data)) == 0 {
		return nil, err
	}
	var rows []struct {
		ID, Title, Directory string
		Updated              int64
	}
	if err := json.Unmarshal(data, &rows); err != nil {
		return nil, fmt.Errorf("opencode %s printed no list: %w", args[0], err)
	}
	var sessions []Stored
	for _, row := range rows {
		if opencodeID.MatchString(row.ID) {
			info := view.SessionInfo{ID: row.ID, Title: row.Title, Directory: row.Directory, Time: time.UnixMilli(row.Updated)}
			sessions = append(sessions, Stored{Agent: Opencode, Path: row.ID, SessionInfo: info})
		}
	}
	return sessions, nil
}

// ImportToOpencode adds a session to those of a folder.
func ImportToOpencode(folder string, file view.File) error {
	scratch, err := os.MkdirTemp("", "carryover-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	path := filepath.Join(scratch, file.Name)
	if err := os.WriteFile(path, file.Data, 0o600); err != nil {
		return err
	}
	_, err = runOpencode(folder, "import", path)
	return err
}
