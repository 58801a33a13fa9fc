package read

import (
	"strings"

	"carryover/core/transcript"
)

const textID = "text"

// spotText claims nothing: plain text is what is left when no other format does.
func spotText(*prose) int { return 0 }

func readText(b *builder, p *prose) error {
	b.Lacks = `No roles were read, so the whole text counts as one message of yours. To split it into turns, start each with a line such as "User:" or "Assistant:".`
	if head := p.head(); len(head) > 0 {
		b.startPassage(head[0].number, p.text)
		b.add(transcript.Item{Kind: transcript.User, Text: strings.TrimRight(p.text[head[0].start:], " \t\n")})
	}
	return nil
}
