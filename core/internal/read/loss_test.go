package read_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	rt "carryover/core/internal/read/readtest"
	"carryover/core/transcript"
)

// These tests know no format. They find messages by their roles, wherever those are nested.

const canary = "Never water the quince."

// storedMessage is an object with a role, and its first text.
type storedMessage struct {
	gjson.Result // with its offset in the file
	role         string
	content      gjson.Result
	text         gjson.Result
}

func storedMessages(text string) (messages []storedMessage) {
	var walk func(value gjson.Result)
	walk = func(value gjson.Result) {
		if m, ok := asMessage(value); ok {
			messages = append(messages, m)
			return
		}
		value.ForEach(func(key, member gjson.Result) bool {
			// A trajectory and a progress row hold copies of other messages.
			if member.Type == gjson.JSON && !slices.Contains([]string{"trajectory", "toolUseResult"}, key.Str) &&
				(key.Str != "data" || member.IsArray()) {
				walk(member)
			}
			return true
		})
	}
	gjson.ForEachLine(text, func(record gjson.Result) bool {
		walk(record)
		return true
	})
	return messages
}

func asMessage(value gjson.Result) (m storedMessage, ok bool) {
	m.Result = value
	for _, path := range []string{"type", "info.role", "role"} {
		if role := value.Get(path).Str; slices.Contains([]string{"user", "assistant", "gemini"}, role) {
			m.role = role
		}
	}
	for _, path := range []string{"parts", "content"} {
		if value.Get(path).Exists() {
			m.content = value.Get(path)
		}
	}
	if value.Get("role").Exists() && value.Get("message").Exists() {
		m.content = value.Get("message").Get("content")
	}
	if m.text = m.content; m.content.IsArray() {
		m.text = m.content.Get("#(text)").Get("text")
	}
	return m, m.role != "" && m.content.Exists()
}

func lineOf(text string, value gjson.Result) int { return 1 + strings.Count(text[:value.Index], "\n") }

func allText(t *transcript.Transcript) string {
	var all strings.Builder
	for _, item := range t.Items {
		all.WriteString(item.Original() + "\n")
	}
	for _, c := range t.Compactions {
		for _, e := range c.Entries {
			if e.Text != e.Item.Text {
				all.WriteString(e.Text + "\n")
			}
		}
	}
	return all.String()
}

// replaced puts with in the place of a value of text.
func replaced(text string, value gjson.Result, with string) string {
	return text[:value.Index] + with + text[value.Index+len(value.Raw):]
}

// oddities put the canary where a reader does not expect it.
var oddities = map[string]func(text string, m storedMessage) string{
	"an unknown record": func(text string, m storedMessage) string {
		record := `{"type":"jotting","note":"` + canary + `"}`
		if gjson.Valid(text) {
			return replaced(text, m.Result, record+","+m.Raw)
		}
		start := strings.LastIndex(text[:m.Index], "\n") + 1
		return text[:start] + record + "\n" + text[start:]
	},
	"an unknown role": func(text string, m storedMessage) string {
		m.text.Index -= m.Index
		role := regexp.MustCompile(`("(?:role|type)":\s*)"` + m.role + `"`)
		return replaced(text, m.Result, role.ReplaceAllString(replaced(m.Raw, m.text, rt.Quote(canary)), `$1"gardener"`))
	},
	"an unknown block": func(text string, m storedMessage) string {
		return replaced(text, m.content, withBlock(m, `{"type":"jotting","note":"`+canary+`"}`))
	},
	"a block with no type": func(text string, m storedMessage) string {
		return replaced(text, m.content, withBlock(m, `{"note":"`+canary+`"}`))
	},
	"text under another key": func(text string, m storedMessage) string {
		return replaced(text, m.content, withBlock(m, `{"type":"text","value":"`+canary+`"}`))
	},
	"text in an object": func(text string, m storedMessage) string {
		return replaced(text, m.text, `{"value":"`+canary+`"}`)
	},
	"content under another key": func(text string, m storedMessage) string {
		if m.Get("tool_calls").Exists() { // such a reply needs no content
			return replaced(text, m.text, rt.Quote(canary))
		}
		key := strings.LastIndex(text[:m.content.Index], `"`)
		return text[:key] + `_2":"` + canary + `"` + text[m.content.Index+len(m.content.Raw):]
	},
}

func withBlock(m storedMessage, block string) string {
	if m.content.IsArray() {
		return "[" + block + "," + m.content.Raw[1:]
	}
	return `[` + block + `,{"type":"text","text":` + m.content.Raw + `}]`
}

// checkOddities tries each on the last message of each side that is no copy of another.
func checkOddities(t *testing.T, text string) {
	t.Helper()
	whole, messages := rt.Read(t, text), storedMessages(text)
	isNoticed := func(changed string) bool {
		got := rt.Read(t, changed)
		return strings.Contains(allText(got), canary) || len(got.Warnings) > len(whole.Warnings)
	}
	tried := map[string]bool{}
	for _, m := range slices.Backward(messages) {
		if tried[m.role] || m.text.Str == "" || strings.Index(text, m.Raw) < m.Index || !isNoticed(replaced(text, m.text, rt.Quote(canary))) {
			continue
		}
		tried[m.role] = true
		for name, add := range oddities {
			if !isNoticed(add(text, m)) {
				t.Errorf("%s at line %d is lost without a word", name, lineOf(text, m.Result))
			}
		}
	}
	if len(tried) == 0 {
		t.Error("found no message to try")
	}
}

func TestNothingOddIsLostWithoutAWord(t *testing.T) {
	for id, text := range rt.Conversations {
		t.Run(id, func(t *testing.T) { checkOddities(t, text) })
	}
}
