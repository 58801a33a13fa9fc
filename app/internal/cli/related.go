//go:build !js

package cli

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

// neighbours are the files that a transcript may refer to. They come from
// listing folders: what a transcript says is only ever compared with their names.
type neighbours struct {
	own   *folder.File
	index *folder.Index
	paths map[*folder.File]string // absolute
}

const glanceLength = 1 << 20

var codexDay = regexp.MustCompile(`[/\\]\d{4}[/\\]\d\d[/\\]\d\d$`)

// ownFolders are the patterns of a session's other files, by the folder that they start from.
func ownFolders(transcript string) map[string][]string {
	dir := filepath.Dir(transcript)
	inside := []string{"subagents/*.jsonl", "tool-results/*", "tool-output/*"}
	patterns := map[string][]string{strings.TrimSuffix(transcript, filepath.Ext(transcript)): inside, dir: append([]string{"*.jsonl"}, inside...)}
	const days = "*/*/*/rollout-*.jsonl"
	switch parent := filepath.Dir(dir); {
	case filepath.Base(dir) == "subagents":
		patterns[parent] = inside
	case filepath.Base(dir) == "archived_sessions":
		patterns[filepath.Join(parent, "sessions")] = []string{days}
	case codexDay.MatchString(dir):
		sessions := codexDay.ReplaceAllString(dir, "")
		patterns[sessions], patterns[filepath.Join(sessions, "../archived_sessions")] = []string{days}, []string{"rollout-*.jsonl"}
	}
	return patterns
}

// findNeighbours lists the session's own folders, and the files and folders that the user named.
func findNeighbours(transcript string, with []string) (*neighbours, error) {
	absolute, err := filepath.Abs(transcript)
	if err != nil {
		return nil, err
	}
	n := &neighbours{own: &folder.File{Path: filepath.ToSlash(absolute)}, paths: map[*folder.File]string{}}
	var files []*folder.File
	add := func(place string, file *folder.File) {
		if place != absolute {
			files, n.paths[file] = append(files, file), place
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
	n.index = folder.NewIndex(files)
	return n, nil
}

// regularFiles leaves out symbolic links, which could lead anywhere.
func regularFiles(root string, patterns []string) (places []string) {
	for _, pattern := range patterns {
		names, _ := fs.Glob(os.DirFS(root), pattern) // only a bad pattern is an error
		for _, name := range names {
			place := filepath.Join(root, name)
			dir, dirErr := os.Lstat(filepath.Dir(place))
			if info, err := os.Lstat(place); err == nil && dirErr == nil && info.Mode().IsRegular() && (path.Dir(name) == "." || dir.IsDir()) {
				places = append(places, place)
			}
		}
	}
	return places
}

// walkGiven adds a folder's files, or one file. That may have any name, so it is glanced at.
func walkGiven(given string, add func(place string, file *folder.File)) error {
	root, err := filepath.Abs(given)
	if err != nil {
		return err
	}
	file, err := os.Open(root)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil && !info.IsDir() {
		head, err := io.ReadAll(io.LimitReader(file, glanceLength))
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
func (n *neighbours) find(link view.Link) string { return n.paths[n.index.Find(link, n.own)] }

// openLinked opens a transcript, and again for as long as it asks for files that can be found.
// It adds them to input.Linked.
func (t *terminal) openLinked(input view.Input, transcript string) (*core.Session, error) {
	counter, err := t.counter()
	if err != nil {
		return nil, err
	}
	var near *neighbours
	tried := map[string]bool{}
	for {
		session, failure := core.Open(input, counter, nil)
		wanted := wantedBy(session, input)
		if near == nil && len(wanted)+len(t.with) > 0 {
			var err error
			if near, err = findNeighbours(transcript, t.with); err != nil {
				return nil, err
			}
		}
		before, room := len(input.Linked), view.MaxInput-input.Size()
		for _, link := range wanted {
			place := near.find(link)
			if place == "" || tried[link.ID] {
				continue
			}
			tried[link.ID] = true
			data, err := t.read(place)
			if err == nil && len(data) > room {
				err = view.ErrTooLarge
			}
			if err != nil {
				t.warn(fmt.Sprintf("left out the %s %s: %v", link.Kind, place, err))
				continue
			}
			input.Linked[link.ID], room = view.Linked{Name: filepath.Base(place), Path: place, Data: data}, room-len(data)
		}
		if len(input.Linked) > before {
			continue
		}
		if at := slices.IndexFunc(wanted, func(link view.Link) bool { return link.Kind == folder.Origin }); at >= 0 {
			t.warn("the origin " + wanted[at].Name + " is missing. Give it, or its folder, with --with.")
		}
		return session, failure
	}
}

// wantedBy lists what a session lacks. A fork with no turn of its own does not even open without its origin.
func wantedBy(session *core.Session, input view.Input) []view.Link {
	if session != nil {
		return slices.DeleteFunc(session.Overview().Links, func(link view.Link) bool { return link.Attached || link.Kind == folder.Subagent })
	}
	if origin := core.Identify(input.Data[:min(len(input.Data), glanceLength)], nil).Origin; origin != "" {
		return []view.Link{{Kind: folder.Origin, ID: origin, Name: "rollout-…" + origin + ".jsonl"}}
	}
	return nil
}

// describeLinks says where each of a transcript's other files is.
func describeLinks(links []view.Link, transcript string, with []string) (string, error) {
	if len(links) == 0 {
		return "", nil
	}
	near, err := findNeighbours(transcript, with)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	out.WriteString("\nRelated files\n")
	for _, link := range links {
		place := near.find(link)
		if place == "" || !link.Attached && link.Kind != folder.Subagent {
			place = link.Name + " (missing)"
		}
		fmt.Fprintf(&out, "  %-12s  %s\n", link.Kind, place)
	}
	return out.String(), nil
}
