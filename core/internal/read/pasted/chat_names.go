package pasted

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// withNames adds the turns of speakers who go by names of their own. Any word can stand ahead
// of a colon, so a name counts only where it is written like the other side's and takes turns with it.
func (c *chatLayout) withNames(p *Prose, labels []label) []label {
	named := c.partnerOf(p, labels, transcript.Assistant)
	if named == nil {
		named = c.partnerOf(p, labels, transcript.User)
	}
	if named == nil {
		named = c.twoNames(p, labels)
	}
	if named == nil {
		return labels
	}
	all := slices.Concat(named, labels)
	slices.SortStableFunc(all, func(a, b label) int { return a.line.Number - b.line.Number })
	return slices.CompactFunc(all, func(a, b label) bool { return a.line == b.line })
}

// unknownNames lists the labels of one shape that could be someone's name, as "Jane said" could.
func unknownNames(p *Prose, shape string) (names []label) {
	for l := range allNames(p) {
		_, said := cutAnySuffix(strings.ToLower(l.name), saidVerbs)
		if l.shape == shape && (l.role == "" || l.vague && said) && !isField(l.name) && (shape != "" || !strings.HasSuffix(l.name, ".")) {
			l.named = true
			names = append(names, l)
		}
	}
	return names
}

// mostUsed gives the labels of the commonest spelling for a role.
func mostUsed(labels []label, role transcript.Kind) []label {
	bySpelling, best := map[string][]label{}, ""
	for _, l := range labels {
		if l.role != role || l.ordinary || l.vague && l.shape != "" { // a name alone on its line counts
			continue
		}
		spelling := l.spelling()
		if bySpelling[spelling] = append(bySpelling[spelling], l); len(bySpelling[spelling]) > len(bySpelling[best]) {
			best = spelling
		}
	}
	return bySpelling[best]
}

// partnerOf finds the name that speaks ahead of most of the assistant's turns,
// or after most of the user's, if no role name does so as often.
func (c *chatLayout) partnerOf(p *Prose, labels []label, role transcript.Kind) []label {
	known, other := mostUsed(labels, role), transcript.User
	if len(known) == 0 {
		return nil
	}
	if role == transcript.User {
		other = transcript.Assistant
	}
	// turnOf is the known turn that a label leads up to, or answers.
	turnOf := func(l label) int {
		at, _ := slices.BinarySearchFunc(known, l, func(a, b label) int { return a.line.Number - b.line.Number })
		if role == transcript.User {
			at--
		}
		return at
	}
	covered := func(candidates []label) map[int]bool {
		turns := map[int]bool{}
		for _, l := range candidates {
			if at := turnOf(l); at >= 0 && at < len(known) {
				turns[at] = true
			}
		}
		return turns
	}
	rivals := slices.DeleteFunc(slices.Clone(labels), func(l label) bool { return l.role != other || l.vague && l.shape != known[0].shape })
	toBeat := len(covered(rivals))
	if toBeat == len(known) {
		return nil
	}
	candidates, byName := unknownNames(p, known[0].shape), map[string][]label{}
	for _, l := range candidates {
		byName[l.name] = append(byName[l.name], l)
	}
	var best, tied []label
	for _, l := range candidates {
		if uses := byName[l.name]; uses[0].line == l.line && canPartner(uses, known) {
			if turns := len(covered(uses)); turns > toBeat {
				best, tied, toBeat = uses, nil, turns
			} else if turns == toBeat {
				tied = uses
			}
		}
	}
	if best == nil {
		return nil
	}
	if tied != nil {
		c.warn(tied[0].line, fmt.Sprintf("%q was read as a speaker's name, but %q could be that too", best[0].name, tied[0].name))
	}
	taken := covered(best)
	for _, l := range candidates { // someone else may ask in the place of the first
		at := turnOf(l)
		if other == transcript.User && at > 0 && at < len(known) && !taken[at] && isPersonal(l.name) && l.spaced == known[at].spaced {
			c.warn(l.line, fmt.Sprintf("%q was read as a second user, beside %q", l.name, best[0].name))
			best, taken[at] = append(best, l), true
		}
	}
	if other == transcript.User && !taken[0] {
		c.warn(best[0].line, fmt.Sprintf("%q was read as your name, though it only speaks after %q", best[0].name, known[0].name))
		taken[0] = true
	}
	if 2*len(taken) <= len(known) {
		c.warnings = nil
		return nil
	}
	for i := range best {
		best[i].speaker, best[i].ordinary = speaker{role: other}, false
	}
	return best
}

