//go:build !js

package load

import (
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

func identify(path string) (view.SessionInfo, error) {
	file, err := os.Open(path)
	if err != nil {
		return view.SessionInfo{}, err
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, headLength))
	return core.Identify(head, nil), err
}
