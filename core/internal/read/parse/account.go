package parse

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Account is deferred by the function that reads one record, as in defer b.Account(line, "record")().
// Unless that gave an item, a compaction, a refusal or a warning, or called Ignore, the record is counted in a warning.
func (b *Builder) Account(line int, what string) (done func()) {
	before := b.outcomes()
	return func() {
		if b.outcomes() == before {
			b.WarnOnce(line, "skipped a "+what+" with nothing readable in it")
		}
	}
}

func (b *Builder) outcomes() int {
	return len(b.Items) + len(b.Compactions) + len(b.Refusals) + len(b.Warnings) + b.accounted
}

// Ignore accounts for a record that is bookkeeping, a copy for display, or empty.
func (b *Builder) Ignore() { b.accounted++ }

// BlockText is the text of a block that should have some, with a warning if it has no such field.
func (b *Builder) BlockText(block gjson.Result) string {
	if block.Type != gjson.String {
		block = Field(block, "text")
	}
	if block.Type != gjson.String {
		b.WarnOnce(b.At.Line, `skipped a content block that has no "text"`)
	}
	b.Ignore()
	return block.Str
}

// Text joins the texts of a message's content: a string, a block or a list of them. It warns of content
// that is missing, and of each block that is neither text nor of the other types, which the caller reads.
func (b *Builder) Text(content gjson.Result, separator string, others ...string) string {
	return strings.Join(b.Texts(content, others...), separator)
}

// Texts lists what Text joins.
func (b *Builder) Texts(content gjson.Result, others ...string) (texts []string) {
	b.ExpectContent(content)
	for _, block := range List(content) {
		if block.IsObject() && slices.Contains(others, Keyword(Field(block, "type"))) {
			continue
		}
		if text := BlockText(block); text != "" {
			texts = append(texts, text)
		} else {
			b.skipBlock(block)
		}
	}
	return texts
}

// ContentText is the function of that name, with the warnings of Text.
func (b *Builder) ContentText(content gjson.Result, separator string, others ...string) string {
	if isData(content) {
		return ToolInput(content)
	}
	return b.Text(content, separator, others...)
}

func (b *Builder) skipBlock(block gjson.Result) {
	if kind := Keyword(block.Get("type")); kind != "" && !strings.HasSuffix(kind, "text") {
		b.WarnUnknown(b.At.Line, "content block", kind)
	} else {
		b.BlockText(block)
	}
}

// ExpectContent warns of a message whose content is not where its format has it, so that it is not taken for empty.
func (b *Builder) ExpectContent(content gjson.Result) {
	if content.Type == gjson.Null {
		b.WarnOnce(b.At.Line, `a message has no "content"`)
	}
	b.Ignore()
}
