package parse

import (
	"encoding/base64"
	"strings"

	"carryover/core/transcript"
)

// NewAttachment describes the media at url, with its size where its header is intact.
func NewAttachment(url, name, detail string) *transcript.Attachment {
	attachment := &transcript.Attachment{Type: "image/*", URL: url, Name: name, Detail: detail}
	header, data, found := strings.Cut(url, ";base64,")
	if mime, ok := strings.CutPrefix(header, "data:"); ok && found {
		attachment.Type = mime
		if width, height := imageSize(base64.NewDecoder(base64.StdEncoding, strings.NewReader(data))); width > 0 && height > 0 {
			attachment.Width, attachment.Height = width, height
		}
	}
	return attachment
}
