package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/pattern"
	"carryover/core/internal/text/prose"
)

// Verdict is what a check's output says by itself, whatever its exit status.
type Verdict struct {
	Failed, Passed bool // neither is set if it does not say

	counts string   // its own summary
	tests  []string // that failed
	places []string // the files or packages that failed
}

var (
	// failedTest is the line that names one in Go, pytest, unittest, Cargo, Jest, Vitest, Node, TAP, RSpec, .NET and Gradle.
	failedTest = pattern.New(`^(?:--- FAIL: (\S+)|(?:FAILED|ERROR) (\S+::\S+)|(?:FAIL|ERROR): (\w+) \(|test (\S+) \.\.\. FAILED|` +
		`FAIL +(\S+ > .+)|[✕×✗✖] (\pL.+?)(?: \(?[\d.]+ ?m?s\)?)?$|● (.+ › .+)|not ok \d+ - (.+)|` +
		`rspec \S+ # (.+)|Failed (\S+) \[|(\S+ > .+) FAILED$)`)
	// numberedTest is how Mocha marks one in its list, ahead of the counts.
	numberedTest = pattern.New(`^ {4,}\d+\) (.+)`)
	failedPlace  = pattern.New(`^FAIL\s+(\S+)`)
	count        = pattern.New(`(?i)\b(\d+) (?:tests? |specs? |examples? )?` +
		`(pass(?:ed|ing)?|fail(?:ed|ing|ures?)?|errors?|issues?|problems?)\b`)
	// countAfter is as Node, Maven and .NET put it.
	countAfter = pattern.New(`(?i)(?:^[#ℹ] |\b)(pass(?:ed)?|fail(?:ed|ures)?|errors):? +(\d+)(?:,|$)`)
	opensCount = pattern.New(`^(?:[\W\d]|Test|Found |test result|Passed!|Failed!|Executed |Ran |Summary|Results?:)`)
	diagnostic = pattern.New(`^\S+\.\w+(?::\d+(?::\d+)?:|\(\d+,\d+\):) `)
	taskTag    = pattern.New(`^\[[\w:-]+\] `)
)

// Judge reads the output of a check.
func Judge(output string) Verdict {
	var v Verdict
	var numbered []string
	faults, counted := false, -2
	for i, line := range OutputLines(output) {
		if line[0] == '[' {
			line = line[len(taskTag.Find(line)):]
		}
		if strings.HasPrefix(line, "    ") && v.counts == "" && strings.Contains(line[:min(len(line), 20)], ") ") {
			numbered = appendNew(numbered, numberedTest.Find(line))
		}
		flush := line != "" && line[0] != ' ' && line[0] != '\t'
		switch line = strings.TrimSpace(line[:min(len(line), 300)]); {
		case line == "PASS" || line == "OK" || prose.StartsWithAny(line, "ok  ", "OK (", "PASS ", "BUILD SUCCESS", "All checks passed",
			"All tests passed"):
			v.Passed = true
		case prose.StartsWithAny(line, "=== ", "--- PASS", "✓", "✔", "√") && !strings.Contains(line, " in "):
		case v.readFailure(line):
			v.Failed = true
		case len(line) < 140 && v.readCounts(line, i == counted+1):
			counted = i
		case flush && isFault(line):
			faults = true
			if place, _, _ := strings.Cut(strings.Replace(line, "(", ":", 1), ":"); diagnostic.In(line) {
				v.places = appendNew(v.places, place)
			}
		}
	}
	if len(v.tests) == 0 && strings.Contains(v.counts, "failing") {
		v.tests = slices.DeleteFunc(numbered, func(name string) bool { return name == "" })
	}
	v.Failed = v.Failed || faults && !v.Passed // tests that pass may log errors
	v.Passed = v.Passed && !v.Failed
	return v
}

func isFault(line string) bool {
	if prose.ContainsAny(line, ": warning", ": note") {
		return false
	}
	return prose.StartsWithAny(line, "error", "Error:", "ERROR:", "panic:", "Traceback (", "npm ERR!", "npm error", "make: ***", "fatal") ||
		strings.Contains(line, ": ") && (prose.ContainsAny(line, " error TS", ": error") || diagnostic.In(line))
}

func (v *Verdict) readFailure(line string) bool {
	if !prose.ContainsAny(line, "FAIL", "ERROR", "ELIFECYCLE") &&
		!prose.StartsWithAny(line, "✕", "×", "✗", "✖", "●", "not ok", "rspec ", "Failed ") {
		return false
	}
	if found := failedTest.Groups(line); found != nil && !strings.HasSuffix(line, "failing tests:") {
		name := cmp.Or(found[1:]...)
		if file, _, placed := strings.Cut(strings.Replace(name, " > ", "::", 1), "::"); placed && strings.Contains(file, ".") {
			v.places = appendNew(v.places, file)
		}
		if parent, _, _ := strings.Cut(name, "/"); found[1] == "" || !slices.Contains(v.tests, parent) {
			v.tests = appendNew(v.tests, name)
		}
		return true
	}
	if place := failedPlace.Find(line); place != "" {
		v.places = appendNew(v.places, place)
		return true
	}
	return line == "FAIL" || prose.StartsWithAny(line, "FAILED (", "FAILURES!") ||
		prose.ContainsAny(line, "BUILD FAIL", "TEST FAILED **", "ERROR task failed", "ELIFECYCLE")
}

