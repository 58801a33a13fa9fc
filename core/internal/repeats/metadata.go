package repeats

import "strings"

// field is one key of a harness's metadata, over the whole transcript.
type field struct {
	messages, changes, prose int
	value                    hash
}

func (k *field) isSteady() bool { return k.messages >= fewestCopies && 10*k.changes <= k.messages }
func (k *field) changesOften() bool {
	return k.messages >= fewestCopies && !k.isSteady() && 2*k.prose < k.messages
}

// markMetadata marks the steady fields of a record whose other fields change.
// A record in which nothing changes is left to be found as a block.
func (f *finder) markMetadata() {
	fields, slots := map[hash]*field{}, map[*line]hash{}
	for m := range f.inputs {
		uses := map[string]int{} // nested records share keys such as "id"
		for _, l := range m.lines {
			if l.name == "" || l.isMarked() {
				continue
			}
			uses[l.name]++
			slot := hashOf(l.name).with(0).with(byte(uses[l.name]))
			k := fields[slot]
			if k == nil {
				k = &field{value: l.key}
				fields[slot] = k
			}
			if k.messages++; k.value != l.key {
				k.changes++
			}
			if k.value, slots[l] = l.key, slot; l.isProse() {
				k.prose++
			}
		}
	}

	records := map[hash]*block{} // by the first field that changes
	for m := range f.inputs {
		for _, record := range recordsIn(m.lines) {
			var steady *block
			for _, l := range record {
				if k := fields[slots[l]]; steady == nil && k != nil && k.changesOften() && (!m.isTyped() || f.inMostTurns(k.messages)) {
					if records[slots[l]] == nil {
						records[slots[l]] = &block{kind: metadata}
					}
					steady = records[slots[l]]
				}
			}
			for _, l := range record {
				switch k := fields[slots[l]]; {
				case steady == nil || l.role != content:
				case k != nil && k.isSteady():
					l.markAs(mark{block: steady, slot: slots[l], value: l.key})
				case k == nil && f.inEveryTurn(l.tally.messages): // a member of a list
					l.markAs(mark{block: steady, slot: l.key, value: l.key})
				case !l.isProse() || k != nil && k.changesOften():
					l.markAs(mark{block: changing})
				}
			}
		}
	}
}

// changing keeps a value that comes and goes from being taken for a block.
var changing = &block{}

// recordsIn finds the runs of fields among lines.
func recordsIn(lines []*line) [][]*line {
	var records [][]*line
	from := 0
	for i := 0; i <= len(lines); i++ {
		belongs := i < len(lines) && isOfRecord(lines[i])
		if belongs && !lines[i].afterGap && (i == from || lines[i].listed == lines[i-1].listed) {
			continue
		}
		if i-from > 1 {
			records = append(records, lines[from:i])
		}
		if from = i; !belongs {
			from++
		}
	}
	return records
}

func isOfRecord(l *line) bool {
	const longestValue = 6 // words; more, with a full stop, is a sentence with a label
	switch {
	case l.isMarked():
		return false
	case l.role == heading: // the key of a nested record, such as "user:"
		return identifier(l.text) == len(l.text)-1 && l.text[0] >= 'a'
	case l.role != content:
		return strings.ContainsAny(l.text, "{}[]")
	case l.text[0] == '"':
		return true
	}
	return l.name != "" && (l.sentences[0].words < longestValue || len(l.sentences) == 1 && !strings.HasSuffix(l.text, "."))
}
