// Package report takes apart the message with which an agent closes a turn: what it asks, what it lists and what it leaves open.
package report

import (
	"slices"
	"strings"
	"sync"

	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/markdown"
	"carryover/core/internal/text/pattern"
	"carryover/core/internal/text/prose"
)

// Report is a closing message.
type Report struct {
	Text  string
	Lists []*List
	// Asks is the questions with which it ends, or else its offer. Lead is the sentence before them.
	Asks  []string
	Lead  string
	Offer bool // it has no question mark

	// Terms is those of its text.
	Terms func() prose.Terms

	sentences []string // those outside its lists
}

// List is the items under one heading or lead-in.
type List struct {
	Heading string // the line above it
	Section string // the last heading with a "#"
	Items   []Item
	parent  string // the heading of which Section is a part
	end     int    // the bytes of prose that follow it
	titled  bool   // its items are bold lines or headings, with bodies of their own
}

// Item is an entry of a list.
type Item struct {
	Label string // its number or its letter in lower case; empty for a bullet
	Text  string // its first line, without markup
}

// Title is the item's first sentence.
func (i Item) Title() string {
	if said := prose.Sentences(i.Text); len(said) > 0 && len(said[0]) >= 20 {
		return said[0]
	}
	return i.Text
}

var (
	labelled = pattern.New(`^(?:#+ |[-*] )?(?:(\d{1,2})(?:[.):] |[、）．])|\(?([A-Fa-f])(?:\) |\. |[:：、）])|` +
		`(?:\p{Lu}\p{Ll}{3,11} |\p{Han}{2} ?)([A-F1-9])(?:[:：]|[.)] | [-–—]|$))\s*`)
	webLink = pattern.New(`\[([^\]]+)\]\(http[^)]*\)`, "](http")
)

// Parse reads a message. Of a very long one it reads the start and the end.
func Parse(text string) *Report {
	const head, tail = 12_000, 3000
	if len(text) > 4*(head+tail) {
		text = clip.Head(text, head) + "\n\n" + clip.Tail(text, tail)
	}
	r := &Report{Text: text, Terms: sync.OnceValue(func() prose.Terms { return prose.TermsOf(text) })}
	r.readLists()
	r.readAsks()
	return r
}

func (r *Report) readLists() {
	var list *List
	var above, section string
	var outline []string // the headings that are open, by level
	var outside strings.Builder
	fenced := false
	for raw := range strings.Lines(r.Text) {
		line := strings.TrimSpace(prose.Plain(raw))
		if markdown.IsFence(line) {
			fenced = !fenced
		}
		if fenced || markdown.IsFence(line) || line == "" || line == "---" || line[0] == '|' || list != nil && strings.HasPrefix(raw, "  ") {
			continue
		}
		item, listed := cutItem(line)
		numbered := list != nil && list.Items[0].Label != ""
		switch {
		case listed && numbered && item.Label == "" && (list.end == 0 || list.titled): // a detail of the item above
		case listed:
			if list == nil || !list.takes(item) {
				list = &List{Heading: above, Section: section, titled: prose.StartsWithAny(raw, "**", "#")}
				if len(outline) > 1 {
					list.parent = outline[len(outline)-2]
				}
				r.Lists = append(r.Lists, list)
			}
			list.Items, list.end, above = append(list.Items, item), 0, ""
		default:
			if above = prose.Unmarked(line); line[0] == '#' {
				section, list = webLink.Replace(above, "$1"), nil
				level := min(len(line)-len(strings.TrimLeft(line, "#")), 6)
				outline = append(outline, make([]string, level)...)[:level]
				outline[level-1] = section
			} else {
				outside.WriteString(line + "\n")
			}
			if n := len(r.Lists); n > 0 {
				r.Lists[n-1].end += len(line)
			}
		}
	}
	r.sentences = prose.Sentences(outside.String())
}

