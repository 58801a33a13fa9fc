//go:build !js

package load

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"carryover/app/internal/folder"
	"carryover/core"
	"carryover/core/view"
)

// IsFolder reports whether a path is that of a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return path != "-" && err == nil && info.IsDir()
}

// Sessions gives the paths of a folder's sessions, at any depth, and what might have been one. It follows no symbolic link.
func Sessions(root string) (paths []string, skipped []view.Skipped) {
	var files []*folder.File
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error { // each error is listed
		file := &folder.File{Path: filepath.ToSlash(filepath.Clean(root)) + "/" + name}
		switch {
		case err != nil:
		case entry.IsDir() || !file.MayBeSession():
		case !entry.Type().IsRegular():
			skipped = append(skipped, view.Skipped{File: file.Path, Why: "it is not a plain file"})
		default:
			if file.SessionInfo, err = identify(file.Path); err == nil {
				files = append(files, file)
			}
		}
		if err != nil {
			skipped = append(skipped, view.Skipped{File: file.Path, Why: err.Error()})
		}
		return nil
	})
	sessions, others := folder.NewIndex(files).Sessions()
	for _, file := range sessions {
		paths = append(paths, file.Path)
	}
	return paths, append(skipped, others...)
}

// identify reads no more of a file's two ends than it takes. A session with no time of its own gets the file's.
func identify(path string) (info view.SessionInfo, _ error) {
	stat, err := os.Stat(path)
	if err != nil || !stat.Mode().IsRegular() { // a pipe would never open
		return info, err
	}
	file, err := os.Open(path)
	if err != nil {
		return info, err
	}
	defer file.Close()
	part := func(from, length int64) []byte {
		data, failure := io.ReadAll(io.NewSectionReader(file, max(0, from), length))
		err = cmp.Or(err, failure)
		return data
	}
	const end = 1 << 16
	tail := part(stat.Size()-end, end)
	for _, length := range []int64{end, headLength, 16 * headLength} {
		info = core.Identify(part(0, length), tail)
		if length >= stat.Size() || !info.Partial && (info.Agent != "" || length >= headLength) {
			break
		}
	}
	if info.Time.IsZero() {
		info.Time = stat.ModTime()
	}
	return info, err
}
