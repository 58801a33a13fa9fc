package view

import "testing"

func TestTable(t *testing.T) {
	table := Table{Head: []string{"", "Größe"}, Right: func(column int) bool { return column == 1 }, Rows: [][]string{{"name", "12"}}}
	if got, want := table.String(), "| | Größe |\n|---|--:|\n| name | 12 |\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	table.Padded = true
	if got, want := table.String(), "|      | Größe |\n| ---- | ----: |\n| name |    12 |\n"; got != want {
		t.Errorf("padded, got\n%swant\n%s", got, want)
	}
}
