// Package inputs says which format a transcript was read in, and offers the others.
package inputs

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

// Menu names the format of the open transcript, and offers the others.
func Menu(s *state.App) app.UI {
	o, chosen := s.Transcript.Overview, s.Transcript.FormatChosen()
	about := "Recognised from its content. Read it instead as:"
	if chosen {
		about = "Read as you chose."
	}
	return el.Menu("format", "Format: "+o.FormatName, el.Face(o.FormatName),
		el.About(about),
		el.Button("option", "recognise", func() { s.Opener.ReadAs("") }).
			DataSet("closes", "true").Hidden(!chosen).Text("Back to what its content shows"),
		options(s.Transcript.Catalog.Inputs, o.Format, s.Opener.ReadAs),
	)
}

// RetryMenu stands beside the reason why an input was refused.
func RetryMenu(s *state.App) app.UI {
	formats := s.Opener.RetryFormats()
	if len(formats) == 0 {
		return app.Span().Hidden(true)
	}
	return el.Menu("format right", "Read it as…", el.Face("Read it as"), options(formats, "", s.Opener.RetryAs))
}

func options(formats []view.Format, current string, choose func(id string)) app.UI {
	all := el.Each(formats, func(i int, format view.Format) el.Markup {
		return el.Option(i, format.ID == current, el.Escaped(format.Name))
	})
	return el.Picks("formats", el.Div(all), func(i int) { choose(formats[i].ID) }).Class("formats")
}
