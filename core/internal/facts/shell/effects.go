package shell

import (
	"path"
	"slices"
	"strings"

	"carryover/core/internal/text/pathname"
	"carryover/core/internal/text/prose"
)

// Files lists what a command plainly writes and removes. What it removes may be a folder.
func (c Command) Files() (written, removed []string) {
	written = slices.Clone(c.Outputs)
	program, operands := c.Program, c.Operands()
	if c.Is("git", "mv") || c.Is("git", "rm") && !c.Has("--cached") {
		program, operands = operands[0], operands[1:]
	}
	switch last := len(operands) - 1; program {
	case "tee", "touch":
		written = append(written, operands...)
	case "set-content", "add-content", "out-file":
		written = append(written, operands[:min(1, len(operands))]...)
	case "sed", "perl":
		if last > 0 && slices.ContainsFunc(c.Args, func(arg string) bool { return prose.StartsWithAny(arg, "-i", "-pi", "-0pi", "--in-place") }) {
			written = append(written, slices.DeleteFunc(operands[1:], isSedScript)...)
		}
	case "rm", "del", "remove-item":
		removed = operands
	case "cp", "mv", "copy-item", "move-item":
		for _, from := range operands[:max(0, last)] {
			to := operands[last]
			if _, name := pathname.Split(from); last > 1 || to == "." || strings.HasSuffix(to, "/") {
				to = path.Join(to, name)
			}
			if written = append(written, to); program[0] == 'm' {
				removed = append(removed, from)
			}
		}
	}
	return c.paths(written), c.paths(removed)
}

func isSedScript(operand string) bool {
	return strings.ContainsAny(operand, " ;|^\n") || strings.HasPrefix(operand, "s/") && strings.Count(operand, "/") >= 3
}

// paths leaves out the names that only the shell can work out.
func (c Command) paths(names []string) []string {
	var paths []string
	for _, name := range names {
		if file := c.Path(name); name != "" && !strings.ContainsAny(file, "$*?{}`\n") {
			paths = append(paths, file)
		}
	}
	return paths
}

// IsScratch reports whether a path is a device, or in a folder for temporary files.
func IsScratch(name string) bool {
	name = strings.ReplaceAll(name, `\`, "/") + "/"
	return prose.StartsWithAny(strings.TrimPrefix(name, "/private"), "/tmp/", "/dev/", "/var/folders/", "/var/tmp/", "$") ||
		strings.Contains(name, "/AppData/Local/Temp/")
}

var (
	// probes only look, or are plumbing whose failure the agent sees to at once.
	probes = strings.Fields(`ls ll dir cat bat head tail less nl wc grep egrep rg ag find fd tree stat file du df pwd which where
		type command test [ [[ diff cmp sed awk jq yq cut sort uniq tr xargs tee echo printf true false sleep
		wait ps pgrep pkill kill lsof date export set source . for read exit mkdir rm cp mv ln touch chmod open
		curl wget ping nc dig xxd od strings readlink realpath basename dirname printenv man gofmt get-content
		get-childitem get-command select-string select-object test-path write-output write-host findstr`)
	lookingVerbs = strings.Fields(`show log diff status blame grep ls-files ls-tree ls-remote rev-parse rev-list cat-file merge-base
		merge-tree branch remote config describe check-ignore reflog add view list ls get info search api checks
		version help doc env logs ps inspect why outdated`)
)

// Acts reports whether a command does more than look.
func (c Command) Acts() bool { return c.Action() != "" }

// Action names what a command sets out to do, in any spelling: "git push". It is empty for one that only looks or tries something out.
func (c Command) Action() string {
	if c.Program == "" || slices.Contains(probes, c.Program) || c.Has("--help", "-h", "--version", "--dry-run") {
		return ""
	}
	operands := c.Operands()
	if slices.Contains(interpreters, c.Program) {
		if len(operands) == 0 || c.Has("-c", "-e", "-p", "-", "--eval") || IsScratch(operands[0]) {
			return ""
		}
		return programName(operands[0])
	}
	action, depth := c.Program, 1
	if c.Program == "gh" || c.Program == "glab" || c.Is("docker", "compose") {
		depth = 2
	}
	for _, verb := range withoutRun(operands) {
		if depth--; slices.Contains(lookingVerbs, verb) && (verb != "add" || c.Program == "git") && depth >= -1 {
			return ""
		}
		if depth >= 0 && !strings.ContainsAny(verb, `./\ =$`) {
			action += " " + verb
		}
	}
	return action
}

// IsSlip reports whether an error only says that the command was mistyped, or named something that is not there.
func IsSlip(errorLine string) bool {
	return prose.ContainsAny(strings.ToLower(errorLine),
		"command not found", ": not found", "no such file", "is not recognized as", "no matches found", "cannot find path", "did not match any",
		"unknown flag", "unknown option", "unknown command", "unknown shorthand", "unrecognized", "invalid option", "unexpected argument",
		"flag provided but not", "usage:", "missing script", "no rule to make", "no task ", "file or directory not found", "directory not found",
		"syntax error near", "parse error near", "unexpected eof while", "<tool_use_error>", "inputvalidationerror", "no version is set")
}

// Undoes reports whether a command throws changes away.
func (c Command) Undoes() bool {
	return c.Is("git", "revert") || c.Is("git", "restore") && !c.Has("--staged") || c.Is("git", "reset") && c.Has("--hard") ||
		c.Is("git", "checkout") && (slices.Contains(c.Args, "--") || slices.Contains(c.Args, "."))
}
