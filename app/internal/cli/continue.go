//go:build !js

package cli

import (
	"cmp"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"time"

	"carryover/app/internal/hook"
	"carryover/app/internal/load"
	"carryover/core/view"
)

type continueCommand struct {
	To       string   `placeholder:"AGENT" help:"Move it to claude-code, codex or opencode. Default: its own agent."`
	Budget   positive `placeholder:"N" help:"Compact it to so many tokens, however full it is."`
	Provider string   `placeholder:"ID" help:"For Codex: the model_provider to resume with. Default: the one in your config.toml."`
	sessionArg
}

func (c *continueCommand) Run(term *terminal) error {
	if err := c.orNewest(term); err != nil {
		return err
	}
	session, err := term.files.openOriginal(c.File)
	if err != nil {
		return err
	}
	overview := session.Overview()
	agent, err := load.AgentNamed(cmp.Or(c.To, overview.Agent))
	if err != nil && c.To == "" {
		return errors.New("this is no session of Claude Code, Codex or opencode: choose one of them with --to")
	} else if err != nil {
		return err
	}
	term.warnOfReading(overview)
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	options, err := c.continuation(term, agent, overview.Agent)
	if err != nil {
		return err
	}
	if options.Directory = session.Transcript().Directory; !filepath.IsAbs(options.Directory) || !load.IsFolder(options.Directory) {
		options.Directory = here
		term.note("The session's own folder is not on this machine, so the new one is for " + here + ".")
	}
	continued, err := session.Continue(options)
	if err != nil {
		return err
	}
	if err := install(agent, continued.File, options.Directory); err != nil {
		return err
	}
	term.warn(continued.Warnings...)
	term.noteSecrets(continued.Secrets, options.MaskSecrets)
	term.note(continued.Done + " " + continued.Resume.About + " The original is unchanged.")
	command := continued.Resume.Command
	if !load.SameFolder(options.Directory, here) {
		command = "cd " + view.ShellWord(options.Directory) + " && " + command
	}
	return term.printFile([]byte(command + "\n"))
}

func (c *continueCommand) continuation(term *terminal, agent *load.Agent, from string) (view.Continuation, error) {
	origin := load.Absolute(c.File)
	_, unknown := load.AgentNamed(from)
	recall := hook.RecallLine(term.program, origin, unknown == nil)
	options := view.Continuation{Budget: int(c.Budget), Origin: origin, Recall: recall, Export: view.Export{
		Format: agent.ID, MaskSecrets: term.files.masksExport(agent.ID, from), Provider: c.Provider,
		Seed: rand.Text(), Now: time.Now(), SourcePath: origin, Unsaved: origin == "",
	}}
	if agent == load.Opencode {
		options.Format = load.OpencodeFormat()
	}
	if agent != load.Codex || c.Provider != "" {
		return options, nil
	}
	config, err := load.CodexConfig()
	options.Provider = config.Provider()
	return options, err
}

// install puts a session where its agent finds it.
func install(agent *load.Agent, file view.File, project string) error {
	if agent == load.Opencode {
		return load.ImportToOpencode(project, file)
	}
	home, err := agent.Home()
	if err != nil {
		return err
	}
	path := filepath.Join(home, file.Place)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return create(path, file.Data)
}
