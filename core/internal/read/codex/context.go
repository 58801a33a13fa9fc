package codex

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
)

const (
	codexBaseLabel = "base instructions"
	codexKindsPath = "internal_chat_message_metadata_passthrough.content_item_kinds"

	// Codex knows a summary by its first line; we know that line by its hash.
	codexPrefixLength = 399
	codexPrefixHash   = "e9b088e794a6bb9082ac053fcc760bd818d7e720ee4bcdc72c6e480de7b7cb0e"
)

var (
	// codexNotices wrap injected text that is not sent again after a compaction.
	codexNotices = []string{
		"user_shell_command", "turn_aborted", "subagent_notification", "hook_prompt", "goal_context",
		"codex_internal_context", "model_switch", "skill",
	}
	codexStandingContext = []string{"environment_context", "recommended_plugins", "user_instructions"}
	// codexWarnings open the untagged notices that some versions send as the user.
	codexWarnings = []string{
		"warning: apply_patch was requested via",
		"warning: the maximum number of unified exec",
		"warning: your account was flagged for",
	}
)

// codexUserText reads a user-role message as a prompt, a summary or injected context.
func codexUserText(message gjson.Result) *transcript.Item {
	content := message.Get("content")
	item := &transcript.Item{Kind: transcript.User, Text: parse.JoinTexts(content, "")}
	switch {
	case hasCodexSummaryPrefix(item.Text) || message.Get(codexKindsPath+".0").Str == "compaction.summary":
		item.Kind = transcript.Summary
	case slices.ContainsFunc(content.Array(), func(part gjson.Result) bool { return isCodexContext(parse.BlockText(part)) }):
		item.Kind = transcript.Injected
	}
	return item
}

func hasCodexSummaryPrefix(text string) bool {
	if len(text) <= codexPrefixLength || text[codexPrefixLength] != '\n' {
		return false
	}
	hash := sha256.Sum256([]byte(text[:codexPrefixLength]))
	return hex.EncodeToString(hash[:]) == codexPrefixHash
}

func isCodexBaseInstructions(message gjson.Result) bool {
	return parse.Keyword(message.Get("role")) == "developer" && message.Get(codexKindsPath+".0").Str == "model.base_instructions"
}

// isCodexContext reports whether text both starts and ends with a known marker
// pair, or is one of Codex's warnings.
func isCodexContext(text string) bool {
	text = strings.TrimSpace(text)
	start, end := strings.ToLower(clip.Head(text, 64)), strings.ToLower(clip.Tail(text, 64))
	if strings.HasPrefix(start, "# agents.md instructions") {
		return strings.HasSuffix(end, "</instructions>")
	}
	if isCodexWarning(start) {
		return true
	}
	tag := parse.OpeningTag(start)
	known := slices.Contains(codexNotices, tag) || slices.Contains(codexStandingContext, tag) || strings.HasPrefix(tag, "external_")
	return known && strings.HasSuffix(end, "</"+tag+">")
}

func isCodexWarning(lower string) bool {
	return slices.ContainsFunc(codexWarnings, func(opening string) bool { return strings.HasPrefix(lower, opening) })
}

// describeCodexContext names one part of a context or developer message.
func describeCodexContext(text string) (transcript.Topic, string) {
	start := strings.ToLower(clip.Head(strings.TrimSpace(text), 64))
	tag := parse.OpeningTag(start)
	label := strings.ReplaceAll(tag, "_", " ")
	switch {
	case strings.HasPrefix(start, "# agents.md") || tag == "user_instructions":
		return transcript.Rules, "AGENTS.md"
	case tag == "skill":
		_, name, _ := strings.Cut(start, "<name>")
		name, _, _ = strings.Cut(name, "<")
		return transcript.Skill, strings.TrimSpace("skill " + name)
	case slices.Contains(codexNotices, tag) || strings.HasPrefix(tag, "external_"):
		return "", label
	case isCodexWarning(start):
		return "", "warning"
	case strings.HasPrefix(start, "approved command prefix"):
		return "", "approval"
	case tag == "":
		return transcript.Setup, clip.Line(strings.TrimLeft(text, "# \n"), 24)
	}
	return transcript.Setup, label
}
