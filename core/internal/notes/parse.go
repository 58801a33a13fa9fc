package notes

import (
	"slices"
	"strings"

	"carryover/core/internal/text/markdown"
	"carryover/core/internal/text/pathname"
)

// Parse gives the texts under each heading, without their bullets and fences.
func Parse(text string) (texts [Sections][]string) {
	under := map[string][]string{}
	title, fence := "", ""
	var fenced []string
	for line := range strings.SplitSeq(markdown.Newlines(text), "\n") {
		switch {
		case fence != "" && line == fence:
			under[title], fence, fenced = append(under[title], strings.Join(fenced, "\n")), "", nil
		case fence != "":
			fenced = append(fenced, line)
		case strings.HasPrefix(line, markdown.Tildes) && strings.Trim(line, "~") == "":
			fence = line
		case strings.HasPrefix(line, "## "):
			title = line[len("## "):]
		case strings.HasPrefix(line, "- "):
			under[title] = append(under[title], line[len("- "):])
		case line != "" && (title == Narrative.Title() || title == firstFailures):
			under[title] = append(under[title], line)
		}
	}
	migrate(under)
	for s := range Sections {
		texts[s] = under[s.Title()]
	}
	return texts
}

// firstFailures is where the first release numbered every call that had ever failed.
const firstFailures = "Failed approaches"

// migrate moves the sections of the first release to where their lines are now.
func migrate(under map[string][]string) {
	add := func(s Section, text string) { under[s.Title()] = append(under[s.Title()], text) }
	for _, text := range under["Plan"] {
		add(Briefing, text)
	}
	for _, text := range under["Open questions"] {
		add(Briefing, Open+text)
	}
	for _, text := range under[firstFailures] {
		switch _, text, numbered := strings.Cut(text, ". "); {
		case !numbered || strings.HasSuffix(text, "(It worked later.)"):
		case slices.ContainsFunc(under[Checks.Title()], func(check string) bool { return callIn(check) == callIn(text) }):
		case strings.HasSuffix(text, "the user refused it."):
			add(DeadEnds, text)
		default:
			add(Failures, text)
		}
	}
}

func callIn(line string) string {
	call, _, _ := strings.Cut(line, " → ")
	return call
}

// Files writes files of one folder on a line, as a shell would: src/{a.go, b.go}.
func Files(names []string) string {
	if len(names) == 1 {
		return names[0]
	}
	folder, _ := pathname.Split(names[0])
	bases := slices.Clone(names)
	for i, name := range names {
		bases[i] = name[len(folder):]
	}
	return folder + "{" + strings.Join(bases, ", ") + "}"
}

// ParseFiles undoes Files.
func ParseFiles(text string) []string {
	at := max(strings.LastIndex("/"+text, "/{"), strings.LastIndex("/"+text, `\{`))
	if at < 0 || !strings.HasSuffix(text, "}") || !strings.Contains(text[at:], ", ") {
		return []string{text}
	}
	names := strings.Split(text[at+1:len(text)-1], ", ")
	for i, base := range names {
		names[i] = text[:at] + base
	}
	return names
}
