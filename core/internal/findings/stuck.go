package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"carryover/core/internal/provider"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

const ownStrategy = "carryover"

var stuck = Check{
	Name: "stuck",
	Doc:  "A history that the provider has refused, with no reply since. It is always listed first.",
	Harm: view.Broken,
	Run: func(p *Pass) {
		if p.Stuck.Cause == "" {
			return
		}
		f := view.Finding{Priority: view.High, Title: "Stuck on " + string(p.Stuck.Cause)}
		faults, refusals := provider.Blame(p.Transcript, p.End()), p.refusalsLike(p.Stuck.Refusal)
		isSummary := func(f provider.Fault) bool { return f.Item.Kind == transcript.Opaque }
		const fromNotes = "It needs no summary request, and builds a state from your words, computed notes and the latest turns."
		huge, empty, cause := p.resultThatOverflows(), p.emptyReply(), ""
		switch {
		case p.Stuck.Cause == provider.TooLong && huge != nil:
			f.Positions = append(f.Positions, p.atItem(huge))
			cause = fmt.Sprintf("The cause is %s: about %s tokens, in a window of %s.",
				p.name(huge), view.Number(p.Tokens(huge)), view.Number(p.Window))
			p.remedy(&f, view.RepairStrategy, "It puts a pointer in the result's place, and keeps all the rest.")
		case p.Stuck.Cause == provider.TooLong || p.Stuck.Cause == provider.TooLarge && len(faults) == 0:
			size, so := p.estimator.Measure(p.Last).Total(), "and a request to summarise it is longer still"
			if size < p.Window/2 {
				so = "so the provider allows less than that, or the request held more than the file does"
			}
			cause = fmt.Sprintf("The history is about %s tokens, in a window of %s, %s.", view.Number(size), view.Number(p.Window), so)
			if p.Stuck.Compaction {
				f.Title = "Stuck on a compaction that fails"
			}
			p.remedy(&f, ownStrategy, fromNotes+" To keep every message and clear only the largest results, use the strategy repair.")
		case slices.ContainsFunc(faults, isSummary):
			cause = p.blame(&f, faults) + " That summary is all that the model had of the earlier work, which this file still holds."
			p.remedy(&f, ownStrategy, fromNotes)
		case p.Stuck.Cause == provider.Blank && len(faults) == 0 && empty >= 0:
			f.Positions = append(f.Positions, p.atRequest(empty))
			f.Positions[0].Label = "line " + strconv.Itoa(p.Requests[empty].Line)
			cause = "The cause is the reply at " + f.Positions[0].Label + ", which has no text and no call. Every request sends it again."
			p.remedy(&f, view.RepairStrategy, "It leaves that reply out, and keeps all the rest.")
		case p.Stuck.Cause == provider.Unknown || p.Stuck.Cause == provider.MissingReasoning || len(faults) == 0:
			cause = "Carryover cannot tell which item is at fault. "
			if len(faults) > 0 {
				cause = fmt.Sprintf("The likely cause is %s, at %s. ", faults[0], faults[0].Item.Place())
			}
			cause += p.justBefore(&f, refusals[0])
			p.remedy(&f, view.RepairStrategy, "It keeps every message, and writes them afresh, without stored ids, reasoning or unknown fields. "+
				"If that is refused too, use the strategy carryover, with --drop LINE for what came just before.")
		default:
			f.Title, cause = "Stuck on "+string(faults[0].Cause), p.blame(&f, faults)
			p.remedy(&f, view.RepairStrategy, "It "+faults[0].Remedy+", and keeps all the rest.")
		}
		f.Explanation = p.told(refusals, p.Stuck.Refusal) + " " + cause
		p.addRefusals(&f, refusals)
		p.Report(f)
	},
}

// resultThatOverflows is the largest result, if the context would have room to spare without it.
func (p *Pass) resultThatOverflows() *transcript.Item {
	size, largest := p.estimator.Measure(p.Last), -1
	for i, e := range p.Last {
		if e.Item.Kind == transcript.Result && (largest < 0 || size.Each[i] > size.Each[largest]) {
			largest = i
		}
	}
	if total := size.Total(); largest < 0 || 3*(total-size.Each[largest]) > 2*min(total, p.Window) {
		return nil
	}
	return p.Last[largest].Item
}

// emptyReply is the latest request since the last compaction whose reply has no text and no call, or -1.
func (p *Pass) emptyReply() int {
	said := map[int]bool{}
	for _, item := range p.Items {
		said[item.Request] = said[item.Request] || item.Kind == transcript.Assistant || item.Kind == transcript.Call
	}
	for i := len(p.Requests) - 1; i >= 0 && p.Requests[i].Sent.Compactions == len(p.Compactions); i-- {
		if !said[i] {
			return i
		}
	}
	return -1
}

// refusalsLike lists the unanswered errors of the same kind as one of them.
func (p *Pass) refusalsLike(r transcript.Refusal) []transcript.Refusal {
	cause, outside := provider.Classify(r.Text)
	return slices.DeleteFunc(slices.Clone(provider.Unanswered(p.Transcript, p.End())), func(other transcript.Refusal) bool {
		c, o := provider.Classify(other.Text)
		return c != cause || o != outside
	})
}

