package secret

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

const labelStart, labelNumber, longestLabel = "[masked ", " #", 120

// Masker replaces known credentials by labels such as [masked GitHub token]. It may be shared between goroutines.
type Masker struct {
	source  source
	known   []credential
	byLabel map[string]int
	labels  []string // sorted
	matcher *matcher
}

// source is what a Masker knows of the texts that it is for.
type source struct {
	found  []Secret
	folder string          // the working folder, whose name is often the password too
	taken  map[string]bool // the labels and placeholders that they already hold
}

// credential is one distinct value. Its label and its placeholder are its own, so masked texts differ where the originals do.
type credential struct{ kind, value, label, placeholder string }

func newMasker(from source) *Masker {
	m := &Masker{source: from, byLabel: map[string]int{}}
	m.source.found = nil
	seen, byValue, last := map[Secret]bool{}, map[string]int{}, map[string]int{}
	unused := func(series string, name func(int) string) string {
		for last[series]++; from.taken[name(last[series])]; {
			last[series]++
		}
		return name(last[series])
	}
	var forms []form
	for _, s := range from.found {
		if seen[s] {
			continue
		}
		// The copies let go of the file that it was found in.
		s = Secret{Kind: strings.Clone(s.Kind), Value: strings.Clone(s.Value), Before: strings.Clone(s.Before), After: strings.Clone(s.After)}
		seen[s], m.source.found = true, append(m.source.found, s)
		at, known := byValue[s.Value]
		if !known {
			at = len(m.known)
			label := unused(s.Kind, func(n int) string { return labelOf(s.Kind, n) })
			m.known = append(m.known, credential{s.Kind, s.Value, label, unused("", placeholderOf)})
			byValue[s.Value], m.byLabel[label] = at, at
		}
		forms = append(forms, formsOf(s, at, from.folder)...)
	}
	m.labels = slices.Sorted(maps.Keys(m.byLabel))
	if len(forms) > 0 {
		m.matcher = newMatcher(forms)
	}
	return m
}

func labelOf(kind string, n int) string {
	if n == 1 {
		return labelStart + kind + "]"
	}
	return fmt.Sprint(labelStart, kind, labelNumber, n, "]")
}

// Labels lists the labels in a masked text, each as the Value of a Secret of its kind.
func Labels(text string) []Secret {
	var labels []Secret
	for {
		at := strings.Index(text, labelStart)
		if at < 0 {
			return labels
		}
		text = text[at+len(labelStart):]
		near := text[:min(len(text), longestLabel)]
		if end := strings.IndexAny(near, "[]\n"); end > 0 && near[end] == ']' {
			kind, _, _ := strings.Cut(near[:end], labelNumber)
			labels = append(labels, Secret{Kind: kind, Value: labelStart + near[:end+1]})
		}
	}
}

// findUnmasked does not take a word of a label for a password, where one is known by its place in a command.
func findUnmasked(text string) []Secret {
	found := Find(text)
	if len(found) == 0 {
		return nil
	}
	words := map[string]bool{}
	for _, label := range Labels(text) {
		for word := range strings.FieldsSeq(label.Value) {
			words[strings.Trim(word, "[]")] = true
		}
	}
	return slices.DeleteFunc(found, func(s Secret) bool { return words[strings.Trim(s.Value, "[]")] })
}

// Mask replaces the credentials that a text holds, where nothing else is known of them.
func Mask(text string) string { return new(Masker).With(text).Mask(text) }

// With returns a Masker that also knows the credentials of a text.
func (m *Masker) With(text string) *Masker {
	more := m.unknown(findUnmasked(text), "")
	if len(more) == 0 {
		return m
	}
	from := m.source
	from.found = slices.Concat(from.found, more)
	return newMasker(from)
}

// unknown leaves out what m would mask anyway, given what follows: after an ellipsis, that is the start of a key too.
func (m *Masker) unknown(found []Secret, follows string) []Secret {
	return slices.DeleteFunc(found, func(s Secret) bool {
		covers := func(at span) bool {
			return at.from <= len(s.Before) && at.to >= len(s.Before+strings.TrimSuffix(s.Value, ellipsis))
		}
		return slices.ContainsFunc(m.matcher.spans(s.Before+s.Value+s.After+follows, true), covers)
	})
}

// Mask replaces each known credential by its label. A text that is JSON stays so.
func (m *Masker) Mask(text string) string { return m.mask(text, false) }

// mask also takes, from a text that may have been cut short, the few characters of a credential that are left at the cut.
func (m *Masker) mask(text string, cut bool) string {
	spans := m.matcher.spans(text, cut)
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	done := 0
	for _, at := range withinJSON(text, spans) {
		out.WriteString(text[done:at.from])
		if done = at.to; at.unquoted {
			out.WriteString(`"` + m.known[at.credential].label + `"`)
		} else {
			out.WriteString(m.known[at.credential].label)
		}
	}
	out.WriteString(text[done:])
	return out.String()
}

// Count is how often a text holds a credential, masked or not.
func (m *Masker) Count(text string) int { return len(m.held(text)) }

func (m *Masker) held(text string) []int {
	if m.matcher == nil {
		return nil
	}
	var held []int
	for _, at := range m.matcher.spans(text, false) {
		held = append(held, at.credential)
	}
	for _, label := range Labels(text) {
		if at, known := m.byLabel[label.Value]; known {
			held = append(held, at)
		}
	}
	return held
}

// Kinds names the credentials that some texts hold, masked or not: each kind once, with a count where there are several.
func (m *Masker) Kinds(texts ...string) []string {
	const most = 8
	var held []int
	for _, text := range texts {
		held = append(held, m.held(text)...)
	}
	slices.Sort(held)
	var kinds []string
	counts := map[string]int{}
	for _, at := range slices.Compact(held) {
		kind := m.known[at].kind
		if counts[kind]++; counts[kind] == 1 {
			kinds = append(kinds, kind)
		}
	}
	for _, text := range texts {
		for _, kind := range m.kindsCutShort(text) {
			if counts[kind] == 0 {
				kinds, counts[kind] = append(kinds, kind), 1
			}
		}
	}
	for i, kind := range kinds {
		if counts[kind] > 1 && kind != privateKeyKind { // which counts its lines
			kinds[i] = fmt.Sprint(kind, " ×", counts[kind])
		}
	}
	if len(kinds) > most+1 {
		return append(kinds[:most], fmt.Sprint(len(kinds)-most, " more kinds"))
	}
	return kinds
}

// kindsCutShort names the labels whose ends a cut has taken.
func (m *Masker) kindsCutShort(text string) []string {
	var kinds []string
	for _, after := range strings.Split(text, labelStart)[1:] {
		start, _, isCut := strings.Cut(after[:min(len(after), longestLabel)], ellipsis)
		start = labelStart + start
		if at, _ := slices.BinarySearch(m.labels, start); isCut && at < len(m.labels) && strings.HasPrefix(m.labels[at], start) {
			kinds = append(kinds, m.known[m.byLabel[m.labels[at]]].kind)
		}
	}
	return kinds
}
