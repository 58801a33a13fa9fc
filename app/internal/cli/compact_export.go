//go:build !js

package cli

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"carryover/app/internal/load"
	"carryover/core"
	"carryover/core/view"
)

// export prints or saves the state.
func (c *compactCommand) export(term *terminal, result *core.Result, source view.Overview) error {
	options := view.Export{
		Provider:   c.Provider,
		Seed:       rand.Text(),
		Now:        time.Now(),
		SourcePath: load.Absolute(c.File),
		Unsaved:    c.File == "-",
	}
	options.Format, options.AgentVersion = c.format(source)
	options.MaskSecrets = term.files.masksExport(options.Format, source.Agent)
	var err error
	if options.Path, err = c.destination(result, options); err != nil {
		return err
	}
	file, err := result.Export(options)
	if err != nil {
		return err
	}
	if options.Path == "" {
		err = term.printFile(file.Data)
	} else {
		err = create(options.Path, file.Data)
	}
	if err != nil {
		return err
	}
	if result.Trace().Summary == view.StandIn {
		term.note(standInNote)
	}
	describeExport(term, file, options)
	return nil
}

// format is what --to means here. The versions of opencode have one name, and neither imports the other's files.
func (c *compactCommand) format(source view.Overview) (format, agentVersion string) {
	opencode, fromOpencode := load.Opencode.ID, source.Agent == load.Opencode.Name
	switch to := strings.ToLower(c.To); {
	case to == opencode+"-1":
		return opencode, ""
	case to == opencode && fromOpencode:
		return view.SessionFormat(source.Agent, cmp.Or(load.OpencodeVersion(), source.Version)), ""
	case to == opencode:
		return load.OpencodeFormat(), ""
	case to == "zip" && fromOpencode:
		return to, load.OpencodeVersion()
	}
	return c.To, ""
}

// standInNote follows the state, which would scroll it away, and precedes the commands, which are pasted into a shell.
const standInNote = "The summary is a stand-in: no model wrote it. For a state to work from, use --strategy " + budgetStrategy +
	", or give a real summary with --summary or --endpoint."

// describeExport says what the state lacks, and how to resume it.
func describeExport(term *terminal, file view.File, options view.Export) {
	term.warn(file.Warnings...)
	term.noteSecrets(file.Secrets, options.MaskSecrets)
	switch resume, path := file.Resume, options.Path; {
	case path != "":
		term.note(strings.TrimSpace("Saved " + path + ". " + resume.About + "\n\n" + resume.Commands))
	case resume.Commands != "":
		term.note("Save it as " + file.Name + " (--output does), and run this in the same folder. " + resume.About + "\n\n" + resume.Commands)
	}
}

// destination is the absolute path that --output means, or empty for standard output.
func (c *compactCommand) destination(result *core.Result, options view.Export) (string, error) {
	if c.Output == "" || c.Output == "-" {
		return "", nil
	}
	path := c.Output
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		options.Preview = true
		file, err := result.Export(options)
		if err != nil {
			return "", err
		}
		path = filepath.Join(path, file.Name)
	} else if os.IsPathSeparator(path[len(path)-1]) {
		return "", fmt.Errorf("--output: there is no folder %s", path)
	}
	return filepath.Abs(path)
}
