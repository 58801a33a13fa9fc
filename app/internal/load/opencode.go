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
	"sync"
	"time"

	"carryover/core/view"
)

var (
	opencodeID    = regexp.MustCompile(`^ses_\w+$`)
	versionNumber = regexp.MustCompile(`\d+\.\d+\.\d+`)
	colours       = regexp.MustCompile("\x1b\\[[0-9;]*m")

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

// opencodeVersions holds the answer of each program that was asked, since version 1 takes half a second to give it.
var opencodeVersions sync.Map

// OpencodeVersion is that of the opencode on the PATH, such as "2.2.5". It is empty if there is none, or it does not say.
func OpencodeVersion() string {
	path, err := exec.LookPath("opencode")
	if err != nil {
		return ""
	}
	ask, _ := opencodeVersions.LoadOrStore(path, sync.OnceValue(func() string {
		printed, _ := runOpencode("", "--version") // the next command will fail too, and say why
		return string(versionNumber.Find(printed))
	}))
	return ask.(func() string)()
}

// OpencodeFormat is the format that the opencode on the PATH imports.
func OpencodeFormat() string { return view.SessionFormat(Opencode.Name, OpencodeVersion()) }

func hasOpencode2() bool { return OpencodeFormat() != Opencode.ID }

// standalone keeps version 2 from starting a server that would go on running.
const standalone = "--standalone"

// transfer runs opencode's export or import, which version 2 has under "session".
func transfer(folder, command, argument string) ([]byte, error) {
	if hasOpencode2() {
		return runOpencode(folder, "session", command, standalone, argument)
	}
	return runOpencode(folder, command, argument)
}

// opencodeSessions lists those of the folder's project or, with no folder, of all. It has none of a subagent's.
func opencodeSessions(folder string) ([]Stored, error) {
	if hasOpencode2() {
		return opencode2Sessions()
	}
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

// opencode2Sessions lists those of every folder, but none of a subagent's. Its "session list" knows only one project.
func opencode2Sessions() ([]Stored, error) {
	data, err := runOpencode("", "api", standalone, "get", "/api/session?parentID=null&limit=1000000")
	if err != nil {
		return nil, err
	}
	var page struct {
		Data []struct {
			ID, Title string
			Location  struct{ Directory string }
			Time      struct{ Updated int64 }
		}
	}
	if err := json.Unmarshal(data, &page); err != nil || page.Data == nil {
		return nil, fmt.Errorf("opencode api printed no list: %.300q", data)
	}
	var sessions []Stored
	for _, row := range page.Data {
		if opencodeID.MatchString(row.ID) {
			info := view.SessionInfo{
				ID: row.ID, Title: cmp.Or(row.Title, "New session"), Directory: row.Location.Directory, Time: time.UnixMilli(row.Time.Updated),
			}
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
	_, err = transfer(folder, "import", path)
	return err
}
