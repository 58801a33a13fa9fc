package write

import (
	"path"
	"strings"
	"unicode"

	"carryover/core/internal/reference"
	"carryover/core/view"
)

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
		return view.ShellWord(d.Path)
	}
	return `"$PWD"/` + view.ShellWord(path.Join(d.folder, d.File.Name))
}

// andThen joins two steps. A shell reads on to the last line before it runs any, and stops at the first that fails.
const andThen = " &&\n"

// resumeWith sets the commands. They start beside the export, which they name $file, and run the steps in the project.
func (d *draft) resumeWith(about string, steps ...string) {
	start := []string{"file=" + d.saved()}
	switch project := d.project(); {
	case d.folder != "": // the zip's own commands have gone there
	case project == "":
		about += " The transcript names no project folder, so run it in yours."
	case strings.HasPrefix(project, "~/"):
		start = append(start, "cd ~/"+view.ShellWord(project[2:]))
	default:
		start = append(start, "cd "+view.ShellWord(project))
	}
	d.File.Resume = view.Resume{About: about, Commands: strings.Join(append(start, steps...), andThen), Command: steps[len(steps)-1]}
}

// resumeUnpacked sets a zip's commands, which go on to resume what it holds.
func (d *draft) resumeUnpacked(held view.Resume) {
	steps := []string{`unzip -qn "$file"`}
	if held.Commands != "" {
		steps = append(steps, held.Commands)
	}
	d.resumeWith("This unpacks it in the project. "+held.About, steps...)
}

// install copies the export into an agent's store, under the name by which the agent finds it, and never over
// a session there. cp -n would not do: some versions fail if they skip, and the commands could then run only once.
func (d *draft) install(home, folder string) string {
	d.File.Place = folder + "/" + d.File.Name
	return `session="` + home + "/" + d.File.Place + `"` + andThen +
		`mkdir -p "${session%/*}" && { [ -e "$session" ] || cp "$file" "$session"; }`
}
