package endpoint

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"carryover/core/view"
)

// ending is what a server has said of its answer, from which to tell whether that is a whole summary.
type ending struct {
	stop    string
	done    bool // the stream was closed in good order
	limit   int  // on the answer; 0 for the server's own
	thought bool
	read    int // tokens of the request; 0 if the server did not say
	ollama  bool
}

func (e *ending) add(event event) {
	if e.stop == "" || isFinished(e.stop) { // a gateway may add a "stop" of its own to any stream
		e.stop = cmp.Or(strings.ToLower(event.stop), e.stop)
	}
	e.read = cmp.Or(event.prompt, e.read) // an earlier figure may be an estimate
	e.thought, e.ollama = e.thought || event.thinking, e.ollama || event.ollama
}

// isFinished knows both APIs' words, and those of Together, TGI and other compatible servers.
func isFinished(stop string) bool {
	return slices.Contains([]string{"stop", "end_turn", "stop_sequence", "eos", "eos_token", "end"}, stop)
}

const (
	filledWindow = "the answer was cut off, because it filled the model's context window"
	calledTool   = "the model called a tool in place of answering"
)

var unfinished = map[string]string{
	"":                              "the connection closed before the answer was finished",
	"model_context_window_exceeded": filledWindow,
	"model_length":                  filledWindow,
	"content_filter":                "the provider's content filter stopped the answer",
	"refusal":                       "the model refused to write the summary",
	"error":                         "the provider failed while answering",
	"tool_calls":                    calledTool,
	"function_call":                 calledTool,
	"tool_use":                      calledTool,
	"pause_turn":                    "the model paused before the answer was finished",
}

func (e ending) checkFinished() error {
	switch {
	case isFinished(e.stop):
		return nil
	case e.stop == "length" || e.stop == "max_tokens":
		return e.cutOff()
	case e.stop == "" && e.done:
		return errors.New("the server gave no reason for stopping, so the answer may not be finished")
	case unfinished[e.stop] != "":
		return errors.New(unfinished[e.stop])
	}
	return fmt.Errorf("the model stopped for an unknown reason, %q, so the answer may not be finished", e.stop)
}

func (e ending) cutOff() error {
	cause, other := "the answer was cut off at the limit on its length", "with a larger window"
	if e.limit > 0 {
		cause = "the answer was cut off at the limit of " + view.Number(e.limit) + " tokens"
	}
	if e.thought {
		cause, other = cause+", which the model's thinking counts against", "that thinks less"
	}
	return fmt.Errorf("%s. Raise the answer limit (--max-answer), or use a model %s", cause, other)
}

// Ollama answers a request that is longer than its context as if it were not. It keeps
// as many tokens as the context holds or, in later releases, half of that and up to three more.
const (
	ollamaPort    = ":11434"
	ollamaContext = 4096 // its smallest default
)

// checkRead fails if the server read only part of the request, and warns if that cannot be told.
func (e ending) checkRead(request view.SummaryRequest) (warning string, err error) {
	const roomToAnswer = 8192
	needed := (request.Tokens*4/3 + roomToAnswer + 1023) / 1024 * 1024 // other tokenizers count more
	remedy := fmt.Sprintf("Ollama cuts a request to its context length: start it with OLLAMA_CONTEXT_LENGTH=%d, "+
		"or use a model with a window that large", needed)
	size := "the request's ≈ " + view.Number(request.Tokens) + " tokens"
	switch unreported := e.read == 0 && request.Tokens > ollamaContext; {
	case unreported && e.ollama && isFinished(e.stop):
		return "", fmt.Errorf("this Ollama does not say how much it read of %s, and may have cut it. Update Ollama", size)
	case unreported:
		return "The server did not say how much it read of " + size + ". If its context is shorter, the summary covers only part.", nil
	case e.read > 0 && e.wasCut(request.Tokens):
		return "", fmt.Errorf("the server read only %s of %s, so its summary is not used. %s", view.Number(e.read), size, remedy)
	}
	return "", nil
}

// wasCut allows for the server's tokenizer. A count that is only a little short must also be as round as a context length.
func (e ending) wasCut(sent int) bool {
	context := (e.read + 1) / 1024 * 1024
	round := context >= ollamaContext/2 && e.read <= context+4
	switch {
	case e.read < sent*2/3:
		return true
	case e.ollama:
		return e.read < sent*5/6 || round && (e.read < sent || bits.OnesCount(uint(context)) == 1)
	}
	return round && e.read < sent*19/20
}
