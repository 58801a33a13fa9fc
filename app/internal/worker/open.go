package worker

import (
	"errors"

	"carryover/app/internal/protocol"
	"carryover/app/internal/render"
	"carryover/app/internal/worker/column"
	"carryover/core"
	"carryover/core/view"
)

func init() {
	answer(protocol.AskOpen, (*Worker).open)
	answer(protocol.AskIdentify, (*Worker).identify)
}

var errResized = errors.New("it has changed since you chose it. Choose it again")

func (w *Worker) open(request protocol.Open) (*protocol.Opened, error) {
	session, err := w.read(request)
	if err != nil {
		return &protocol.Opened{Catalog: view.Catalog{Inputs: core.Catalog().Inputs}}, err
	}
	w.session, w.search, w.runs = session, column.Search{}, map[int]*run{}
	w.audited = audited{}
	opened := &protocol.Opened{Overview: session.Overview(), Catalog: core.Catalog(), Stuck: session.Stuck()}
	opened.Areas, opened.Peak = render.Areas(session.Timeline())
	input, _ := withLinked(view.Input{Name: request.Name, Data: w.call.input}, request.Linked) // read has checked it
	opened.Fingerprint, opened.Was = fingerprint(input.Name, input.Data), longestKnown(input, request.Known)
	w.anchors = newAnchors(input)
	budget, err := session.Budget(view.Cut{})
	opened.Fullness = budget.Fullness()
	return opened, err
}

func (w *Worker) read(request protocol.Open) (*core.Session, error) {
	input, err := withLinked(view.Input{Name: request.Name, Format: request.Format, Data: w.call.input, NoCopy: true}, request.Linked)
	if err != nil {
		return nil, err
	}
	return core.Open(input, w.counter, w.call.progress)
}

func (w *Worker) identify(files []protocol.Ends) ([]view.SessionInfo, error) {
	data := w.call.input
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
