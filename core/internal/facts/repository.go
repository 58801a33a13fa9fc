package facts

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"carryover/core/internal/facts/shell"
	"carryover/core/internal/text/pattern"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// repository follows the branch, the session's commits and its pull requests, by what Git printed.
type repository struct {
	b       *builder
	branch  *Fact
	noted   string    // the branch that the agent last recorded with an item
	commits []*commit // oldest first
}

type commit struct {
	fact                  *Fact
	branch, hash, subject string // the hash is empty where it is not known, as after a rebase
	pushed                bool
}

const pushedMark = " (pushed)"

func (c *commit) describe(f *Fact) {
	f.Text, f.Quote = strings.TrimSpace(c.hash+" "+c.subject), cmp.Or(c.hash, errorQuote(c.subject))
	if c.pushed {
		f.Text += pushedMark
	}
}

var (
	commitLine  = pattern.New(`^\[(\S+|detached HEAD)(?: \([^)]+\))? ([0-9a-f]{7,40})\] (.+)`, "] ")
	logLine     = pattern.New(`^(?:[*|] +)*([0-9a-f]{7,40}) (?:\((?:HEAD|origin/|tag: )[^)]*\) )?(.+)`)
	branchLine  = pattern.New(`^(?:On branch (\S+)$|(?:Switched to (?:a new |and reset )?branch|Already on) '(.+)'|## (\S+?)\.\.\.\S)`)
	pushLine    = pattern.New(`^ *(?:[0-9a-f]+\.\.[0-9a-f]+|\+ [0-9a-f.]+|\* \[[^\]]+\]) +(\S+) -> `, " -> ")
	notedCommit = pattern.New(`^(?:\S+ )??([0-9a-f]{7,40}):? (.+)`)
	pullURL     = pattern.New(`^https://\S+/(?:pull|merge_requests)/\d+$`, "https://")
)

// readRecord acts only on a change, as some agents go on recording the branch that they started on.
func (r *repository) readRecord(item *transcript.Item) {
	if item.Branch != "" && item.Branch != r.noted && !item.Carried {
		r.noted = item.Branch
		r.switchTo(item, item.Branch)
	}
}

// read reports whether a run made a commit.
func (r *repository) read(item *transcript.Item, run *shell.Run) (committed bool) {
	ran := func(verbs ...string) bool {
		return slices.ContainsFunc(run.Commands, func(c shell.Command) bool {
			return c.Program == "git" && len(c.Args) > 0 && slices.Contains(verbs, c.Args[0])
		})
	}
	forge := slices.ContainsFunc(run.Commands, func(c shell.Command) bool { return c.Is("gh", "pr") || c.Is("glab", "mr") })
	if !forge && !slices.ContainsFunc(run.Commands, func(c shell.Command) bool { return c.Program == "git" }) || run.Status == shell.Running ||
		run.Status == shell.Stopped || slices.ContainsFunc(run.Commands, func(c shell.Command) bool { return r.b.isScratch(c.Dir) }) {
		return false
	}
	lines := shell.OutputLines(run.Output)
	_, failed := errorOfRun(run)
	moves := forge || ran("status", "checkout", "switch", "commit", "stash")
	for _, line := range lines {
		if !moves || !prose.StartsWithAny(line, "On ", "Switched ", "Already ", "## ") {
			continue
		}
		if found := branchLine.Groups(strings.TrimSpace(line)); found != nil {
			r.switchTo(item, cmp.Or(found[1:]...))
		}
	}
	made := matches(commitLine, lines)
	for _, c := range run.Commands {
		switch {
		case c.Is("gh", "pr", "create") || c.Is("glab", "mr", "create"):
			r.readPullRequest(item, c, lines)
		case c.Program != "git" || len(c.Args) == 0:
		case slices.Contains([]string{"commit", "cherry-pick", "revert"}, c.Args[0]):
			if len(made) > 0 {
				r.switchTo(item, made[0][1])
				r.commit(item, c, made[0][2], made[0][3])
				made, committed = made[1:], true
			} else if !failed && c.Args[0] == "commit" && !prose.ContainsAny(run.Output, "nothing to commit", "nothing added", "no changes added") {
				subject, _, _ := strings.Cut(strings.TrimSpace(c.Value("-m", "-am", "-qm", "-qam", "--message")), "\n")
				r.commit(item, c, "", subject)
				committed = true
			}
		default:
			r.readCommand(item, c, lines, failed)
		}
	}
	return committed
}

