package pasted

import (
	"strings"

	"carryover/core/internal/read/parse"
	"carryover/core/transcript"
)

// ReadText reads the whole text as one message of the user's.
func ReadText(b *parse.Builder, p *Prose) error {
	b.Lacks = `No roles were read, so the whole text counts as one message of yours. ` +
		`To split it into turns, start each with a line such as "User:" or "Assistant:".`
	if head := p.Head(); len(head) > 0 {
		b.StartPassage(head[0].Number, p.Text)
		b.Add(transcript.Item{Kind: transcript.User, Text: strings.TrimRight(p.Text[head[0].Start:], " \t\n")})
	}
	return nil
}
