package readtest

import (
	"embed"
	"io/fs"
	"path"
	"strings"
)

//go:embed testdata
var files embed.FS

// Conversations and ProseConversations say the same thing in each format, by the format's id. A chat alone has no calls.
// A file added to their folder is tried in every way that a file gets saved, cut anywhere, and under every wrong format.
var (
	Conversations      = readFolder("testdata/json")
	ProseConversations = readFolder("testdata/prose")
)

func readFolder(folder string) map[string]string {
	names, _ := fs.Glob(files, folder+"/*") // the pattern is valid
	texts := map[string]string{}
	for _, name := range names {
		data, _ := files.ReadFile(name) // it is embedded
		texts[strings.TrimSuffix(path.Base(name), path.Ext(name))] = string(data)
	}
	return texts
}
