package facts

import (
	"cmp"
	"slices"
	"strings"

	"carryover/core/internal/facts/shell"
	"carryover/core/transcript"
	"carryover/core/view"
)

// checks keeps the latest result of each test, build and lint.
type checks struct {
	b    *builder
	held []*result // oldest first
}

// result is that of the checks of one command line.
type result struct {
	fact      *Fact
	outcome   outcome
	verdict   shell.Verdict
	own       []shell.Check // those that no later run has repeated
	echoed    []shell.Check // what its tasks said that they ran
	echoedAll bool          // and they ran nothing else
	passedBy  bool          // it failed, and another check has passed since
}

// outcome is how a check ended, in the words of its fact.
type outcome string

const (
	checkPassed  outcome = " passed"
	checkFailed  outcome = " FAILED"
	checkRunning outcome = " was still running when last seen"
	checkUnclear outcome = " showed no error, but its exit status was hidden"
)

// CheckCommand is the text of a check that failed, without what the check printed.
func CheckCommand(text string) string {
	command, _, _ := strings.Cut(text, string(checkFailed))
	return strings.TrimSuffix(command, " →")
}

// trial is what a run of checks showed.
type trial struct {
	passed  bool
	mended  bool   // it ended a failure
	failure string // the text of its fact, if it failed
}

func (k *checks) read(item *transcript.Item, run *shell.Run) (t trial) {
	r := &result{}
	commands, last := k.among(run.Commands, r)
	if len(commands) == 0 {
		return t
	}
	r.verdict = shell.Judge(run.Output)
	r.echoed, r.echoedAll = shell.Echoed(commands[0], run.Output, k.b.directory)
	r.outcome = outcomeOf(run, last, r.verdict)
	f := Fact{Kind: view.CheckFact, Quote: commands[len(commands)-1].Text, Weight: 0.2}
	detail := r.verdict.Counts()
	switch r.outcome {
	case checkFailed:
		line := shell.ErrorOf(run.Output)
		if !r.verdict.Failed && shell.IsSlip(line) {
			r.outcome = ""
		}
		detail, f.Quote, f.Failed, f.Weight = r.verdict.Complaint(k.b.brief(line, 220)), cmp.Or(errorQuote(line), f.Quote), true, 0.8
		r.blame()
	case checkRunning, checkUnclear:
		detail = ""
	case checkPassed:
	}
	if f.Text = k.b.spelled(commands) + string(r.outcome); detail != "" {
		f.Text += ": " + printed(detail)
	}
	k.held = slices.DeleteFunc(k.held, func(old *result) bool {
		replaced := r.replaces(old)
		t.mended = t.mended || replaced && old.fact.Failed
		again := old.fact.Text == f.Text
		if again && old.passedBy { // it gets its whole weight back
			old.fact.Revised = true
		}
		if replaced && !again || again && old.passedBy {
			k.b.end(item, keyOf(old.fact))
		}
		return replaced || again
	})
	for _, old := range k.held {
		if old.fact.Failed && r.outcome == checkPassed && !old.passedBy {
			old.passedBy, old.fact = true, k.b.revise(item, old.fact, func(f *Fact) { f.Weight = 0.5 })
		}
	}
	if r.outcome != "" {
		r.fact = k.b.report(item, f)
		k.hold(item, r)
	}
	if t.passed = r.outcome == checkPassed || r.outcome == checkUnclear; r.outcome == checkFailed {
		t.failure = f.Text
	}
	return t
}

// leaveBehind ends, at a commit, the failures in whose place the agent ran other checks.
func (k *checks) leaveBehind(item *transcript.Item) {
	k.held = slices.DeleteFunc(k.held, func(old *result) bool {
		if old.passedBy {
			k.b.end(item, keyOf(old.fact))
		}
		return old.passedBy
	})
}

// among notes a line's checks in r. It gives their commands, and the place of the last.
func (k *checks) among(line []shell.Command, r *result) (commands []shell.Command, last int) {
	for i, c := range line {
		if check, is := shell.CheckOf(c, k.b.directory); is && !k.b.isScratch(c.Dir) {
			r.own, commands, last = append(r.own, check), append(commands, c), i
		}
	}
	return commands, last
}

