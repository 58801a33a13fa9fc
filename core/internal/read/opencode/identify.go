package opencode

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/view"
)

// Identify describes a session from the start of its export, of either version.
func Identify(export gjson.Result) view.SessionInfo {
	fields := export.Get("info").Map()
	info := view.SessionInfo{
		Agent: "opencode", ID: fields["id"].Str, Title: fields["title"].Str,
		Directory: cmp.Or(fields["directory"].Str, fields["location"].Get("directory").Str),
		Time:      parse.Time(fields["time"].Get("updated")), Parent: fields["parentID"].Str, Subagent: fields["parentID"].Str != "",
	}
	if info.Title == "" || strings.HasPrefix(info.Title, "New session - ") { // until a model has named it
		prompt := cmp.Or(export.Get(`messages.0.parts.#(type=="text").text`).Str, export.Get(`messages.#(type=="user").text`).Str)
		info.Title = cmp.Or(parse.PromptTitle(prompt), info.Title)
	}
	return info
}
