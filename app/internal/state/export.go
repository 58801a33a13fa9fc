package state

import (
	"slices"
	"strings"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// The buttons that copy, as Column.Copied and Continued.Copied name them.
const (
	CopyState    = "state"
	CopyCommands = "commands"
	CopyRequest  = "request"
)

// SetFormat chooses the format of the column's export. Another format starts from its own default for credentials.
func (c *Column) SetFormat(id string) {
	c.maskToggled = c.maskToggled && id == c.Export.Format
	c.Export.Format = id
	c.app.Screen.Refresh()
}

// SetProvider names the provider that a Codex session is to be resumed with.
func (c *Column) SetProvider(name string) {
	c.Export.Provider = strings.TrimSpace(name)
	c.app.Screen.Refresh()
}

// Masks reports whether the export has its credentials masked.
func (c *Column) Masks() bool { return c.app.masks(c.Export.Format, c.maskToggled) }

func (a *App) masks(format string, toggled bool) bool {
	return view.MasksByDefault(format, a.Transcript.Overview.Agent) != toggled
}

// ToggleMask masks the credentials in the export, or unmasks them.
func (c *Column) ToggleMask() {
	c.maskToggled = !c.maskToggled
	c.app.Screen.Refresh()
}

// Download saves the column's final state, whichever step is shown.
func (c *Column) Download() {
	Fetch(c.app, protocol.AskExport, c.atCut(), func(state *protocol.Exported, content Blob) { c.app.Save(state.File, content) })
}

// Copy copies it.
func (c *Column) Copy() {
	Fetch(c.app, protocol.AskExport, c.atCut(), func(_ *protocol.Exported, content Blob) { c.app.Copy(content, &c.Copied, CopyState) })
}

// CopyCommands copies the commands that resume it.
func (c *Column) CopyCommands(commands string) { c.app.Copy(Text(commands), &c.Copied, CopyCommands) }

func (c *Column) atCut() protocol.ColumnAt {
	c.Export.MaskSecrets = c.Masks()
	return protocol.ColumnAt{Cut: c.app.Cut.Cut, Column: c.ColumnQuery}
}

// Continue is “Continue this session”.
type Continue struct {
	Saved *Continued // nil while its panel is closed
	app   *App
}

// Continued is what it saved.
type Continued struct {
	protocol.Exported
	Masked  bool
	Copied  string // the button that has just copied
	content Blob
}

// Format is the export for the agent that the transcript came from.
func (c *Continue) Format() view.Format {
	o, formats := c.app.Transcript.Overview, c.app.Transcript.Catalog.Formats
	at := slices.IndexFunc(formats, func(f view.Format) bool {
		return f.Name == o.Agent || f.ID == o.Format && (f.ID == "openai" || f.ID == "anthropic")
	})
	return formats[max(0, at)]
}

// Save downloads its strategy's state of the whole transcript, with its column's settings if it has one.
// Credentials are masked as its format's default has it, or the opposite.
func (c *Continue) Save(maskToggled bool) {
	id := c.Strategy()
	a, query := c.app, protocol.ColumnQuery{Key: -1, Choice: view.Choice{Strategy: id}}
	if column := a.Columns.of(id); column != nil {
		query.Choice, query.Export = column.Choice, column.Export
	}
	query.Choice.Pins, query.Choice.Unpinned = a.Pins.Items, a.Pins.Unpinned
	query.Export.Format, query.Export.Unsaved = c.Format().ID, a.Transcript.pasted()
	query.Export.MaskSecrets = a.masks(query.Export.Format, maskToggled)
	cut := view.Cut{Window: a.Cut.ownWindow(), MaxOutput: a.Cut.MaxOutput}
	Fetch(a, protocol.AskExport, protocol.ColumnAt{Cut: cut, Column: query}, func(state *protocol.Exported, content Blob) {
		a.Save(state.File, content)
		c.Saved = &Continued{Exported: *state, Masked: query.Export.MaskSecrets, content: content}
	})
}

// ToggleMask saves it again, with its credentials masked or unmasked.
func (c *Continue) ToggleMask() {
	c.Save(c.Saved != nil && c.Saved.Masked == c.app.masks(c.Format().ID, false))
}

// Copy copies what was saved.
func (c *Continue) Copy() {
	if s := c.Saved; s != nil {
		c.app.Copy(s.content, &s.Copied, CopyState)
	}
}

// CopyCommands copies the commands that resume it.
func (c *Continue) CopyCommands(commands string) {
	if s := c.Saved; s != nil {
		c.app.Copy(Text(commands), &s.Copied, CopyCommands)
	}
}

// Close closes the panel.
func (c *Continue) Close() { c.Saved = nil }
