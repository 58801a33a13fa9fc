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

// receive reads the answer to a request, which set a limit on it or else 0.
func (c call) receive(body io.Reader, request view.SummaryRequest, limit int) (Answer, error) {
	var text strings.Builder
	held := "" // back from text, while it could be the start of the key
	end, events := ending{limit: limit, ollama: strings.HasSuffix(c.to.Host, ollamaPort)}, 0
	err := eachEvent(body, func(data []byte) error {
		if end.done = string(data) == "[DONE]"; end.done {
			return io.EOF
		}
		if said := errorMessageIn(data); said != "" {
			return fmt.Errorf("%s failed while answering: %s", c.to.Host, c.quoted(said))
		}
		event, err := protocols[c.to.API].read(data)
		if err != nil {
			return notThatAPI(c.to)
		}
		piece := c.withoutKey(held + event.text)
		held = c.startOfKey(piece)
		if text.WriteString(strings.TrimSuffix(piece, held)); text.Len() > longestAnswer {
			return errTooLong
		}
		end.add(event)
		if events++; event.text != "" || event.thinking && end.stop == "" {
			c.progress(Progress{Text: text.String(), Thinking: event.text == ""})
		}
		return nil
	})
	switch text.WriteString(held); {
	case err != nil:
		return Answer{}, err
	case end.stop == "" && text.Len() == 0 && events <= 1 && !end.done:
		return Answer{}, notThatAPI(c.to)
	}
	end.stop, end.thought = c.quoted(end.stop), end.thought || strings.HasPrefix(strings.TrimSpace(text.String()), "<think")
	warning, cut := end.checkRead(request)
	if err := cmp.Or(cut, end.checkFinished()); err != nil {
		return Answer{}, err
	} else if strings.TrimSpace(text.String()) == "" {
		return Answer{}, errors.New("the model's answer is empty")
	}
	return Answer{Text: text.String(), Warning: warning}, nil
}

func notThatAPI(to Target) error {
	return fmt.Errorf("%s answered, but not as the %s API does. Check the address and the API", to.Host, to.API)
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
