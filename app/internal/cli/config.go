//go:build !js

package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"carryover/core/view"
)

type configFlags struct {
	Config []string `sep:"none" placeholder:"FILE" help:"${config}"`
}

var configHelp = kong.Vars{
	"config": "An omo.jsonc or oh-my-opencode.json; may be repeated. A project's wins over the user-wide one, and otherwise the later.",
}

// configuredStrategy is the strategy that --config implies, if it was given.
func (f configFlags) configuredStrategy() string {
	if len(f.Config) > 0 {
		return configStrategy
	}
	return ""
}

// configs reads the files, the one that wins last.
func (f configFlags) configs(term *terminal) ([]view.Config, error) {
	var configs []view.Config
	for _, path := range slices.SortedStableFunc(slices.Values(f.Config), func(a, b string) int { return f.rank(a) - f.rank(b) }) {
		text, err := term.files.Settings(path)
		if err != nil {
			return nil, err
		}
		configs = append(configs, view.Config{Name: path, Text: text})
	}
	return configs, nil
}

// rank is below 0 for a user-wide file, and above for a project's: the further, the more of the others are in folders around it.
func (f configFlags) rank(path string) int {
	home, _ := os.UserHomeDir() // without one, no file is in it
	owner, folder := configPlace(path)
	switch {
	case folder == "opencode" || folder == ".omo" && owner == filepath.Clean(home):
		return -1
	case folder != ".omo" && folder != ".opencode":
		return 0
	}
	rank := 1
	for _, other := range f.Config {
		if outer, kind := configPlace(other); kind == folder && strings.HasPrefix(owner, outer+string(filepath.Separator)) {
			rank++
		}
	}
	return rank
}

// configPlace splits OWNER/FOLDER/FILE.
func configPlace(path string) (owner, folder string) {
	absolute, _ := filepath.Abs(path) // without a working directory, the path tells nothing
	return filepath.Dir(filepath.Dir(absolute)), filepath.Base(filepath.Dir(absolute))
}
