package worker

import (
	"errors"

	"carryover/app/internal/protocol"
	"carryover/core"
	"carryover/core/view"
)

var errResized = errors.New("it has changed since you chose it. Choose it again")

func identify(files []protocol.Ends, data []byte) ([]view.SessionInfo, error) {
	infos := make([]view.SessionInfo, len(files))
	for i, ends := range files {
		if len(data) < ends.Head+ends.Tail {
			return nil, errResized
		}
		head, tail := data[:ends.Head], data[ends.Head:ends.Head+ends.Tail]
		if ends.Tail == 0 {
			tail = head
		}
		infos[i], data = core.Identify(head, tail), data[ends.Head+ends.Tail:]
	}
	return infos, nil
}

// withLinked cuts the linked files off the end of an input's data.
func withLinked(input view.Input, files []protocol.Linked) (view.Input, error) {
	own := len(input.Data)
	for _, file := range files {
		own -= file.Size
	}
	if own < 0 {
		return input, errResized
	}
	rest := input.Data[own:]
	input.Data, input.Linked = input.Data[:own], map[string]view.Linked{}
	for _, file := range files {
		input.Linked[file.ID], rest = view.Linked{Name: file.Name, Data: rest[:file.Size]}, rest[file.Size:]
	}
	return input, nil
}
