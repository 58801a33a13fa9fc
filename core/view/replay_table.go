package view

// Measure is one column of a table of replays. The page and the report have the same ones.
type Measure struct {
	Title, About string
	Warns        bool // any figure but 0 is a fault
	Of           func(Replay) string
}

// Measures lists the columns, for costs in the given unit.
func Measures(unit string) []Measure {
	cost := "Cost"
	if unit != Dollars {
		cost = "Cost in input tokens"
	}
	return []Measure{
		{
			Title: "Compactions",
			About: "Times that the trigger fired and changed the context. Clearings run without it.",
			Of:    compactionsOf,
		},
		{
			Title: "Peak",
			About: "The largest request, in tokens.",
			Of:    func(r Replay) string { return Number(r.Peak) },
		},
		{
			Title: "Over window",
			About: "Requests larger than the window, which a provider would refuse.",
			Warns: true,
			Of:    func(r Replay) string { return Number(r.Over) },
		},
		{
			Title: "Tokens sent",
			About: "The sum of all requests, cached or not.",
			Of:    func(r Replay) string { return Number(r.Sent) },
		},
		{
			Title: "Summariser",
			About: "Tokens read and written to make summaries.",
			Of:    func(r Replay) string { return Number(r.Summariser) },
		},
		{
			Title: cost,
			About: "Requests, replies and summaries, by the prompt cache.",
			Of:    func(r Replay) string { return Money(r.Cost, r.Unit) },
		},
		{
			Title: "Facts lost",
			About: "Instructions, the goal, open work, dead ends, decisions and failures; not files or names. " +
				"A range’s top counts what was left to a summariser whose work cannot be read. " +
				"Carryover’s own state is built from these facts, so they cannot rank it.",
			Of: func(r Replay) string { return r.FactsLost.String() },
		},
		{
			Title: "Directives lost",
			About: "Those of the facts that are the user’s own rules and corrections.",
			Of:    func(r Replay) string { return r.DirectivesLost.String() },
		},
		{
			Title: "Needed again",
			About: "Later calls that read a dropped file again or repeated a dropped failure, and their tokens.",
			Of:    neededOf,
		},
	}
}

func compactionsOf(r Replay) string {
	text, summaries := Number(len(r.Compactions)), 0
	for _, c := range r.Compactions {
		if c.Summary != "" {
			summaries++
		}
	}
	if summaries > 0 && summaries < len(r.Compactions) {
		text += " (" + Number(summaries) + " summarised)"
	}
	if len(r.Clearings) > 0 {
		text += " + " + Plural(len(r.Clearings), "clearing")
	}
	return text
}

func neededOf(r Replay) string {
	if r.NeededAgain == 0 {
		return "0"
	}
	return Number(r.NeededAgain) + " (" + Number(r.NeededAgainTokens) + ")"
}
