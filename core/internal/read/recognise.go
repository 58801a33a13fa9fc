package read

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"carryover/core/internal/read/parse"
	"carryover/core/internal/read/pasted"
	"carryover/core/internal/stored"
	"carryover/core/internal/text/jsonscan"
	"carryover/core/view"
)

var errBinary = refusal("found binary data, or text that is not UTF-8; if it is compressed, unpack it first")

// recognise picks the reader for text. Where it holds both prose and JSON, whichever starts first quotes the other.
func recognise(b *parse.Builder, original string) (reading, error) {
	if strings.TrimSpace(original) == "" {
		return reading{}, refusal("the input is empty")
	}
	asProse := sync.OnceValues(func() (reading, int) { return recogniseProse(original) })
	text := withoutGutter(original)
	start := documentStart(text, 0)
	if start < 0 || strings.TrimSpace(text[:start]) != "" {
		if found, line := asProse(); line > 0 && (start < 0 || line <= lineAt(text, start) && !found.isOneSided()) {
			return found, nil
		}
	}
	found, err := recogniseJSON(b, readers, text)
	if err == nil {
		return found, nil
	}
	if isBinary(text) {
		return reading{}, errBinary
	}
	found, line := asProse()
	switch {
	case line > 0 && found.quotesJSON(text, start, line):
		return found, nil
	case isMostlyJSON(text):
		return reading{}, err
	case line > 0:
		return found, nil
	}
	return reading{reader: readerOf(textID), prose: pasted.NewProse(original, 1)}, nil
}

// withFormat prepares text for a format that the user chose.
func withFormat(b *parse.Builder, format *reader, text string) (reading, error) {
	if format.readProse != nil {
		if found, line := recogniseProse(text); line > 0 && found.reader == format {
			return found, nil
		}
		if isBinary(text) {
			return reading{}, errBinary
		}
		return reading{reader: format, prose: pasted.NewProse(text, 1)}, nil
	}
	text = withoutGutter(text)
	if found, err := recogniseJSON(b, []reader{*format}, text); err == nil || errors.Is(err, view.ErrTooDeep) {
		return found, err
	}
	records, err := splitDocuments(text)
	switch {
	case isBinary(text):
		return reading{}, errBinary
	case err != nil:
		return reading{}, cannotRead(format.name, err)
	case format.perLine:
		records = withoutArrays(records)
	case len(records) > 1:
		return reading{}, fmt.Errorf("the input cannot be read as %s, which is one JSON document: it holds %d",
			article(format.name), len(records))
	}
	start := lineAt(text, documentStart(text, 0))
	b.Warn(start, "this has none of the marks of %s, so parts of it may be misread or missing", article(format.name))
	return reading{reader: format, records: records}, nil
}

// recogniseProse finds the format whose mark comes first, and that mark's line, or 0.
func recogniseProse(text string) (found reading, line int) {
	// A tool's binary output can stand further down or, in our own export, anywhere.
	if startsAsBinary(text) && !strings.Contains(text[:min(len(text), 1024)], stored.MarkdownTitle) {
		return reading{}, 0
	}
	whole := pasted.NewProse(text, 1)
	found, line = firstMark(whole)
	if inner, fenceLine := whole.Unwrapped(); inner != nil && (line == 0 || line > fenceLine || found.isOneSided()) {
		if wrapped, at := firstMark(inner); at > 0 && (line == 0 || !wrapped.isOneSided()) {
			return wrapped, at
		}
	}
	return found, line
}

func firstMark(p *pasted.Prose) (found reading, line int) {
	for i, format := range readers {
		if format.detectProse == nil {
			continue
		}
		next := reading{reader: &readers[i], prose: p}
		if at := format.detectProse(p); at > 0 && (line == 0 || at < line && !next.isOneSided()) {
			found, line = next, at
		}
	}
	return found, line
}

// isOneSided reports a chat so slight that its one role name could be a title.
func (r reading) isOneSided() bool {
	return r.id == chatID && !r.prose.HasBothSides()
}

// quotesJSON reports whether the JSON at start, which is no transcript, is part of what was said.
func (r reading) quotesJSON(text string, start, markLine int) bool {
	if start < 0 {
		return true
	}
	if r.isOneSided() {
		return r.prose.OpensWithInlinePrompt() && markLine <= lineAt(text, start)
	}
	return parse.ValidJSON(jsonscan.FirstValue(text[start:]))
}

func isBinary(text string) bool { return strings.ContainsRune(text, 0) || startsAsBinary(text) }

// startsAsBinary lets through what a terminal leaves in a copy, and a few stray bytes.
func startsAsBinary(text string) bool {
	head, odd := text[:min(len(text), 8192)], 0
	for _, r := range head {
		if r == utf8.RuneError || r < ' ' && !strings.ContainsRune("\t\n\r\f\x1b", r) {
			odd++
		}
	}
	return odd > 2+utf8.RuneCountInString(head)/8 || strings.HasPrefix(text, "%PDF-")
}

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }
