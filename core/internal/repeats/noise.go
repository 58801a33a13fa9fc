package repeats

// usage is how much of a block there is, in bytes, of which about four make a token.
type usage struct {
	messages, bytes int
	typed           int  // messages in which a person may have written it
	inLine          int  // bytes that share their line with other text
	alone           int  // prompts that say nothing else
	framed          bool // by a tag, a fence or a heading
	last            *message
}

// dropNoise unmarks the blocks that a person's habits could explain, or that
// are too small to be worth a change.
func (f *finder) dropNoise() {
	usages := f.usages()
	steady := 0 // bytes in every turn, which show that a harness is at work
	for b, u := range usages {
		if f.inEveryTurn(u.messages) && 2*u.inLine < u.bytes && 2*u.alone < u.messages && b != changing {
			steady += u.bytes / u.messages
		}
	}
	for m := range f.inputs {
		for _, l := range m.lines {
			for i := range l.sentences {
				if s := &l.sentences[i]; s.block == changing || s.block != nil && !f.isReportable(s.block, usages[s.block], steady) {
					s.mark = mark{}
				}
			}
		}
	}
}

func (f *finder) isReportable(b *block, u *usage, steady int) bool {
	const tiny, phrase, sentences, paragraph = 20, 96, 160, 240
	size := u.bytes / u.messages
	switch {
	case b.kind == history:
		return u.messages >= fewestCopies-1 && 2*u.messages >= f.turns-1 || u.messages >= 8 && size >= paragraph
	case u.messages < fewestCopies || size < tiny:
		return false
	case b.kind == ofSystem && 2*u.alone < u.messages, b.kind == metadata, b.kind == summarise:
		return true
	case 2*u.typed < u.messages:
		return size >= 2*tiny
	case 2*u.alone >= u.messages:
		return size >= paragraph
	case 2*u.inLine >= u.bytes:
		return size >= sentences || steady >= phrase && size >= phrase
	case f.inEveryTurn(u.messages):
		return steady >= phrase || u.framed && size >= 2*tiny
	}
	return size >= phrase
}

func (f *finder) usages() map[*block]*usage {
	usages := map[*block]*usage{}
	for m := range f.inputs {
		var present []*usage
		saysMore := false
		for i, l := range m.lines {
			shared := false
			for _, s := range l.sentences {
				shared = shared || s.block == nil
			}
			saysMore = saysMore || shared && l.role == content
			for _, s := range l.sentences {
				if s.block == nil {
					continue
				}
				if usages[s.block] == nil {
					usages[s.block] = &usage{}
				}
				u := usages[s.block]
				if u.last != m {
					u.messages, u.last, present = u.messages+1, m, append(present, u)
				}
				if u.bytes += s.to - s.from; shared {
					u.inLine += s.to - s.from
				}
				u.framed = u.framed || i > 0 && m.lines[i-1].role == opening || l.text[0] == '['
			}
		}
		for _, u := range present {
			if m.isTyped() {
				if u.typed++; !saysMore && !m.sentApart && len(present) == 1 {
					u.alone++
				}
			}
		}
	}
	return usages
}
