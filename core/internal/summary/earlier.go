package summary

import (
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/notes"
	"carryover/core/internal/reference"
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

// readEarlier carries over the latest summary among the seen entries, less what has ended since.
func (d *draft) readEarlier(known []*facts.Fact) {
	at := -1
	for i, e := range d.Seen {
		switch e.Item.Kind {
		case transcript.Summary:
			at = i
		case transcript.Opaque:
			d.add(background, "Work before this was in an encrypted summary, which could not be read.")
		default:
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
