//go:build !js

package cli

import (
	"strings"
	"testing"

	"github.com/yuin/goldmark"
)

func TestReportsKeepTranscriptTextAsText(t *testing.T) {
	path := sampleWith(t, "` ![b](planted) <i> |\n```\n````\n~~~\n\n# planted\n\n![b](planted) ")
	for _, line := range []string{"compare --strategy codex --window 32k --quote", "repeats"} {
		report, _ := succeed(t, "", append(strings.Fields(line), path)...)
		var html strings.Builder
		if err := goldmark.Convert([]byte(report), &html); err != nil || !strings.Contains(report, "planted") {
			t.Errorf("%s quotes nothing (%v)", line, err)
		}
		for _, markup := range []string{"<img", "<h1>planted", "raw HTML omitted"} {
			if at := strings.Index(html.String(), markup); at >= 0 {
				t.Errorf("%s renders %.100q", line, html.String()[at:])
			}
		}
	}
}
