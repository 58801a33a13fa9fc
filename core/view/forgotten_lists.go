package view

// Few is the start of a ranked list: FewLosses rows, or all of a list that is hardly longer.
func Few(rows []FactRow) []FactRow {
	if len(rows) <= FewLosses*3/2 {
		return rows
	}
	return rows[:FewLosses]
}

// DoubtsHeading heads the list of Doubts, and says why they are.
func (f Forgotten) DoubtsHeading() string {
	if f.Author == Encrypted {
		return "Cannot be told: the summary is encrypted"
	}
	if doubts := f.Doubts(); len(doubts) > 0 && doubts[0].Fates[0].Translated {
		return "Cannot be told: the summary is in another language"
	}
	return "Cannot be told"
}
