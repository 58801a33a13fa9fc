// Package summary holds the templates, the requests made from them, the notices
// around a summary, its check, and the built-in summariser that stands in for a model.
package summary

import (
	"slices"
	"strings"

	"carryover/core/view"
)

// slot is a kind of fact that a summary can hold.
type slot int

// The slots, in the order in which they appear under one heading.
const (
	task slot = iota
	directives
	prompts
	reports // with which the agent closed its turns
	done
	decisions
	code
	checks
	failures
	attempts // numbered, and kept from one summary to the next
	questions
	agreed // a plan that the user accepted
	current
	blocked
	plan
	next
	sources
	changed
	read
	environment
	concepts
	background // of an earlier summary whose headings are unknown
	unfilled   // under a heading that the stand-in does not know
	slots
)

// fallbacks say where lines go if the template has no place for their slot.
var fallbacks = map[slot]slot{
	reports: done, checks: done, attempts: failures, agreed: plan, questions: plan, environment: background, sources: background,
}

// The openings of the stand-in's lines, by which a later summary sorts them again.
const (
	theGoal        = "The goal: "
	firstRequest   = "First request: "
	latestRequest  = "Latest request: "
	openRequest    = "Not yet answered: "
	userMessage    = "User: "
	userDirective  = "The user said: "
	userAnswer     = "The user answered: "
	reported       = "Reported: "
	agreedPlan     = "The agreed plan: "
	planStarted    = "In progress: "
	planOpen       = "To do: "
	openQuestion   = "Open: "
	deadEnd        = "Given up: "
	corrected      = "Corrected by the user: "
	unresolved     = "Unresolved: "
	lastCheck      = "Last run: "
	onBranch       = "Branch: "
	committed      = "Commit: "
	lastSaid       = "The agent last said: "
	lastCalls      = "Its last calls: "
	nextStep       = "Unless later messages say otherwise, "
	changedFile    = "Changed `"
	readFile       = "Read `"
	namesInUse     = "Names in use: "
	addressUsed    = "Address: "
	credentialKept = "Credential: "
	calledOff      = "(since called off) "
	stillOpen      = "As of the earlier summary: "
)

// What may follow a directive's own words, or a failure's.
const fromSummary, withdrawn, laterSucceeded = " (as an earlier summary gave it)", " (since withdrawn)", " (It later succeeded.)"

// Template is a way to ask for a summary: a prompt for a model, and the same
// headings with what the stand-in puts under each.
type Template struct {
	view.Template
	sections []section
	// merge, if set, tells a model how to bring in an earlier summary, which is
	// then given after the conversation and not in it.
	merge string
	// freeform is set where the prompt names no headings, so none can be missing.
	freeform bool
}

type section struct {
	heading string
	asks    string // what the prompt says under the heading
	slots   []slot // the first also takes this section of an earlier summary
}

// Templates are those that a user can choose.
var Templates = []*Template{ClaudeCode, Codex, Opencode, OpencodeLegacy, Opencode2, MemoryTransfer, General}

// newTemplate lists the sections at the end of the prompt's user message.
func newTemplate(id, about string, prompt view.Prompt, merge string, sections []section) *Template {
	for _, s := range sections {
		prompt.User += strings.TrimRight("\n\n"+s.heading+"\n"+s.asks, "\n")
	}
	return &Template{Template: view.Template{ID: id, About: about, Prompt: prompt}, sections: sections, merge: merge}
}

// Own is a template of a strategy's own, whose sections are the prompt's headings.
func Own(id string, prompt view.Prompt) *Template {
	return (&Template{Template: view.Template{ID: id}}).Edited(prompt)
}

// Edited is the template with another prompt. The stand-in follows the new
// headings, and can fill those that it knows from any template.
func (t *Template) Edited(prompt view.Prompt) *Template {
	edited := *t
	edited.Prompt = prompt
	headings := headingsOf(prompt.User)
	if edited.freeform = len(headings) == 0; edited.freeform {
		return &edited
	}
	known := slices.Clone(t.sections)
	for _, other := range Templates {
		known = append(known, other.sections...)
	}
	edited.sections = nil
	var filled [slots]bool
	for _, heading := range headings {
		s := section{heading: heading, slots: []slot{unfilled}}
		if at := slices.IndexFunc(known, func(k section) bool { return headingKey(k.heading) == headingKey(heading) }); at >= 0 {
			s.slots = slices.DeleteFunc(slices.Clone(known[at].slots), func(each slot) bool { return filled[each] })
		}
		for _, each := range s.slots {
			filled[each] = true
		}
		edited.sections = append(edited.sections, s)
	}
	return &edited
}

// Accumulates reports whether the template keeps numbered failures, and with
// them every directive, from one summary to the next.
func (t *Template) Accumulates() bool { return t.has(attempts) }

func (t *Template) has(s slot) bool { return t.pairs(s, s) }

// place is the slot that takes the lines of s.
func (t *Template) place(s slot) slot {
	if into, found := fallbacks[s]; found && !t.has(s) {
		return into
	}
	return s
}

// pairs reports whether one heading covers both slots.
func (t *Template) pairs(a, b slot) bool {
	return slices.ContainsFunc(t.sections, func(s section) bool { return slices.Contains(s.slots, a) && slices.Contains(s.slots, b) })
}
