// Package port is the Go side of web/worker.js: it connects a handler to the
// Web Worker that it runs in.
package port

import (
	"syscall/js"

	"carryover/core/view"
)

// Handler answers one request. Input and output are the bytes beside the JSON.
type Handler func(request string, input []byte, progress func(view.Progress)) (reply string, output []byte)

// Serve answers requests for as long as the worker lives.
func Serve(handle Handler) {
	js.Global().Call("serve", js.FuncOf(func(_ js.Value, args []js.Value) any {
		progress := func(p view.Progress) { args[2].Invoke(p.Stage, p.Done) }
		prepareHeap(lengthOf(args[1]))
		reply, output := handle(args[0].String(), bytesOf(args[1]), progress)
		bytes := js.Global().Get("Uint8Array").New(len(output))
		js.CopyBytesToJS(bytes, output)
		return map[string]any{"reply": reply, "bytes": bytes}
	}))
	select {}
}

// Vocabulary is an encoding's packed vocabulary, which worker.js has fetched.
func Vocabulary(encoding string) []byte {
	return bytesOf(js.Global().Get("vocabularies").Get(encoding))
}

func lengthOf(array js.Value) int {
	if !array.Truthy() {
		return 0
	}
	return array.Length()
}

func bytesOf(array js.Value) []byte {
	if !array.Truthy() {
		return nil
	}
	bytes := make([]byte, array.Length())
	js.CopyBytesToGo(bytes, array)
	return bytes
}
