package detail

import (
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
)

// Pins is the buttons that pin and drop an item. They are hidden where target is nil.
func Pins(pins *state.Pins, target *protocol.Pinnable) app.UI {
	if target == nil {
		return app.Div().Hidden(true)
	}
	button := func(mark state.Mark, name, about string) app.UI {
		return el.Button("button", name+strconv.Itoa(target.Item), func() { pins.Toggle(*target, mark) }).
			Aria("pressed", pins.Of(*target) == mark).Title(about).Text(name)
	}
	return app.Div().Class("joined pins").Body(
		button(state.Pinned, "Pin", "Keep it word for word in what Continue saves"),
		button(state.Dropped, "Drop", "Leave it out of what Continue saves"),
	)
}
