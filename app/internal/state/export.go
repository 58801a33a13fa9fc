package state

import (
	"slices"
	"strings"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// The buttons that copy, as Column.Copied and Saved.Copied name them.
const (
	CopyState    = "state"
	CopyCommands = "commands"
	CopyRequest  = "request"
)

// Form is how a state is saved.
type Form struct {
	Format   string // one of Catalog.Formats
	Provider string // that a Codex session is to be resumed with
}

// SetFormat chooses the format.
func (f *Form) SetFormat(id string) { f.Format = id }

// SetProvider takes the provider as the user typed it.
func (f *Form) SetProvider(name string) { f.Provider = strings.TrimSpace(name) }

// FormatOf describes the format with that id, or else the first.
func (t *Transcript) FormatOf(id string) view.Format {
	formats := t.Catalog.Formats
	return formats[max(0, slices.IndexFunc(formats, func(f view.Format) bool { return f.ID == id }))]
}

// options are those of an export of the transcript, masked as its format's default has it.
func (t *Transcript) options(form Form) view.Export {
	format := t.FormatOf(form.Format)
	options := view.Export{
		Format: format.ID, MaskSecrets: view.MasksByDefault(format.ID, t.Overview.Agent), Seed: t.seed, Now: t.opened, Unsaved: t.pasted(),
	}
	if format.NeedsProvider {
		options.Provider = form.Provider
	}
	return options
}

// Saved is a state that the user has downloaded or copied. It describes that very file, whatever has changed since.
type Saved struct {
	view.File
	Masked    bool
	Clipboard bool   // it was copied, and not downloaded
	StandIn   bool   // its summary is one
	Copied    string // the button that has just copied

	request protocol.Export
	slot    **Saved
	app     *App
}

// deliver fetches a state, downloads or copies it, and describes it in its slot. A second press meanwhile does nothing.
func (a *App) deliver(s Saved, copied *string) {
	encoded, _ := protocol.AskExport.Encode(s.request) // plain data
	key, about := delivery{encoded, s.Clipboard}, a.Transcript
	if a.delivering[key] {
		return
	}
	a.delivering[key] = true
	Ask(a, protocol.AskExport, s.request, func(reply Reply[view.File]) {
		if delete(a.delivering, key); reply.Error != "" {
			a.Alert.Fail(reply.Error)
			return
		}
		s.File, s.Masked, s.Copied, s.app = reply.Answer, s.request.Options.MaskSecrets, "", a
		describe := func() {
			if a.Transcript == about {
				*s.slot = &s
				a.browser.Reveal(SavedState)
			}
		}
		if s.Clipboard {
			a.copyThen(reply.Output, copied, CopyState, describe)
			return
		}
		a.Save(s.File, reply.Output)
		describe()
	})
}

// delivery is an export that is on its way.
type delivery struct {
	request   string
	clipboard bool
}

// ToggleMask delivers the same state again, with its credentials masked or unmasked.
func (s *Saved) ToggleMask() {
	again := *s
	again.request.Options.MaskSecrets = !s.Masked
	s.app.deliver(again, &s.Copied)
}

// CopyCommands copies the commands that resume it.
func (s *Saved) CopyCommands() { s.app.Copy(Text(s.Resume.Commands), &s.Copied, CopyCommands) }

// Close takes the description away.
func (s *Saved) Close() { *s.slot = nil }

// Download saves the column's final state, whichever step is shown.
func (c *Column) Download() { c.deliver(false) }

// Copy copies it.
func (c *Column) Copy() { c.deliver(true) }

func (c *Column) deliver(clipboard bool) {
	a := c.app
	request := protocol.Export{ColumnAt: c.atCut(), Options: a.Transcript.options(c.Form)}
	s := Saved{Clipboard: clipboard, request: request, slot: &a.Columns.Saved}
	s.StandIn = c.Shown() != nil && c.Shown().Trace.Summary == view.StandIn
	a.deliver(s, &c.Copied)
}

// Saves says what Download saves, if that is not what the column shows or not the session's end.
func (c *Column) Saves() string {
	shown, cut := c.Shown(), &c.app.Cut
	switch last := len(shown.Trace.Steps); {
	case shown.Stage.Step < last && cut.At > 0:
		return "Saves step " + view.Number(last) + ", cut " + cut.Place()
	case shown.Stage.Step < last:
		return "Saves step " + view.Number(last) + ", the last, not this one"
	case cut.At > 0:
		return "Saves the cut " + cut.Place()
	}
	return ""
}

// atCut is the column's run as it is now. The user may go on to edit its maps.
func (c *Column) atCut() protocol.ColumnAt {
	query := protocol.ColumnQuery{Key: c.Key, Choice: cloneChoice(c.running()), Recorded: c.Recorded}
	return protocol.ColumnAt{Cut: c.app.Cut.Cut, Column: query}
}
