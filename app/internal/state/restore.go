package state

import (
	"encoding/json"
	"slices"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// storage is what the tab keeps across a reload: the settings of each file that it has shown.
type storage struct {
	files   []stored
	written string // the last of them, as it was encoded
}

// knownFiles comes before every open, and so before load and store.
func (a *App) knownFiles() (all []protocol.Fingerprint) {
	if a.storage.files == nil && json.Unmarshal([]byte(a.browser.Stored()), &a.storage.files) != nil {
		a.storage.files = nil
	}
	for _, file := range a.storage.files {
		all = append(all, file.File)
	}
	return all
}

// stored holds no transcript text.
type stored struct {
	File     protocol.Fingerprint
	Cut      view.Cut
	Shrunk   shrunk
	Recorded *int
	Columns  []storedColumn
	Pins     []Pin
	Continue Form
	Budget   int
}

type storedColumn struct {
	Choice view.Choice
	Form   Form
}

// store runs before each drawing, and writes only what has changed.
func (a *App) store() {
	s := stored{
		File: a.Transcript.Fingerprint, Cut: a.Cut.Cut, Shrunk: a.Cut.shrunk, Pins: a.Pins.All,
		Continue: a.Continue.Form, Budget: a.Continue.Budget,
	}
	if c := a.Columns.Recorded; c != nil {
		s.Recorded = c.Recorded
	}
	for _, c := range a.Columns.All {
		s.Columns = append(s.Columns, storedColumn{Choice: c.storedChoice(), Form: c.Form})
	}
	a.storage.files = append(slices.DeleteFunc(a.storage.files, func(old stored) bool { return old.File == s.File }), s)
	if encoded, _ := json.Marshal(s); string(encoded) != a.storage.written { // plain data
		all, _ := json.Marshal(a.storage.files)
		a.storage.written = string(encoded)
		a.browser.Store(string(all))
	}
}

// storedChoice has no summary, which tells of the transcript. A config file can hold a key, so only its values are kept.
func (c *Column) storedChoice() view.Choice {
	from := cloneChoice(c.Choice)
	choice := view.Choice{
		Strategy: from.Strategy, Preset: from.Preset, Set: from.Set, File: from.File, Template: from.Template, TemplateText: from.TemplateText,
	}
	for _, p := range c.Preset().Parameters {
		if _, edited := choice.Set[p.Key]; !edited && configText(from, p.Source) != "" {
			choice.Set[p.Key] = p.Text(p.Default)
		}
	}
	return choice
}

// load takes what is stored for the transcript, if anything is. The columns lack their strategies until check.
func (a *App) load() bool {
	at := slices.IndexFunc(a.storage.files, func(s stored) bool { return s.File == a.Transcript.Was })
	if at < 0 {
		return false
	}
	s := a.storage.files[at]
	a.Cut.Cut, a.Cut.shrunk, a.Pins.All, a.Continue.Form, a.Continue.Budget = s.Cut, s.Shrunk, s.Pins, s.Continue, s.Budget
	a.Columns.All = nil
	for _, column := range s.Columns {
		c := a.Columns.newColumn(view.Strategy{})
		c.Choice, c.Form = cloneChoice(column.Choice), column.Form
		a.Columns.All = append(a.Columns.All, c)
	}
	if s.Recorded != nil {
		a.Columns.Recorded = a.Columns.recordedColumn(*s.Recorded)
	}
	return true
}

// check has the worker fit settings from an earlier reading of the file to this one, and then shows it.
func (a *App) check() {
	asked, about := protocol.Restore{Cut: a.Cut.Cut}, a.Transcript
	for _, c := range a.Columns.All {
		asked.Choices = append(asked.Choices, c.Choice)
	}
	for _, pin := range a.Pins.All {
		asked.Anchors = append(asked.Anchors, pin.Anchor)
	}
	Ask(a, protocol.AskRestore, asked, func(reply Reply[protocol.Restored]) {
		switch {
		case reply.Stopped || about != a.Transcript:
		case reply.Error != "":
			a.Alert.Fail(reply.Error)
		default:
			a.fit(reply.Answer)
		}
	})
}

func (a *App) fit(restored protocol.Restored) {
	a.Cut.Cut, a.Pins.All = restored.Cut, slices.Clone(a.Pins.All)
	for i, item := range restored.Items {
		a.Pins.All[i].item = item
	}
	columns := a.Columns.All
	a.Columns.All = nil
	for i, c := range columns {
		if restored.Strategies[i] == nil {
			continue
		}
		if c.Strategy.ID == "" {
			if c.Strategy = *restored.Strategies[i]; c.Choice.File == "" {
				c.Strategy = a.Transcript.strategy(c.Strategy.ID) // with all its presets
			}
		}
		a.Columns.All = append(a.Columns.All, c)
	}
	a.Columns.settle()
	a.Rows.rewind()
}
