package facts

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"carryover/core/internal/facts/directive"
	"carryover/core/internal/notes"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/pattern"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// The weights of a goal, by where it comes from.
const (
	StatedGoal     = 1.0 // the user set it as the thread's goal
	PlannedGoal    = 0.6 // it is the title of an accepted plan, or a summary names it
	OpeningRequest = 0.2 // it is only the request with which the task began, and may have been answered long ago
)

const longestGoal = 600

type goal struct {
	pending
	weak   bool // the request said so little that the next one takes its place
	worked bool // files have been changed
}

func readGoal(x *exchange) func() {
	g := goal{pending: pending{exchange: x, kind: view.GoalFact}}
	return func() {
		g.age()
		g.worked = g.worked || x.edited
		objective, told := threadGoal(x)
		switch stated := g.weight() == StatedGoal; {
		case x.isNotes:
			g.readNotes()
		case told && objective != "":
			g.set(Fact{Author: User, Text: clip.Line(objective, 4000), Quote: objective, Weight: StatedGoal})
		case told && g.weight() > OpeningRequest, x.calledOff && !stated:
			g.endAll()
		case x.planDone && g.weight() == PlannedGoal:
			g.entries[0].faded = cmp.Or(g.entries[0].faded, x.item)
		case !stated:
			g.infer()
		}
	}
}

// readNotes lets an opening request stand where the notes name no goal, as those of version 1 do not.
func (g *goal) readNotes() {
	if g.weight() > OpeningRequest {
		g.endAbridged()
	}
	for _, text := range g.noted(notes.Briefing, notes.Began) {
		g.set(Fact{Author: User, Text: text, Quote: text, Weight: OpeningRequest})
	}
	for _, text := range g.noted(notes.Briefing, notes.Goal) {
		g.set(Fact{Author: User, Text: text, Quote: text, Weight: PlannedGoal})
	}
}

func (g *goal) weight() float64 {
	if len(g.entries) == 0 {
		return 0
	}
	return g.entries[len(g.entries)-1].Weight
}

func (g *goal) set(f Fact) {
	g.endIf(func(e *entry) bool { return e.Text != f.Text || e.Weight != f.Weight || e.Sources[0].ID > g.item.ID })
	g.add(g.item, f, forever)
	g.weak = false
}

var (
	goalContext = pattern.New(`(?s)^\s*<(?:goal_context|codex_internal_context source="goal")>.*?objective>(.*?)</\w*objective>`)
	unescapeXML = strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&")
	clearsGoal  = []string{"clear", "stop", "off", "reset", "none", "cancel", "pause"}
)

// threadGoal reads what an item tells of the goal that Codex or Claude Code keeps for a thread. An empty objective is its end.
func threadGoal(x *exchange) (objective string, told bool) {
	switch item := x.item; {
	case item.Goal != nil && !item.Carried:
		return *item.Goal, true
	case item.Kind == transcript.Injected && strings.Contains(clip.Head(item.Text, 100), "goal"):
		if match := goalContext.Groups(item.Text); match != nil {
			return strings.TrimSpace(unescapeXML.Replace(match[1])), true
		}
	case item.Kind == transcript.User && !item.Carried:
		objective, told = strings.CutPrefix(prose.Typed(item.Text), "/goal ")
		if slices.Contains(clearsGoal, strings.ToLower(objective)) {
			return "", true
		}
		return objective, told && objective != "resume" && objective != "edit"
	case item.Kind == transcript.Result && (item.Tool.Name == "create_goal" || item.Tool.Name == "update_goal"):
		recorded := gjson.Get(item.Text, "goal")
		if recorded.Get("status").Str == "complete" {
			return "", true
		}
		objective = recorded.Get("objective").Str
		return objective, objective != ""
	}
	return "", false
}

