package report

import (
	"slices"
	"strings"

	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/pattern"
	"carryover/core/internal/text/prose"
)

// Sort says what kind of open work something is.
type Sort int

// The sorts.
const (
	Caveat     Sort = iota + 1 // a sentence on what was not done, or is not known
	Remaining                  // an item of a list of what is left
	Finding                    // of a review
	Suggestion                 // of the agent's, which nobody has asked for
	Option                     // one of several ways to solve a problem
)

// Work is something that a report leaves open.
type Work struct {
	Sort    Sort
	Heading string // of its list, and of the section that holds that
	Label   string
	Quote   string
}

// Text is the work on a line that makes sense alone.
func (w Work) Text() string {
	if w.Heading == "" {
		return clip.Line(w.Quote, 300)
	}
	return w.Heading + ": " + Item{w.Label, w.Quote}.line(240)
}

var (
	severity   = pattern.New(`^\[?(?:P[0-3]\b|(?i:critical|high|medium|low|major|minor|nit|blocker)(?:\]|:| [-–—]| severity))`)
	unfinished = pattern.New(`(?i)\((?:unfixed|not (?:yet )?(?:fixed|done|implemented)|still open)\)`)
	headings   = []struct {
		sort Sort
		cue  *pattern.Pattern
	}{
		{Remaining, pattern.New(`\b(?:not (?:yet )?(?:done|implemented|addressed|fixed|covered|included)|remaining:?$|what remains|`+
			`remaining (?:work|items|issues|tasks|steps|gaps|risks)|`+
			`what's left|left to do|still (?:\w+ )?(?:open|missing|needed|needs|to do|failing)|outstanding|unfixed|unresolved|deferred|`+
			`follow-?ups?|next steps?|to-?dos?:?$|open (?:items|issues|questions|work)|known (?:issues|gaps|limitations))`,
			"not ", "remain", "left", "still ", "outstanding", "unfixed", "unresolved", "deferred", "follow", "next ", "to-do", "todo",
			"open ", "known ")},
		{Option, pattern.New(`\b(?:(?:possible|potential|suggested|proposed) (?:fixes|solutions|approaches)|alternatives$|^options$)`,
			"possible", "potential", "suggested", "proposed", "alternatives", "options")},
		{0, pattern.New(`\b(?:fix(?:ed|es)|resolved|addressed|done|completed?|applied|changes|`+
			`(?:key|my) findings|no (?:\w+ )?(?:findings|issues))\b`,
			"fix", "resolved", "addressed", "done", "complete", "applied", "changes", "findings", "issues")},
		{Finding, pattern.New(`\b(?:findings|(?:issues|problems|bugs) (?:found|identified)|` +
			`(?:minor|major|critical|potential|identified) (?:issues|problems)|gaps|nits|concerns|should fix|must fix|p[0-3])\b|^issues\b`)},
		{Suggestion, pattern.New(`\b(?:recommendations|suggestions|(?:suggested|possible|potential) improvements)\b`,
			"recommendations", "suggestions", "improvements")},
	}
	caveat = pattern.New(`\b(?:i (?:did not|didn't|have not|haven't|could not|couldn't|was unable to|wasn't able to) `+
		`(?:yet |re-?)?(?:run|test|verif|confirm|check|implement|finish|commit|push|reproduce|get to)|`+
		`not (?:yet (?:been )?(?:done|implemented|fixed|tested|verified|committed|run|clear)|(?:done|implemented|fixed|tested|verified) yet)|`+
		`still (?:needs?|fails?|failing|to be|to do|to come|unclear|unknown|open|missing|has (?:\w+ ){1,5}fail)|`+
		`remains? (?:unclear|unfixed|to be)|`+
		`(?:as|for|in) a follow-up|left (?:for later|as a todo)|open question|needs a decision|should be addressed|not sure (?:whether|why))`,
		"not ", "n't ", "unable", "still ", "remain", "follow-up", "left ", "open question", "decision", "addressed")
)

// Open lists the work that the report leaves open. A turn that edited files lists the findings that it fixed, so those do not count.
func (r *Report) Open(edited bool) []Work {
	const most = 24
	var open []Work
	for _, list := range r.Lists {
		if list.titled && len(list.Items) == 1 && list.Items[0].Label != "1" { // a heading such as "Phase 2: Analysis"
			continue
		}
		heading, sort := list.sort()
		for _, item := range list.Items {
			work := Work{sort, heading, item.Label, item.Title()}
			unfixed := unfinished.In(item.Text)
			if text, unticked := strings.CutPrefix(work.Quote, "[ ] "); unticked {
				work.Sort, work.Quote = Remaining, text
			} else if unfixed || sort == 0 && severity.In(item.Text) {
				work.Sort = Finding
			}
			ticked := prose.ContainsAny(item.Text, "✅", "✓", "[x]", "~~")
			if work.Sort != 0 && !ticked && !strings.HasSuffix(item.Text, "?") &&
				(work.Sort != Finding && work.Sort != Option || !edited || unfixed) {
				open = append(open, work)
			}
		}
	}
	for _, sentence := range r.sentences {
		words := prose.Spaced(sentence)
		supposes := prose.StartsWithAny(words, " if ", " when ", " before ", " previously", " let me ")
		if !supposes && !prose.IsQuestion(sentence) && !strings.HasSuffix(sentence, ":") && len(sentence) > 20 && caveat.In(words) {
			open = append(open, Work{Sort: Caveat, Quote: sentence})
		}
	}
	return open[:min(len(open), most)]
}

var (
	verdictColumn = pattern.New(`(?i)\b(?:worth|verdict|recommend\w*|should|keep|needed)\b`)
	against       = pattern.New(`(?i)^\W*(?:no|skip|not)\b`)
)

// Rejected lists the rows of the report's tables that a column such as "Worth it?" turns down, each with its reason.
func (r *Report) Rejected() (rows []Work) {
	const most = 12
	var header []string
	for line := range strings.Lines(r.Text) {
		if !strings.HasPrefix(line, "|") {
			header = nil
			continue
		}
		cells := strings.Split(strings.Trim(prose.Plain(line), "| \r\n"), "|")
		if header == nil {
			header = cells
		}
		if at := slices.IndexFunc(header, verdictColumn.In); at > 0 && len(cells) == len(header) && against.In(cells[at]) && len(rows) < most {
			quote := strings.Join(strings.Fields(cells[0]+"— "+strings.Join(cells[at+1:], " ")), " ")
			rows = append(rows, Work{Heading: strings.TrimSpace(header[at]) + " No", Quote: strings.TrimSuffix(quote, " —")})
		}
	}
	return rows
}

// sort goes by the line above the list, or else by its section. Numbers may run on through the parts of one.
func (l *List) sort() (heading string, sort Sort) {
	const longest = 90
	lines := []string{l.Heading, l.Section}
	if l.Items[0].Label != "" {
		lines = append(lines, l.parent)
	}
	for _, line := range lines {
		if line == "" || len(line) > longest || strings.HasSuffix(line, ".") {
			continue
		}
		words := strings.TrimSpace(prose.Spaced(line))
		for _, h := range headings {
			if h.cue.In(words) {
				return strings.TrimRight(line, ": "), h.sort
			}
		}
	}
	return clip.Line(l.Section, longest), 0
}
