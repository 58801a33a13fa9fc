package handover

import (
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
)

// The distant past is thinned a block at a time, and remembered, so that a
// replay's many compactions do not each read all of it again.
const (
	block       = 500  // items
	leastRecent = 1200 // items that are always read whole
)

// thinnedPast is the items that a state can draw on, and the id from which none is missing.
func thinnedPast(in Input) (items []*transcript.Item, recent int) {
	blocks := (len(in.Past) - max(leastRecent, in.Budget/20)) / block
	if blocks <= 0 {
		return in.Past, 0
	}
	m := in.Cache
	for n := len(m.thinned); n < blocks; n++ {
		var earlier []*transcript.Item
		if n > 0 {
			earlier = m.thinned[n-1]
		}
		m.thinned = append(m.thinned, thin(slices.Concat(earlier, in.Past[n*block:(n+1)*block])))
	}
	recent = blocks * block
	items = slices.Clone(m.thinned[blocks-1])
	for id := range in.Pins {
		if id >= 0 && id < recent {
			items = append(items, withItsTool(in.Past[:recent], id)...)
		}
	}
	slices.SortFunc(items, func(a, b *transcript.Item) int { return a.ID - b.ID })
	return append(slices.Compact(items), in.Past[recent:]...), recent
}

func withItsTool(items []*transcript.Item, id int) []*transcript.Item {
	wanted := items[id]
	return slices.DeleteFunc(slices.Clone(items), func(item *transcript.Item) bool {
		return item != wanted && (item.Tool == nil || item.Tool != wanted.Tool)
	})
}

// thin keeps the conversation's outline, and the tool uses that the notes would name.
func thin(items []*transcript.Item) []*transcript.Item {
	tools := toolsToKeep(items)
	var kept []*transcript.Item
	answered, documents := false, map[string]bool{}
	for i, item := range slices.Backward(items) {
		keep := item.Pinned
		switch {
		case item.Tool != nil:
			keep = keep || tools[item.Tool]
		case item.Kind == transcript.User:
			keep, answered = true, false
		case item.Kind == transcript.Assistant:
			keep, answered = keep || !answered || i > 0 && items[i-1].Failed, true
		case item.Kind == transcript.Summary:
			keep = true
		case isDocument(item):
			keep, documents[documentKey(item)] = keep || !documents[documentKey(item)], true
		case item.Kind == transcript.Injected: // what a slash command stands for
			keep = keep || i > 0 && items[i-1].Kind == transcript.User && strings.HasPrefix(items[i-1].Text, "<command-")
		}
		if keep {
			kept = append(kept, item)
		}
	}
	slices.Reverse(kept)
	return kept
}

func toolsToKeep(items []*transcript.Item) map[*transcript.Tool]bool {
	const mostCommits = 30
	type use struct{ how, what string }
	kept, seen := map[*transcript.Tool]bool{}, map[use]bool{}
	once := func(tool *transcript.Tool, how, what string) {
		kept[tool], seen[use{how, what}] = kept[tool] || !seen[use{how, what}], true
	}
	for _, item := range items { // a failure's number comes from its first time
		if item.Kind == transcript.Result && facts.HasFailed(transcript.Entry{Item: item, Text: item.Text}) {
			once(item.Tool, "first failed", item.Tool.Target)
		}
	}
	results, commits := map[*transcript.Tool]*transcript.Item{}, 0
	for _, item := range slices.Backward(items) {
		tool, result := item.Tool, results[item.Tool]
		switch {
		case item.Kind == transcript.Result:
			results[tool] = item
		case item.Kind != transcript.Call:
		case result == nil:
			kept[tool] = item.ID+block > items[len(items)-1].ID // its result may be in the next block
		case tool.Class == transcript.PlanTool:
			if head := clip.Head(item.Text, 400); strings.Contains(head, `"todos"`) || strings.Contains(head, `"plan"`) {
				once(tool, "plan", "")
			} else {
				kept[tool] = true
			}
		case rejectionWords(result) != "":
			kept[tool] = true
		case seen[use{"first failed", tool.Target}] && result.Failed:
			once(tool, "last failed", tool.Target)
		case seen[use{"first failed", tool.Target}]:
			once(tool, "last worked", tool.Target)
		}
		if item.Kind != transcript.Call || result == nil || result.Failed {
			continue
		}
		how := "read"
		if tool.Class == transcript.EditTool {
			how = "changed"
		}
		for _, path := range tool.Paths {
			once(tool, how, path)
		}
		if tool.Class == transcript.ShellTool {
			for _, path := range writtenBy(tool.Target) {
				once(tool, "changed", path)
			}
			if commits < mostCommits && mayCommit(result) {
				kept[tool], commits = true, commits+1
			}
		}
	}
	return kept
}
