package el

import (
	"cmp"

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
		return Cell("fate "+string(row.Mark), string(row.Mark))
	}
	return Cell("fate "+string(row.Fate), string(row.Fate))
}