func matches(p *pattern.Pattern, lines []string) [][]string {
	var all [][]string
	for _, line := range lines {
		if found := p.Groups(strings.TrimRight(line[:min(len(line), 300)], "\r")); found != nil {
			all = append(all, found)
		}
	}
	return all
}

// readCommand takes in one of Git's that makes no commit.
func (r *repository) readCommand(item *transcript.Item, c shell.Command, lines []string, failed bool) {
	printed := func(cue string) bool {
		return slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, cue) })
	}
	markPushed := func(branch string) {
		r.update(item, func(k *commit) { k.pushed = k.pushed || k.branch == branch || k.branch == "" })
	}
	switch verb := c.Args[0]; {
	case verb == "push" && !c.Has("--delete", "-d", "--dry-run", "-n", "--tags"):
		pushes := matches(pushLine, lines)
		for _, push := range pushes {
			markPushed(strings.Replace(push[1], "HEAD", r.current(), 1))
		}
		if named := c.Operands(); len(pushes) == 0 && !failed && (len(named) < 3 || named[2] == r.current() || named[2] == "HEAD") {
			markPushed(r.current())
		}
	case verb == "status" && printed("Your branch is up to date with 'origin/"+r.current()):
		markPushed(r.current())
	case verb == "log" && len(r.commits) > 0:
		r.readLog(item, lines)
	case failed:
	case (verb == "rebase" || verb == "pull") && printed("Successfully rebased") || verb == "rebase" && c.Has("-q", "--quiet"):
		r.rebase(item, c)
	case verb == "reset":
		r.reset(item, c)
	case (verb == "checkout" || verb == "switch") && c.Value("-b", "-B", "-c", "-C") != "":
		r.switchTo(item, c.Value("-b", "-B", "-c", "-C"))
	case (c.Has("--show-current") || verb == "rev-parse" && c.Has("--abbrev-ref") && slices.Contains(c.Args, "HEAD")) && len(lines) == 1:
		r.switchTo(item, strings.TrimSpace(lines[0]))
	}
}

func (r *repository) current() string {
	if r.branch == nil {
		return ""
	}
	return r.branch.Text
}

func (r *repository) switchTo(item *transcript.Item, name string) {
	if name == r.current() || name == "" || strings.ContainsAny(name, "$`") || len(name) > 250 {
		return
	}
	if r.branch != nil {
		r.b.end(item, keyOf(r.branch))
	}
	if r.branch = nil; name != "HEAD" && !strings.Contains(name, " ") {
		r.branch = r.b.report(item, Fact{Kind: view.BranchFact, Text: name, Quote: name, Weight: 0.3})
	}
}

// own lists the commits on the current branch.
func (r *repository) own() []*commit {
	return slices.DeleteFunc(slices.Clone(r.commits), func(k *commit) bool { return k.branch != r.current() && k.branch != "" })
}

func (r *repository) commit(item *transcript.Item, c shell.Command, hash, subject string) {
	if own := r.own(); c.Has("--amend") && len(own) > 0 {
		subject = cmp.Or(subject, own[len(own)-1].subject)
		r.drop(item, own[len(own)-1:])
	}
	if subject == "" || hash == "" && strings.Contains(subject, "$") {
		return
	}
	k, f := &commit{branch: r.current(), hash: hash, subject: r.b.brief(subject, 120)}, Fact{Kind: view.CommitFact, Weight: 0.2}
	k.describe(&f)
	k.fact = r.b.report(item, f)
	r.hold(item, k)
}

// hold adds a commit. Git's own log is the place for the older ones.
func (r *repository) hold(item *transcript.Item, k *commit) {
	const most = 20
	r.commits = append(slices.DeleteFunc(r.commits, func(old *commit) bool { return old.fact == k.fact }), k)
	r.drop(item, slices.Clone(r.commits[:max(0, len(r.commits)-most)]))
}

