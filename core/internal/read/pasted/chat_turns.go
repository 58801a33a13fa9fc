package pasted

import (
	"slices"
	"strings"

	"carryover/core/transcript"
)

// chatLayout is where the turns of a chat start. A reply can hold lines such
// as "user: postgres" or "## Claude", so not every role name starts one.
type chatLayout struct {
	turns    []label
	doubtful []label // role names that were read as text
	unclosed int     // the line of the first role name that an unclosed fence hides, or 0
}

func findChatLayout(p *Prose) chatLayout {
	var layout chatLayout
	var labels []label
	for line, within := range p.FencedLines() {
		if within != nil && within.Closed {
			continue
		}
		l, ok := parseLabel(line.Text)
		switch l.line = line; {
		case ok && within == nil:
			labels = append(labels, l)
		case ok && !l.vague && layout.unclosed == 0:
			layout.unclosed = line.Number
		}
	}
	labels = withUserName(p, labels)
	user, assistant, found := usualLabels(labels, true)
	if !found {
		user, assistant, found = usualLabels(labels, false)
	}
	if found {
		layout.choose(labels, user, assistant)
	} else {
		layout.turns = slices.DeleteFunc(labels, func(l label) bool { return l.vague })
	}
	return layout
}

// withUserName adds the turns of a user who goes by an account's name, as in Copilot's copy of a chat.
// Beside any other assistant the name must recur, or it could be a header's field.
func withUserName(p *Prose, labels []label) []label {
	has := func(role transcript.Kind) bool {
		return slices.ContainsFunc(labels, func(l label) bool { return l.role == role && !l.vague })
	}
	copilot := slices.ContainsFunc(labels, func(l label) bool { return l.name == "GitHub Copilot" })
	if !copilot && (has(transcript.User) || !has(transcript.Assistant)) {
		return labels
	}
	name, _, found := strings.Cut(p.Head()[0].Text, ": ")
	if _, known := parseLabel(p.Head()[0].Text); !found || known || strings.ContainsAny(name, " #") {
		return labels
	}
	var named []label
	for line, within := range p.FencedLines() {
		if rest, ok := strings.CutPrefix(line.Text, name+": "); ok && within == nil {
			named = append(named, label{speaker{role: transcript.User}, name, ":", rest, line})
		}
	}
	if copilot || len(named) > 1 {
		labels = append(labels, named...)
	}
	slices.SortFunc(labels, func(a, b label) int { return a.line.Number - b.line.Number })
	return labels
}

func (l label) spelling() string { return l.shape + l.name }

// usualLabels finds the first shape in which both sides speak, and the name of each.
// A wary search passes over a lone field of a header, such as "Model: gpt-5".
func usualLabels(labels []label, wary bool) (user, assistant label, found bool) {
	uses := map[string]int{}
	for _, l := range labels {
		uses[l.spelling()]++
	}
	type pair struct{ user, assistant label }
	pairs, shapes := map[string]*pair{}, []string{}
	for _, l := range labels {
		if wary && l.vague && l.rest != "" && uses[l.spelling()] == 1 || l.role == transcript.System {
			continue
		}
		if pairs[l.shape] == nil {
			pairs[l.shape], shapes = &pair{}, append(shapes, l.shape)
		}
		side := &pairs[l.shape].user
		if l.role == transcript.Assistant {
			side = &pairs[l.shape].assistant
		}
		if more := uses[l.spelling()] - uses[side.spelling()]; side.name == "" || side.vague && (more > 0 || more == 0 && !l.vague) {
			*side = l
		}
	}
	for _, shape := range shapes {
		if p := pairs[shape]; p.user.name != "" && p.assistant.name != "" {
			return p.user, p.assistant, true
		}
	}
	return user, assistant, false
}

// choose takes every label that is spelled the usual way. Of the rest, it takes
// those that fit between them so that the two sides still take turns.
func (c *chatLayout) choose(labels []label, user, assistant label) {
	var others, vague []label
	settle := func(next transcript.Kind) {
		last := transcript.Assistant
		if len(c.turns) > 0 && c.turns[len(c.turns)-1].role != transcript.System {
			last = c.turns[len(c.turns)-1].role
		}
		fits, needed := true, last == next && len(c.turns) > 0
		if at := slices.IndexFunc(vague, func(l label) bool { return l.role != last }); at >= 0 && len(others) == 0 {
			if needed || next == "" && slices.ContainsFunc(c.turns, func(l label) bool { return l.spelling() == vague[at].spelling() }) {
				others = vague[at : at+1]
			} else if next == "" && last == transcript.User {
				c.doubtful = append(c.doubtful, vague[at])
			}
		}
		for _, l := range others {
			quoted := l.shape == ":" && (user.shape != ":" || user.rest == "") && !needed // an example, in a chat of headings
			fits, last = fits && l.role != last && !quoted, l.role
		}
		if fits && last != next {
			c.turns = append(c.turns, others...)
		} else {
			c.doubtful = append(c.doubtful, others...)
		}
		others, vague = nil, nil
	}
	for _, l := range labels {
		switch {
		case l.spelling() == user.spelling() || l.spelling() == assistant.spelling():
			settle(l.role)
			c.turns = append(c.turns, l)
		case l.role == transcript.System:
			if len(c.turns)+len(others) == 0 {
				c.turns = append(c.turns, l)
			}
		case !l.vague:
			others = append(others, l)
		case l.shape == user.shape && l.shape != "":
			vague = append(vague, l)
		}
	}
	settle("")
}

func (c chatLayout) hasBothSides() bool {
	speaks := func(role transcript.Kind) bool {
		return slices.ContainsFunc(c.turns, func(l label) bool { return l.role == role })
	}
	return speaks(transcript.User) && speaks(transcript.Assistant)
}