// readCounts takes in a line such as "2 failed, 5 passed". Some runners put each count on a line of its own.
func (v *Verdict) readCounts(line string, continues bool) bool {
	if !strings.ContainsAny(line, "0123456789") || !prose.ContainsAny(line, "pass", "Pass", "fail", "Fail", "rror", " issue", " problem") ||
		!opensCount.In(line) {
		return false
	}
	found := countAfter.All(line, -1)
	for _, f := range found {
		f[1], f[2] = f[2], f[1]
	}
	if found == nil {
		found = count.All(line, -1)
	}
	for _, f := range found {
		switch what := strings.ToLower(f[2]); {
		case strings.HasPrefix(what, "pass") || f[1] == "0":
			v.Passed = true
		case !strings.HasPrefix(what, "problem"): // they may all be warnings
			v.Failed = true
		}
	}
	if found == nil {
		return false
	}
	line = strings.Trim(line, "=#ℹ✖ .:")
	switch {
	case strings.Contains(v.counts, line):
	case continues && len(found) == 1 && len(v.counts) < 60:
		v.counts += ", " + line
	case v.counts == "" || found[0][1] != "0" && (len(found) > 1 || !strings.Contains(v.counts, ",")): // a last line may say less
		v.counts = line
	}
	return true
}

// appendNew keeps one more than is worth telling apart, so that a long list is never taken as retried.
func appendNew(list []string, item string) []string {
	const most = 50
	if len(list) == most {
		return append(list, "\x00")
	}
	if len(list) > most || slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// OfTests reports whether it is tests that failed, and not a step before them.
func (v Verdict) OfTests() bool { return len(v.tests) > 0 || strings.Contains(v.counts, "fail") }

// Counts is the output's own summary, or empty.
func (v Verdict) Counts() string { return clip.Line(v.counts, 100) }

// Complaint says what failed and why, given the line with the error.
func (v Verdict) Complaint(errorLine string) string {
	const named = 3
	var parts []string
	if v.counts != "" && len(errorLine) < 20 && count.In(errorLine) { // it only counts again
		errorLine = ""
	}
	if counts := v.Counts(); !strings.Contains(errorLine, counts) && !strings.HasPrefix(counts, "0 ") {
		parts = append(parts, counts)
	}
	others := slices.DeleteFunc(slices.Clone(v.tests), func(test string) bool { return strings.Contains(errorLine, test) })
	if errorLine != "" {
		parts = append(parts, errorLine)
	}
	if len(others) > named {
		others = append(others[:named], "more")
	}
	if len(others) > 0 {
		parts = append(parts, "failing: "+clip.Line(strings.Join(others, ", "), 200))
	}
	return strings.Join(parts, "; ")
}

// Repeats reports whether all that failed in an earlier output fails in this one.
func (v Verdict) Repeats(earlier Verdict) bool {
	return len(earlier.tests) > 0 && !slices.ContainsFunc(earlier.tests, func(test string) bool { return !slices.Contains(v.tests, test) })
}

// ReadComplaint takes back what failed from a line that ends with a [Verdict.Complaint].
func ReadComplaint(line string) Verdict {
	_, complaint, _ := strings.Cut(line, ": ")
	complaint, _, _ = strings.Cut(strings.TrimPrefix(complaint, "“"), "”")
	complaint, others, listed := strings.Cut(complaint, "failing: ")
	v := Judge(strings.ReplaceAll(complaint, "; ", "\n"))
	if listed {
		v.tests, v.places = append(v.tests, strings.Split(others, ", ")...), nil
	}
	return v
}

// ShowsErrors reports whether output would hold any errors of the first command, after the filters that follow it.
func ShowsErrors(line []Command, output string) bool {
	if slices.ContainsFunc(line[0].Outputs, func(file string) bool { return file != "/dev/null" }) {
		return len(line) > 1 && slices.ContainsFunc(line[1:], func(c Command) bool { return c.Program == "tail" || c.Program == "cat" })
	}
	for i := 1; i < len(line) && line[i-1].Then == "|"; i++ {
		switch c := line[i]; c.Program {
		case "tail", "tee", "cat", "select-object", "out-string":
		case "head":
			most, err := strconv.Atoi(strings.TrimLeft(strings.Join(c.Args, ""), "-n"))
			if err != nil {
				most = 10
			}
			if strings.Count(output, "\n")+1 >= most {
				return false
			}
		case "grep", "egrep", "rg", "select-string":
			if !c.Has("-v") && (c.Has("-c") || !prose.ContainsAny(strings.ToLower(c.Text), "fail", "error", "passed")) {
				return false
			}
		default:
			return false
		}
	}
	return len(line[0].Outputs) == 0 || strings.TrimSpace(output) != ""
}
