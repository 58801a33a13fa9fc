// Package folder makes sense of the files that a user gave: which are sessions,
// and which belong to which. It knows their paths and what core saw in them, and reads none.
package folder

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"carryover/core/view"
)

// File is one file, whether or not it holds a session.
type File struct {
	Path     string // with slashes, from the folder that was given; only a name for a file given by itself
	Size     int
	Modified time.Time
	view.SessionInfo

	Digest  *view.Digest // nil until the whole file has been read
	Typed   Typed
	Problem string // why it has no Digest, or not all of Typed
}

// Name is the file's name, without its folders.
func (f *File) Name() string { return path.Base(f.Path) }

// givenAlone is true of a file that was given by itself, and not in a folder.
func (f *File) givenAlone() bool { return !strings.Contains(f.Path, "/") }

// resultFolders are the names of the folders in which agents save long results.
var resultFolders = []string{"tool-results", "tool-output"}

func (f *File) amongResults() bool {
	dir := path.Dir(f.Path)
	ofShell := path.Base(path.Dir(dir)) == "shell" && strings.HasPrefix(f.Name(), "sh_") && path.Ext(f.Path) == ".out" // opencode 2's
	return ofShell || slices.Contains(resultFolders, path.Base(dir))
}

var sessionExtensions = []string{".jsonl", ".ndjson", ".json", ".traj", ".md", ".txt", ".zst"}

// MayBeSession reports whether the file is worth identifying.
func (f *File) MayBeSession() bool {
	name := strings.ToLower(f.Name())
	namedAsOne := slices.Contains(sessionExtensions, path.Ext(name)) && !strings.HasSuffix(name, ".meta.json")
	return f.givenAlone() || namedAsOne && !f.amongResults()
}

// IsSession reports whether core.Identify has found one.
func (f *File) IsSession() bool { return f.Agent != "" }

// Heading is what a list calls the file.
func (f *File) Heading() string { return cmp.Or(f.Title, f.Name()) }

// Project is the last part of the session's working directory, or else of the file's own.
func (f *File) Project() string {
	directory := strings.TrimRight(cmp.Or(f.Directory, path.Dir(f.Path)), `/\.`)
	return directory[strings.LastIndexAny(directory, `/\`)+1:]
}

// Date is when the session was last active. A file's own date changes when it is copied.
func (f *File) Date() time.Time {
	if f.Time.IsZero() {
		return f.Modified
	}
	return f.Time
}
