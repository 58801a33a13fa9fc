package summary

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"carryover/core/internal/reference"
	"carryover/core/internal/text/markdown"
	"carryover/core/internal/text/prose"
	"carryover/core/view"
)

// Tidy undoes what an editor or a clipboard does to text.
func Tidy(text string) string {
	return strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\uFEFF")))
}

// FromAnswer takes the summary out of a model's answer: without its thinking,
// the <summary> element that Claude Code asks for, or a fence around the whole.
func FromAnswer(answer string) (string, error) {
	const longest = 2 << 20 // far above any model's output limit
	if len(answer) > longest {
		return "", errors.New("the summary is over the limit of 2 MB")
	}
	text := unfenced(Tidy(answer))
	if strings.Contains(text, "\n"+conversationStart) && strings.Contains(text, conversationEnd+"\n") {
		return "", errors.New("that is the summary request, not a model's answer to it")
	}
	for _, tag := range []string{"think", "thinking", "analysis"} {
		if strings.HasPrefix(text, "<"+tag+">") {
			_, text, _ = strings.Cut(text, "</"+tag+">")
			text = strings.TrimSpace(text)
		}
	}
	// HTML has a <summary> too, but never as a line ahead of every heading.
	before, inside, found := strings.Cut("\n"+text, "\n<summary>")
	if found && !strings.Contains(before, "\n#") && !strings.Contains(before, "<details") {
		if text = inside; strings.Contains(text, "</summary>") {
			text = text[:strings.LastIndex(text, "</summary>")]
		}
	}
	if text = unfenced(strings.TrimSpace(text)); text == "" {
		return "", errors.New("the answer holds no summary")
	}
	if len(Around(answer, text)) > len(text) { // it quotes such an element or fence, and is not wrapped in one
		return thinking.ReplaceAllString(Tidy(answer), ""), nil
	}
	return text, nil
}

var (
	thinking = regexp.MustCompile("(?s)^(?:```+\\w*\\s*)?(?:<(?:think|thinking|analysis)>.*?</(?:think|thinking|analysis)>\\s*)+")
	wrapping = regexp.MustCompile("</?summary>|```+\\w*")
)

// Around is what an answer says beside its summary and its thinking.
func Around(answer, summary string) string {
	said := thinking.ReplaceAllString(Tidy(answer), "")
	return strings.TrimSpace(wrapping.ReplaceAllString(strings.Replace(said, summary, "", 1), ""))
}

// unfenced drops a Markdown or plain fence that holds the whole text, with the line that introduces it.
func unfenced(text string) string {
	lines := strings.Split(text, "\n")
	opening := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, markdown.Backticks) })
	last := len(lines) - 1
	if opening < 0 || opening > 2 || opening == last || strings.HasPrefix(text, "#") {
		return text
	}
	fence, language := markdown.CutFence(lines[opening])
	isProse := slices.Contains([]string{"", "markdown", "md", "text", "xml"}, strings.ToLower(strings.TrimSpace(language)))
	if lines[last] != fence || !isProse {
		return text
	}
	if opening > 0 && !strings.HasPrefix(lines[opening+1], "#") && !strings.HasPrefix(lines[opening+1], "<") {
		return text // a sentence, and the code that it is about
	}
	return strings.TrimSpace(strings.Join(lines[opening+1:last], "\n"))
}

// Unframed is a stored summary without the notices that its agent put around it.
func Unframed(text string) string {
	first, rest, _ := strings.Cut(text, "\n")
	if first == CodexPrefix || len(first) == len(CodexPrefix) && fmt.Sprintf("%x", sha256.Sum256([]byte(first))) == realCodexPrefix {
		return strings.TrimSpace(rest)
	}
	if first != claudeOpening && !strings.HasPrefix(first, "This session is being continued") {
		return text
	}
	if _, after, found := strings.Cut(rest, "</tools-used-before-summary>\n</system-reminder>"); found {
		rest = after
	}
	for rest = strings.TrimSpace(rest); ; {
		at := strings.LastIndexByte(rest, '\n')
		if at < 0 || !prose.StartsWithAny(rest[at+1:], claudeClosings...) {
			return rest
		}
		rest = strings.TrimSpace(rest[:at])
	}
}

// realCodexPrefix is the SHA-256 of the line that Codex itself puts first.
const realCodexPrefix = "e9b088e794a6bb9082ac053fcc760bd818d7e720ee4bcdc72c6e480de7b7cb0e"

// claudeClosings are how the lines start that follow a summary in Claude Code.
var claudeClosings = []string{
	reference.TranscriptOpening, "If you need specific details", "Please continue the", "Continue the conversation", "Recent messages are",
}

// ParsePrompt reads a template that Prompt.Text wrote. A text without <system> tags is all user message.
func ParsePrompt(text string) (view.Prompt, error) {
	text = unfenced(Tidy(text))
	lines := strings.Split(text, "\n")
	tag := func(name string) int {
		return slices.IndexFunc(lines, func(line string) bool { return strings.EqualFold(strings.TrimSpace(line), name) })
	}
	prompt := view.Prompt{User: text}
	switch start, end := tag("<system>"), tag("</system>"); {
	case start >= 0 && end > start:
		prompt = view.Prompt{System: Tidy(strings.Join(lines[start+1:end], "\n")), User: Tidy(strings.Join(lines[end+1:], "\n"))}
	case start >= 0 || end >= 0 || strings.HasPrefix(strings.ToLower(text), "<system>"):
		return view.Prompt{}, errors.New(
			"the template's system prompt needs <system> before it and </system> after it, each on a line of its own")
	}
	if prompt.User == "" {
		return view.Prompt{}, errors.New("the template has no user message")
	}
	return prompt, nil
}
