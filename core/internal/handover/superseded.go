package handover

import (
	"slices"

	"carryover/core/transcript"
)

// Superseded says why a later item makes an earlier one needless.
func Superseded(items []*transcript.Item) map[*transcript.Item]string {
	type repeat struct{ tool, text string }
	superseded, why := map[*transcript.Item]string{}, map[*transcript.Tool]string{}
	seen, touched := map[repeat]bool{}, map[string]bool{}
	for _, item := range slices.Backward(items) {
		switch tool := item.Tool; item.Kind {
		case transcript.Injected:
			if seen[repeat{text: item.Text}] {
				superseded[item] = "the same text was injected again later"
			}
			seen[repeat{text: item.Text}] = true
		case transcript.Call:
			key := repeat{"call " + tool.Name, item.Text}
			if seen[key] {
				why[tool] = "the same call was made again later"
			} else if tool.Class == transcript.ReadTool && len(tool.Paths) == 1 && touched[tool.Paths[0]] {
				why[tool] = "the file was read again or changed later"
			}
			seen[key] = true
			for _, path := range tool.Paths {
				touched[path] = true
			}
		}
	}
	for _, item := range items {
		if reason := why[item.Tool]; reason != "" {
			superseded[item] = reason
		}
	}
	return superseded
}
