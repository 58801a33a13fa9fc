package write

import (
	"path"
	"regexp"
	"strings"
	"unicode"

	"carryover/core/internal/reference"
	"carryover/core/view"
)

var plainWord = regexp.MustCompile(`^[\w/.][\w/.:@%+,-]*$`)

// quoted makes text one word of a POSIX shell.
func quoted(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// project is the session's folder, or empty if that is unknown or cannot be
// shown: a terminal would act on a control character, and hide a format one.
func (d *draft) project() string {
	folder := d.Source.Directory
	if !reference.IsAbsolute(folder) || strings.ContainsFunc(folder, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return ""
	}
	return folder
}

// saved is the shell's word for the export's absolute path.
func (d *draft) saved() string {
	if d.Path != "" {
		return quoted(d.Path)
	}
	return `"$PWD"/` + quoted(path.Join(d.folder, d.File.Name))
}

// resumeBy sets the commands: the lines of setup run beside the file, and then start in the project.
func (d *draft) resumeBy(about, setup, start string) {
	switch project := d.project(); {
	case d.folder != "": // the zip's own commands have gone there
	case project == "":
		about += " The transcript names no project folder, so run it in yours."
	case strings.HasPrefix(project, "~/"):
		start = "cd ~/" + quoted(project[2:]) + " && " + start
	default:
		start = "cd " + quoted(project) + " && " + start
	}
	d.File.Resume = view.Resume{About: about, Commands: setup + start}
}

// install is the lines that copy the export into an agent's store, and never over a session there.
func (d *draft) install(store string) string {
	target := `"$store"/`
	if d.Path != "" && path.Base(d.Path) != d.File.Name { // agents find a session by its file's name
		target += d.File.Name
	}
	return `store="` + store + "\"\n" + `mkdir -p "$store" && cp -n ` + d.saved() + " " + target + "\n"
}
