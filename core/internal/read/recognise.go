package read

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"carryover/core/internal/stored"
	"carryover/core/internal/text/jsonscan"
	"carryover/core/transcript"
	"carryover/core/view"
)

// The room around a transcript for a title, a shell command, its chatter and a code fence.
const mostLinesAbove, mostLinesBelow = 6, 2

var errBinary = refusal("found binary data, or text that is not UTF-8; if it is compressed, unpack it first")

// recognise picks the reader for text. Where it holds both prose and JSON, whichever starts first quotes the other.
func recognise(b *builder, pasted string) (reading, error) {
	if strings.TrimSpace(pasted) == "" {
		return reading{}, refusal("the input is empty")
	}
	spot := sync.OnceValues(func() (reading, int) { return spotProse(pasted) })
	text := withoutGutter(pasted)
	start := documentStart(text, 0)
	if start < 0 || strings.TrimSpace(text[:start]) != "" {
		if found, line := spot(); line > 0 && (start < 0 || line <= lineAt(text, start) && !found.isOneSided()) {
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
	found, line := spot()
	switch {
	case line > 0 && found.quotesJSON(text, start, line):
		return found, nil
	case isMostlyJSON(text):
		return reading{}, err
	case line > 0:
		return found, nil
	}
	return reading{reader: readerOf(textID), prose: newProse(pasted, 1)}, nil
}

// impose prepares text for a format that the user chose.
func impose(b *builder, format *reader, text string) (reading, error) {
	if format.readProse != nil {
		if found, line := spotProse(text); line > 0 && found.reader == format {
			return found, nil
		}
		if isBinary(text) {
			return reading{}, errBinary
		}
		return reading{reader: format, prose: newProse(text, 1)}, nil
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
		return reading{}, fmt.Errorf("the input cannot be read as %s: %w", article(format.name), err)
	case format.perLine && records[0].IsArray():
		records = records[0].elements(records[0].Result)
	case !format.perLine && len(records) > 1:
		return reading{}, fmt.Errorf("the input cannot be read as %s, which is one JSON document: it holds %d", article(format.name), len(records))
	}
	b.warn(lineAt(text, documentStart(text, 0)), "this has none of the marks of %s, so parts of it may be misread or missing", article(format.name))
	return reading{reader: format, records: records}, nil
}

// spotProse finds the format whose mark comes first, and that mark's line, or 0.
func spotProse(text string) (found reading, line int) {
	// A tool's binary output can stand further down or, in our own export, anywhere.
	if startsAsBinary(text) && !strings.Contains(text[:min(len(text), 1024)], stored.MarkdownTitle) {
		return reading{}, 0
	}
	whole := newProse(text, 1)
	found, line = firstMark(whole)
	if inner, fenceLine := whole.unwrapped(); inner != nil && (line == 0 || line > fenceLine || found.isOneSided()) {
		if wrapped, at := firstMark(inner); at > 0 && (line == 0 || !wrapped.isOneSided()) {
			return wrapped, at
		}
	}
	return found, line
}

func firstMark(p *prose) (found reading, line int) {
	for i, format := range readers {
		if format.spot == nil {
			continue
		}
		next := reading{reader: &readers[i], prose: p}
		if at := format.spot(p); at > 0 && (line == 0 || at < line && !next.isOneSided()) {
			found, line = next, at
		}
	}
	return found, line
}

// isOneSided reports a chat so slight that its one role name could be a title.
func (r reading) isOneSided() bool {
	return r.id == chatID && !r.prose.chat().hasBothSides()
}

// quotesJSON reports whether the JSON at start, which is no transcript, is part of what was said.
func (r reading) quotesJSON(text string, start, markLine int) bool {
	if start < 0 {
		return true
	}
	if r.isOneSided() {
		first := r.prose.chat().turns[0]
		return first.role == transcript.User && first.rest != "" && markLine <= lineAt(text, start)
	}
	return validJSON(jsonscan.FirstValue(text[start:]))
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

func countTextLines(text string) int {
	n := 0
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" {
			n++
		}
	}
	return n
}
