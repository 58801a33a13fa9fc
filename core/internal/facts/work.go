package facts

import (
	"slices"
	"strings"

	"carryover/core/internal/facts/shell"
	"carryover/core/internal/notes"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/pathname"
	"carryover/core/internal/text/pattern"
	"carryover/core/transcript"
	"carryover/core/view"
)

// readWork follows the calls, and what the agent concluded from them. A fact's subject is its Text, so that
// one which earlier notes restate can be taken over, and ended like any other.
func readWork(b *builder) reader {
	var commands shell.Follower
	checks, failures, git := &checks{b: b}, &failures{b: b}, &repository{b: b}
	files, findings := newFiles(b), &findings{b: b, refused: map[string]*Fact{}}
	adopters := map[view.FactKind]func(*Fact){
		view.CheckFact: checks.adopt, view.FailureFact: failures.adopt, view.BranchFact: git.adoptBranch, view.CommitFact: git.adoptCommit,
		view.ChangedFact: files.adopt, view.ReadFact: files.adopt, view.DecisionFact: findings.adopt,
	}
	return func(item *transcript.Item) {
		for _, f := range b.stated[item] {
			if adopt := adopters[f.Kind]; adopt != nil && f.Until == Open {
				adopt(f)
			}
		}
		if notes.Are(item) {
			files.adoptNames(item)
		}
		git.readRecord(item)
		failures.age(item)
		if typed, refused := Refused(item); refused {
			findings.refuse(item, typed)
			return
		}
		findings.read(item)
		call := b.calls[item.Tool]
		run := commands.Next(call, item)
		if item.Kind == transcript.Result && call != nil {
			if files.read(call, item, run) {
				findings.noteEdit(item)
			}
		}
		if run == nil {
			failures.readTool(item)
			return
		}
		committed := git.read(item, run)
		checked := checks.read(item, run)
		if committed {
			checks.leaveBehind(item)
		}
		failures.read(item, run, checked.failure != "")
		findings.readRun(item, run, checked, committed)
	}
}

// keyOf is the key of a fact whose subject is its Text.
func keyOf(f *Fact) key { return key{f.Kind, f.Text} }

// report states a fact whose subject is its Text, and returns it. Past mostPerItem, what it returns is in no index.
func (b *builder) report(item *transcript.Item, f Fact) *Fact {
	if known := b.open[b.state(item, f.Text, f)]; known != nil {
		return known
	}
	return new(f)
}

// revise lets a changed copy of a fact go on from an item, so that earlier cuts still see it as it was.
func (b *builder) revise(item *transcript.Item, old *Fact, change func(*Fact)) *Fact {
	if b.open[keyOf(old)] != old {
		return old
	}
	f := *old
	f.from, f.Sources, old.Revised = item.ID, slices.Clone(old.Sources), true
	change(&f)
	b.end(item, keyOf(old), keyOf(&f))
	b.add(keyOf(&f), &f)
	for _, source := range f.Sources {
		b.stated[source] = append(b.stated[source], &f)
	}
	return &f
}

// spelled writes commands on a line, between backticks, with the folder that they ran in.
func (b *builder) spelled(commands []shell.Command) string {
	var texts []string
	dir := "."
	for _, c := range commands {
		if own := Relative(c.Path("."), b.directory); own != dir {
			texts, dir = append(texts, "cd "+quoted(own)), own
		}
		if len(c.Text) > 100 { // a long list of tests would crowd out what follows it
			c.Text = choices.Replace(clip.Head(c.Text, 1000), "$1|…$2")
		}
		texts = append(texts, c.Text)
	}
	return "`" + strings.ReplaceAll(b.brief(strings.Join(texts, " && "), 160), "`", "'") + "`"
}

func quoted(word string) string {
	if strings.Contains(word, " ") {
		return `"` + word + `"`
	}
	return word
}

// brief puts text on a short line, with its paths relative.
func (b *builder) brief(text string, units int) string {
	return clip.Line(pathname.Relative(clip.Head(text, 8*units), b.directory), units)
}

var choices = pattern.New(`(["'][^"' |]+)\|[^"' ]{50,}(["'])`)

// printed quotes a tool's words, so that they cannot pass for the user's where the facts are sent in that role.
func printed(output string) string { return "“" + quoteMarks.Replace(output) + "”" }

var quoteMarks = strings.NewReplacer("“", `"`, "”", `"`)

// commandsIn reads back what spelled wrote at the start of a text, and gives the rest.
func commandsIn(text string) ([]shell.Command, string) {
	line, rest, _ := strings.Cut(strings.TrimPrefix(text, "`"), "`")
	return shell.Parse(line, ""), rest
}

// errorQuote is the part of an error's line that its output has word for word.
func errorQuote(line string) string {
	if at := strings.LastIndexByte(line, ' '); at > 0 && strings.HasSuffix(line, "…") {
		return line[:at]
	}
	return line
}
