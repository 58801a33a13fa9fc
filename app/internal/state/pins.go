package state

import (
	"slices"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// Mark is what the user has asked for an item.
type Mark string

// The marks.
const (
	Pinned   Mark = "pinned"   // keep it whole
	Dropped  Mark = "dropped"  // leave it out of every export
	unpinned Mark = "unpinned" // though its file pins it
)

// Pin is a mark on an item.
type Pin struct {
	Anchor string
	Mark   Mark
	item   int // protocol.NoItem if this reading of the file has no such item
}

// Pins is the marks. They apply to Continue, and to every column with a budget.
type Pins struct {
	All []Pin
	app *App
}

// Of is the mark that an item has, from the user or from its file. It is empty if there is none.
func (p *Pins) Of(target protocol.Pinnable) Mark {
	switch at := slices.IndexFunc(p.All, func(pin Pin) bool { return pin.item == target.Item }); {
	case at < 0 && target.ByFile:
		return Pinned
	case at < 0 || p.All[at].Mark == unpinned:
		return ""
	default:
		return p.All[at].Mark
	}
}

// Toggle pins or drops an item, or undoes that.
func (p *Pins) Toggle(target protocol.Pinnable, mark Mark) {
	if mark = Toggle(p.Of(target), mark); mark == "" && target.ByFile && p.Of(target) == Pinned {
		mark = unpinned
	}
	all := slices.DeleteFunc(slices.Clone(p.All), func(pin Pin) bool { return pin.item == target.Item })
	if mark != "" {
		all = append(all, Pin{Anchor: target.Anchor, Mark: mark, item: target.Item})
	}
	p.set(all)
}

// Clear undoes all pins and drops.
func (p *Pins) Clear() { p.set(nil) }

// Unmatched counts the marks whose items this reading of the file lacks. They apply again in one that has them.
func (p *Pins) Unmatched() int {
	return len(slices.DeleteFunc(slices.Clone(p.All), func(pin Pin) bool { return pin.item != protocol.NoItem }))
}

func (p *Pins) dropsAny() bool {
	return slices.ContainsFunc(p.All, func(pin Pin) bool { return pin.Mark == Dropped && pin.item != protocol.NoItem })
}

func (p *Pins) set(all []Pin) {
	p.All = all
	p.share()
	p.app.Selection.reveal()
}

// share gives the marks to the columns. One without a budget would only be run again for nothing.
func (p *Pins) share() {
	for _, c := range p.app.Columns.All {
		if c.Choice.Pins, c.Choice.Unpinned = nil, nil; c.HasBudget() {
			c.Choice = p.into(c.Choice)
		}
	}
}

func (p *Pins) into(choice view.Choice) view.Choice {
	choice.Pins, choice.Unpinned = map[int]bool{}, nil
	for _, pin := range p.All {
		switch {
		case pin.item == protocol.NoItem:
		case pin.Mark == unpinned:
			choice.Unpinned = append(choice.Unpinned, pin.item)
		default:
			choice.Pins[pin.item] = pin.Mark == Pinned
		}
	}
	return choice
}
