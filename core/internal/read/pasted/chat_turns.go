package pasted

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"carryover/core/transcript"
)

// chatLayout is where the turns of a chat start. A reply can hold lines such
// as "user: postgres" or "## Claude", so not every role name starts one.
type chatLayout struct {
	turns    []label
	doubtful []label // role names that were read as text
	warnings []transcript.Warning
	terminal bool // the turns are marked as Codex marks them
}

func findChatLayout(p *Prose) chatLayout {
	unclosed := unclosedFences(p)
	p = p.withoutFences(unclosed)
	var c chatLayout
	var labels []label
	for l := range allNames(p) {
		if l.role != "" {
			labels = append(labels, l)
		}
	}
	labels = c.withNames(p, labels)
	user, assistant, found := usualLabels(labels, true)
	if !found {
		user, assistant, found = usualLabels(labels, false)
	}
	if found {
		c.choose(c.withoutQuoted(labels, unclosed, user, assistant), user, assistant)
	} else {
		c.turns = slices.DeleteFunc(labels, func(l label) bool { return l.vague })
	}
	if turns := terminalTurns(p); turns != nil && (!c.hasBothSides() || turns[0].line.Number < c.turns[0].line.Number) {
		c = chatLayout{turns: turns, terminal: true}
	} else if c.isRecord(p) {
		return chatLayout{}
	}
	for _, fence := range unclosed {
		if len(c.turns) > 0 && fence.Number < c.turns[len(c.turns)-1].line.Number {
			c.warn(fence.Line, "this code fence is never closed, and was taken to end with its message")
		}
	}
	return c
}

func (c *chatLayout) warn(line Line, text string) {
	c.warnings = append(c.warnings, transcript.Warning{Line: line.Number, Text: text})
}

// allNames yields what looks like a name at the start of a line, outside the code blocks.
func allNames(p *Prose) iter.Seq[label] {
	return func(yield func(label) bool) {
		var above Line
		aboveIsName, htmlEnd := false, 0
		for line, within := range p.FencedLines() {
			l, ok := label{}, false
			if within == nil && line.Start >= htmlEnd {
				l, ok = parseName(line.Text)
				htmlEnd = p.htmlEnd(line)
			}
			l.line, l.spaced, l.introduced = line, line.Number > above.Number+1, strings.HasSuffix(above.Text, ":") && !aboveIsName
			if above, aboveIsName = line, ok && l.role != "" && l.rest == ""; ok && !yield(l) {
				return
			}
		}
	}
}

// withoutQuoted leaves out the names that a reply quotes, though they may be spelled as those that start turns are.
func (c *chatLayout) withoutQuoted(labels []label, unclosed []fenceLine, user, assistant label) (kept []label) {
	var last label // the usual one that came last
	quoting := false
	for i, l := range labels {
		for len(unclosed) > 0 && unclosed[0].Number < last.line.Number {
			unclosed = unclosed[1:]
		}
		if len(unclosed) > 0 && unclosed[0].Number < l.line.Number && !l.isUsual(user, assistant) {
			continue
		}
		crowded := assistant.spaced && !l.spaced // in a chat whose turns stand apart
		comesAgain := i+1 < len(labels) && labels[i+1].spelling() == l.spelling()
		quoting = last.role == transcript.Assistant && !l.vague &&
			(crowded && (quoting || l.introduced) || l.role == transcript.User && comesAgain && (crowded || l.introduced))
		if quoting {
			c.warn(l.line, fmt.Sprintf("%q seems to be quoted in a reply here, so it started no turn", l.name))
			continue
		}
		if kept = append(kept, l); l.isUsual(user, assistant) {
			last = l
		}
	}
	return kept
}

func (l label) spelling() string { return l.shape + l.name }

// isUsual reports a speaker's own name, or one that is spelled as either side's usually is.
func (l label) isUsual(user, assistant label) bool {
	return l.named || l.spelling() == user.spelling() || l.spelling() == assistant.spelling()
}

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
		more := uses[l.spelling()] - uses[side.spelling()]
		if side.name == "" || l.named && !side.named || side.vague && (more > 0 || more == 0 && !l.vague) {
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
			// An example, in a chat of headings or of names.
			quoted := (user.named || l.shape == ":" && (user.shape != ":" || user.rest == "")) && !needed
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
		case l.isUsual(user, assistant):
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
