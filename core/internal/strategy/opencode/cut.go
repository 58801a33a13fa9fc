package opencode

import (
	"fmt"
	"math"
	"strings"

	"carryover/core/internal/compact"
	"carryover/core/internal/reference"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// limits bound a tool's result.
type limits struct{ lines, bytes int }

// stock is the default of tool_output. Reading a file has the same limits, whatever that says.
var stock = limits{lines: 2000, bytes: 51_200}

// cutter gives what is stored of a text, with a pointer to the rest where opencode names a file that it saved.
type cutter func(text string, most limits, pointer string) string

// CutStep cuts each result as version 1 does when its tool returns.
var CutStep = compact.Step{
	ID: "limit", Job: compact.Offload, Title: "Cut oversized tool results", Run: cutResults(keepStart, keepEnd, readFile),
}

func cutResults(tool, command cutter, read func(text string) string) func(*compact.Context) compact.Outcome {
	return func(c *compact.Context) compact.Outcome {
		most := limits{c.Value("max_lines"), c.Value("max_bytes")}
		var changes []compact.Change
		for _, e := range compact.Results(c.Entries) {
			if isToolError(e.Item) || isCutAlready(c, e, most) {
				continue
			}
			text, fate, kept := "", view.Offloaded, "start"
			switch e.Item.Tool.Class {
			case transcript.ReadTool:
				text, fate = read(e.Text), view.Shortened
			case transcript.ShellTool:
				text, kept = command(e.Text, most, reference.Item(e.Item, c.Name)), "end"
			default:
				text = tool(e.Text, most, reference.Item(e.Item, c.Name))
			}
			if text != e.Text {
				changes = append(changes, compact.Replace(e, text, fate, fmt.Sprintf("%s in %s, so cut to its %s",
					view.Plural(len(e.Text), "byte"), view.Plural(countLines(e.Text), "line"), kept)))
			}
		}
		over := view.Plural(most.lines, "line") + " or " + view.Plural(most.bytes, "byte")
		if len(changes) == 0 {
			return compact.Skipped("none too long", "No tool result is left to cut at %s.", over)
		}
		return compact.Outcome{
			Changes: changes, Brief: view.Plural(len(changes), "result") + " cut short",
			Note: fmt.Sprintf("Cut %s, as opencode does on arrival at %s, and at %s characters in a line of a file. "+
				"A command keeps its end, and any other tool its start.", view.Plural(len(changes), "tool result"), over, view.Number(longestLine)),
		}
	}
}

// isCutAlready is true of what has been through such a cut, unless the limits are now lower.
func isCutAlready(c *compact.Context, e compact.Entry, most limits) bool {
	const noticeLines, noticeBytes = 8, 1000
	own, class := c.Transcript.Agent == "opencode", e.Item.Tool.Class
	switch {
	case !own && e.Text == e.Item.Original():
		return false
	case class == transcript.ReadTool, own && (class == transcript.SearchTool || most.lines >= stock.lines && most.bytes >= stock.bytes):
		return true
	}
	return len(e.Text) <= most.bytes+noticeBytes && countLines(e.Text) <= most.lines+noticeLines
}

// countLines takes a last newline to end a line, as version 2 does. To version 1 it starts another.
func countLines(text string) int { return strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1 }

// firstLines is the whole lines from the start that are within the limits.
func firstLines(text string, most limits) (kept string, lines int) {
	end := -1
	for line := range strings.SplitSeq(text, "\n") {
		if lines == most.lines || end+1+len(line) > most.bytes {
			break
		}
		end, lines = end+1+len(line), lines+1
	}
	return text[:max(0, end)], lines
}

// lastLines is the end of a text that has so many lines, or all of it.
func lastLines(text string, lines int) string {
	start := len(text)
	for ; lines > 0 && start >= 0; lines-- {
		start = strings.LastIndexByte(text[:start], '\n')
	}
	return text[start+1:]
}

func keepStart(text string, most limits, pointer string) string {
	kept, lines := firstLines(text, most)
	if kept == text {
		return text
	}
	lost := fmt.Sprint(len(text)-len(kept), " bytes")
	if lines == most.lines {
		lost = fmt.Sprint(strings.Count(text, "\n")+1-lines, " lines")
	}
	return kept + "\n\n..." + lost + " truncated...\n\n" + pointer
}

// keepEnd keeps part of a line only if that is the last.
func keepEnd(text string, most limits, pointer string) string {
	kept := lastLines(text, most.lines)
	if len(kept) > most.bytes {
		_, lines, found := strings.Cut(kept[len(kept)-most.bytes-1:], "\n")
		if kept = lines; !found {
			kept = clip.TailBytes(text, most.bytes)
		}
	}
	if kept == text {
		return text
	}
	return "...output truncated...\n\n" + pointer + "\n\n" + kept
}

func keepStart2(text string, most limits, pointer string) string {
	if len(text) <= most.bytes && countLines(text) <= most.lines {
		return text
	}
	kept, lines := firstLines(strings.TrimSuffix(text, "\n"), most)
	if lines == 0 {
		return fmt.Sprintf("[showing 0 lines of %d]\n%s", countLines(text), pointer)
	}
	return fmt.Sprintf("%s\n[showing lines 1-%d of %d]\n%s", kept, lines, countLines(text), pointer)
}

// keepEnd2 may start in the middle of a line.
func keepEnd2(text string, most limits, pointer string) string {
	kept := clip.TailBytes(text, most.bytes)
	if countLines(kept) > most.lines {
		kept = lastLines(strings.TrimSuffix(kept, "\n"), most.lines)
	}
	if kept == text {
		return text
	}
	all := countLines(text)
	return fmt.Sprintf("%s\n\n[showing lines %d-%d of %[3]d]\n%s", kept, all-countLines(kept)+1, all, pointer)
}

const longestLine = 2000

func readFile(text string) string { return firstPage(text, stock) }

// readFile2 gives all the lines of a file that is within the limit in bytes.
func readFile2(text string) string {
	size := len(text)
	for line := range strings.Lines(text) {
		size -= len(lineNumber(line))
	}
	if size <= stock.bytes {
		return firstPage(text, limits{math.MaxInt, math.MaxInt})
	}
	return readFile(text)
}

// firstPage is what one read gives of a file. The numbers of its lines do not count.
func firstPage(text string, most limits) string {
	if len(text) <= min(longestLine, most.lines) {
		return text
	}
	var page strings.Builder
	lines, bytes := 0, -1
	for line := range strings.Lines(text) {
		number := lineNumber(line)
		content := strings.TrimSuffix(line[len(number):], "\n")
		end := line[len(number)+len(content):]
		if start := clip.Head(content, longestLine); start != content {
			content = fmt.Sprintf("%s... (line truncated to %d chars)", start, longestLine)
		}
		if lines, bytes = lines+1, bytes+1+len(content); lines > most.lines || bytes > most.bytes {
			return page.String() + "\n[The file goes on: read the rest from an offset]"
		}
		page.WriteString(number)
		page.WriteString(content)
		page.WriteString(end)
	}
	return page.String()
}

// lineNumber is what an agent has put ahead of a file's line, if anything.
func lineNumber(line string) string {
	indented := strings.TrimLeft(line, " ")
	rest := strings.TrimLeft(indented, "0123456789")
	for _, separator := range []string{"\t", "→", ": ", " | "} {
		if len(rest) < len(indented) && strings.HasPrefix(rest, separator) {
			return line[:len(line)-len(rest)+len(separator)]
		}
	}
	return ""
}
