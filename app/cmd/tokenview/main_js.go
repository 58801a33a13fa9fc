// Tokenview runs tiktoken-go in a Web Worker of its own, so that only those who
// open the token-by-token view download it.
package main

import (
	"carryover/app/internal/tokenview"
	"carryover/app/internal/worker/port"
)

func main() {
	tokenview.UseVocabularies(port.Vocabulary)
	port.Serve(tokenview.Handle)
}
