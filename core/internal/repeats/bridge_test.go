package repeats

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"carryover/core/internal/read"
	"carryover/core/internal/tokens/bpe/bpetest"
	"carryover/core/transcript"
	"carryover/core/view"
)

const (
	intro = "You are answering through the Lantern chat bridge, which relays messages between a team workspace and you. " +
		"Several people may be reading, so address each of them by name and keep in mind that your reply is posted publicly."
	hints = "You can attach files by writing their path on a line of its own. You can add a reaction with the react command. " +
		"Polls, scheduled posts and pinned notes are available through the workspace tool, and long answers are folded after twenty lines."
	reminders = `- Never mention everyone in the channel unless an operator asks for it.
- Keep each reply under two thousand characters.
- Put commands and logs in code blocks.
- Ask before you delete or overwrite anything.
- Do not repeat the question in your answer.
- Answer in the language that the person wrote in.`
	systemText = "You are Wick, the assistant of a small team.\n\n" + intro + "\n\nRules\n" + reminders
)

var vocabulary = strings.Fields(`build cache deploy staging invoice query index branch review ticket worker queue timeout retry
	schema backup release rollback metric alert token budget the a our that slow broken fresh nightly should could needs
	fails passes after before because while with without check move split merge explain measure again today first`)

// bridge writes a conversation with known repeats. Each field names one way to lay it out.
type bridge struct {
	format, separator, history, metadata, speech string
	turns                                        int
	noSystem, promptFirst                        bool
}

type chatMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// conversation is what a bridge wrote: the messages, what was typed, and each kind's needless text.
type conversation struct {
	messages []chatMessage
	typed    []string
	needless map[kind][]string
}

func utterance(random *rand.Rand, sentences int, joint string) string {
	var all []string
	for range sentences {
		words := make([]string, 6+random.IntN(10))
		for i := range words {
			words[i] = vocabulary[random.IntN(len(vocabulary))]
		}
		all = append(all, "The "+strings.Join(words, " ")+".")
	}
	return strings.Join(all, joint)
}

func (b bridge) exchange(random *rand.Rand, turn int) (prompt, reply string) {
	prompt, reply = utterance(random, 1+random.IntN(2), " "), utterance(random, 2+random.IntN(3), " ")
	switch b.speech {
	case "terse":
		if turn > 0 && random.IntN(2) == 0 {
			prompt = []string{"continue", "ok", "Please run the tests again and tell me what fails."}[random.IntN(3)]
		}
	case "multiline":
		prompt, reply = utterance(random, 2, "\n"), "Here is what I found:\n\n- "+utterance(random, 3, "\n- ")
	case "templated":
		prompt = fmt.Sprintf("Could you look at ticket %d and tell me who owns it?", 100+turn)
		reply = fmt.Sprintf("I looked at ticket %d for you. It belongs to team %d, and it is still open.", 100+turn, turn%7)
	}
	return prompt, reply
}

func quoted(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}

func (b bridge) resend(past []chatMessage, turn int) string {
	if b.history != "growing" {
		past = past[max(0, len(past)-6):]
	}
	var lines []string
	for i, m := range past {
		who, flat := map[string]string{"user": "maren", "assistant": "Wick"}[m.Role], strings.Join(strings.Fields(m.Content), " ")
		switch b.history {
		case "plain", "growing":
			lines = append(lines, who+": "+m.Content)
		case "aged":
			lines = append(lines, fmt.Sprintf("[%dm ago] <%s> %s", len(past)-i+turn%3, who, m.Content))
		case "cut":
			if len(flat) > 90 {
				flat = flat[:90] + "…"
			}
			lines = append(lines, fmt.Sprintf("- %s (12:%02d): %s", who, (turn+i)%60, flat))
		case "clipped":
			lines = append(lines, fmt.Sprintf("%d. **%s**: %s", i+1, m.Role, flat[:min(len(flat), 70)]))
		case "quoted":
			lines = append(lines, "> "+strings.ReplaceAll(m.Content, "\n", "\n> "))
		case "xml":
			lines = append(lines, fmt.Sprintf(`<message from="%s">%s</message>`, who, m.Content))
		case "json":
			lines = append(lines, fmt.Sprintf(`{"author": "%s", "text": %s}`, who, quoted(m.Content)))
		case "newest first":
			lines = append([]string{who + ": " + m.Content}, lines...)
		}
	}
	if b.history == "json" {
		return "[" + strings.Join(lines, ", ") + "]"
	}
	return "Recent messages:\n" + strings.Join(lines, "\n")
}

