//go:build !js

package load

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"carryover/app/internal/folder"
	"carryover/core"
	"carryover/core/view"
)

// candidates are the files that a transcript may refer to. They come from
// listing folders: what a transcript says is only ever compared with their names.
type candidates struct {
	own   *folder.File
	index *folder.Index
	paths map[*folder.File]string // absolute
}

// headLength is how much of a file is enough for core.Identify.
const headLength = 1 << 20

var codexDay = regexp.MustCompile(`[/\\]\d{4}[/\\]\d\d[/\\]\d\d$`)

// ownFolders are the patterns of a session's other files, by the folder that they start from.
func ownFolders(transcript string) map[string][]string {
	dir := filepath.Dir(transcript)
	inside := []string{"subagents/*.jsonl", "tool-results/*", "tool-output/*", "shell/*/sh_*.out"}
	namesake := strings.TrimSuffix(transcript, filepath.Ext(transcript))
	patterns := map[string][]string{namesake: inside, dir: append([]string{"*.jsonl", "*.jsonl.zst"}, inside...)}
	switch parent := filepath.Dir(dir); {
	case filepath.Base(dir) == "subagents":
		patterns[parent] = inside
	case filepath.Base(dir) == "archived_sessions":
		patterns[filepath.Join(parent, "sessions")] = []string{codexDays}
	case codexDay.MatchString(dir):
		sessions := codexDay.ReplaceAllString(dir, "")
		patterns[sessions] = []string{codexDays}
		patterns[filepath.Join(sessions, "../archived_sessions")] = []string{rollouts}
	}
	return patterns
}

// findCandidates lists the session's own folders, and the files and folders that the user named.
func findCandidates(transcript string, with []string) (*candidates, error) {
	if transcript = Resolve(transcript); isOpencodeID(transcript) {
		transcript = filepath.Join(opencodeData(), transcript)
	}
	absolute, err := filepath.Abs(transcript)
	if err != nil {
		return nil, err
	}
	c := &candidates{own: &folder.File{Path: filepath.ToSlash(absolute)}, paths: map[*folder.File]string{}}
	var files []*folder.File
	add := func(place string, file *folder.File) {
		if place != absolute {
			files, c.paths[file] = append(files, file), place
		}
	}
	if transcript != "-" {
		for root, patterns := range ownFolders(absolute) {
			for _, place := range regularFiles(root, patterns) {
				add(place, &folder.File{Path: filepath.ToSlash(place)})
			}
		}
		slices.SortFunc(files, func(a, b *folder.File) int { return strings.Compare(a.Path, b.Path) })
	}
	for _, given := range with {
		if err := walkGiven(given, add); err != nil {
			return nil, fmt.Errorf("--with: %w", err)
		}
	}
	c.index = folder.NewIndex(files)
	return c, nil
}

// regularFiles leaves out symbolic links, which could lead anywhere.
func regularFiles(root string, patterns []string) (places []string) {
	for _, pattern := range patterns {
		names, _ := fs.Glob(os.DirFS(root), pattern) // only a bad pattern is an error
		for _, name := range names {
			place := filepath.Join(root, name)
			dir, dirErr := os.Lstat(filepath.Dir(place))
			inPlainFolder := dirErr == nil && (path.Dir(name) == "." || dir.IsDir())
			if info, err := os.Lstat(place); err == nil && info.Mode().IsRegular() && inPlainFolder {
				places = append(places, place)
			}
		}
	}
	return places
}

// walkGiven adds a folder's files, or one file. That may have any name, so it is identified by its content.
func walkGiven(given string, add func(place string, file *folder.File)) error {
	root, err := filepath.Abs(given)
	if err != nil {
		return err
	}
	file, err := os.Open(root)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && !info.IsDir() {
		head, err := io.ReadAll(io.LimitReader(file, headLength))
		add(root, &folder.File{Path: filepath.Base(root), SessionInfo: core.Identify(head, nil)})
		return err
	}
	return fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			add(filepath.Join(root, name), &folder.File{Path: filepath.ToSlash(filepath.Join(root, name))})
		}
		return err
	})
}

// find is the absolute path of the file that a link means, or empty.
func (c *candidates) find(link view.Link) string { return c.paths[c.index.Find(link, c.own)] }
