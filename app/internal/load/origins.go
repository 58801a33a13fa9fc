//go:build !js

package load

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"carryover/core"
)

// Session finds a session of Claude Code, Codex or opencode by its id or its path. It is for a name that the user did not give,
// and so tells nothing of any other file.
func Session(name string) (Stored, error) {
	found := locate(name)
	if found.Agent == nil {
		return Stored{}, fmt.Errorf("there is no session %q", name)
	}
	return found, nil
}

// Transcript is the path or id of the transcript of any format that a name stands for, or empty.
func Transcript(name string) string { return locate(name).Path }

// locate has no Path unless the name is a transcript's, and no Agent unless that is one of ours.
func locate(name string) Stored {
	path := Resolve(name)
	if isOpencodeID(path) {
		return Stored{Agent: Opencode, Path: path}
	}
	if id := uuid.FindString(filepath.Base(path)); id != "" {
		if _, err := os.Stat(path); err != nil { // Codex packs and archives its older files
			path = cmp.Or(withID(id), path)
		}
	}
	info, err := identify(path)
	if err != nil || info.Agent == "" {
		return Stored{}
	}
	agent, _ := AgentNamed(info.Agent) // nil for another format
	return Stored{Agent: agent, Path: Absolute(path), SessionInfo: info}
}

// Origins opens the sessions that one was continued from, the nearest first. It warns of one that is gone.
func (l *Loader) Origins(session *core.Session) (origins []*core.Session) {
	const most = 50
	format := l.Format
	l.Format = ""
	defer func() { l.Format = format }()
	var seen []string
	for name := session.Origin(); name != "" && len(seen) < most && !slices.Contains(seen, name); name = session.Origin() {
		seen = append(seen, name)
		err := errors.New("it is gone")
		if path := Transcript(name); path != "" {
			session, err = l.Open(path)
		}
		if err != nil {
			l.Warn(fmt.Sprintf("This session continues %s, which was not searched: %v", name, err))
			break
		}
		origins = append(origins, session)
	}
	return origins
}
