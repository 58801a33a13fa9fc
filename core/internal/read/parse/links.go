package parse

import (
	"cmp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"carryover/core/internal/reference"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Link notes a file that the transcript refers to, once.
func (b *Builder) Link(link transcript.Link) {
	if link.ID != "" && !b.linked[link] {
		b.Links, b.linked[link] = append(b.Links, link), true
	}
}

// LinkedText decodes a linked file.
func LinkedText(file view.Linked) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), file.Data) // the decoder replaces what it cannot read
	return string(text)
}

// attachSavedResults gives each result the whole text that its agent saved in
// another file, or else the path of that file.
func (b *Builder) attachSavedResults() {
	paths := map[string]string{} // the first with each name, which alone may have the file
	for _, item := range b.Items {
		path := reference.SavedPath(item)
		if path == "" || item.Full != "" {
			continue
		}
		name := path[strings.LastIndexAny(path, `/\`)+1:]
		paths[name] = cmp.Or(paths[name], path)
		file, attached := b.Input.Linked[name]
		if attached && paths[name] == path {
			item.Full = LinkedText(file)
		} else {
			item.Unattached = path
		}
		b.Link(transcript.Link{Kind: transcript.SavedLink, ID: name, Name: name, Attached: attached})
	}
}
