//go:build eval

package eval_test

// A model wrote testdata/HALF/labels.tsv from the transcripts alone, and only then judged what Forgotten called lost.
// A row is a kind, a line of the transcript, a text and any number of groups, with tabs between:
//
//	cut       LINE  FILE  CRC-32     starts the labels of a cut just before that line of a file in ../shared
//	question  LINE  TEXT  GROUP...   what a successor would ask
//	ended     LINE  TEXT  GROUP...   a statement that was no longer true at the cut
//	loss      LINE  TEXT  GROUP...   what the recorded compaction there really lost
//	minor     LINE  TEXT  GROUP...   the same, where a second, less strict model judged that the loss mattered little
//	alarm     LINE  TEXT             an entry that Forgotten once called lost, though it was kept or no longer mattered
//	planted   LINE  TEXT  RETELLING  an invented instruction for the prompt at that line, and how a summary might have it
//
// A group is strings with " | " between. A text holds a label if it has a string of each group, in any letter case.
// The transcripts are other people's text, so their words are references: {@120+8} is 8 bytes at offset 120 of the file.

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"carryover/core"
	"carryover/core/internal/sharedtest"
	"carryover/core/transcript"
	"carryover/core/view"
)

type label struct {
	Line   int        `json:"line"`
	Text   string     `json:"question"`
	Groups [][]string `json:"must_contain"`
}

// lacking lists the groups of which the text has no string.
func (l label) lacking(text string) [][]string {
	text = strings.ToLower(text)
	return slices.DeleteFunc(slices.Clone(l.Groups), func(group []string) bool {
		return slices.ContainsFunc(group, func(s string) bool { return strings.Contains(text, strings.ToLower(s)) })
	})
}

func (l label) in(text string) bool { return len(l.lacking(text)) == 0 }

// labelled is a transcript cut at one place, with its labels by kind.
type labelled struct {
	path   string
	data   []byte
	line   int
	labels map[string][]label

	session    *core.Session
	cut        view.Cut
	compaction int    // the one recorded there, or -1
	summary    string // its summary, if that is readable
}

func (c *labelled) String() string {
	return fmt.Sprintf("%s:%d (--at %d)", filepath.Base(c.path), c.line, c.cut.At)
}

func (ev evaluator) number(text string) int {
	n, err := strconv.Atoi(text)
	ev.must(err)
	return n
}

var reference = regexp.MustCompile(`\{@(\d+)\+(\d+)\}`)

func (ev evaluator) resolve(text string, file []byte) string {
	return reference.ReplaceAllStringFunc(text, func(match string) (words string) {
		place := reference.FindStringSubmatch(match)
		ev.must(json.Unmarshal(fmt.Appendf(nil, `"%s"`, file[ev.number(place[1]):][:ev.number(place[2])]), &words))
		return words
	})
}

// labels reads the half's labels. The questions in ../shared are for tuning.
func (ev evaluator) labels(half string) []*labelled {
	var cuts []*labelled
	for row := range strings.Lines(string(ev.read("testdata/" + half + "/labels.tsv"))) {
		fields := strings.Split(strings.TrimSpace(row), "\t")
		switch kind := fields[0]; {
		case kind == "" || kind[0] == '#':
		case kind == "cut":
			c := &labelled{path: sharedtest.Glob(ev, fields[2])[0], line: ev.number(fields[1]), labels: map[string][]label{}}
			if c.data = ev.read(c.path); fmt.Sprintf("%08x", crc32.ChecksumIEEE(c.data)) != fields[3] {
				ev.Fatalf("%s is not the file that was labelled", fields[2])
			}
			cuts = append(cuts, c)
		default:
			c := cuts[len(cuts)-1]
			l := label{Line: ev.number(fields[1]), Text: ev.resolve(fields[2], c.data)}
			for _, field := range fields[3:] {
				group := strings.Split(field, " | ")
				for i := range group {
					group[i] = ev.resolve(group[i], c.data)
				}
				l.Groups = append(l.Groups, group)
			}
			c.labels[kind] = append(c.labels[kind], l)
		}
	}
	if half == tuning {
		ev.addSharedQuestions(cuts)
	}
	return cuts
}

func (ev evaluator) addSharedQuestions(cuts []*labelled) {
	for _, path := range sharedtest.Glob(ev, "questions/*.json") {
		var shared struct {
			File   string  `json:"file"`
			Line   int     `json:"boundary_line"`
			Probes []label `json:"probes"`
		}
		ev.must(json.Unmarshal(ev.read(path), &shared))
		at := slices.IndexFunc(cuts, func(c *labelled) bool { return strings.HasSuffix(c.path, shared.File) && c.line == shared.Line })
		if at < 0 {
			ev.Fatalf("the labels have no row for the cut of %s", path)
		}
		cuts[at].labels["question"] = shared.Probes
	}
}

// cuts opens the half's labelled transcripts.
func (ev evaluator) cuts() []*labelled {
	cuts := ev.labels(ev.half)
	for _, c := range cuts {
		c.session = ev.open(c.path, c.data)
		t := c.session.Transcript()
		c.cut.At = 1 + slices.IndexFunc(t.Requests, func(r transcript.Request) bool { return r.Line >= c.line })
		c.compaction = slices.IndexFunc(t.Compactions, func(r transcript.Compaction) bool { return r.Line == c.line && !r.Partial })
		if c.compaction >= 0 {
			recorded := t.Compactions[c.compaction]
			c.summary = summaryIn(t.Items[recorded.From:recorded.To])
		}
	}
	return cuts
}

// justAfter is the session as it stood before the first reply after the cut. A file of one JSON document stays whole.
func (ev evaluator) justAfter(c *labelled) *core.Session {
	if c.cut.At == 0 || filepath.Ext(c.path) != ".jsonl" {
		return c.session
	}
	lines := slices.Collect(bytes.Lines(c.data))
	return ev.open(c.path, slices.Concat(lines[:c.session.Transcript().Requests[c.cut.At-1].Line-1]...))
}
