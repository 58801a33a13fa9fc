package view

import (
	"fmt"
	"strconv"
	"strings"
)

// APIError is an error that the file records in place of a reply. It is no item, so it is never counted, sent or exported.
type APIError struct {
	Text       string `json:"text"`
	Lines      []int  `json:"lines"`                // each time that it came; 0 if a fork inherits it
	Compaction bool   `json:"compaction,omitempty"` // the request was for a summary
}

// Title says what failed, and where.
func (e APIError) Title() string {
	const listed = 3
	what, lines := "API error", make([]string, 0, listed)
	if e.Compaction {
		what = "Failed compaction"
	}
	if e.Lines[0] == 0 {
		return what + " before the fork"
	}
	if len(e.Lines) > listed {
		return fmt.Sprintf("%s, %s times from line %d to %d", what, Number(len(e.Lines)), e.Lines[0], e.Lines[len(e.Lines)-1])
	}
	for _, line := range e.Lines {
		lines = append(lines, strconv.Itoa(line))
	}
	if len(lines) == 1 {
		return what + " at line " + lines[0]
	}
	return what + " at lines " + strings.Join(lines, ", ")
}

// CountErrors is the number of requests that failed.
func CountErrors(errors []APIError) int {
	count := 0
	for _, e := range errors {
		count += len(e.Lines)
	}
	return count
}
