package opencode

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/view"
)

// Identify describes a session from the start of its export.
func Identify(export gjson.Result) view.SessionInfo {
	fields := export.Get("info").Map()
	info := view.SessionInfo{
		Agent: "opencode", ID: fields["id"].Str, Title: fields["title"].Str, Directory: fields["directory"].Str,
		Time: parse.Time(fields["time"].Get("updated")), Parent: fields["parentID"].Str, Subagent: fields["parentID"].Str != "",
	}
	if info.Title == "" || strings.HasPrefix(info.Title, "New session - ") { // until a model has named it
		info.Title = cmp.Or(parse.PromptTitle(export.Get(`messages.0.parts.#(type=="text").text`).Str), info.Title)
	}
	return info
}