func (r *repository) drop(item *transcript.Item, gone []*commit) {
	for _, k := range gone {
		r.b.end(item, keyOf(k.fact))
	}
	r.commits = slices.DeleteFunc(r.commits, func(k *commit) bool { return slices.Contains(gone, k) })
}

// update revises the commits that a change affects.
func (r *repository) update(item *transcript.Item, change func(*commit)) {
	for _, k := range r.commits {
		was := *k
		if change(k); *k != was {
			old := k.fact
			k.fact = r.b.revise(item, old, k.describe)
			old.Revised = was.hash == k.hash || was.hash == ""
		}
	}
}

// rebase leaves the commits with new hashes. A pull replays only those that were not pushed.
func (r *repository) rebase(item *transcript.Item, c shell.Command) {
	if c.Has("--autosquash", "-i", "--interactive") {
		r.drop(item, slices.DeleteFunc(r.own(), func(k *commit) bool { return !prose.StartsWithAny(k.subject, "fixup!", "squash!", "amend!") }))
	}
	own := r.own()
	r.update(item, func(k *commit) {
		if slices.Contains(own, k) && (c.Args[0] == "rebase" || !k.pushed) {
			k.hash, k.pushed = "", false
		}
	})
}

var headBack = pattern.New(`^(?:HEAD|@)(?:~(\d*)|(\^+))$`)

func (r *repository) reset(item *transcript.Item, c shell.Command) {
	operands, own := c.Operands(), r.own()
	if len(operands) != 2 || operands[1] == "HEAD" || slices.Contains(c.Args, "--") {
		return
	}
	target := operands[1]
	at := slices.IndexFunc(own, func(k *commit) bool {
		return k.hash != "" && len(target) >= 4 && (strings.HasPrefix(k.hash, target) || strings.HasPrefix(target, k.hash))
	})
	switch back := headBack.Groups(target); {
	case back != nil:
		n, _ := strconv.Atoi(back[1])
		r.drop(item, own[max(0, len(own)-max(1, n, len(back[2]))):])
	case at >= 0:
		r.drop(item, own[at+1:])
	case strings.HasSuffix(target, "/"+r.current()) || strings.HasPrefix(target, "@{u"):
		r.drop(item, slices.DeleteFunc(own, func(k *commit) bool { return k.pushed }))
	case c.Has("--hard", "--soft", "--mixed") && !strings.Contains(target, "HEAD"):
		r.drop(item, own)
	}
}

// readLog finds the hashes that commits have now, whoever rewrote them.
func (r *repository) readLog(item *transcript.Item, lines []string) {
	logged := matches(logLine, lines[:min(len(lines), 50)])
	r.update(item, func(k *commit) {
		same := slices.DeleteFunc(slices.Clone(logged), func(entry []string) bool { return entry[2] != k.subject })
		unique := len(same) == 1 && !slices.ContainsFunc(r.commits, func(other *commit) bool { return other != k && other.subject == k.subject })
		if unique && (k.hash == "" || same[0][1][:7] != k.hash[:7]) {
			k.hash = same[0][1]
		}
	})
}

func (r *repository) readPullRequest(item *transcript.Item, c shell.Command, lines []string) {
	for _, url := range matches(pullURL, lines) {
		text := strings.TrimSpace("Pull request " + url[0] + " " + r.b.brief(c.Value("--title", "-t"), 120))
		r.b.report(item, Fact{Kind: view.CommitFact, Text: text, Quote: url[0], Weight: 0.4})
	}
}

func (r *repository) adoptBranch(f *Fact) {
	if r.branch != nil && r.branch != f {
		r.b.end(f.Sources[len(f.Sources)-1], keyOf(r.branch))
	}
	r.branch = f
}

func (r *repository) adoptCommit(f *Fact) {
	if strings.HasPrefix(f.Text, "Pull request ") {
		return
	}
	k := &commit{fact: f}
	k.subject, k.pushed = strings.CutSuffix(f.Text, pushedMark)
	if found := notedCommit.Groups(k.subject); found != nil {
		k.hash, k.subject = found[1], found[2]
	}
	r.hold(f.Sources[len(f.Sources)-1], k)
}