// canPartner wants more of a name that is used once, or that has no marks around it.
func canPartner(uses, known []label) bool {
	first := uses[0]
	personal, opens := isPersonal(first.name), first.line.Number < known[0].line.Number
	colon, bothBare := strings.Contains(first.shape, ":"), first.rest == "" && known[0].rest == ""
	switch {
	case known[0].role == transcript.User && len(uses) > 1:
		return personal || namesAssistant(first.name) || first.spaced && len(uses) >= len(known) && slices.ContainsFunc(uses, endsSentence)
	case known[0].role == transcript.User:
		return colon && bothBare && namesAssistant(first.name)
	case len(uses) > 1:
		return opens || personal && len(uses) >= len(known)-1 && first.spaced == known[len(known)-1].spaced
	}
	return opens && colon && (personal || bothBare || known[0].name == "GitHub Copilot") // which gives an account's name
}

// twoNames finds a chat between two unknown names, of which the first opens the text.
func (c *chatLayout) twoNames(p *Prose, labels []label) []label {
	if len(mostUsed(labels, transcript.User)) > 0 && len(mostUsed(labels, transcript.Assistant)) > 0 {
		return nil
	}
	for _, line := range p.Head() {
		first, ok := parseName(line.Text)
		marked := strings.Contains(first.shape, ":") || strings.HasPrefix(first.shape, "**")
		if ok && marked && (first.role == "" || first.vague) && !isField(first.name) && isTitle(p.Text[:line.Start]) {
			return c.alternate(p, unknownNames(p, first.shape))
		}
	}
	return nil
}

func (c *chatLayout) alternate(p *Prose, names []label) []label {
	const fewestTurns = 3
	uses, second := map[string]int{}, ""
	for _, l := range names {
		if uses[l.name]++; l.name != names[0].name && uses[l.name] > uses[second] {
			second = l.name
		}
	}
	if second == "" {
		return nil
	}
	user, assistant := names[0].name, second
	turns := slices.DeleteFunc(slices.Clone(names), func(l label) bool { return l.name != user && l.name != assistant })
	changes := len(slices.CompactFunc(slices.Clone(turns), func(a, b label) bool { return a.name == b.name }))
	switch sure := namesAssistant(user) != namesAssistant(assistant); {
	case changes < fewestTurns || 3*changes < 2*len(turns) || 2*len(turns) <= len(names):
		return nil
	case sure && namesAssistant(user):
		user, assistant = assistant, user
	case sure:
	case 2*len(slices.DeleteFunc(slices.Clone(turns), endsSentence)) <= len(turns), // half or more are sentences
		isPersonal(user) && isPersonal(assistant) && isTalk(p.Text, user, assistant):
		c.warn(turns[0].line, fmt.Sprintf("neither name is an assistant's: %q speaks first, and was read as you, and %q as the assistant. "+
			`If that is wrong, rename one to "User"`, user, assistant))
	default:
		return nil
	}
	for i, l := range turns {
		if turns[i].speaker = (speaker{role: transcript.User}); l.name == assistant {
			turns[i].role = transcript.Assistant
		}
	}
	return turns
}

// endsSentence tells, in any language, what was said from the value of a field.
func endsSentence(l label) bool {
	last, _ := utf8.DecodeLastRuneInString(l.rest)
	return unicode.Is(unicode.Sentence_Terminal, last)
}

// isTalk tells two people from two headings that take turns, such as "English:" and "French:".
func isTalk(text, one, other string) bool {
	isFullName := func(name string) bool {
		return strings.ContainsFunc(name, func(r rune) bool { return r == ' ' || r > '~' })
	}
	opening := prose.Spaced(strings.Join(strings.Fields(text[:min(len(text), 4000)]), " "))
	return isFullName(one) && isFullName(other) || prose.ContainsAny(opening, "? ", " i ", " i'", " you ", " we ", " please", " thanks")
}

// isRecord tells YAML, headers and logs, in which a key can be a role's name, from a chat.
func (c *chatLayout) isRecord(p *Prose) bool {
	isSentence := func(l label) bool { return strings.Count(l.rest, " ") > 1 || l.rest == "" }
	hasNoColon := func(l label) bool { return !strings.Contains(l.shape, ":") }
	bothSides := c.hasBothSides()
	if len(c.turns) == 0 || slices.ContainsFunc(c.turns, hasNoColon) || bothSides && slices.ContainsFunc(c.turns, isSentence) {
		return false
	}
	switch user, assistant := mostUsed(c.turns, transcript.User), mostUsed(c.turns, transcript.Assistant); {
	case len(user) > 0 && len(assistant) > 0 && isPersonal(assistant[0].name):
		return false
	case len(user) > 0 && isPersonal(user[0].name) && isSentence(user[0]) && user[0].line.Number == p.Head()[0].Number:
		return false
	}
	lines, fields := 0, 0
	for line := range p.Lines() {
		lines++
		if l, ok := parseName(strings.TrimLeft(line.Text, " \t-")); ok && strings.Contains(l.shape, ":") {
			fields++
		}
	}
	return fields >= len(c.turns)+max(1, len(c.turns)/2) && 2*fields > lines
}