// outcomeOf trusts the exit status only where it is the check's own. It is empty if the check did not run to its end.
func outcomeOf(run *shell.Run, at int, said shell.Verdict) outcome {
	rest := run.Commands[at:]
	chained := !slices.ContainsFunc(rest, func(c shell.Command) bool { return c.Then != "&&" && c.Then != "" })
	switch {
	case run.Status == shell.Stopped:
		return ""
	case said.Failed && (run.Status != shell.Succeeded || !chained || said.OfTests()):
		return checkFailed
	case run.Status == shell.Running || rest[0].Then == "&":
		return checkRunning
	case run.Status == shell.Failed && (len(rest) == 1 || chained && !said.Passed && !slices.ContainsFunc(rest[1:], shell.Command.Acts)):
		if before := run.Commands[:at]; !said.Passed && slices.ContainsFunc(before, isPublishing) {
			return ""
		}
		return checkFailed
	case run.Status == shell.Succeeded && chained:
		return checkPassed
	case !shell.ShowsErrors(rest, run.Output):
		return ""
	case said.Passed:
		return checkPassed
	case run.Status == shell.Failed && rest[len(rest)-1].Program != "grep":
		return ""
	}
	return checkUnclear
}

// blame keeps, of a line's checks, those that may be the one that failed.
func (r *result) blame() {
	if blamed := slices.DeleteFunc(slices.Clone(r.own), func(c shell.Check) bool {
		return c.Role != shell.Mixed && (c.Role == shell.Tests) != r.verdict.OfTests()
	}); len(blamed) > 0 {
		r.own = blamed
	}
}

// replaces strikes from an older result the checks that this one repeats, and reports whether none is left.
func (r *result) replaces(old *result) bool {
	if (r.outcome == "" || r.outcome == checkRunning) && old.outcome != checkRunning {
		return false
	}
	ran := r.own
	if r.outcome != checkFailed {
		ran = slices.Concat(r.own, r.echoed)
	}
	repeats := func(was shell.Check) bool {
		return slices.ContainsFunc(ran, func(now shell.Check) bool {
			switch {
			case old.outcome == checkFailed && r.outcome == checkFailed && r.verdict.Repeats(old.verdict):
				return true
			case old.outcome == checkFailed:
				return now.Covers(was) && (r.outcome != checkFailed || now.Role == was.Role) || now.Retries(was, old.verdict)
			case r.outcome == checkFailed: // what passed before has a part that now fails
				return was.Covers(now) || now.Covers(was) && now.Role == was.Role
			}
			return now.Covers(was) && (now.Role == was.Role || now.Role == shell.Mixed) || now.Overlaps(was)
		})
	}
	old.own = slices.DeleteFunc(old.own, repeats)
	if old.verdict.OfTests() && slices.ContainsFunc(old.echoed, func(c shell.Check) bool { return c.Role == shell.Tests }) {
		return len(old.own) == 0 || !slices.ContainsFunc(old.echoed, func(c shell.Check) bool { return c.Role == shell.Tests && !repeats(c) })
	}
	return len(old.own) == 0 || old.echoedAll && !slices.ContainsFunc(old.echoed, func(c shell.Check) bool { return !repeats(c) })
}

// hold adds a result, and lets the oldest go: one that passed, unless failures are most of them.
func (k *checks) hold(item *transcript.Item, r *result) {
	const most, mostFailed = 5, 3
	if k.held = append(k.held, r); len(k.held) <= most {
		return
	}
	failed := len(slices.DeleteFunc(slices.Clone(k.held), func(old *result) bool { return !old.fact.Failed }))
	at := slices.IndexFunc(k.held, func(old *result) bool { return old.fact.Failed == (failed > mostFailed) })
	k.b.end(item, keyOf(k.held[at].fact))
	k.held = slices.Delete(k.held, at, at+1)
}

func (k *checks) adopt(f *Fact) {
	line, rest := commandsIn(f.Text)
	r := &result{fact: f, outcome: checkPassed}
	if f.Failed = strings.Contains(rest, string(checkFailed)); f.Failed {
		r.outcome, r.verdict = checkFailed, shell.ReadComplaint(rest)
	} else if strings.Contains(rest, "still running") {
		r.outcome = checkRunning
	}
	k.among(line, r)
	k.held = slices.DeleteFunc(k.held, func(old *result) bool { return old.fact == f })
	k.hold(f.Sources[len(f.Sources)-1], r)
}
