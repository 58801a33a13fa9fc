package recall

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"carryover/core/internal/text/clip"
	"carryover/core/view"
)

// item returns the items that a pointer names, word for word, or one part of them.
func (p *past) item(to pointer) (view.Recalled, error) {
	file, known := p.name(), true
	if to.file != "" {
		file, known = p.fileNamed(to.file)
	}
	if !known {
		return view.Recalled{}, errors.New(strconv.Quote(clip.Line(to.file, 300)) + " is neither this session (" + clean(p.name()) +
			") nor one that it continues. Give that transcript as the file to recall from")
	}
	place := p.place(file, to.line)
	var left []view.Passage
	for _, at := range p.entriesAt(file, to.line) {
		e := &p.entries[at]
		text := e.Original()
		if e.Attachment != nil {
			text = e.Attachment.Label()
		}
		left = append(left, p.passage(at, text))
	}
	if left == nil {
		return view.Recalled{}, errors.New("there is no message, call or result at " + place)
	}
	for part := 1; len(left) > 0; part++ {
		next := "For the rest, ask for \"" + place + " part " + strconv.Itoa(part+1) + "\""
		if p.budget != view.DefaultRecallBudget {
			next += " with the same budget"
		}
		page, err := p.page(&left, next+".\n")
		if err != nil || part == to.part {
			return page, err
		}
	}
	return view.Recalled{}, errors.New(place + " has no part " + strconv.Itoa(to.part) + " at this budget")
}

// entriesAt lists the entries that start at a line, or else those whose record covers it.
func (p *past) entriesAt(file string, line int) (found []int) {
	source, start := -1, 0
	for i := range p.entries {
		e := &p.entries[i]
		if e.file != file {
			continue
		}
		// A fork holds a part of its origin, which may be a source too. Of two sources of one name, the later is meant.
		if source < 0 || e.source != source && e.Origin == nil {
			source, start, found = e.source, 0, nil
		}
		if e.source != source || e.line > line || e.line < start {
			continue
		}
		if e.line > start {
			start, found = e.line, nil
		}
		found = append(found, i)
	}
	if len(found) > 0 {
		if e := &p.entries[found[0]]; line <= e.line+strings.Count(strings.TrimSpace(cmp.Or(e.Source, e.Text)), "\n") {
			return found
		}
	}
	return nil
}

// page takes what fits from the passages that are left. Its lines are counted one by one, as no token spans two.
func (p *past) page(left *[]view.Passage, next string) (page view.Recalled, err error) {
	const cutLine, leastText = "The last line is cut, and goes on in the next part.\n", 16
	room := p.budget - p.count(opening+"\n"+cutLine+next)
	for len(*left) > 0 {
		rest := &(*left)[0]
		shown := *rest
		shown.Text = ""
		frame := p.count(p.render([]view.Passage{shown})) - p.count(opening+"\n")
		if room -= frame; room < leastText {
			if page.Passages == nil {
				return page, tooSmall(p.budget + leastText - room)
			}
			break
		}
		length, cut := p.fitting(rest.Text, &room)
		shown.Text, rest.Text = strings.TrimSuffix(rest.Text[:length], "\n"), rest.Text[length:]
		if page.Passages = append(page.Passages, shown); cut {
			next = cutLine + next
		}
		if rest.Text != "" {
			break
		}
		*left = (*left)[1:]
	}
	if page.Text = p.render(page.Passages); len(*left) > 0 {
		page.Text += next
	}
	return page, nil
}

// fitting is the length of the start of a text that the room holds once it is quoted, which it takes from the room.
// Only a first line is cut.
func (p *past) fitting(text string, room *int) (length int, cut bool) {
	const longestToken = 16 // bytes, but for rules and the like; it bounds what is counted of a huge line
	for length < len(text) {
		line, longest := text[length:], min(*room, len(text))*longestToken+1
		if end := strings.IndexByte(line[:min(len(line), longest)], '\n'); end >= 0 {
			line = line[:end+1]
		} else {
			line = clip.Head(line, longest)
			cut = length+len(line) < len(text)
		}
		tokens := p.count(quoted(line))
		if length > 0 && (cut || tokens > *room) {
			return length, false
		}
		for ; tokens > *room && line != ""; tokens = p.count(quoted(line)) {
			line, cut = clip.Head(line, clip.Units(line)*max(0, *room)/(tokens+1)), true
		}
		if length, *room = length+len(line), *room-tokens; cut {
			break
		}
	}
	return length, cut
}
