package notes

import (
	"fmt"
	"strconv"
	"strings"

	"carryover/core/transcript"
)

const (
	originLabel = "origin"
	originLine  = "This session continues %q from its item %d.\n"
)

// Origin is the item with which a session says that it continues the first so many items of another.
func Origin(name string, items int, more string) *transcript.Item {
	return &transcript.Item{Kind: transcript.Injected, Label: originLabel, Text: fmt.Sprintf(originLine, name, items) + more}
}

// IsOrigin reports whether an item is one.
func IsOrigin(item *transcript.Item) bool {
	return item.Kind == transcript.Injected && item.Label == originLabel
}

// OriginOf reads the first among some items. Its name is empty if there is none.
func OriginOf(items []*transcript.Item) (name string, count int) {
	for _, item := range items {
		if !IsOrigin(item) {
			continue
		}
		_, rest, _ := strings.Cut(item.Text, "continues ")
		quoted, _ := strconv.QuotedPrefix(rest)
		digits, _, _ := strings.Cut(strings.TrimPrefix(rest[len(quoted):], " from its item "), ".")
		name, _ = strconv.Unquote(quoted) // empty unless it is whole
		count, _ = strconv.Atoi(digits)
		return name, max(0, count)
	}
	return "", 0
}
