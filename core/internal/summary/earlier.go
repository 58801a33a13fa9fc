package summary

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/facts"
	"carryover/core/internal/notes"
	"carryover/core/internal/reference"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// ownLines sorts the lines of an earlier stand-in back into their slots, as one heading can cover several.
var ownLines = func() map[string]slot {
	own := map[string]slot{
		firstRequest: task, userMessage: prompts, userDirective: directives, reported: reports, planStarted: plan,
		corrected: failures, lastSaid: current, lastCalls: current, nextStep: next, namesInUse: concepts,
		addressUsed: environment, credentialKept: environment,
	}
	for _, layout := range layouts {
		own[layout.opening] = layout.slot
	}
	delete(own, "")
	return own
}()

// news is what has happened since an earlier summary.
type news struct {
	ended     []ending
	subjects  map[string]bool // on which there is a later word
	passed    map[string]bool // commands
	calledOff string          // the start of a goal that was
	prompted  bool
	replanned bool
}

// ending is how a fact that has ended may still stand in a text.
type ending struct {
	slot  slot
	line  string // the stand-in's own
	words string // that are no longer true wherever they stand, or empty: a file or a command is only a name
}

func (d *draft) endingOf(f *facts.Fact) ending {
	s, line := d.lineOf(f)
	if f.Revised { // it goes on
		return ending{}
	}
	if f.Failed || isInstruction(f) || slices.Contains(claims, f.Kind) {
		return ending{s, line, normal(d.relative(f.Quote))}
	}
	return ending{s, line, ""}
}

var claims = []view.FactKind{view.PlanFact, view.QuestionFact, view.DecisionFact, view.FailureFact, view.CommitFact}

// without is the sentences of a text that state none of some facts.
func without(text string, ended []ending) string {
	return strings.Join(slices.DeleteFunc(prose.Sentences(text), func(sentence string) bool {
		if len(ended) > 0 {
			sentence = normal(sentence)
		}
		return slices.ContainsFunc(ended, func(f ending) bool {
			return f.words != "" && (strings.Contains(sentence, f.words) || strings.Contains(f.words, sentence))
		})
	}), " ")
}

// newsSince reads what the summariser is given after the summary at some place.
func (d *draft) newsSince(at int, known []*facts.Fact) news {
	n := news{subjects: map[string]bool{}, passed: map[string]bool{}}
	start, stored := d.Items, d.Seen[at].Item.ID // a summary that a strategy made has no id
	for _, e := range d.Seen[at:] {
		if e.Item.ID >= 0 {
			start = min(start, e.Item.ID)
		}
		switch tool := e.Item.Tool; {
		case e.Item.IsPrompt():
			n.prompted = true
		case e.Item.Kind == transcript.Call && tool.Class == transcript.PlanTool:
			n.replanned = n.replanned || gjson.Get(e.Text, "todos").IsArray() || gjson.Get(e.Text, "plan").IsArray()
		case e.Item.Kind == transcript.Result && tool.Class == transcript.ShellTool && e.Text != clip.Cleared && e.Text != clip.Unrecorded:
			failed := func(f *facts.Fact) bool { return f.Failed || f.Kind == view.FailureFact }
			n.passed[d.relative(tool.Target)] = !e.Item.Failed && !slices.ContainsFunc(d.Facts.StatedBy(e.Item), failed)
		}
	}
	for _, f := range known {
		s, line := d.lineOf(f)
		if n.subjects[subjectOf(line)] = true; s == changed {
			n.subjects[readFile+f.Text] = true
		}
	}
	const most = 500 // as each is looked for in each line
	for _, f := range d.Facts.Ended(start, d.Items) {
		if f.Sources[0].ID < max(start, stored+1) && len(n.ended) < most {
			if n.ended = append(n.ended, d.endingOf(f)); d.isCalledOff(f) {
				n.calledOff = normal(clip.Head(f.Quote, 60))
			}
		}
	}
	return n
}

// subjectOf is what a later line must be about to replace one of the stand-in's own.
func subjectOf(line string) string {
	for _, opening := range []string{theGoal, agreedPlan, onBranch} {
		if strings.HasPrefix(line, opening) {
			return opening
		}
	}
	if prose.StartsWithAny(line, changedFile, readFile) {
		return line[:strings.LastIndexByte(line, '`')]
	}
	if prose.StartsWithAny(line, unresolved+"`", lastCheck+"`") {
		return commandOf(line)
	}
	return line
}

// commandOf is the first code in a line.
func commandOf(line string) string {
	_, rest, _ := strings.Cut(line, "`")
	code, _, _ := strings.Cut(rest, "`")
	return code
}

