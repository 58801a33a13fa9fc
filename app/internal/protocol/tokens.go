package protocol

// AskSplit is the one question for the token view's own worker.
const AskSplit Question[Split, Tokens] = "Split"

// Split asks for a text token by token.
type Split struct{ Encoding, Text string }

// Tokens is a text token by token.
type Tokens struct {
	Count int
	HTML  string // safe to insert
}
