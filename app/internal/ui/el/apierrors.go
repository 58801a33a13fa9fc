package el

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/core/view"
)

// APIErrors lists the first few, which are the latest.
func APIErrors(errors []view.APIError) app.UI {
	const most = 50
	lines := Each(errors[:min(most, len(errors))], func(_ int, e view.APIError) Markup {
		return Tag("li", nil, Tag("b", nil, Escaped(e.Title()+": ")), Escaped(e.Text))
	})
	if rest := len(errors) - most; rest > 0 {
		lines = append(lines, Tag("li", nil, Escaped("And "+view.Number(rest)+" earlier. The find box searches all.")))
	}
	return Tag("ul", nil, lines...).UI()
}
