package view

// Few is the start of a ranked list: FewLosses rows, or all of a list that is hardly longer.
func Few(rows []FactRow) []FactRow {
	if len(rows) <= FewLosses*3/2 {
		return rows
	}
	return rows[:FewLosses]
}

// RemarksHeading heads the list of Remarks.
const RemarksHeading = "Also gone, though you may have meant it only for its moment"

// FewRemarks are the likeliest of the Remarks to be standing. Folded counts them all.
func (f Forgotten) FewRemarks() []FactRow {
	const most = 3
	remarks := f.Remarks()
	return remarks[:min(len(remarks), most)]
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
