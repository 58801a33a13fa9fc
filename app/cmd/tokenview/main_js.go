// Tokenview runs tiktoken-go in a Web Worker of its own, so that only those who
// open the token-by-token view download it.
package main

import (
	"errors"

	"carryover/app/internal/protocol"
	"carryover/app/internal/tokenview"
	"carryover/app/internal/worker/port"
	"carryover/core/view"
)

func main() {
	tokenview.UseVocabularies(port.Vocabulary)
	port.Serve(func(request protocol.Request, _ []byte, _ func(view.Progress)) (protocol.Reply, []byte, error) {
		if request.Split == nil {
			return protocol.Reply{}, nil, errors.New("this worker only splits text into tokens")
		}
		tokens, err := tokenview.Split(*request.Split)
		return protocol.Reply{Split: &tokens}, nil, err
	})
}
