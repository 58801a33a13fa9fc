package facts

import (
	"slices"
	"strings"

	"carryover/core/internal/facts/shell"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// failures keeps the commands, other than checks, that failed and have not worked since.
type failures struct {
	b    *builder
	held []*failure
}

type failure struct {
	fact           *Fact
	action         string
	prompts, calls int // that may still pass before the work has plainly moved on
}

// publishing are the actions that others wait for, so that their failure does not pass with time as soon.
var publishing = []string{"push", "publish", "deploy", "release", "upload", "migrate", "pr create", "pr merge", "apply"}

func isPublishing(c shell.Command) bool { return prose.ContainsAny(c.Action(), publishing...) }

// age ends the failures that the session has left behind.
func (x *failures) age(item *transcript.Item) {
	for _, f := range x.held {
		if item.Kind == transcript.Call {
			f.calls--
		} else if item.Kind == transcript.User && !item.Carried {
			f.prompts--
		}
	}
	x.end(item, func(f *failure) bool { return f.calls < 0 || f.prompts < 0 })
}

func (x *failures) end(item *transcript.Item, over func(*failure) bool) {
	x.held = slices.DeleteFunc(x.held, func(f *failure) bool {
		if over(f) {
			x.b.end(item, keyOf(f.fact))
		}
		return f.fact.Until != Open
	})
}

// read takes in a run, unless a check that failed explains it.
func (x *failures) read(item *transcript.Item, run *shell.Run, explained bool) {
	acting := slices.DeleteFunc(slices.Clone(run.Commands), func(c shell.Command) bool { return !c.Acts() || x.b.isScratch(c.Dir) })
	if len(x.held) > 0 && strings.Contains(run.Output, "Your branch is up to date with") {
		x.end(item, func(f *failure) bool { return f.action == "git push" && !strings.Contains(run.Output, "fatal: ") })
	}
	if len(acting) == 0 || explained || run.Status == shell.Running || run.Status == shell.Stopped {
		return
	}
	worked := acting
	if line, failed := errorOfRun(run); failed {
		at := culprit(acting, line)
		if worked = acting[:at]; x.matters(run, acting[at], line) {
			x.state(item, acting[at].Action(), x.b.spelled(acting[at:]), line, slices.ContainsFunc(acting[at:], isPublishing))
		}
	}
	x.end(item, func(f *failure) bool {
		return f.fact.Sources[len(f.fact.Sources)-1] != item &&
			slices.ContainsFunc(worked, func(c shell.Command) bool { return mends(c, f.action) })
	})
}

// mends reports whether a command that worked does what an action failed to, or gets past it.
func mends(c shell.Command, action string) bool {
	own := c.Action()
	_, verb, _ := strings.Cut(action, " ")
	if c.Program == "git" && own != action {
		return strings.HasPrefix(action, "git ") && (own == "git push" || own == "git commit" && verb != "push" && verb != "pull")
	}
	return own == action || verb != "" && !strings.HasPrefix(action, "git ") && strings.HasSuffix(own, " "+verb)
}

// errorOfRun also finds the error of a command whose exit status a pipe or a script hid.
func errorOfRun(run *shell.Run) (line string, failed bool) {
	hidden := run.Status == shell.Unstated ||
		slices.ContainsFunc(run.Commands, func(c shell.Command) bool { return c.Then == "|" && c.Acts() })
	if run.Status != shell.Failed && (!hidden || !printsError(run.Output)) {
		return "", false
	}
	return shell.ErrorOf(run.Output), true
}

func printsError(output string) bool {
	for line := range strings.Lines(output) {
		if prose.StartsWithAny(line, "fatal: ", "error: ", "npm error ", "npm ERR! ", "Traceback (most", "CONFLICT (") {
			return true
		}
	}
	return false
}

// culprit is the command that an error names, or failing that the first.
func culprit(acting []shell.Command, line string) int {
	return max(0, slices.IndexFunc(acting, func(c shell.Command) bool {
		action := c.Action()
		return strings.Contains(line, action[strings.LastIndexByte(action, ' ')+1:])
	}))
}

// matters tells a failure from a slip, a check's, and that of a probe which ended the line.
func (x *failures) matters(run *shell.Run, c shell.Command, line string) bool {
	_, isCheck := shell.CheckOf(c, x.b.directory)
	last := run.Commands[len(run.Commands)-1]
	end := strings.ToLower(clip.Tail(run.Output, 600))
	probed := !last.Acts() && !prose.ContainsAny(end, "error", "fatal", "fail", "conflict", "denied")
	return line != "" && !isCheck && !probed && !shell.IsSlip(line) && !prose.ContainsAny(line, "already exists", "nothing to commit")
}

// readTool takes in a call by which an MCP server was to change something.
func (x *failures) readTool(item *transcript.Item) {
	if item.Kind != transcript.Result || !strings.HasPrefix(item.Tool.Name, "mcp__") {
		return
	}
	name := item.Tool.Name
	if !item.Failed {
		x.end(item, func(f *failure) bool { return f.action == name })
	} else if prose.ContainsAny(strings.ToLower(name), "create", "update", "save", "send", "post", "merge", "deploy", "apply", "push",
		"import", "upload", "publish", "write", "delete") {
		if line := shell.ErrorOf(item.Text); line != "" && !strings.Contains(item.Text, "<tool_use_error>") {
			x.state(item, name, "`"+name+"`", line, false)
		}
	}
}

func (x *failures) state(item *transcript.Item, action, what, line string, lasts bool) {
	f := Fact{Kind: view.FailureFact, Text: what + " → " + printed(x.b.brief(line, 240)), Quote: errorQuote(line), Weight: 0.4}
	if lasts {
		f.Weight = 0.8
	}
	x.end(item, func(old *failure) bool { return old.action == action && old.fact.Text != f.Text })
	x.hold(x.b.report(item, f), action, lasts)
}

func (x *failures) hold(fact *Fact, action string, lasts bool) {
	f := &failure{fact: fact, action: action, prompts: 2, calls: 20}
	if lasts {
		f.prompts, f.calls = 6, 100
	}
	x.held = append(slices.DeleteFunc(x.held, func(old *failure) bool { return old.fact == fact }), f)
	const most = 100 // one reply can have any number of calls
	if oldest := x.held[0]; len(x.held) > most {
		x.end(fact.Sources[len(fact.Sources)-1], func(old *failure) bool { return old == oldest })
	}
}

func (x *failures) adopt(f *Fact) {
	line, _ := commandsIn(f.Text)
	if at := slices.IndexFunc(line, shell.Command.Acts); at >= 0 {
		x.hold(f, line[at].Action(), slices.ContainsFunc(line, isPublishing))
	} else {
		x.hold(f, "", false)
	}
}
