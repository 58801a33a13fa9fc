package endpoint

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"carryover/core/view"
)

// longestAnswer is far above any model's output limit.
const longestAnswer = 2 << 20

var errTooLong = fmt.Errorf("the answer is over the limit of %d MB", longestAnswer>>20)

// receive reads an answer to a request of about so many tokens.
func (e Endpoint) receive(to Target, body io.Reader, tokens int, progress func(Progress)) (Answer, error) {
	var text strings.Builder
	held := "" // back from text, while it could be the start of the key
	stop, read, events := "", 0, 0
	err := eachEvent(body, func(data []byte) error {
		if string(data) == "[DONE]" {
			stop = cmp.Or(stop, "stop")
			return io.EOF
		}
		if said := errorMessageIn(data); said != "" {
			return fmt.Errorf("%s failed while answering: %s", to.Host, e.quoted(said))
		}
		event, err := protocols[to.API].read(data)
		if err != nil {
			return notThatAPI(to)
		}
		piece := e.withoutKey(held + event.text)
		held = e.startOfKey(piece)
		if text.WriteString(strings.TrimSuffix(piece, held)); text.Len() > longestAnswer {
			return errTooLong
		}
		if stop != "refusal" {
			stop = cmp.Or(event.stop, stop)
		}
		read, events = max(read, event.prompt), events+1
		if event.text != "" || event.thinking {
			progress(Progress{Text: text.String(), Thinking: event.thinking})
		}
		return nil
	})
	switch text.WriteString(held); {
	case err != nil:
		return Answer{}, err
	case stop == "" && text.Len() == 0 && events <= 1:
		return Answer{}, notThatAPI(to)
	case unfinished[stop] != "":
		return Answer{}, errors.New(unfinished[stop])
	case strings.TrimSpace(text.String()) == "":
		return Answer{}, errors.New("the model's answer is empty")
	}
	answer := Answer{Text: text.String()}
	if read > 0 && read < tokens*2/3 {
		answer.Warning = fmt.Sprintf("The server reports reading %s of the request's ≈ %s tokens, so the summary may cover only part. "+
			"Ollama cuts a request to its context length: raise OLLAMA_CONTEXT_LENGTH.", view.Number(read), view.Number(tokens))
	}
	return answer, nil
}

func notThatAPI(to Target) error {
	return fmt.Errorf("%s answered, but not as the %s API does. Check the address and the API", to.Host, to.API)
}

const cutOff = "the answer was cut off at the limit on its length. Raise that limit, or use a model with a larger window"

// unfinished words the stop reasons of both APIs that leave no whole summary.
var unfinished = map[string]string{
	"":                              "the connection closed before the answer was finished",
	"length":                        cutOff,
	"max_tokens":                    cutOff,
	"model_context_window_exceeded": "the answer was cut off, because it filled the model's context window",
	"content_filter":                "the provider's content filter stopped the answer",
	"refusal":                       "the model refused to write the summary",
	"error":                         "the provider failed while answering",
	"tool_calls":                    "the model called a tool in place of answering",
	"tool_use":                      "the model called a tool in place of answering",
	"pause_turn":                    "the model paused before the answer was finished",
}

// eachEvent passes on the data of each server-sent event, or all of a body that
// is plain JSON. It ends quietly when handle returns io.EOF.
func eachEvent(body io.Reader, handle func(data []byte) error) error {
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, longestAnswer)
	var data []byte
	plain := false
	for lines.Scan() {
		line := bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF"))
		field, isData := bytes.CutPrefix(line, []byte("data:"))
		switch plain = plain || data == nil && bytes.HasPrefix(line, []byte("{")); {
		case plain:
			data = append(data, line...)
		case isData:
			data = append(append(data, field...), '\n')
		case len(line) == 0 && len(bytes.TrimSpace(data)) > 0:
			if err := handle(bytes.TrimSpace(data)); err != nil {
				return unlessEOF(err)
			}
			data = nil
		}
		if len(data) > longestAnswer {
			return errTooLong
		}
	}
	switch data = bytes.TrimSpace(data); {
	case errors.Is(lines.Err(), bufio.ErrTooLong):
		return errTooLong
	case lines.Err() != nil:
		return fmt.Errorf("the connection broke before the answer was finished: %w", lines.Err())
	case plain || bytes.HasSuffix(data, []byte("}")) || string(data) == "[DONE]": // and not a torn event
		return unlessEOF(handle(data))
	}
	return nil
}

func unlessEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
