package el

import "github.com/maxence-charriere/go-app/v10/pkg/app"

// View is a tab, and what it shows under the header.
type View struct {
	Name string
	Draw func() []app.UI
}

// Part keeps what draw gives apart from whatever else may take its place. go-app would otherwise
// turn one into the other element by element, and keep the scroll positions, typed text and event handlers.
func Part(name string, draw func() app.UI) app.UI { return &part{Name: name, Draw: draw} }

// part is drawn whenever the page is, as go-app never finds two functions equal.
type part struct {
	app.Compo
	Name string
	Draw func() app.UI
}

func (p *part) CompoID() string { return p.Name }
func (p *part) Render() app.UI  { return p.Draw() }
