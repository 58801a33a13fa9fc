package worker

import (
	"unicode/utf8"

	"carryover/app/internal/protocol"
)

func init() {
	answer(protocol.AskDigest, (*Worker).digest)
	answer(protocol.AskTyped, func(w *Worker, _ struct{}) (protocol.Typed, error) { return w.nextTyped(), nil })
}

func (w *Worker) digest(request protocol.Open) (protocol.Digested, error) {
	w.typed, w.call.progress = "", nil // each report would draw the page
	session, err := w.read(request)
	if err != nil {
		return protocol.Digested{}, err
	}
	w.typed = session.Typed()
	return protocol.Digested{Digest: session.Digest(), Typed: w.nextTyped()}, nil
}

func (w *Worker) nextTyped() (part protocol.Typed) {
	const longest = 256 << 10
	end := min(len(w.typed), longest)
	for end < len(w.typed) && !utf8.RuneStart(w.typed[end]) {
		end++
	}
	part.Text, w.typed = w.typed[:end], w.typed[end:]
	part.More = w.typed != ""
	return part
}
