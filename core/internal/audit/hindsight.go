package audit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/facts/shell"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
)

// repeat is a result that gave the agent what an earlier one had given it.
type repeat struct {
	call, result *transcript.Item
	earlier      *transcript.Item
	share        float64 // of the result
	file         string  // that was read again; empty where a command failed as before
}

func (x *Index) cost(r repeat) int {
	return int(r.share * float64(x.Tokens(r.call)+x.Tokens(r.result)))
}

// findRepeats lists the repeats, by the id of the earlier result.
func findRepeats(t *transcript.Transcript) [][]repeat {
	repeats := make([][]repeat, len(t.Items))
	calls, failed := map[*transcript.Tool]*transcript.Item{}, map[string]*transcript.Item{}
	shown := shownLines{}
	for _, item := range t.Items {
		switch tool := item.Tool; {
		case item.Kind == transcript.Call:
			calls[tool] = item
		case item.Kind == transcript.Injected: // a file that the agent attached by itself
			shown.note(item)
		case item.Kind != transcript.Result || calls[tool] == nil:
		case hasFailed(item):
			if earlier := failed[tool.Target]; earlier != nil && tool.Class == transcript.ShellTool && sameError(earlier, item) {
				repeats[earlier.ID] = append(repeats[earlier.ID], repeat{calls[tool], item, earlier, 1, ""})
			}
			failed[tool.Target] = item
		case tool.Class != transcript.EditTool && !item.Failed && len(tool.Paths) > 0:
			for earlier, share := range shown.note(item) {
				repeats[earlier.ID] = append(repeats[earlier.ID], repeat{calls[tool], item, earlier, share, sharedFile(item, earlier)})
			}
		default:
			delete(failed, tool.Target)
		}
	}
	return repeats
}

// hasFailed also reads the output of a command that may be a check, as a pipe hides its exit status.
func hasFailed(result *transcript.Item) bool {
	tool := result.Tool
	if _, refused := facts.Refused(result); refused || tool.Class != transcript.ShellTool {
		return result.Failed && !refused
	}
	line := shell.Parse(tool.Target, "")
	if result.Failed {
		return slices.ContainsFunc(line, shell.Command.Acts)
	}
	return len(line) > 1 && slices.ContainsFunc(line, func(c shell.Command) bool {
		_, isCheck := shell.CheckOf(c, "")
		return isCheck
	}) && shell.Judge(clip.Tail(result.Text, 4000)).Failed
}

func sameError(a, b *transcript.Item) bool {
	errorOf := func(item *transcript.Item) string {
		line := shell.ErrorOf(item.Text)
		return strings.Map(func(r rune) rune { // times and line numbers differ from run to run
			if '0' <= r && r <= '9' {
				return -1
			}
			return r
		}, line)
	}
	return errorOf(a) == errorOf(b)
}

// shownLines remembers the last item to show each pair of neighbouring lines.
// Reading another part of a file, or a file that has changed, repeats nothing.
type shownLines map[uint64]*transcript.Item

// note takes in an item, and returns the share of it that each earlier read of the same file had shown.
func (s shownLines) note(item *transcript.Item) map[*transcript.Item]float64 {
	const least = 0.1
	shares := map[*transcript.Item]float64{}
	var previous uint64
	var earlier *transcript.Item
	for line := range strings.Lines(item.Text) {
		if content := strings.TrimSpace(strings.TrimLeft(line, " \t0123456789→|:")); content != "" {
			hash := uint64(hashStart)
			for i := range len(content) {
				hash = (hash ^ uint64(content[i])) * hashFactor
			}
			pair := previous*hashFactor + hash
			earlier, s[pair], previous = s[pair], item, hash
		}
		if earlier != nil && earlier != item {
			shares[earlier] += float64(len(line)) / float64(len(item.Text))
		}
	}
	maps.DeleteFunc(shares, func(earlier *transcript.Item, share float64) bool {
		return share < least || sharedFile(item, earlier) == ""
	})
	return shares
}

// sharedFile is a file that both results show, or empty.
func sharedFile(a, b *transcript.Item) string {
	if a.Tool == nil || b.Tool == nil {
		return ""
	}
	name := func(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }
	for _, path := range a.Tool.Paths {
		if slices.ContainsFunc(b.Tool.Paths, func(other string) bool { return name(path) == name(other) }) {
			return path
		}
	}
	return ""
}

// Need is a call that got back what a recorded compaction had dropped.
type Need struct {
	Call, Earlier *transcript.Item
	Compaction    int // its index
	Tokens        int
	File          string // that was read again; empty where a command failed as before
}

// Hindsight lists what the recorded compactions dropped and the agent then fetched again, in order.
func (x *Index) Hindsight() []Need { return x.hindsight() }

func (x *Index) findNeeds() []Need {
	t := x.transcript
	if len(t.Compactions) == 0 {
		return nil
	}
	needs := map[*transcript.Item]Need{}
	dropped := droppedBy(t)
	for id, repeats := range x.repeats() {
		for _, r := range repeats {
			if by, gone := dropped[t.Items[id]]; gone && t.Compactions[by].From <= r.call.ID {
				needs[r.call] = Need{Call: r.call, Earlier: r.earlier, Compaction: by, Tokens: needs[r.call].Tokens + x.cost(r), File: r.file}
			}
		}
	}
	return slices.SortedFunc(maps.Values(needs), func(a, b Need) int { return cmp.Compare(a.Call.ID, b.Call.ID) })
}

// droppedBy gives the recorded compaction that cleared or removed each item.
func droppedBy(t *transcript.Transcript) map[*transcript.Item]int {
	dropped := map[*transcript.Item]int{}
	var held []*transcript.Item
	from := 0
	drop := func(item *transcript.Item, by int) {
		if _, already := dropped[item]; !already {
			dropped[item] = by
		}
	}
	for i, c := range t.Compactions {
		stays := map[*transcript.Item]bool{}
		for _, e := range c.Entries {
			if stays[e.Item] = true; e.Text != e.Item.Text {
				drop(e.Item, i)
			}
		}
		if c.Partial {
			continue
		}
		held, from = append(held, t.Items[min(from, c.From):c.From]...), c.To
		held = slices.DeleteFunc(held, func(item *transcript.Item) bool {
			if !stays[item] {
				drop(item, i)
			}
			return !stays[item]
		})
	}
	return dropped
}
