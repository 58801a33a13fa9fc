package audit

import (
	"carryover/core/internal/compact"
	"carryover/core/internal/facts"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// nameTable numbers the file names and identifiers that the transcript's tool calls use.
type nameTable struct {
	names   []*facts.Fact
	numbers map[string]int32
	inItem  [][]int32 // by the item's id
	usedBy  [][]int32 // by request, each name once
}

func (x *Index) findNames() *nameTable {
	t := x.transcript
	table := &nameTable{
		names: x.names().All(), numbers: map[string]int32{},
		inItem: make([][]int32, len(t.Items)), usedBy: make([][]int32, len(t.Requests)),
	}
	for i, name := range table.names {
		number, last := int32(i), transcript.NoRequest
		table.numbers[name.Text] = number
		for _, item := range name.Sources {
			table.inItem[item.ID] = append(table.inItem[item.ID], number)
			if item.Kind == transcript.Call && item.Request != last && item.Request != transcript.NoRequest {
				table.usedBy[item.Request], last = append(table.usedBy[item.Request], number), item.Request
			}
		}
	}
	return table
}

// in lists the names in a text that stands for an item. Reasoning has none, as providers drop it by rules of their own.
func (t *nameTable) in(item *transcript.Item, text string) (numbers []int32) {
	switch {
	case item.Kind == transcript.Thinking || isStandIn(item):
		return nil
	case item.ID >= 0 && text == item.Text:
		return t.inItem[item.ID]
	}
	for name := range prose.Names(text) {
		if number, used := t.numbers[name]; used {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// NameMeter judges one replay by hindsight: when a tool call used a name that
// the session had met before, did the context still have it? No strategy can know those calls in advance.
type NameMeter struct {
	table    *nameTable
	held     map[*transcript.Item][]int32 // by each entry of the context
	holders  []int32                      // how often each name is in those
	met      []bool
	deferred map[int32]bool // given to a summariser whose work cannot be read
}

// NameMeter starts the measure of one replay. It must be told of every arrival and every edit.
func (x *Index) NameMeter() *NameMeter {
	table := x.nameTable()
	return &NameMeter{
		table: table, held: map[*transcript.Item][]int32{}, deferred: map[int32]bool{},
		holders: make([]int32, len(table.numbers)), met: make([]bool, len(table.numbers)),
	}
}

// Arrive notes an entry at the end of the context.
func (m *NameMeter) Arrive(e transcript.Entry) {
	for _, name := range m.table.in(e.Item, e.Item.Text) {
		m.met[name] = true
	}
	m.hold(e.Item, m.table.in(e.Item, e.Text))
}

// Edit notes a change of the context. Author wrote the summary, if there is one.
func (m *NameMeter) Edit(edit *compact.Edit, author view.Author) {
	for _, e := range edit.Changed {
		if isUnreadable(e.Item) && (author == "" || e.Hidden) {
			clear(m.deferred)
		}
	}
	for _, e := range edit.Changed {
		if e.Fate.Remains() {
			m.hold(e.Item, m.table.in(e.Item, e.Text))
		} else {
			m.hold(e.Item, nil)
		}
		if (author == view.StandIn || author == view.Encrypted) && !e.Hidden && !e.Fate.Remains() {
			for _, name := range m.table.in(e.Item, e.Seen()) {
				m.deferred[name] = true
			}
		}
	}
	for _, e := range edit.Made {
		m.hold(e.Item, m.table.in(e.Item, e.Text))
	}
}

func isUnreadable(item *transcript.Item) bool {
	return isStandIn(item) || item.Kind == transcript.Opaque
}

func (m *NameMeter) hold(item *transcript.Item, names []int32) {
	for _, name := range m.held[item] {
		m.holders[name]--
	}
	for _, name := range names {
		m.holders[name]++
	}
	if m.held[item] = names; names == nil {
		delete(m.held, item)
	}
}

// Judge counts the names that the reply to a request uses, by the context as it stands, and lists those that are gone.
func (m *NameMeter) Judge(request int) (counts view.Names, gone []string) {
	for _, name := range m.table.usedBy[request] {
		switch {
		case !m.met[name]:
		case m.holders[name] > 0:
			counts.Kept++
		case m.deferred[name]:
			counts.Summarised++
		default:
			counts.Gone, gone = counts.Gone+1, append(gone, m.table.names[name].Text)
		}
	}
	return counts, gone
}
