// Package sample is the model-labelled directives and corrections of the shared
// corpus, by position. docs/accuracy.md says how the labels were made.
package sample

import (
	_ "embed"
	"fmt"
	"hash/crc32"
	"strings"

	"carryover/core/transcript"
)

//go:embed testdata/labels.tsv
var table string

// File is a transcript of which every prompt was read.
type File struct {
	Name    string // below the corpus folder
	HeldOut bool   // not in the half that the finder was tuned on
	Labels  []Label
}

// Label is one directive or correction: bytes Start to End of the prompt at Line.
type Label struct {
	Line, Start, End int
	Correction       bool
	sum              uint32
}

// Files returns the whole sample.
func Files() []File {
	var files []File
	for row := range strings.Lines(table) {
		if strings.HasPrefix(row, "#") {
			continue
		}
		var name, half, kind string
		var l Label
		fields, err := fmt.Sscanf(strings.TrimSpace(row), "%s %s %d %d %d %s %x", &name, &half, &l.Line, &l.Start, &l.End, &kind, &l.sum)
		switch {
		case fields == 2:
			files = append(files, File{Name: name, HeldOut: half == "held-out"})
		case err != nil:
			panic("sample: " + err.Error())
		default:
			l.Correction = kind == "correction"
			files[len(files)-1].Labels = append(files[len(files)-1].Labels, l)
		}
	}
	return files
}

// Find returns the labelled prompt among a file's items, and the labelled text.
// It fails if a reader no longer gives the prompt as it was labelled.
func (l Label) Find(items []*transcript.Item) (*transcript.Item, string, error) {
	for _, item := range items {
		if item.Line == l.Line && item.IsPrompt() && l.End <= len(item.Text) && crc32.ChecksumIEEE([]byte(item.Text[l.Start:l.End])) == l.sum {
			return item, item.Text[l.Start:l.End], nil
		}
	}
	return nil, "", fmt.Errorf("no prompt at line %d has the labelled text at bytes %d to %d", l.Line, l.Start, l.End)
}