// addRefusals gives a finding the places of its errors, or only the first if it has items to point to.
func (p *Pass) addRefusals(f *view.Finding, refusals []transcript.Refusal) {
	if len(f.Positions) > 0 {
		first := p.atRefusal(refusals[0])
		first.Label += " (the error)"
		f.Positions = append(f.Positions, first)
		return
	}
	for _, r := range refusals {
		f.Positions = append(f.Positions, p.atRefusal(r))
	}
}

// told says what failed, where, and in which words.
func (p *Pass) told(refusals []transcript.Refusal, quoted transcript.Refusal) string {
	var places []string
	for _, r := range refusals {
		places = append(places, r.Place())
	}
	what := view.Plural(len(refusals), "request") + " failed"
	if !slices.ContainsFunc(refusals, func(r transcript.Refusal) bool { return !r.Compaction }) {
		what = view.Plural(len(refusals), "compaction") + " failed"
		if at := quoted.Items - 1; at >= 0 && strings.Contains(clip.Head(p.Items[at].Text, 40), "/compact") {
			what = "/compact failed " + view.Plural(len(refusals), "time")
		}
	}
	return fmt.Sprintf("%s (%s): “%s”", what, listed(places), provider.Words(quoted.Text))
}

// blame adds the positions of the faults, and names them.
func (p *Pass) blame(f *view.Finding, faults []provider.Fault) string {
	var names []string
	for _, fault := range faults {
		if p.addPlace(f, fault.Item) {
			names = append(names, p.name(fault.Item))
		} else if fault.Item.Kind == transcript.Media {
			names[len(names)-1] = "the " + noun(fault.Item.Attachment) + "s at " + fault.Item.Place()
		}
	}
	cause := "The cause is in " + listed(names)
	if detail := faults[0].Detail; detail != "" {
		cause += ": " + detail
	}
	return cause + ". Every request sends it again."
}

// addPlace adds an item's position, unless the last one is on the same line.
func (p *Pass) addPlace(f *view.Finding, item *transcript.Item) (added bool) {
	if n := len(f.Positions); n > 0 && f.Positions[n-1].Label == item.Place() {
		return false
	}
	f.Positions = append(f.Positions, p.atItem(item))
	return true
}

// justBefore adds the positions of what was new in a failed request, and names it.
func (p *Pass) justBefore(f *view.Finding, r transcript.Refusal) string {
	const most = 4
	context := slices.DeleteFunc(slices.Clone(p.Last), func(e transcript.Entry) bool {
		return e.Item.ID >= r.Items || e.Item.Kind == transcript.Injected || e.Item.Kind == transcript.System
	})
	fresh := provider.Fresh(context)
	var names []string
	for _, e := range fresh[max(0, len(fresh)-most):] {
		names = append(names, p.name(e.Item))
		p.addPlace(f, e.Item)
	}
	if len(names) == 0 {
		return "No message came before the error."
	}
	return "Just before the error came " + listed(names) + "."
}

// name describes an item, with its place.
func (p *Pass) name(item *transcript.Item) string {
	what := "the " + cmp.Or(item.Label, "message")
	switch item.Kind {
	case transcript.User:
		if what = "your prompt"; strings.TrimSpace(item.Text) != "" {
			what += " “" + p.shorten(item.Text) + "”"
		}
	case transcript.Assistant:
		what = "the reply"
	case transcript.Thinking:
		what = "the reasoning"
	case transcript.Summary:
		what = "the summary"
	case transcript.Call:
		what = "the call " + strings.TrimSpace(clip.Line(item.Tool.CallID, 60)+" of "+p.describe(item.Tool))
	case transcript.Result:
		if what = "the result of " + p.describe(item.Tool); item.Tool.Name == "unknown" {
			what = "the result for " + clip.Line(item.Tool.CallID, 60) // no call says which tool it was
		}
	case transcript.Media:
		if what = "the " + noun(item.Attachment); item.Tool != nil {
			what += " from " + p.describe(item.Tool)
		}
	}
	return what + " at " + item.Place()
}

func noun(a *transcript.Attachment) string {
	switch {
	case strings.HasPrefix(a.Type, "image"):
		return "image"
	case a.Type == "application/pdf":
		return "PDF"
	}
	return "attachment"
}

// listed joins the first few of some phrases.
func listed(phrases []string) string {
	const most = 4
	if more := len(phrases) - most; more > 0 {
		phrases = append(phrases[:most:most], view.Number(more)+" more")
	}
	if last := len(phrases) - 1; last > 0 {
		return strings.Join(phrases[:last], ", ") + " and " + phrases[last]
	}
	return strings.Join(phrases, "")
}

// remedy sends a finding to a strategy, with the command that gives the transcript's own agent a new session.
func (p *Pass) remedy(f *view.Finding, strategy, does string) {
	command := "carryover compact --strategy " + strategy
	switch {
	case p.Agent == "Claude Code" || p.Agent == "Codex" || p.Agent == "opencode":
		command += " --to " + strings.ToLower(strings.ReplaceAll(p.Agent, " ", "-"))
	case p.Format == "anthropic" || p.Format == "openai":
		command += " --to " + p.Format
	}
	f.Strategy, f.Fix = strategy, fmt.Sprintf("Resume from the strategy %s: `%s -o . FILE`. %s", strategy, command, does)
}
