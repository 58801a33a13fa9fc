package repeats

// lists follows each list from turn to turn, knowing it by its first entry.
type lists struct{ byFirst map[hash][][]*line }

func newLists() lists { return lists{map[hash][][]*line{}} }

func (all lists) note(m *message) {
	for from := 0; from < len(m.lines); from++ {
		to := from
		for to < len(m.lines) && m.lines[to].listed && !m.lines[to].isMarked() && (to == from || !m.lines[to].afterGap) {
			to++
		}
		if to > from {
			key := m.lines[from].key
			all.byFirst[key], from = append(all.byFirst[key], m.lines[from:to]), to-1
		}
	}
}

// mark marks the lists that keep their entries and gain new ones. One whose
// entries were said in the conversation first is a history.
func (all lists) mark() {
	const fewestGains = 2
	for _, versions := range all.byFirst {
		gains, losses, quoted := 0, 0, 0
		for i, version := range versions[1:] {
			switch previous := versions[i]; {
			case len(version) < len(previous) || version[len(previous)-1].key != previous[len(previous)-1].key:
				losses++
			case len(version) > len(previous):
				gains++
			}
		}
		latest := versions[len(versions)-1]
		for _, entry := range latest {
			if entry.tally.wasQuoted {
				quoted++
			}
		}
		if gains < fewestGains || 4*losses > gains || 3*quoted > len(latest) {
			continue
		}
		list := &block{kind: growing}
		for _, version := range versions {
			for _, entry := range version {
				entry.markAs(mark{block: list, slot: entry.key, value: entry.key})
			}
		}
	}
}
