//go:build !js

package load

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"carryover/core/view"
)

// Stored is a session in the place where its agent keeps it.
type Stored struct {
	Agent *Agent
	Path  string // that a Loader opens; for opencode, the session's id
	view.SessionInfo
}

// Stored lists the sessions that were started in a folder, or with no folder in any, the newest first. It has none of a subagent's.
func (l *Loader) Stored(folder string) []Stored {
	all, err := opencodeSessions(folder)
	if err != nil {
		l.Warn("opencode's sessions are left out: " + err.Error())
	}
	for _, agent := range Agents {
		for _, path := range agent.paths() {
			if info, err := identify(path); err != nil {
				l.Warn("left out a session: " + err.Error())
			} else if info.Agent == agent.Name && !info.Subagent {
				if agent == ClaudeCode { // which goes by the file's name
					info.ID = strings.TrimSuffix(filepath.Base(path), ".jsonl")
				}
				all = append(all, Stored{agent, path, info})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Stored) int { return cmp.Or(b.Time.Compare(a.Time), strings.Compare(b.Path, a.Path)) })
	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(s Stored) bool {
		thread := s.Agent == Codex && s.ID != "" // a revert goes on in a new file, under the same id
		stale := thread && seen[s.ID]
		seen[s.ID] = seen[s.ID] || thread
		return stale || folder != "" && !SameFolder(s.Directory, folder)
	})
}

// Newest is the session that was last active in the working folder.
func (l *Loader) Newest() (Stored, error) {
	folder, err := os.Getwd()
	if err != nil {
		return Stored{}, err
	}
	if sessions := l.Stored(folder); len(sessions) > 0 {
		return sessions[0], nil
	}
	return Stored{}, errors.New(NoSessions(folder))
}

// NoSessions is what to say of an empty list from Stored.
func NoSessions(folder string) string {
	const none = "found no session of Claude Code, Codex or opencode"
	if folder == "" {
		return none
	}
	return none + " that was started in " + folder + `: "carryover sessions --all" lists those of other folders`
}

// SameFolder sees through symbolic links and letter case, as the file system does.
func SameFolder(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return filepath.IsAbs(a) && errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// paths lists the agent's session files. It has none if it is not installed.
func (a *Agent) paths(more ...string) (paths []string) {
	home, err := a.Home()
	if err != nil {
		return nil
	}
	for _, pattern := range slices.Concat(a.files, more) {
		names, _ := fs.Glob(os.DirFS(home), pattern) // only a bad pattern is an error
		for _, name := range names {
			paths = append(paths, filepath.Join(home, name))
		}
	}
	return paths
}

var uuid = regexp.MustCompile(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

// Resolve gives the path of the session that an id names. Any file's path stays as it is, and so does an id of opencode's.
func Resolve(name string) string {
	if _, err := os.Lstat(name); !errors.Is(err, fs.ErrNotExist) || uuid.FindString(name) != name || name == "" {
		return name
	}
	return cmp.Or(withID(name), name)
}

// withID finds the latest file of a session of Claude Code or Codex, or none.
func withID(id string) (found string) {
	var latest int64
	for _, path := range slices.Concat(ClaudeCode.paths(), Codex.paths("archived_sessions/"+rollouts)) {
		if !strings.Contains(filepath.Base(path), strings.ToLower(id)) {
			continue
		}
		if info, err := os.Stat(path); err == nil && info.ModTime().UnixNano() >= latest {
			found, latest = path, info.ModTime().UnixNano()
		}
	}
	return found
}

// Absolute names a session so that a Loader finds it from any folder. It is empty for what is in no file.
func Absolute(name string) string {
	if name = Resolve(name); isOpencodeID(name) {
		return name
	}
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || name == "-" {
		return ""
	}
	path, _ := filepath.Abs(name) // empty if the working folder is gone
	return path
}

func isOpencodeID(name string) bool {
	_, err := os.Lstat(name)
	return err != nil && opencodeID.MatchString(name)
}
