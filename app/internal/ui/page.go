// Package ui is the page: it draws package state with go-app, and sends it the user's actions.
// Each view has a subpackage, and a row in views.go. Package el has the elements that they share.
package ui

import (
	"slices"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
	"carryover/app/internal/ui/header"
	"carryover/app/internal/ui/landing"
	"carryover/app/internal/ui/sessions"
)

// page is the root component. go-app draws it again after every event.
type page struct {
	app.Compo
	browser   *browser
	workspace workspace
}

// NewPage returns the page, with nothing open.
func NewPage() app.Composer {
	b := &browser{}
	b.state = state.New(b)
	return &page{browser: b, workspace: newWorkspace(b.state)}
}

// OnMount connects the page to the browser.
func (p *page) OnMount(ctx app.Context) { p.browser.listen(ctx) }

// Render shows the first screen, the list of sessions, or the open transcript.
func (p *page) Render() app.UI {
	s := p.browser.state
	s.Sync()
	unseen := p.browser.unseen
	p.browser.unseen = nil
	return app.Div().Class("page").Body(landing.Draw(s), sessions.Draw(s), p.workspace.draw(), status(s), unseen)
}

// workspace is the open transcript: its header and one of the views.
type workspace struct {
	state *state.App
	views []el.View
}

func newWorkspace(s *state.App) workspace {
	w := workspace{state: s}
	for _, add := range views {
		w.views = append(w.views, add(s))
	}
	return w
}

func (w workspace) draw() app.UI {
	s := w.state
	if s.Screen.Screen == nil {
		return app.Div().Hidden(true)
	}
	current := w.views[max(0, slices.IndexFunc(w.views, func(v el.View) bool { return v.Name == s.Nav.View }))]
	inspecting := s.Selection.Shown() && s.Nav.View == state.CompareView
	return app.Div().Class("workspace", el.When(inspecting, "inspecting")).Hidden(s.Nav.Choosing).Body(
		header.Draw(s, w.views),
		app.Main().Body(current.Draw()...),
	)
}

// ViewNames names the views, in the order of their tabs.
func ViewNames() []string {
	return el.Each(newWorkspace(state.New(nil)).views, func(_ int, v el.View) string { return v.Name })
}
