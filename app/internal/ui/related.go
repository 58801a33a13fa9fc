package ui

import (
	"fmt"
	"slices"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/folder"
	"carryover/core/view"
)

// relative is another file of the open session.
type relative struct {
	kind, name string
	file       *folder.File // to open, if it is a session on the shelf
	missing    bool
}

const parentKind = "parent"

var relativeKinds = []struct{ kind, heading, ifMissing string }{
	{parentKind, "Started by", ""},
	{folder.Origin, "Continues", "Without it, the earlier turns count as overhead. Look in ~/.codex/sessions."},
	{folder.Subagent, "Subagents", "A subagent has a window of its own, so no figure here depends on it."},
	{folder.Saved, "Saved results", "The model saw only a preview, so no figure depends on it, but a zip needs it to hold the whole text."},
}

func (d *desk) relatives() (all []relative) {
	index, from := d.shelf.index, d.source.file
	if parent := index.Parent(from); parent != nil {
		all = append(all, relative{kind: parentKind, file: parent})
	}
	seen := map[*folder.File]bool{}
	for _, link := range d.opened.Overview.Links {
		r := relative{kind: link.Kind, name: link.Name, missing: !link.Attached}
		if link.Kind != folder.Saved {
			r.file = index.Find(link, from)
			r.missing, seen[r.file] = r.missing && (link.Kind == folder.Origin || r.file == nil), true
		}
		all = append(all, r)
	}
	for _, file := range index.Subagents(from) { // also those that never reported back
		if !seen[file] {
			all = append(all, relative{kind: folder.Subagent, file: file})
		}
	}
	return all
}

// attachAdded puts to use the files that the user added for the open transcript.
func (d *desk) attachAdded() {
	if d.opened != nil && !d.attach() && countMissing(d.relatives()) >= d.shelf.missed {
		d.problem = fmt.Sprintf("Nothing was attached. A saved result must have its own name, and a session with its files may take up to %d MB.", view.MaxInput>>20)
	}
}

func countMissing(relatives []relative) (n int) {
	for _, r := range relatives {
		if r.missing {
			n++
		}
	}
	return n
}

// related lists the session's other files, opens those that are sessions, and asks for those that are missing.
func (d *desk) related() app.UI {
	const most = 200 // of each kind
	all := d.relatives()
	var panel []app.UI
	needed := false
	for _, k := range relativeKinds {
		some := slices.DeleteFunc(slices.Clone(all), func(r relative) bool { return r.kind != k.kind })
		if len(some) == 0 {
			continue
		}
		missing := countMissing(some) > 0
		needed = needed || missing && k.kind == folder.Origin
		panel = append(panel, app.Div().Body(
			app.H2().Text(k.heading),
			app.Div().Body(each(some[:min(len(some), most)], func(_ int, r relative) app.UI { return d.relativeRow(r) })...),
			app.P().Class("about").Hidden(len(some) <= most).Text("And "+view.Number(len(some)-most)+" more."),
			app.P().Class("about").Hidden(!missing).Text(k.ifMissing),
		))
	}
	add := app.Div().Class("add").Hidden(countMissing(all) == 0).Body(
		app.Button().Class("button").DataSet("files", "add-several").Text("Add the files…"),
		app.Button().Class("button").DataSet("files", "add-folder").Text("Add their folder…"),
	)
	label := view.Plural(len(all), "related file")
	if needed {
		label = "Origin missing"
	}
	return menu("notes related "+when(needed, "warnings"), label, app.Text(label), append(panel, add)...).Hidden(len(all) == 0)
}

func (d *desk) relativeRow(r relative) app.UI {
	if r.file == nil || r.missing {
		return app.P().Class("relative").Body(app.Code().Text(r.name), span(when(r.missing, "missing"), when(r.missing, "missing")+when(!r.missing, "attached")))
	}
	return button("option relative", fmt.Sprintf("%p", r.file), func() { d.openFile(r.file) }).DataSet("closes", "true").Title(r.file.Path).Body(
		span("label", r.file.Heading()), span("about", fileSize(r.file.Size)),
	)
}