// takes reports whether an item goes on with the list. Prose may stand between numbered items.
func (l *List) takes(item Item) bool {
	if first := l.Items[0].Label; first == "" || item.Label == "" {
		return first == item.Label && l.end == 0
	}
	last := l.Items[len(l.Items)-1].Label
	return len(item.Label) > len(last) || len(item.Label) == len(last) && item.Label > last && (item.Label < "a") == (last < "a")
}

func cutItem(line string) (item Item, listed bool) {
	if match := labelled.Groups(clip.Head(line, 40)); match != nil && len(match[0]) < len(line) {
		return Item{strings.ToLower(match[1] + match[2] + match[3]), strings.TrimSpace(line[len(match[0]):])}, true
	}
	if mark, text, _ := strings.Cut(line, " "); text != "" && (mark == "-" || mark == "*" || mark == "•") {
		return Item{Text: strings.TrimLeft(text, " ")}, true
	}
	return Item{Text: line}, false
}

// readAsks looks near the end, where a question that awaits an answer stands.
func (r *Report) readAsks() {
	const closing, mostAsks = 3, 4 // sentences
	from := max(0, len(r.sentences)-closing)
	for _, asks := range []func(string) bool{prose.IsQuestion, isOffer} {
		at := len(r.sentences) - 1
		for at >= from && !asks(r.sentences[at]) {
			at--
		}
		if at < from {
			r.Offer = true
			continue
		}
		end := at + 1
		for at > 0 && end-at < mostAsks && asks(r.sentences[at-1]) {
			at--
		}
		if r.Asks = r.sentences[at:end]; at > 0 {
			r.Lead = r.sentences[at-1]
		}
		return
	}
	// "Shall I:", and a list that ends in the question mark
	if list := r.last(); list != nil && list.end == 0 && prose.IsQuestion(list.Items[len(list.Items)-1].Text) {
		r.Asks, r.Offer = []string{list.Heading}, false
	}
}

func isOffer(sentence string) bool {
	words := prose.Spaced(sentence)
	return prose.ContainsAny(words, " if you want, i ", " if you'd like, i ", " if you like, i ", " let me know which", " let me know whether",
		" say the word", " when you're ready", " whenever you") ||
		prose.ContainsAny(words, " i can ", " happy to ") && prose.ContainsAny(words, " if you want", " if you'd like", " if you prefer")
}

func (r *Report) last() *List {
	if len(r.Lists) == 0 {
		return nil
	}
	return r.Lists[len(r.Lists)-1]
}

// Options is the last list with numbers or letters, to which a reply such as "2" refers.
func (r *Report) Options() []Item {
	for _, list := range slices.Backward(r.Lists) {
		if list.Items[0].Label != "" && len(list.Items) > 1 {
			return list.Items
		}
	}
	return nil
}

// Question is what the report asks, on one line that makes sense alone. It is empty if nothing is asked.
func (r *Report) Question() string {
	const brief, near, mostOptions = 45, 100, 6
	if len(r.Asks) == 0 {
		return ""
	}
	question := strings.Join(r.Asks, " ")
	list := r.last()
	points := !r.Offer && len(question) < 2*brief && !strings.Contains(question, "#") // "PR #91 next?" has a subject of its own
	switch follows := list != nil && list.end < len(question)+near; {
	case follows && (strings.HasSuffix(question, ":") || points && list.Items[0].Label != ""):
		var options []string
		for _, item := range list.Items[:min(len(list.Items), mostOptions)] {
			options = append(options, item.line(100))
		}
		return strings.TrimSpace(clip.Line(question, 200) + " (" + strings.Join(options, "; ") + ")")
	case (len(question) < brief || strings.HasPrefix(question, "Or ")) && len(r.Lead) > 20 && !strings.HasSuffix(r.Lead, ":"):
		question = clip.Line(r.Lead, 200) + " " + question
	}
	return strings.TrimSpace(clip.Line(question, 400))
}

func (i Item) line(units int) string {
	if i.Label == "" {
		return clip.Line(i.Text, units)
	}
	return strings.ToUpper(i.Label) + ". " + clip.Line(i.Text, units)
}
