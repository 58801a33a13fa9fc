package view

import "strconv"

// Row is one line of a list of items.
type Row struct {
	// Item is the same in every column. Items that a strategy made have
	// negative ids, which mean something only in that strategy's run.
	Item    int    `json:"item"`
	Line    int    `json:"line"`
	Origin  string `json:"origin,omitempty"` // where an inherited item is, which has no Line
	Kind    string `json:"kind"`
	Label   string `json:"label"` // the tool's name, or the kind of text
	Preview string `json:"preview"`
	Tokens  int    `json:"tokens"` // now or, once gone, at the start
	Failed  bool   `json:"failed,omitempty"`
	Fate    Fate   `json:"fate,omitempty"`
}

// Place says where a row's item can be read. It is empty for one that a strategy made.
func (r Row) Place() string {
	if r.Line > 0 {
		return "line " + strconv.Itoa(r.Line)
	}
	return r.Origin
}
