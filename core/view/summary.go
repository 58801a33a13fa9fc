package view

import "strings"

// Prompt is the two parts of a template, or of a request made from one.
type Prompt struct {
	System string `json:"system"` // the rules
	User   string `json:"user"`   // in a template, its Markdown headings are the summary's sections
}

const systemStart, systemEnd = "<system>", "</system>"

// Text is the prompt in one piece, for a chat box or a file.
func (p Prompt) Text() string {
	if p.System == "" {
		return p.User + "\n"
	}
	return systemStart + "\n" + p.System + "\n" + systemEnd + "\n\n" + p.User + "\n"
}

// Template is a built-in way to ask for a summary.
type Template struct {
	ID     string `json:"id"`
	About  string `json:"about"`
	Prompt Prompt `json:"prompt"`
}

// SummaryRequest is what a model must be sent to write a run's summary. Its
// answer goes into Choice.Answers, as it comes, under the request's ID.
type SummaryRequest struct {
	ID     string   `json:"id"`
	Prompt Prompt   `json:"prompt"` // with a placeholder for each credential
	Tokens int      `json:"tokens"` // in the session's encoding, uncalibrated
	Bytes  int      `json:"bytes"`
	Masked []string `json:"masked"`         // the kinds of credential that were replaced
	Kept   []string `json:"kept,omitempty"` // and those that were not, in a session that keeps its secrets
}

// Size words the request's size.
func (r SummaryRequest) Size() string {
	return "≈ " + Number(r.Tokens) + " tokens (" + Number((r.Bytes+1023)/1024) + " KB)"
}

// Masking says what was masked.
func (r SummaryRequest) Masking() string {
	if len(r.Kept) > 0 {
		return "It holds credentials: " + strings.Join(r.Kept, ", ") + "."
	}
	if len(r.Masked) == 0 {
		return "No credential was recognised in it."
	}
	return "Masked, and restored in the answer: " + strings.Join(r.Masked, ", ") + "."
}

// Summary describes a run's summary, and what a check of it found.
type Summary struct {
	Author      Author `json:"author"`
	Template    string `json:"template"`     // the id of the template, or of the one that was edited
	Prompt      Prompt `json:"prompt"`       // the template's, with any edits
	HasRecorded bool   `json:"has_recorded"` // the transcript has a readable summary at this cut
	Answered    bool   `json:"answered"`     // one of Choice.Answers was used

	Missing []string `json:"missing"` // the template's sections that it lacks
	// What the previous summary held and this one does not: directives that are
	// gone or reworded, and numbered failures that are gone or renumbered.
	LostDirectives []string `json:"lost_directives"`
	LostFailures   []string `json:"lost_failures"`
	// How many of each the previous summary held.
	Directives int `json:"directives"`
	Failures   int `json:"failures"`
}

// Verdict says how much of the previous summary was carried over, or is empty if it held nothing to check.
func (s Summary) Verdict() string {
	var kept []string
	if s.Directives > 0 {
		kept = append(kept, Number(s.Directives-len(s.LostDirectives))+" of "+Plural(s.Directives, "directive"))
	}
	if s.Failures > 0 {
		kept = append(kept, Number(s.Failures-len(s.LostFailures))+" of "+Plural(s.Failures, "numbered failure"))
	}
	if len(kept) == 0 {
		return ""
	}
	return "From the previous summary it keeps " + strings.Join(kept, " and ") + "."
}

// Problems words the check's findings, a line for each.
func (s Summary) Problems() []string {
	var lines []string
	if len(s.Missing) > 0 {
		lines = append(lines, "The summary lacks "+Plural(len(s.Missing), "section")+": "+strings.Join(s.Missing, "; ")+".")
	}
	for _, directive := range s.LostDirectives {
		lines = append(lines, "Directive lost or reworded: "+directive)
	}
	for _, failure := range s.LostFailures {
		lines = append(lines, "Failure lost or renumbered: "+failure)
	}
	return lines
}