// readEarlier carries over the latest summary among the seen entries, less what has ended since.
func (d *draft) readEarlier(known []*facts.Fact) {
	at := -1
	for i, e := range d.Seen {
		if e.Item.Kind == transcript.Summary {
			at = i
		} else if e.Item.Kind == transcript.Opaque {
			d.add(background, "Work before this was in an encrypted summary, which could not be read.")
		}
	}
	if at < 0 {
		return
	}
	n, text, caption := d.newsSince(at, known), Unframed(d.Seen[at].Text), ""
	if notes.Are(d.Seen[at].Item) { // the index has their facts
		parts := notes.Parse(text)
		text = strings.Join(slices.Concat(parts[notes.Narrative], parts[notes.Summary]), "\n\n")
	}
	for _, b := range outlineOf(text, d.template).blocks {
		switch {
		case b.code != nil:
			b.code.caption = caption
			d.snippets = append(d.snippets, *b.code)
			goesWithCode := strings.HasSuffix(strings.TrimRight(caption, "*"), ":") || b.slot != changed && d.template.has(code)
			if lines := d.earlier[b.slot]; len(lines) > 0 && lines[len(lines)-1] == caption && goesWithCode {
				d.earlier[b.slot] = lines[:len(lines)-1]
			}
		case b.slot == attempts && d.template.Accumulates():
			if strings.HasPrefix(b.text, "`") && n.passed[commandOf(b.text)] && !strings.HasSuffix(b.text, laterSucceeded) {
				b.text += laterSucceeded
			}
			d.attempts = append(d.attempts, attempt{b.number, b.text})
		default:
			caption = prose.Unmarked(b.text)
			d.carry(b.slot, caption, n)
		}
	}
	d.recoverDirectives()
}

// carry files one line of an earlier summary, found under the heading of s.
func (d *draft) carry(s slot, line string, n news) {
	if request, found := strings.CutPrefix(line, latestRequest); found {
		d.latest = request
		return
	}
	if request, found := strings.CutPrefix(line, firstRequest); found && n.calledOff != "" && strings.HasPrefix(normal(request), n.calledOff) {
		line = firstRequest + calledOff + request
	}
	line, dated := strings.CutPrefix(line, stillOpen)
	own := false
	for opening, into := range ownLines {
		if strings.HasPrefix(line, opening) {
			s, own = into, true
		}
	}
	if s == directives && strings.HasPrefix(line, "“") {
		line = userDirective + line
	}
	switch {
	case s == next, s == task && prose.StartsWithAny(normal(line), "next:", "next action", "next step", "the next ", "blocke"):
		return // it is worked out afresh
	case own && n.subjects[subjectOf(line)], s == plan && n.replanned && !strings.HasPrefix(line, openRequest):
		return
	case strings.HasPrefix(line, unresolved) && n.passed[commandOf(line)]:
		return
	}
	if line = withoutEnded(s, line, own, n.ended); line == "" {
		return
	}
	if scopes[s] == Moment && s != current && (dated || !own || n.prompted) {
		line = stillOpen + line
	}
	s = d.template.place(s)
	d.earlier[s] = append(d.earlier[s], line)
}

// withoutEnded is what is left of a line once some facts have ended. A directive stays, and says so, as the templates ask.
func withoutEnded(s slot, line string, own bool, ended []ending) string {
	if s == prompts || s == failures || s == attempts || strings.HasPrefix(line, firstRequest) || len(ended) == 0 {
		return line // these tell what happened, not what holds
	}
	text := normal(line)
	at := slices.IndexFunc(ended, func(f ending) bool {
		const telling = 25 // fewer bytes could stand in any line
		related := (f.slot == directives) == (s == directives) && (len(f.words) >= telling || f.slot == s)
		return f.line == line || related && f.words != "" && strings.Contains(text, f.words)
	})
	switch {
	case at < 0:
		return line
	case s == directives:
		return strings.TrimSuffix(line, withdrawn) + withdrawn
	case own:
		return ""
	}
	return without(line, ended)
}

// recoverDirectives reads the user's messages as a model's summary lists them, where it kept no list of directives.
func (d *draft) recoverDirectives() {
	if len(d.earlier[directives]) > 0 || !d.template.Accumulates() {
		return
	}
	var messages []*transcript.Item
	for _, line := range d.earlier[prompts] {
		if !strings.HasPrefix(line, userMessage) {
			messages = append(messages, &transcript.Item{ID: len(messages), Kind: transcript.User, Text: wordingOf(line)})
		}
	}
	for _, f := range facts.NewIndex(messages, "").Held(len(messages), view.DirectiveFact, view.CorrectionFact) {
		if !f.Doubtful {
			d.earlier[directives] = append(d.earlier[directives], "“"+f.Text+"”"+fromSummary)
		}
	}
}

func isFraming(line string) bool {
	switch line {
	case "", "---", "(none)", "None", "None.", "Summary:", leftToAModel, StandInNotice, claudeOpening, CodexPrefix:
		return true
	}
	return prose.StartsWithAny(line, reference.TranscriptOpening, "Computed from the whole session.") || strings.HasSuffix(line, leftOut)
}
