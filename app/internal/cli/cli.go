//go:build !js

// Package cli is the command line: a file for each command.
package cli

import (
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"carryover/core/view"
)

// commands is the whole command line. A help text too long for its tag is a variable beside its struct, listed in newParser.
type commands struct {
	Version kong.VersionFlag `help:"Print the commit that this was built from."`
	From    string           `placeholder:"FORMAT" help:"${from}"`
	With    []string         `sep:"none" placeholder:"PATH" help:"${with}"`
	secretFlags

	Serve        serveCommand        `cmd:"" default:"withargs" help:"${serve}"`
	Sessions     sessionsCommand     `cmd:"" help:"List this folder's sessions of Claude Code, Codex and opencode, the newest first."`
	Open         openCommand         `cmd:"" help:"Show a session in the browser."`
	Continue     continueCommand     `cmd:"" help:"${continue}"`
	Recall       recallCommand       `cmd:"" help:"Print the passages of a session's whole past that answer a question."`
	Setup        setupCommand        `cmd:"" help:"${setup}"`
	Count        countCommand        `cmd:"" help:"Count the tokens of plain text."`
	Inspect      inspectCommand      `cmd:"" help:"Show where a transcript's tokens went."`
	Compact      compactCommand      `cmd:"" help:"Compact a transcript as an agent would, and print the continuation state."`
	Repeats      repeatsCommand      `cmd:"" help:"Review the text that a harness sends again on every turn."`
	Forgotten    forgottenCommand    `cmd:"" help:"Show what the recorded compactions lost, and what each strategy would."`
	Compare      compareCommand      `cmd:"" help:"Replay whole transcripts under each strategy: what it costs, and what it forgets."`
	Strategies   strategiesCommand   `cmd:"" help:"List the strategies with their presets and parameters, as Markdown."`
	Templates    templatesCommand    `cmd:"" help:"List the summary templates, or print one."`
	SaveStrategy saveStrategyCommand `cmd:"" help:"Print a strategy as a file to edit, for --strategy FILE."`
	SaveConfig   saveConfigCommand   `cmd:"" help:"Print your oh-my-opencode config (omo.jsonc) with changed settings, and the rest intact."`
	Calibration  calibrationCommand  `cmd:"" help:"${calibration}"`
	Hook         hookCommand         `cmd:"" help:"Answer an agent that is compacting. Setup has the agent call this."`
	MCP          mcpCommand          `cmd:"" name:"mcp" help:"Offer recall to an agent, over standard input and output. Setup registers this."`
}

var commandsHelp = kong.Vars{
	"from":        "Read each transcript as one of ${inputs}. Default: what its content shows.",
	"with":        "A file or folder with a fork's origin or with saved results, if they are not where the agent put them; may be repeated.",
	"serve":       "Serve the inspector, open on FILE if one is given, and print its URL. This is the default.",
	"continue":    "Write a new session where its agent finds it, repaired or compacted as needed, and print the command that resumes it.",
	"setup":       "Have each of an agent's compactions followed by your instructions, the goal and the open work, and give it recall.",
	"calibration": "Report how well the second half of each transcript's prompt sizes is predicted from the first.",
}

const (
	about = "Carryover shows what Claude Code, Codex and opencode would each carry over from a transcript when they compact it."

	aboutFile = "FILE is a session of Claude Code, Codex, opencode, pi, Gemini CLI, Cursor, Cline or aider, a SWE-agent trajectory, " +
		`an Anthropic or OpenAI request or a log of them, a copied chat, plain text or a Carryover export. ` +
		`It may also be an id that "carryover sessions" lists, or "-" for standard input. With no FILE, ` +
		"open, continue, recall, inspect and forgotten take this folder's newest session."
)

// Main runs the command that the process was given, and returns its exit code.
func Main(commit string) int {
	debug.SetGCPercent(25) // the heap is mostly text, which costs a collection nothing, so it need not double before one
	term := newTerminal(os.Stdin, os.Stdout, os.Stderr)
	switch err := run(os.Args[1:], term, commit); {
	case err != nil && len(os.Args) > 1 && os.Args[1] == "hook":
		logHookError(term, err)
	case err != nil:
		term.note("carryover: " + err.Error())
		return 1
	}
	return 0
}

func newParser(chosen *commands, term *terminal, commit string) (*kong.Kong, error) {
	return kong.New(chosen,
		kong.Name("carryover"),
		kong.Description(about+"\n\n"+aboutFile),
		kong.Writers(term.out, term.log),
		kong.Vars{"version": "carryover, commit " + commit, "usual_addr": usualAddr, "recall_budget": strconv.Itoa(view.DefaultRecallBudget)},
		catalogVars(),
		commandsHelp, configHelp, budgetHelp, summaryHelp, compactHelp, forgottenHelp, compareHelp, saveStrategyHelp,
	)
}

func run(args []string, term *terminal, commit string) error {
	var chosen commands
	parser, err := newParser(&chosen, term, commit)
	if err != nil {
		return err
	}
	if err := checkCommand(parser, args); err != nil {
		return err
	}
	command, err := parser.Parse(args)
	if err != nil {
		return fmt.Errorf("%w (see carryover --help)", err)
	}
	term.files.Format, term.files.With, term.files.secretFlags = chosen.From, chosen.With, chosen.secretFlags
	term.commit = commit
	defer term.progress.end()
	return command.Run(term)
}

// checkCommand keeps a misspelt command from being taken for the FILE of the default one.
func checkCommand(parser *kong.Kong, args []string) error {
	if len(args) == 0 || strings.HasPrefix(args[0], "-") || strings.ContainsAny(args[0], `./\`) {
		return nil
	}
	var names []string
	for _, command := range parser.Model.Children {
		names = append(names, command.Name)
	}
	if _, err := os.Stat(args[0]); err == nil || slices.Contains(names, args[0]) {
		return nil
	}
	return fmt.Errorf("%q is neither a command nor a file: choose one of %s (see carryover --help)", args[0], strings.Join(names, ", "))
}
