package read

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/view"
)

func glanceAtOpencode(export gjson.Result) view.SessionInfo {
	info := export.Get("info").Map()
	g := view.SessionInfo{
		Agent: "opencode", ID: info["id"].Str, Title: info["title"].Str, Directory: info["directory"].Str,
		Time: moment(info["time"].Get("updated")), Parent: info["parentID"].Str, Subagent: info["parentID"].Str != "",
	}
	if g.Title == "" || strings.HasPrefix(g.Title, "New session - ") { // until a model has named it
		g.Title = cmp.Or(promptTitle(export.Get(`messages.0.parts.#(type=="text").text`).Str), g.Title)
	}
	return g
}
