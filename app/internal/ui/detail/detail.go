// Package detail shows the selected item, and its fate in each column.
package detail

import (
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
)

var tabs = []protocol.Tab{protocol.TextTab, protocol.DiffTab, protocol.TokensTab, protocol.SourceTab}

// Draw draws the panel, which is hidden while nothing is selected.
func Draw(s *state.App) app.UI { return el.Part("detail", func() app.UI { return panel(s) }) }

func panel(s *state.App) app.UI {
	if !s.Selection.Shown() {
		return app.Section().Hidden(true)
	}
	selected := s.Screen.Selected
	content := app.Raw("<div>" + selected.HTML + "</div>")
	if selected.Tab == protocol.TokensTab {
		content = tokens(&s.Tokens, selected.Partial)
	}
	return app.Section().Class("detail").Aria("label", "Selected item").Body(
		app.Header().Body(
			el.RowLabel(selected.Row).UI(), el.Span("preview", selected.Row.Preview),
			el.Span("about", selected.Row.Place()).Title(selected.Row.Origin),
			Pins(&s.Pins, s.Screen.Pinnable),
			el.Group("joined", "Show the item as").Body(el.Each(tabs, func(_ int, tab protocol.Tab) app.UI {
				return el.Button("button", string(tab), func() { s.Selection.SetTab(tab) }).
					Aria("pressed", tab == s.Selection.Current.Tab).Text(string(tab))
			})...),
			el.Button("button copy", "copy", s.Selection.Copy).Title("Copy all of it").Text(el.CopyLabel("Copy", s.Selection.Copied != "")),
			el.CloseButton("close", "Close the selected item", s.Selection.Clear),
		),
		el.Group("content", "Content").ID("content").TabIndex(0).Body(content),
		fates(s),
		parts(&s.Selection, selected),
	)
}

func fates(s *state.App) app.UI {
	var options []app.UI
	for _, shown := range s.Screen.Columns {
		if key, fate := shown.Key, shown.Selected; fate != nil {
			option := el.Button("option", strconv.Itoa(key), func() { s.Selection.Select(key, s.Selection.Current.Item) })
			options = append(options, option.Aria("pressed", key == s.Selection.Current.Column).Body(
				app.Strong().Body(app.Text(shown.Trace.Name), el.FateLabel(fate.Row).UI()), el.Span("about", fate.Reason),
			))
		}
	}
	return el.Group("outcomes", "Its fate in each column").Hidden(len(options) == 0).Body(options...)
}

// ScrollToFirstMark brings the first match, or the first cut, into the panel's view.
func ScrollToFirstMark() {
	content := app.Window().GetElementByID("content")
	if !content.Truthy() {
		return
	}
	const margin = 70 // pixels of what comes before
	top := 0
	if mark := content.Call("querySelector", "mark, del"); mark.Truthy() {
		top = mark.Get("offsetTop").Int() - margin
	}
	content.Set("scrollTop", max(0, top))
}
