package view

// Measure is one column of a table of replays. The page and the report have the same ones.
type Measure struct {
	Title, About string
	Warns        bool // any figure but 0 is a fault
	Decides      bool // the advice rests on it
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
			Title: cost, Decides: true,
			About: "Requests, replies and summaries, by the prompt cache.",
			Of:    func(r Replay) string { return Money(r.Cost, r.Unit) },
		},
		{
			Title: "Names gone", Decides: true,
			About: "Times that a tool call used a file name or an identifier from earlier, which the context no longer had.",
			Of:    func(r Replay) string { return Number(r.Names.Gone) },
		},
		{
			Title: "Left to summary", Decides: true,
			About: "Times that only a summary could have had the name. A stand-in or an encrypted one is not scored.",
			Of:    func(r Replay) string { return Number(r.Names.Summarised) },
		},
		{
			Title: "Kept",
			About: "Times that the context still had the name.",
			Of:    func(r Replay) string { return Number(r.Names.Kept) },
		},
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
			Title: "Over window", Decides: true,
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
