package facts

import (
	"slices"
	"strings"

	"carryover/core/internal/facts/directive"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// withdrawal is a sentence of the user's that may take something back.
type withdrawal struct {
	directive.Withdrawal
	item *transcript.Item
	text string
}

// withdraw ends the rules that a prompt takes back, and lists the sentences that did nothing else.
func (r *instructions) withdraw(item *transcript.Item, typed string, withdrawals []directive.Withdrawal) (spent []prose.Span) {
	for _, w := range withdrawals {
		ended := r.endedBy(w)
		if w.NamesOne() && len(ended) > 1 {
			w.Unclear, ended = true, nil
		}
		r.withdrawals = append(r.withdrawals, withdrawal{w, item, w.In(typed)})
		for _, f := range ended {
			r.end(item, keyOf(f))
			r.withdrawn[f.Quote] = true
			r.keepOthers(item, f, w)
		}
		if len(ended) > 0 && w.OnlyEnds() {
			spent = append(spent, w.Span)
		}
	}
	return spent
}

// keepOthers lets the other demands of a sentence go on, when one of them has ended it.
func (r *instructions) keepOthers(item *transcript.Item, f *Fact, w directive.Withdrawal) {
	if w.Back || w.Ends(directive.StanceOf(f.Quote)) {
		return
	}
	for _, span := range directive.Demands(f.Quote) {
		if demand := span.In(f.Quote); directive.IsOrder(demand) && !w.Ends(directive.StanceOf(demand)) {
			rest := *f
			rest.Text, rest.Quote, rest.Until, rest.from = strings.Join(strings.Fields(demand), " "), demand, Open, item.ID
			if rest.Sources = slices.Clone(f.Sources); r.open[keyOf(&rest)] == nil {
				r.add(keyOf(&rest), &rest)
			}
		}
	}
}

func (r *instructions) endedBy(w directive.Withdrawal) []*Fact {
	if last := r.turn(1).Prompt; w.Back {
		if last == nil || len(directive.Typed(last.Text)) > 1 { // "that" may be any of its sentences
			return nil
		}
		return slices.DeleteFunc(slices.Clone(r.stated[last]), func(f *Fact) bool { return f.Kind != view.DirectiveFact || f.Until != Open })
	}
	latest := 1000 // of each kind, which bounds the time
	if w.OnlyTells() {
		latest = 20
	}
	var ended []*Fact
	for _, kind := range []view.FactKind{view.DirectiveFact, view.CorrectionFact} {
		for _, f := range r.byKind[kind][max(0, len(r.byKind[kind])-latest):] {
			if f.Until != Open || f.Weight < Possible && !f.Lasting || w.All && f.Doubtful && !directive.IsOrder(f.Quote) {
				continue
			}
			if r.stances[f] == nil {
				r.stances[f] = stancesOf(f.Quote)
			}
			if slices.ContainsFunc(r.stances[f], w.Ends) {
				ended = append(ended, f)
			}
		}
	}
	return ended
}

// stancesOf reads a rule whole and, if all that it demands can stand apart, each of those too.
func stancesOf(rule string) []directive.Stance {
	stances, demands := []directive.Stance{directive.StanceOf(rule)}, directive.Demands(rule)
	if len(demands) < 2 {
		return stances
	}
	for i, span := range demands {
		if demand := span.In(rule); directive.IsOrder(demand) {
			stances = append(stances, directive.StanceOf(demand))
		} else if i > 0 || !directive.IsRequest(demand) { // it would be lost with the rule
			return stances[:1]
		}
	}
	return stances
}

// after lists the latest withdrawals that follow a fact's last statement, among the first so many items.
func (x *Index) after(f *Fact, items int) []withdrawal {
	const latest = 200 // which bounds the time
	at := func(id int) int {
		at, _ := slices.BinarySearchFunc(x.withdrawals, id, func(w withdrawal, id int) int { return w.item.ID - id })
		return at
	}
	to := at(items)
	return x.withdrawals[min(to, max(to-latest, at(f.Source(items).ID+1))):to]
}

// WithoutWithdrawn is the text of a goal, a request, a plan or an answer, less the rules in it that the user has since taken back.
func (x *Index) WithoutWithdrawn(f *Fact, text string, items int) string {
	if later := x.after(f, items); len(later) > 0 {
		demands := directive.Demands(text)
		for i, span := range slices.Backward(demands) {
			stance := directive.StanceOf(span.In(text))
			if !directive.IsOrder(span.In(text)) || !slices.ContainsFunc(later, func(w withdrawal) bool { return w.Ends(stance) }) {
				continue
			}
			if i > 0 && !strings.Contains(text[demands[i-1].End:span.Start], "\n") {
				span.Start = demands[i-1].End
			}
			text = text[:span.Start] + text[span.End:]
		}
	}
	for _, rule := range x.stated[f.Sources[0]] {
		if rule.IsInstruction() && rule.Until < items {
			text = strings.Replace(text, rule.Text, "", 1)
		}
	}
	return text
}

// Challenge is the user's latest sentence that goes against an instruction or an answer without clearly ending it, or empty.
func (x *Index) Challenge(f *Fact, items int) string {
	later := x.after(f, items)
	if len(later) == 0 || !f.IsInstruction() && f.Kind != view.AnswerFact {
		return ""
	}
	stance := directive.StanceOf(f.Quote)
	for _, w := range slices.Backward(later) {
		if w.item.ID != f.from && w.Challenges(stance) {
			return w.text
		}
	}
	return ""
}
