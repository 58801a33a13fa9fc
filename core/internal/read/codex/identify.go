package codex

import (
	"cmp"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/view"
)

// Identify describes a rollout from the two ends of its file.
func Identify(head, tail string) view.SessionInfo {
	info := view.SessionInfo{Agent: "Codex", Time: parse.LastTime(head, tail), Partial: true}
	name, ours := "", false
	var ownFrom int64 // a subagent can start with a copy of its parent's history
	for r, whole := range parse.HeadRecords(head) {
		// Most of a head is instructions, which are not worth parsing.
		if info.ID != "" && !strings.Contains(r.Raw, `"user`) {
			continue
		}
		line := parseCodexLine(r)
		if line.kind == "session_meta" && info.ID == "" {
			name, ownFrom = identifyByHeader(&info, line.payload)
			ours = line.isOurHeader()
		}
		if ours && line.subtype == "user_message" { // its title, as no prompt came first
			info.Title, info.Partial = line.payload.Get("message").Str, !whole
			break
		}
		if !line.isMessageFrom("user") || ownFrom > 0 && r.Get("ordinal").Int() < ownFrom {
			continue
		}
		message := codexUserText(line.payload)
		if _, rest, found := strings.Cut(message.Text, "<cwd>"); found && info.Directory == "" { // the oldest headers have none
			info.Directory, _, _ = strings.Cut(rest, "</cwd>")
		}
		if title := parse.PromptTitle(withoutImageTags(message.Text)); message.IsPrompt() && title != "" {
			info.Title, info.Partial = title, !whole
			break
		}
	}
	if name != "" {
		info.Title = strings.TrimSuffix(name+": "+info.Title, ": ")
	}
	return info
}

// identifyByHeader returns a subagent's name, and the ordinal at which its own history starts.
func identifyByHeader(info *view.SessionInfo, payload gjson.Result) (name string, ownFrom int64) {
	var spawn gjson.Result
	var task, nickname string
	forked := false
	payload.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "id":
			info.ID = value.Str
		case "cwd":
			info.Directory = value.Str
		case "history_base":
			info.Origin = value.Get("thread_id").Str
		case "forked_from_id":
			forked = value.Str != ""
		case "parent_thread_id":
			info.Parent = value.Str
		case "source":
			info.Subagent, spawn = value.Get("subagent").Exists(), value.Get("subagent.thread_spawn")
		case "agent_nickname":
			nickname = value.Str
		case "agent_path":
			task = value.Str
		case "subagent_history_start_ordinal":
			ownFrom = value.Int()
		}
		return true
	})
	info.Parent = cmp.Or(info.Parent, spawn.Get("parent_thread_id").Str)
	info.Subagent, info.Reverted = info.Subagent || info.Parent != "", info.Origin != "" && !forked
	if task != "" {
		return path.Base(task), ownFrom
	}
	return cmp.Or(nickname, spawn.Get("agent_nickname").Str), ownFrom
}

// withoutImageTags drops the wrappers of the pictures that a prompt opens with.
func withoutImageTags(text string) string {
	for parse.OpeningTag(text) == "image" {
		_, text, _ = strings.Cut(text, "</image>")
	}
	return text
}
