package view

// DefaultRecallBudget is how many tokens an answer of recall may take, unless another number is given.
const DefaultRecallBudget = 2000

// LeastRecallBudget holds the opening, a header and a line or two.
const LeastRecallBudget = 100

// Recalled is what the past of a session says on a question.
type Recalled struct {
	// Text is the whole answer, ready to print. It holds no control character but newlines and tabs.
	Text string `json:"text"`
	// Passages are those that Text quotes, the best first.
	Passages []Passage `json:"passages"`
}

// Passage is a part of one item.
type Passage struct {
	File    string `json:"file,omitempty"` // the earlier file that it is from, if it is not from the session's own
	Line    int    `json:"line"`           // in that file
	Item    int    `json:"item"`           // its id in the session, or -1 if only an origin has it
	Speaker string `json:"speaker"`
	Text    string `json:"text"`
	// Ended says, a line each, which of its statements a later item ended, and where.
	Ended string `json:"ended,omitempty"`
}
