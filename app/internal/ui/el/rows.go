package el

import (
	"cmp"
	"strings"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

var kindNames = map[string]string{"call": "tool calls", "result": "tool results", "opaque": "encrypted"}

// KindName is what the page calls a kind of item.
func KindName(kind string) string { return cmp.Or(kindNames[kind], kind) }

// Swatch is a kind's colour.
func Swatch(kind string) Markup { return Tag("i", Attrs{"class", "swatch " + kind}) }

// RowLabel names a row's kind in words, so that colour is never the only signal.
func RowLabel(row view.Row) Markup {
	label := When(row.Kind == "result", "↳ ") + When(row.Failed, "✗ ") + row.Label
	return Tag("span", Attrs{"class", "label"}, Swatch(row.Kind), Escaped(label))
}

// RowCells is an item's label, preview and size.
func RowCells(row view.Row) Markup {
	return RowLabel(row) + Cell("preview", row.Preview) + Cell("figure", view.Number(row.Tokens))
}

// FateLabel is what became of an item or, while it is kept, what is planned for it.
func FateLabel(row protocol.Row) Markup {
	if row.Mark != "" && row.Fate == view.Kept {
		return Cell("fate "+string(row.Mark), markNames[row.Mark])
	}
	return Cell("fate "+string(row.Fate), FateName(row.Fate))
}

var markNames = map[view.Mark]string{view.Stays: "will stay", view.Capped: "will be cut", view.Unseen: "will be gone"}

var fateNames = map[view.Fate]string{
	view.Shortened: "cut short", view.Offloaded: "set aside", view.Summarised: "to the summary", view.Dropped: "gone",
	protocol.Earlier: "gone earlier",
}

// FateName is what the page calls a fate.
func FateName(fate view.Fate) string { return cmp.Or(fateNames[fate], string(fate)) }

// CompactionName is a recorded compaction's kind and place.
func CompactionName(c view.Compaction) string {
	if c.Partial {
		return "clearing of old results, " + c.Place
	}
	return strings.TrimSpace(c.Trigger+" compaction") + ", " + c.Place
}