// describe returns a turn's metadata, and the part of it that never changes.
func (b bridge) describe(turn int) (all, static string) {
	layout := map[string][4]string{
		"lines": {"", "%s: %s", "\n", ""}, "pairs": {"[", "%s=%s", " ", "]"}, "json": {"{", `"%s": "%s"`, ", ", "}"},
		"indented": {"{\n  ", `"%s": "%s"`, ",\n  ", "\n}"}, "elements": {"", "<%[1]s>%[2]s</%[1]s>", "\n", ""},
	}[b.metadata]
	var fields []string
	for _, field := range [][2]string{
		{"platform", "lantern"}, {"workspace", "harbour-tools"}, {"channel", "release-room"},
		{"channel_id", "C04417793"}, {"timezone", "Europe/Oslo"},
		{"sender", []string{"maren", "idris", "tove"}[turn*turn%3]},
		{"sent_at", fmt.Sprintf("2026-03-02T%02d:%02d:00Z", turn/60, turn%60)},
		{"message_id", fmt.Sprint(88100 + 7*turn)},
	} {
		fields = append(fields, fmt.Sprintf(layout[1], field[0], field[1]))
	}
	return layout[0] + strings.Join(fields, layout[2]) + layout[3], strings.Join(fields[:5], layout[2])
}

func (b bridge) wrap(name, text string) string {
	switch {
	case b.format == "claude-code":
		return "<system-reminder>\n" + text + "\n</system-reminder>"
	case b.separator == "tags":
		return "<" + name + ">\n" + text + "\n</" + name + ">"
	case b.separator == "inline tags":
		return "<" + name + ">" + text + "</" + name + ">"
	case b.separator == "fences":
		return "```\n" + text + "\n```"
	case b.separator == "headings":
		return "## " + name + "\n" + text
	}
	return text
}

func (b bridge) write() conversation {
	random := rand.New(rand.NewPCG(uint64(len(b.history)), uint64(len(b.separator))))
	c := conversation{needless: map[kind][]string{}}
	hasSystem := !b.noSystem && b.format != "claude-code"
	if hasSystem {
		c.messages = append(c.messages, chatMessage{"system", systemText})
	}
	joint := map[string]string{"newline": "\n", "tags": "\n", "inline tags": "", "crlf": "\r\n\r\n"}
	var past []chatMessage
	for turn := range b.turns {
		var parts []string
		inject := func(k kind, name, text string) {
			if parts = append(parts, b.wrap(name, text)); k == ofSystem && !hasSystem {
				k = ofItself
			}
			if turn > 0 || k == ofSystem {
				c.needless[k] = append(c.needless[k], b.wrap(name, text))
			}
		}
		inject(ofSystem, "intro", intro)
		if b.metadata != "" {
			all, static := b.describe(turn)
			if parts = append(parts, b.wrap("metadata", all)); turn > 0 {
				c.needless[metadata] = append(c.needless[metadata], static)
			}
		}
		inject(ofSystem, "reminders", reminders)
		inject(ofItself, "capabilities", hints)
		if b.history != "" && turn > 0 {
			inject(history, "history", b.resend(past, turn))
		}
		prompt, reply := b.exchange(random, turn)
		if parts = append(parts, prompt); b.promptFirst {
			parts = append([]string{prompt}, parts[:len(parts)-1]...)
		}
		between, isSpecial := joint[b.separator]
		if !isSpecial || b.format == "claude-code" {
			between = "\n\n"
		}
		if b.format == "system messages" {
			c.messages, parts = append(c.messages, chatMessage{"system", strings.Join(parts[:len(parts)-1], between)}), parts[len(parts)-1:]
		}
		c.messages = append(c.messages, chatMessage{"user", strings.Join(parts, between)}, chatMessage{"assistant", reply})
		c.typed, past = append(c.typed, prompt), append(past, chatMessage{"user", prompt}, chatMessage{"assistant", reply})
	}
	return c
}

// mustRead encodes messages in a format, and reads them as a user's file would be.
func mustRead(tb testing.TB, formatID string, messages []chatMessage) *transcript.Transcript {
	tb.Helper()
	var data []byte
	switch formatID {
	case "claude-code":
		for i, m := range messages {
			data = fmt.Appendf(data, `{"type":%q,"uuid":"u%d","parentUuid":%s,"sessionId":"s",`+
				`"message":{"id":"m%d","role":%q,"content":[{"type":"text","text":%s}]}}`+"\n",
				m.Role, i, map[bool]string{true: "null", false: fmt.Sprintf(`"u%d"`, i-1)}[i == 0], i, m.Role, quoted(m.Content))
		}
	case "anthropic":
		rest, _ := json.Marshal(messages[1:])
		data = fmt.Appendf(nil, `{"model":"claude-sonnet-4-5","max_tokens":1024,"system":%s,"messages":%s}`, quoted(messages[0].Content), rest)
	default:
		data, _ = json.MarshalIndent(messages, "", " ")
	}
	t, err := read.Transcript(view.Input{Data: data})
	if err != nil {
		tb.Fatal(err)
	}
	return t
}

func sizer(tb testing.TB) Sizer {
	return Sizer{
		Count: bpetest.Counter(tb, "o200k_base").Count,
		Place: func(item *transcript.Item) view.Position { return view.Position{Line: item.Line} },
	}
}
