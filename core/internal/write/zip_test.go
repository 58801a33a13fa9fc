package write_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"path"
	"testing"

	"carryover/core/view"
)

func TestAZipUnpacksForTheUserAloneAndOutOfGit(t *testing.T) {
	file := export(t, compacted(), view.Export{Format: "zip"})
	archive, err := zip.NewReader(bytes.NewReader(file.Data), int64(len(file.Data)))
	if err != nil {
		t.Fatal(err)
	}
	modes := map[string]fs.FileMode{}
	for _, entry := range archive.File {
		modes[path.Clean(entry.Name)] = entry.Mode()
	}
	folder, member := unzip(t, file)
	for name, mode := range modes {
		if parent := modes[path.Dir(name)]; name != folder && parent != fs.ModeDir|0o700 || !mode.IsDir() && mode != 0o600 {
			t.Errorf("%s is %v, in a folder that is %v", name, mode, parent)
		}
	}
	if got := member(".gitignore"); got != "*\n" || !modes[folder+"/originals"].IsDir() {
		t.Errorf("the zip ignores %q, and holds %v", got, modes)
	}
}
