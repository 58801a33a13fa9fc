package state

import "carryover/app/internal/protocol"

// ShowPart turns to a part of a long item, counted from 1.
func (s *Selection) ShowPart(part int) {
	s.Current.Part = part
	s.app.Screen.Refresh()
}

// Copy copies the whole of the selected item, whichever part shows.
func (s *Selection) Copy() {
	a := s.app
	asked := protocol.ItemAt{Step: a.Steps.step, Selection: *s.Current}
	for _, c := range a.Columns.Shown() {
		if c.Key == s.Current.Column {
			asked.ColumnAt = c.atCut()
		}
	}
	Fetch(a, protocol.AskItemText, asked, func(_ struct{}, text Blob) { a.Copy(text, &s.Copied, "item") })
}
