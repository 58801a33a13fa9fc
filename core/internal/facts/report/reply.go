package report

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/pattern"
	"carryover/core/internal/text/prose"
)

// Reply is a prompt, or one line of it, with what it answers.
type Reply struct {
	Question string
	Words    string // as typed
	Picked   []Item // the options that it names
	About    string // what a tool's option stands for
	// Choice is set where it settles something that was open, and is more than leave to go on.
	Choice bool
}

// Text is "question → answer".
func (r Reply) Text() string {
	text := clip.Line(r.Words, 400)
	var picked []string
	for _, item := range r.Picked {
		if item.Text != r.Words {
			picked = append(picked, item.line(160))
		}
	}
	if r.About != "" {
		picked = append(picked, clip.Line(r.About, 160))
	}
	if len(picked) > 0 {
		text += " (" + strings.Join(picked, "; ") + ")"
	}
	if r.Question == "" {
		return text
	}
	return r.Question + " → " + text
}

// terse is the most words of a prompt that can only be a reply.
const terse = 5

// Replies reads a prompt as the answer to the report. It gives nothing for one that stands alone.
func (r *Report) Replies(prompt string) []Reply {
	const mostWords, longest = 16, 4000
	if len(prompt) > longest {
		return nil
	}
	if replies := r.numberedReplies(prompt); len(replies) > 0 {
		return replies
	}
	words := prose.Words(prompt)
	if len(words) > mostWords || len(words) > 2 && prose.IsQuestion(prompt) {
		if choices := r.openingChoices(prompt); len(choices) > 0 {
			return choices
		}
		return r.refusal(prompt)
	}
	if picked := r.picked(prompt, words); len(picked) > 0 {
		return []Reply{{Question: clip.Line(strings.Join(r.Asks, " "), 200), Words: prompt, Picked: picked, Choice: len(r.Asks) > 0}}
	}
	// A longer prompt that chooses nothing may well be about something else.
	choice := r.isChoice(words)
	if len(r.Asks) == 0 || !choice && len(words) > mostWords/2 || r.Offer && len(words) > terse {
		return nil
	}
	return []Reply{{Question: r.Question(), Words: prompt, Choice: choice}}
}

// openingChoices reads a terse first line that stands apart as the answer, where the prompt then goes on to something else.
func (r *Report) openingChoices(prompt string) []Reply {
	first, rest, _ := strings.Cut(prompt, "\n")
	first, apart := strings.TrimSpace(first), prose.StartsWithAny(rest, "\n", "\r\n")
	if len(r.Asks) == 0 || !apart || strings.HasSuffix(first, ":") || len(prose.Words(first)) > terse {
		return nil
	}
	return slices.DeleteFunc(r.Replies(first), func(reply Reply) bool { return !reply.Choice })
}

// refusal is the short sentence with which a prompt turns the proposal down, before it goes on to something else.
func (r *Report) refusal(prompt string) []Reply {
	said := prose.Sentences(clip.Head(prompt, 200))
	if len(r.Asks) == 0 || r.Offer || len(said) < 2 || prose.IsQuestion(said[0]) {
		return nil
	}
	if words := prose.Words(said[0]); len(words) > terse || !declines(words) {
		return nil
	}
	return []Reply{{Question: r.Question(), Words: said[0], Choice: true}}
}

// declines knows a "no", and a user who takes the job over.
func declines(words []string) bool {
	return len(words) > 0 && slices.Contains([]string{"no", "nope", "don't", "not", "neither", "i'll"}, words[0])
}

// numberedReplies pairs the lines of "1. no\n2. the second" with a list of questions.
func (r *Report) numberedReplies(prompt string) (replies []Reply) {
	asks := func(item Item) bool { return prose.HasQuestion(item.Text) }
	questions := r.Options()
	if !slices.ContainsFunc(questions, asks) {
		return nil
	}
	for line := range strings.Lines(prompt) {
		answer, _ := cutItem(strings.TrimSpace(line))
		if at := slices.IndexFunc(questions, func(q Item) bool { return q.Label == answer.Label }); at >= 0 {
			replies = append(replies, Reply{Question: clip.Line(questions[at].Text, 240), Words: answer.Text, Choice: true})
		}
	}
	return replies
}

var (
	label = pattern.New(`[\w.']*\w(?: ?[-–] ?\d+)?`)
	span  = pattern.New(`^(\d+) ?[-–] ?(\d+)$`)
)

// picked lists the options whose numbers or letters a prompt has.
func (r *Report) picked(prompt string, words []string) (picked []Item) {
	const bare = 2
	if len(r.Asks) == 0 && len(words) > terse {
		return nil
	}
	named := map[string]bool{}
	for _, at := range label.Compiled().FindAllStringIndex(prompt, -1) {
		token := prompt[at[0]:at[1]]
		if ends := span.Groups(token); ends != nil {
			from, _ := strconv.Atoi(ends[1])
			to, _ := strconv.Atoi(ends[2])
			for n := from; n <= min(to, 99); n++ {
				named[strconv.Itoa(n)] = true
			}
		}
		for part := range strings.SplitSeq(token, ".") {
			// A letter can be a word, as "a" and "e" are in many languages, or part of one that has accents.
			lower := strings.ToLower(part)
			isWord := lower >= "a" && len(words) > bare && (part == lower || at[0] == 0 && len(words) > terse)
			named[lower] = named[lower] || !isWord && part == token && (lower < "a" || slices.Contains(words, lower))
		}
	}
	for _, item := range r.Options() {
		if named[item.Label] || strings.EqualFold(item.Text, prompt) {
			picked = append(picked, item)
		}
	}
	return picked
}

// isChoice reports whether some words take one of several ways, or turn the proposal down.
func (r *Report) isChoice(words []string) bool {
	question := strings.Join(r.Asks, " ")
	asked, typed := prose.TermsOf(question), prose.TermsOf(strings.Join(words, " "))
	switch {
	case len(words) == 0 || r.Offer:
		return false
	case len(words) == 1 && strings.Contains(question, "("+words[0]+")"): // the options are within the question
		return true
	case declines(words):
		return true
	case typed.Share(asked) == 1, len(words) == 1 && len(words[0]) == 3 && strings.Contains(question, strings.ToUpper(words[0])):
		return true // as "SQLite" does of "Postgres or SQLite?", and "csv", which is too short for a term, of "CSV or XML?"
	case len(words) <= terse && prose.StartsWithAny(prose.Spaced(question), " which "):
		return true
	}
	// In any language, a few words that are longer than a "yes" pick from the list just above the question, as "the second" does.
	const yes = 8 // letters
	if list := r.last(); list != nil && list.Items[0].Label != "" && list.end <= len(question) && len(words) <= 3 &&
		utf8.RuneCountInString(strings.Join(words, "")) > yes && !prose.ContainsAny(prose.Spaced(question), " i ", " me ", " you", " this ") {
		return true
	}
	about := typed.Share(prose.TermsOf(clip.Tail(r.Text, 900))) > 0
	asksWhich := prose.StartsWithAny(prose.Spaced(question), " which ", " what ", " what's ", " how ", " where ")
	// In any language, a prompt chooses if it has a word of just one of the options.
	options := slices.DeleteFunc(slices.Clone(r.Options()), func(item Item) bool { return typed.Share(prose.TermsOf(item.Text)) < 0.5 })
	return len(options) == 1 && len(words) <= 2*terse || asksWhich && (about || len(r.Options()) > 0) ||
		about && prose.ContainsAny(prose.Spaced(question), " or ")
}
