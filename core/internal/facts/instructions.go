package facts

import (
	"slices"
	"strings"
	"sync"

	"carryover/core/internal/facts/directive"
	"carryover/core/internal/notes"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/pattern"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// The least weights of a doubtful instruction that is likely to stand, and of one that may. A lighter one is background.
const (
	Likely   = directive.Likely
	Possible = directive.Possible
)

// instructions is the reader of directives and corrections.
type instructions struct {
	*builder
	prompts   directive.Reader
	series    map[string]*series
	stances   map[*Fact][]directive.Stance
	withdrawn map[string]bool // by quote, so that a compaction's copy does not bring one back
	said      map[string]bool // by opening
	refused   bool            // a call, and the user has yet to say why
	waiting   []*Fact         // the doubtful ones of the latest prompt, until the agent has shown how it took them
	asides    []*aside        // the latest, oldest first
}

func readInstructions(b *builder) reader {
	r := &instructions{
		builder: b, series: map[string]*series{}, stances: map[*Fact][]directive.Stance{},
		withdrawn: map[string]bool{}, said: map[string]bool{},
	}
	return func(item *transcript.Item) {
		r.settleAsides(item)
		switch {
		case item.IsPrompt():
			if r.waiting = nil; !strings.HasPrefix(prose.Typed(item.Text), "/goal ") { // whose words hold only as long as the goal
				r.read(item, item.Text)
			}
		case item.Kind == transcript.Summary && !notes.Are(item):
			r.readSummary(item)
		case item.Kind == transcript.Call:
			r.noteWork(item)
		case item.Kind == transcript.Assistant && len(r.waiting) > 0:
			r.noteReply(item)
		default:
			typed, refused := Refused(item)
			if r.refused = r.refused || refused; typed != "" {
				r.read(item, typed)
			}
		}
		r.refused = r.refused && !item.FromModel()
	}
}

func (r *instructions) read(item *transcript.Item, typed string) {
	candidates, withdrawals := r.prompts.Read(typed, r.refused)
	r.refused = false
	var spent []prose.Span
	if !item.Carried {
		spent = r.withdraw(item, typed, withdrawals)
		r.takeBackAsides(item, typed, slices.ContainsFunc(withdrawals, directive.Withdrawal.OnlyEnds))
	}
	reply := sync.OnceValue(r.answeredReply)
	for _, c := range candidates {
		quote := c.In(typed)
		if item.Carried && (c.Leans || r.withdrawn[quote]) || slices.Contains(spent, c.Span) {
			continue
		}
		f := Fact{
			Kind: view.DirectiveFact, Author: User, Text: strings.Join(strings.Fields(quote), " "), Quote: quote,
			Weight: c.Weight, Doubtful: c.Weight < directive.Sure, Lasting: c.Lasting,
		}
		if r.said[openingOf(quote)] = true; r.quotesAgent(quote, reply) {
			f.Weight, f.Doubtful, f.Lasting, c.Aside = min(f.Weight, Possible), true, false, false
		}
		if c.Correction {
			f.Kind = view.CorrectionFact
		}
		if c.Leans {
			f.Text += r.lastAct(item)
		} else if !c.Opens && readOnly.In(quote) {
			f.Text += inRequest + clip.Line(typed, 60) + ")"
		}
		if k := keyOf(&f); r.open[k] != nil && r.open[k].Doubtful && !f.Doubtful {
			r.end(item, k)
		} else if r.open[k] != nil {
			f.Quote = r.open[k].Quote // however its lines are broken, it is one fact
		}
		if stated := r.open[r.state(item, f.Text, f)]; stated != nil && stated.Doubtful && !item.Carried {
			if r.observe(item, stated, c.Opens); c.Aside {
				r.noteAside(item, stated, typed)
			}
		}
	}
}

// These open what is added to an instruction that says too little alone.
const inRequest, afterCall, afterReply = " (in the request: ", " (after the agent's call: ", " (after the agent said: "

// OwnWords is the text of an instruction without what was added to it.
func OwnWords(text string) string {
	for _, added := range []string{inRequest, afterCall, afterReply} {
		text, _, _ = strings.Cut(text, added)
	}
	return text
}

// readOnly is a ban that is most often for one review, and that would stop all work if it stood alone.
var readOnly = pattern.New(`^(?i)(?:do not|don't) (?:edit|change|modify|make|write)(?: any)? ?(?:files|changes|code|edits|thing)\W*$`)

// quotesAgent reports whether a sentence, after any label, is from the reply that the prompt answers or is a point that the agent
// has left open, and so is what the prompt talks about. One that the user had said before is the user's.
func (r *instructions) quotesAgent(sentence string, reply func() string) bool {
	const shortest = 25
	if r.turn(1).Report() == nil || r.open[key{view.DirectiveFact, sentence}] != nil ||
		len(sentence) < shortest || len(r.stated[r.current]) > 20 {
		return false
	}
	if _, rest, labelled := strings.Cut(sentence, ": "); labelled && len(rest) >= shortest {
		sentence = rest
	}
	const recent = 50
	plain, points := prose.Plain(sentence), r.byKind[view.QuestionFact]
	isQuoted := func(f *Fact) bool { return f.Author == Agent && f.Until == Open && f.Quote == plain }
	return strings.Contains(reply(), plain) || slices.ContainsFunc(points[max(0, len(points)-recent):], isQuoted)
}

func (r *instructions) answeredReply() string {
	const longest = 20_000
	return prose.Plain(clip.Head(r.turn(1).Report().Text, longest))
}

var (
	userSection = pattern.New(`(?i)^[#\d. *]*(?:all |the )*user(?:'s)? (?:messages|instructions|constraints|preferences)\b.*\n` +
		`((?:\s*\n)?(?:(?:[ \t]+\S|[-*] ).*\n?)+)`)
	quotation = pattern.New(`"(.{12,})"`)
)

// userSections tries the expression only at a line that may start one, as it is slow over a whole summary.
func userSections(summary string) (sections []string) {
	for summary != "" {
		start := strings.ToLower(clip.Head(strings.TrimLeft(summary, "#0123456789. *"), len("user")))
		var match []string
		if start == "user" || start == "all " || start == "the " {
			match = userSection.Groups(summary)
		}
		if match != nil {
			sections, summary = append(sections, match[1]), summary[len(match[0]):]
		} else {
			_, summary, _ = strings.Cut(summary, "\n")
		}
	}
	return sections
}

// readSummary notes the wishes that a summary quotes from messages which the transcript lacks. They are the agent's words, and too
// light to be handed on as the user's.
func (r *instructions) readSummary(item *transcript.Item) {
	var messages directive.Reader
	for _, section := range userSections(item.Text) {
		for _, quoted := range quotation.All(section, -1) {
			candidates, _ := messages.Read(quoted[1], false)
			for _, c := range candidates {
				quote := c.In(quoted[1])
				if opening := openingOf(quote); !r.said[opening] && !c.Leans && (c.Lasting || c.Weight >= directive.Sure) {
					r.said[opening] = true
					text := "As an earlier summary quoted it: " + quote
					r.state(item, text, Fact{Kind: view.DirectiveFact, Author: Agent, Text: text, Quote: quote, Doubtful: true, Lasting: true})
				}
			}
		}
	}
}

// openingOf tells a sentence from others, however a summary cuts it short.
func openingOf(sentence string) string {
	const enough = 4
	words := prose.Words(clip.Head(sentence, 200))
	return strings.Join(words[:min(len(words), enough)], " ")
}

// lastAct says what a "that" in the user's words points at.
func (r *instructions) lastAct(item *transcript.Item) string {
	const longest = 120
	act := r.calls[item.Tool]
	if replies := r.turn(1).Replies; act == nil && len(replies) > 0 {
		act = replies[len(replies)-1]
	}
	switch {
	case act == nil:
		return ""
	case act.Kind == transcript.Call:
		return afterCall + clip.Line(strings.TrimSpace(act.Tool.Name+" "+act.Tool.Target), longest) + ")"
	}
	return afterReply + clip.Line(prose.Plain(clip.Head(act.Text, 4*longest)), longest) + ")"
}
