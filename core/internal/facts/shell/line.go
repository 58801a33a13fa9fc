// Package shell reads the command lines that an agent ran, and what they printed.
package shell

import (
	"path"
	"slices"
	"strings"

	"carryover/core/internal/text/pathname"
)

// Command is one program of a command line, without its redirections.
type Command struct {
	Program string   // its name, without a folder or whatever only launches it
	Args    []string // unquoted
	Text    string   // as it was written, with its environment and launcher
	Dir     string   // where it ran, with forward slashes; empty for the session's own folder
	Local   bool     // the program was named by its path, as a project's script is
	Env     []string // as NAME=value
	Outputs []string // the files that its output was sent to
	Then    string   // the operator that follows it: "&&", "||", "|", "&" or ";". It is empty for the last.
}

// Is reports whether the command is a program with the given first operands.
func (c Command) Is(program string, operands ...string) bool {
	if c.Program != program {
		return false
	}
	own := c.Operands()
	return len(own) >= len(operands) && slices.Equal(own[:len(operands)], operands)
}

// Operands are the arguments that are no flags.
func (c Command) Operands() []string {
	return slices.DeleteFunc(slices.Clone(c.Args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
}

// Has reports whether one of the flags is given.
func (c Command) Has(flags ...string) bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return slices.Contains(flags, name)
	})
}

// Value is what is given for the first of some flags.
func (c Command) Value(flags ...string) string {
	for i, arg := range c.Args {
		if name, value, joined := strings.Cut(arg, "="); slices.Contains(flags, name) {
			if !joined && i+1 < len(c.Args) {
				return c.Args[i+1]
			}
			return value
		}
	}
	return ""
}

// Path is a file that the command names, as it is named from the session's folder.
func (c Command) Path(name string) string {
	if name = strings.ReplaceAll(name, `\`, "/"); c.Dir == "" || pathname.IsAbs(name) || strings.HasPrefix(name, "~") {
		return name
	}
	return path.Join(c.Dir, name)
}

// mostCommands bounds the work on a line that is a whole script.
const mostCommands = 64

// Parse splits a line of sh or PowerShell that starts in dir. It expands nothing, and takes any text.
func Parse(line, dir string) []Command { return parse(line, dir, true) }

func parse(line, dir string, outermost bool) []Command {
	var commands []Command
	var outer []string // the folders to return to after subshells
	for s, read := (scanner{rest: line}), 0; s.rest != "" && len(commands) < mostCommands && read < 4*mostCommands; read++ {
		words, outputs, then := s.command()
		c := newCommand(words, dir)
		c.Outputs, c.Then = outputs, then
		switch script := c.Value("-c", "-lc", "-Command", "/c"); {
		case slices.Contains([]string{"cd", "pushd", "set-location"}, c.Program) && len(c.Operands()) > 0:
			dir = c.Path(c.Operands()[0])
		case outermost && script != "" && slices.Contains([]string{"sh", "bash", "zsh", "pwsh", "powershell"}, c.Program):
			commands = append(commands, parse(script, dir, false)...)
		case c.Program != "" || len(outputs) > 0:
			commands = append(commands, c)
		}
		switch last := len(commands) - 1; {
		case then == "(":
			outer = append(outer, dir)
		case then == ")" && len(outer) > 0:
			dir, outer = outer[len(outer)-1], outer[:len(outer)-1]
		case last >= 0 && (commands[last].Then == ")" || commands[last].Then == ""):
			commands[last].Then = then
		}
	}
	if len(commands) > 0 && commands[len(commands)-1].Then != "&" {
		commands[len(commands)-1].Then = ""
	}
	return commands
}

// launchers run the command that follows their own words and flags.
var launchers = map[string][]string{
	"env": nil, "time": nil, "sudo": nil, "nice": nil, "nohup": nil, "exec": nil, "timeout": nil, "gtimeout": nil, "xvfb-run": nil,
	"npx": nil, "bunx": nil, "pnpx": nil, "uvx": nil, "cross-env": nil, "rtk": nil,
	"uv": {"run"}, "poetry": {"run"}, "pipenv": {"run"}, "pdm": {"run"}, "pipx": {"run"}, "conda": {"run"}, "coverage": {"run"},
	"bundle": {"exec"}, "pnpm": {"exec", "dlx"}, "npm": {"exec"}, "yarn": {"exec", "dlx"}, "mise": {"exec", "x"}, "nix": {"develop"},
	"python": {"-m"}, "py": {"-m"}, "docker": {"exec", "compose"}, "docker-compose": {"exec", "run"},
}

var keywords = []string{"if", "then", "else", "elif", "do", "while", "until", "!", "{", "}", "fi", "done"}

func newCommand(words []word, dir string) Command {
	for len(words) > 0 && slices.Contains(keywords, words[0].raw) {
		words = words[1:]
	}
	c := Command{Dir: dir, Args: make([]string, 0, len(words))}
	raw := make([]string, len(words))
	for i, w := range words {
		raw[i], c.Args = w.raw, append(c.Args, w.value)
	}
	c.Text = strings.Join(raw, " ")
	for len(c.Args) > 0 && c.Program == "" {
		first := c.Args[0]
		c.Args = c.Args[1:]
		if strings.Index(first, "=") > 0 && first[0] != '-' {
			c.Env = append(c.Env, first)
		}
		if first == "" || strings.Contains(first, "=") || first[0] == '-' || strings.Trim(first, "0123456789.smh") == "" && first[0] <= '9' {
			continue // a variable, or a launcher's flag or time limit
		}
		c.Program, c.Local = programName(first), strings.ContainsAny(first, `/\`)
		if rest, launches := launched(c.Program, c.Args); launches {
			c.Program, c.Args = "", rest
		}
	}
	for c.Program == "git" && len(c.Args) > 2 && strings.EqualFold(c.Args[0], "-c") {
		if c.Args[0] == "-C" {
			c.Dir = c.Path(c.Args[1])
		}
		c.Args = c.Args[2:]
	}
	return c
}

func programName(word string) string {
	_, name := pathname.Split(strings.ToLower(word))
	for _, suffix := range []string{".exe", ".cmd", ".bat"} {
		name = strings.TrimSuffix(name, suffix)
	}
	if strings.TrimRight(name, "0123456789.") == "python" {
		return "python"
	}
	return name
}

// launched gives the words of the command that a launcher runs.
func launched(program string, args []string) ([]string, bool) {
	verbs, known := launchers[program]
	if !known || verbs == nil {
		return args, known
	}
	if len(args) < 2 || !slices.Contains(verbs, args[0]) {
		return nil, false
	}
	if args[0] == "compose" {
		return launched("docker-compose", args[1:])
	}
	if at := slices.Index(args, "--"); at > 0 && program == "mise" {
		return args[at:], true
	}
	container := strings.HasPrefix(program, "docker")
	for args = args[1:]; len(args) > 1 && strings.HasPrefix(args[0], "-"); args = args[1:] {
		if slices.Contains([]string{"--with", "--extra", "--group", "--python", "--project", "-n", "-e", "-w", "-u"}, args[0]) && len(args) > 2 {
			args = args[1:]
		}
	}
	if container {
		return args[1:], len(args) > 1
	}
	return args, true
}
