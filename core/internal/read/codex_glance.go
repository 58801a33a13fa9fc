package read

import (
	"cmp"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/view"
)

func glanceAtCodex(head, tail string) view.SessionInfo {
	g := view.SessionInfo{Agent: "Codex", Time: lastTime(head, tail), Partial: true}
	var name string
	var ownFrom int64 // a subagent can start with a copy of its parent's history
	for r, whole := range headRecords(head) {
		// Most of a head is instructions, which are not worth parsing.
		if g.ID != "" && !strings.Contains(r.Raw, `"user"`) {
			continue
		}
		line := parseCodexLine(r)
		if line.kind == "session_meta" && g.ID == "" {
			name, ownFrom = glanceAtCodexHeader(&g, line.payload)
		}
		if !line.isMessageFrom("user") || ownFrom > 0 && r.Get("ordinal").Int() < ownFrom {
			continue
		}
		message := codexUserText(line.payload)
		if _, rest, found := strings.Cut(message.Text, "<cwd>"); found && g.Directory == "" { // the oldest headers have none
			g.Directory, _, _ = strings.Cut(rest, "</cwd>")
		}
		if title := promptTitle(withoutImageTags(message.Text)); message.IsPrompt() && title != "" {
			g.Title, g.Partial = title, !whole
			break
		}
	}
	if name != "" {
		g.Title = strings.TrimSuffix(name+": "+g.Title, ": ")
	}
	return g
}

// glanceAtCodexHeader returns a subagent's name, and the ordinal at which its own history starts.
func glanceAtCodexHeader(g *view.SessionInfo, payload gjson.Result) (name string, ownFrom int64) {
	var spawn gjson.Result
	var task, nickname string
	forked := false
	payload.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "id":
			g.ID = value.Str
		case "cwd":
			g.Directory = value.Str
		case "history_base":
			g.Origin = value.Get("thread_id").Str
		case "forked_from_id":
			forked = value.Str != ""
		case "parent_thread_id":
			g.Parent = value.Str
		case "source":
			g.Subagent, spawn = value.Get("subagent").Exists(), value.Get("subagent.thread_spawn")
		case "agent_nickname":
			nickname = value.Str
		case "agent_path":
			task = value.Str
		case "subagent_history_start_ordinal":
			ownFrom = value.Int()
		}
		return true
	})
	g.Parent = cmp.Or(g.Parent, spawn.Get("parent_thread_id").Str)
	g.Subagent, g.Reverted = g.Subagent || g.Parent != "", g.Origin != "" && !forked
	if task != "" {
		return path.Base(task), ownFrom
	}
	return cmp.Or(nickname, spawn.Get("agent_nickname").Str), ownFrom
}

// withoutImageTags drops the wrappers of the pictures that a prompt opens with.
func withoutImageTags(text string) string {
	for openingTag(text) == "image" {
		_, text, _ = strings.Cut(text, "</image>")
	}
	return text
}
