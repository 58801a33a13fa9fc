// Package pathname gives the paths of a session one spelling each, whichever system it ran on.
package pathname

import (
	"path"
	"regexp"
	"strings"
	"sync/atomic"
)

var (
	// drivePath is C:\a or c:/a, also behind \\?\ or as in a file URL.
	drivePath = regexp.MustCompile(`^(?://[?.]/|file:///|/)?([A-Za-z]):(/.*)?$`)
	// mountPath is a drive as Git Bash, WSL and Cygwin name it.
	mountPath = regexp.MustCompile(`^(?:/mnt|/cygdrive)?/([A-Za-z])(/.*)?$`)
	sharePath = regexp.MustCompile(`^//(?:\?/(?i:UNC)/)?([^/?]+/[^/]+)(/.*)?$`)
)

// windows is a path on a drive or a share, with forward slashes.
type windows struct{ root, rest string }

// parse reads a Windows path. Spellings that Unix has too count only if mounts is set.
func parse(name string, mounts bool) (w windows, ok bool) {
	if !mounts && !strings.ContainsAny(name, `:\`) {
		return w, false
	}
	slashed := strings.ReplaceAll(name, `\`, "/")
	if m := drivePath.FindStringSubmatch(slashed); m != nil {
		return windows{strings.ToUpper(m[1]) + ":", path.Clean("/" + m[2])}, true
	}
	if m := sharePath.FindStringSubmatch(slashed); m != nil {
		return windows{"//" + m[1], path.Clean("/" + m[2])}, true
	}
	if m := mountPath.FindStringSubmatch(name); m != nil && mounts {
		return windows{strings.ToUpper(m[1]) + ":", path.Clean("/" + m[2])}, true
	}
	return w, false
}

func (w windows) String() string { return strings.ReplaceAll(w.root+w.rest, "/", `\`) }

// key is the same for each spelling of a file. Windows ignores letter case, but not in WSL's own files.
func (w windows) key() string {
	if root := strings.ToLower(w.root); strings.HasPrefix(root, "//wsl") {
		return strings.Replace(root, "wsl$", "wsl.localhost", 1) + w.rest
	}
	return strings.ToLower(w.root + w.rest)
}

// Speller remembers the first spelling of each file and folder of a session.
type Speller struct {
	directory string
	home      windows // the working folder, if it is on a drive or a share
	onWindows bool    // and is spelled as Windows does, not as a mount
	first     map[string]windows
}

// NewSpeller starts from a session's working folder, which may be unknown.
func NewSpeller(directory string) *Speller {
	s := &Speller{directory: directory, first: map[string]windows{}}
	_, s.onWindows = parse(directory, false)
	if home, ok := parse(directory, true); ok {
		s.home, s.first[home.key()] = home, home
	}
	return s
}

// Spell returns the one spelling of a Windows path, and any other path as it is.
func (s *Speller) Spell(name string) string {
	w, ok := parse(name, s.onWindows)
	if !ok && (!s.onWindows || name == "" || strings.ContainsAny(name[:1], `/\~$%`) || strings.Contains(name, ":")) {
		return name
	}
	if !ok {
		w = windows{s.home.root, path.Join(s.home.rest, strings.ReplaceAll(name, `\`, "/"))}
	}
	w = s.remember(w)
	if rest, inside := strings.CutPrefix(w.rest, s.home.rest+"/"); inside && !s.onWindows && w.root == s.home.root {
		return path.Join(s.directory, rest)
	}
	return w.String()
}

// longest is Windows' usual limit, with room to spare. It bounds the folders that remember walks.
const longest = 1000

func (s *Speller) remember(w windows) windows {
	key := w.key()
	if first, seen := s.first[key]; seen {
		return first
	}
	if w.rest != "/" && len(w.rest) < longest {
		folder := s.remember(windows{w.root, path.Dir(w.rest)})
		w = windows{folder.root, path.Join(folder.rest, path.Base(w.rest))}
	}
	s.first[key] = w
	return w
}

// prefix matches a Windows working folder in any spelling. It is nil for another folder.
type prefix struct {
	directory string
	pattern   *regexp.Regexp
}

var lastPrefix atomic.Pointer[prefix]

func prefixOf(directory string) *regexp.Regexp {
	if last := lastPrefix.Load(); last != nil && last.directory == directory {
		return last.pattern
	}
	found := &prefix{directory: directory}
	if home, ok := parse(directory, false); ok && home.rest != "/" && len(directory) < longest {
		root := `/(?:\?/UNC/)?` + regexp.QuoteMeta(strings.TrimPrefix(home.root, "//"))
		if drive, isDrive := strings.CutSuffix(home.root, ":"); isDrive && len(drive) == 1 {
			root = `(?:(?:/\?/)?\b` + drive + `:|\B(?:/mnt|/cygdrive)?/` + drive + `)`
		}
		anySlashes := strings.ReplaceAll(root+regexp.QuoteMeta(home.rest+"/"), "/", `[\\/]+`)
		found.pattern, _ = regexp.Compile(`(?i)` + anySlashes) // it fails only on invalid UTF-8
	}
	lastPrefix.Store(found)
	return found.pattern
}

// Relative shortens every path in text that lies under directory.
func Relative(text, directory string) string {
	if pattern := prefixOf(directory); pattern != nil {
		return pattern.ReplaceAllLiteralString(text, "")
	}
	if directory = strings.TrimSuffix(directory, "/"); len(directory) < 2 { // the root would take every slash
		return text
	}
	return strings.ReplaceAll(text, directory+"/", "")
}

// Within is one path as it is named from directory, if it lies under that.
func Within(name, directory string) string {
	if pattern := prefixOf(directory); pattern != nil {
		if at := pattern.FindStringIndex(name); at != nil && at[0] == 0 {
			return name[at[1]:]
		}
		return name
	}
	if directory = strings.TrimSuffix(directory, "/"); len(directory) < 2 {
		return name
	}
	return strings.TrimPrefix(name, directory+"/")
}

// Split cuts a path after its last separator, of either kind.
func Split(name string) (folder, file string) {
	at := strings.LastIndexAny(name, `/\`) + 1
	return name[:at], name[at:]
}

// IsAbs reports whether a path starts at a root, on either system.
func IsAbs(name string) bool {
	_, ok := parse(name, false)
	return ok || path.IsAbs(name)
}

// LastArgument is the last word of a command, which may be quoted and then hold spaces.
func LastArgument(command string) string {
	command = strings.TrimSpace(command)
	for _, quote := range []string{`"`, "'"} {
		if inner, quoted := strings.CutSuffix(command, quote); quoted {
			if at := strings.LastIndex(inner, " "+quote); at >= 0 && !strings.Contains(inner[at+2:], quote) {
				return inner[at+2:]
			}
		}
	}
	return strings.Trim(command[strings.LastIndexAny(command, " \t")+1:], `'"`)
}
