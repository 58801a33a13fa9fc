package ui

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"
)

// mainView is what shows under the budget strip.
type mainView struct {
	name   string
	render func(Shared) []app.UI
}

const compareView = "Compare"

// mainViews is every view, in the order of its tab.
func mainViews() []mainView {
	return []mainView{
		{compareView, func(s Shared) []app.UI {
			return []app.UI{s.Desk.replayedBanner(), &toolbar{Shared: s}, &columns{Shared: s}, &detail{Shared: s}}
		}},
		{replayView, replayOrFacts},
		{"Findings", func(s Shared) []app.UI { return []app.UI{&findings{Shared: s}} }},
	}
}

func (d *desk) currentView() mainView {
	views := mainViews()
	for _, v := range views {
		if v.name == d.view {
			return v
		}
	}
	return views[0]
}

// show switches to a view. Compare's lists are mounted anew, so they start from their top.
func (d *desk) show(name string) {
	if d.currentView().name != name {
		d.view = name
		d.rewind()
	}
}

func (d *desk) viewTabs() app.UI {
	return app.Nav().Class("views").Aria("label", "View").Body(each(mainViews(), func(_ int, v mainView) app.UI {
		return button("", v.name, func() { d.show(v.name) }).Aria("pressed", v.name == d.currentView().name).Text(v.name)
	})...)
}
