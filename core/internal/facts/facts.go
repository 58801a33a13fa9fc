// Package facts takes from a conversation, with no model, what its next reader
// would need. Every function reads only what it is given, so the items up to a
// cut give the facts of that past and no more.
package facts

import (
	"math"
	"slices"
	"sort"
	"strings"

	"carryover/core/internal/facts/directive"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Fact is one thing to remember, for as long as it matters.
type Fact struct {
	Kind    view.FactKind
	Text    string             // for people to read
	Quote   string             // the words that a text must have to hold it
	Sources []*transcript.Item // every item that states it, in order
	// Until is the id of the item that settles it: that closes a plan item, answers
	// a question or fixes a failure. It is Open if none does.
	Until int
}

// Open is the Until of a fact that nothing settles.
const Open = math.MaxInt

// Matters reports whether the fact is known and unsettled after so many items.
func (f *Fact) Matters(items int) bool { return f.Sources[0].ID < items && items <= f.Until }

// Before lists the sources among the first so many items.
func (f *Fact) Before(items int) []*transcript.Item {
	return f.Sources[:sort.Search(len(f.Sources), func(i int) bool { return f.Sources[i].ID >= items })]
}

// Source is the last to state the fact among the first so many items, of which
// there must be one. A copy that a compaction made counts only if it is the first.
func (f *Fact) Source(items int) *transcript.Item {
	for _, item := range slices.Backward(f.Before(items)) {
		if !item.Carried {
			return item
		}
	}
	return f.Sources[0]
}

// Of lists the facts of a transcript's first items, in the order in which they
// arise, settled ones included. Paths are shown relative to directory. The names
// that are used again depend on a cut: see [Usage].
func Of(items []*transcript.Item, directory string) []*Fact {
	c := collector{
		directory: directory,
		open:      map[key]*Fact{},
		planner:   newPlanner(),
		stated:    map[*transcript.Item]int{},
		failed:    map[*transcript.Tool]bool{},
	}
	for _, item := range items {
		if item.Failed {
			c.failed[item.Tool] = true
		}
	}
	for i, item := range items {
		switch {
		case item.IsPrompt():
			c.prompt(item)
		case item.Topic == transcript.Rules:
			c.rules(item)
		case item.Kind == transcript.Assistant:
			if c.reply(item); endsTurn(items[i+1:]) {
				c.settleQuestions(item, &c.userAsked)
			}
		case item.Kind == transcript.Call:
			c.files(item)
			c.settleQuestions(item, &c.agentAsked) // it went on without an answer
		case item.Kind == transcript.Result && item.Tool.Class == transcript.ShellTool:
			c.command(item)
		}
		c.plan(item)
	}
	c.tellFilesApart()
	return c.facts
}

// endsTurn reports whether the agent has no more to do for its prompt, given what follows a message of its own.
func endsTurn(rest []*transcript.Item) bool {
	next := slices.IndexFunc(rest, func(item *transcript.Item) bool { return item.FromModel() || item.IsPrompt() })
	return next < 0 || rest[next].IsPrompt()
}

// key is what makes two statements one fact.
type key struct {
	kind    view.FactKind
	subject string
}

type collector struct {
	facts     []*Fact
	open      map[key]*Fact
	directory string
	planner   *planner
	stated    map[*transcript.Item]int
	failed    map[*transcript.Tool]bool

	userAsked, agentAsked []key
}

// mostPerItem bounds the facts and the names of one item, as each is looked for in its text.
const mostPerItem = 1000

// state notes that an item states a fact. Other words on the same subject replace it.
func (c *collector) state(item *transcript.Item, k key, text, quote string) {
	if c.stated[item]++; c.stated[item] > mostPerItem {
		return
	}
	if known := c.open[k]; known != nil && known.Quote == quote {
		if known.Sources[len(known.Sources)-1].ID < item.ID {
			known.Sources = append(known.Sources, item)
		}
		return
	}
	c.settle(item, k)
	c.open[k] = &Fact{Kind: k.kind, Text: text, Quote: quote, Sources: []*transcript.Item{item}, Until: Open}
	c.facts = append(c.facts, c.open[k])
}

func (c *collector) say(item *transcript.Item, kind view.FactKind, words string) key {
	c.state(item, key{kind, words}, words, words)
	return key{kind, words}
}

func (c *collector) settle(item *transcript.Item, k key) {
	if known := c.open[k]; known != nil {
		known.Until = item.ID
		delete(c.open, k)
	}
}

func (c *collector) settleQuestions(item *transcript.Item, asked *[]key) {
	for _, k := range *asked {
		c.settle(item, k)
	}
	*asked = nil
}

func (c *collector) prompt(item *transcript.Item) {
	said := map[string]bool{}
	for _, span := range directive.Find(item.Text) {
		kind := view.DirectiveFact
		if span.Correction {
			kind = view.CorrectionFact
		}
		said[c.say(item, kind, span.In(item.Text)).subject] = true
	}
	if item.Carried || item.Kind != transcript.User {
		return
	}
	c.settleQuestions(item, &c.userAsked)
	c.settleQuestions(item, &c.agentAsked)
	for _, question := range closingQuestions(prose.Typed(item.Text)) {
		if !said[question] {
			c.userAsked = append(c.userAsked, c.say(item, view.QuestionFact, question))
		}
	}
}

func (c *collector) reply(item *transcript.Item) {
	for _, sentence := range prose.Sentences(clip.Head(item.Text, 6000)) {
		switch {
		case len(sentence) > longestSentence:
		case isDoubt(sentence):
			c.say(item, view.QuestionFact, sentence)
		case IsDecision(sentence):
			c.say(item, view.DecisionFact, sentence)
		}
	}
	for _, question := range closingQuestions(item.Text) {
		c.agentAsked = append(c.agentAsked, c.say(item, view.QuestionFact, question))
	}
}

// rules makes one fact of a whole file of project rules, as agents put it back whole or not at all.
func (c *collector) rules(item *transcript.Item) {
	if opening := clip.Line(item.Text, 80); opening != "" {
		c.state(item, key{view.RulesFact, item.Label + opening}, item.Label+": "+clip.Line(item.Text, 200), item.Text)
	}
}

func (c *collector) command(result *transcript.Item) {
	e, k := transcript.Entry{Item: result, Text: result.Text}, key{view.FailureFact, result.Tool.Target}
	switch {
	case !HasOutcome(e) || k.subject == "":
	case !HasFailed(e):
		c.settle(result, k)
	default:
		if line, _ := ErrorOf(result.Text); line != "" && !isRejection(clip.Head(result.Text, 200)) {
			quote := line
			if at := strings.LastIndexByte(line, ' '); at > 0 && strings.HasSuffix(line, "…") {
				quote = line[:at]
			}
			c.state(result, k, "`"+clip.Line(k.subject, 140)+"` → "+line, quote)
		}
	}
}

func (c *collector) plan(item *transcript.Item) {
	old, fresh := c.planner.follow(transcript.Entry{Item: item, Text: item.Text})
	if len(old)+len(fresh) == 0 {
		return
	}
	stillOpen := map[string]bool{}
	for _, p := range fresh {
		if p.Open() && p.Text != "" {
			stillOpen[c.say(p.Call, view.PlanFact, p.Text).subject] = true
		}
	}
	for _, p := range old {
		if !stillOpen[p.Text] {
			c.settle(item, key{view.PlanFact, p.Text})
		}
	}
}