// infer takes the goal from an accepted plan, a summary, or the request that starts a task.
func (g *goal) infer() {
	const fewestWords, fewestTerms = 3, 2
	g.weak = g.weak && len(g.entries) > 0
	vacant := len(g.entries) == 0 || g.weak
	for _, f := range g.stated[g.item] {
		if f.Kind == view.AgreedFact {
			g.set(Fact{Author: User, Text: planRequest + f.Text, Quote: f.Text, Weight: PlannedGoal})
			return
		}
	}
	switch {
	case g.item.Kind == transcript.Summary && vacant:
		if words := summaryGoal(g.item.Text); words != "" {
			g.set(Fact{Author: Agent, Text: clip.Line(words, longestGoal), Quote: words, Weight: PlannedGoal})
		}
	case g.asks && len(g.entries) > 0 && slices.ContainsFunc(g.stated[g.item], func(f *Fact) bool { return isRule(f) && f.Quote == g.typed }):
		g.weak = false // the user lays down rules for the task, so it was one
	case g.asks && g.item.Kind != transcript.Result && (vacant || g.startsTask()):
		quote := clip.Head(g.typed, longestGoal)
		terms := len(prose.TermsOf(g.typed))
		saysWhat := terms >= fewestWords || len(prose.Words(quote)) >= fewestWords || len(slices.Collect(prose.Names(quote))) > 0
		if g.item.Kind == transcript.Injected || saysWhat && (terms >= fewestTerms || len(g.entries) == 0 && (terms > 0 || g.number == 1)) {
			g.set(Fact{Author: User, Text: g.opening(), Quote: quote, Weight: OpeningRequest})
			g.weak = terms < fewestTerms && g.item.Kind != transcript.Injected
		}
	case g.weak && (g.edited && len(g.replies) > 0 || g.called && g.entries[0].number == g.number):
		g.weak = len(g.entries[0].terms) == 0 // work came of it, so it stands if it says anything
	case g.closer != nil && g.number == 1 && !g.called && g.weight() == OpeningRequest && len(g.typed) < 60 && len(g.report.Text) < 200:
		chats := prose.HasQuestion(g.typed) || len(g.report.Asks) > 0
		g.weak = (g.weak || chats) && !slices.ContainsFunc(g.stated[g.entries[0].Sources[0]], isRule) // small talk
	}
}

func isRule(f *Fact) bool { return f.Kind == view.DirectiveFact && !f.Doubtful }

// opening is the request without a long paste, and without the rules that follow it, which may end before it does.
func (g *goal) opening() string {
	if g.item.Kind != transcript.User || len(g.replies) > 0 {
		return g.requestText()
	}
	text := g.typed
	if said := typedSentences(text); len(text) > longestGoal && len(said) > 0 && len(directive.Pasted(text)) > 0 {
		text = strings.Join(said, " … ")
	}
	text = clip.Head(text, 2*longestGoal)
	for _, f := range g.stated[g.item] {
		if isRule(f) && !strings.HasPrefix(text, f.Quote) {
			text = strings.Replace(strings.Replace(text, "- "+f.Quote, "", 1), f.Quote, "", 1)
		}
	}
	return clip.Line(text, longestGoal)
}

var newTask = pattern.New(`(?:^|[.!,] )(?:(?:new|next|different) (?:task|topic|goal)|change of plans?)(?: ?[:.,—-])`,
	" task", " topic", " goal", " plan")

// startsTask reports whether a request says that it does, or is on another subject after finished work. That takes
// a long brief, unless all that went before was a question.
func (g *goal) startsTask() bool {
	const related = 0.25
	if newTask.In(strings.ToLower(clip.Head(g.typed, 80))) {
		return true
	}
	fewestTerms := 24
	if !g.worked && prose.IsQuestion(g.entries[0].Quote) && g.answered != nil && len(g.answered.Text) < longestGoal {
		fewestTerms = 3
	}
	if g.answered == nil || len(g.replies) > 0 || len(g.answered.Asks) > 0 && !g.answered.Offer || g.plansLeft() {
		return false
	}
	if first, _ := utf8.DecodeRuneInString(g.typed); !unicode.IsLetter(first) { // it opens with a quotation
		return false
	}
	said := typedSentences(g.typed)
	terms := prose.TermsOf(strings.Join(said, "\n"))
	if len(terms) < fewestTerms || len(directive.Pasted(g.typed)) > 0 || slices.ContainsFunc(said, prose.IsQuestion) {
		return false
	}
	return terms.Share(prose.TermsOf(g.entries[0].Quote+"\n"+g.answered.Text)) < related
}

var goalSection = pattern.New(`(?ims)^[#\d. *]*(?:primary request(?: and intent)?|(?:current |overall )?(?:goal|objective)s?|` +
	`task overview|<overall_goal>)[*: ]*(?::[* ]*|$)\s*(.+?)(?:\n#|\n\n[\d*]|</overall_goal>|\z)`)

// summaryGoal is the start of the section in which a summary says what the session is for.
func summaryGoal(text string) string {
	match := goalSection.Groups(clip.Head(text, 20_000))
	if match == nil || strings.HasPrefix(match[1], "#") || strings.Contains(clip.Head(match[1], 12), "(none") {
		return ""
	}
	return clip.Head(strings.TrimLeft(strings.TrimSpace(match[1]), "- "), longestGoal)
}
