package header

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/state"
	"carryover/app/internal/state/findings"
	"carryover/app/internal/ui/el"
)

// stuck leads to the finding of a session that the provider refuses.
func stuck(s *state.App) app.UI {
	button := el.Button("button stuck", "stuck", func() { s.Nav.Show(findings.View) }).Text("Stuck: see why")
	if s.Transcript.Stuck == nil {
		return button.Hidden(true)
	}
	return button.Title(s.Transcript.Stuck.Title)
}
