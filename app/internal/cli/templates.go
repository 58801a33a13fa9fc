//go:build !js

package cli

import (
	"fmt"
	"strings"

	"carryover/core"
	"carryover/core/view"
)

type templatesCommand struct {
	ID string `arg:"" optional:"" help:"The template to print, as a file to edit and pass to compact --template."`
}

func (c *templatesCommand) Run(term *terminal) error {
	if c.ID != "" {
		template, err := findTemplate(c.ID)
		if err != nil {
			return err
		}
		return term.print(template.Prompt.Text())
	}
	var list strings.Builder
	for _, template := range core.Templates() {
		fmt.Fprintf(&list, "%-16s %s\n", template.ID, template.About)
	}
	return term.print(list.String())
}

func findTemplate(id string) (view.Template, error) {
	var ids []string
	for _, template := range core.Templates() {
		if strings.EqualFold(template.ID, id) {
			return template, nil
		}
		ids = append(ids, template.ID)
	}
	return view.Template{}, fmt.Errorf("unknown template %q: choose one of %s", id, strings.Join(ids, ", "))
}
