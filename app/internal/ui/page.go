// Package ui is the page: go-app components over one desk of state. It knows
// core only through core/view, and asks a worker for whatever is on screen.
package ui

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"
)

// Page is the root component.
type Page struct {
	app.Compo
	desk     desk
	revision int
}

// Shared gives a component the desk. go-app renders a component again only when
// an exported field differs, which Revision does on every render of the page.
type Shared struct {
	Desk     *desk
	Revision int
}

// OnMount connects the page to the browser.
func (p *Page) OnMount(ctx app.Context) {
	p.desk.ctx = ctx
	p.desk.listenForDeath()
	p.desk.listenForFiles()
	p.desk.listenForListKeys()
	p.desk.listenForInput()
	p.desk.listenForKeys()
	p.desk.listenForRehearsal()
}

// Render shows the first screen, or the open transcript. The first screen stays
// mounted, so that its box keeps its text.
func (p *Page) Render() app.UI {
	p.revision++
	d := &p.desk
	shared := Shared{d, p.revision}
	first := Shared{Desk: d}
	if d.onFirstScreen() {
		first = shared
	}
	return app.Div().Class("page").Body(&landing{Shared: first}, &sessions{Shared: shared}, workspace(shared), &status{Shared: shared})
}

func workspace(shared Shared) app.UI {
	d := shared.Desk
	if d.screen == nil {
		return app.Div().Hidden(true)
	}
	return app.Div().Class("workspace", when(d.showsItem() && d.currentView().name == compareView, "inspecting")).Hidden(d.choosing).Body(
		&header{Shared: shared},
		d.lacks(),
		app.Main().Body(append([]app.UI{&budget{Shared: shared}}, d.currentView().render(shared)...)...),
	)
}
