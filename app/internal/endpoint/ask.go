package endpoint

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"carryover/core/view"
)

// Answer is a model's whole answer.
type Answer struct {
	Text    string
	Warning string // why it may not be trusted, if there is a reason
}

// Progress is where a request stands.
type Progress struct {
	Text     string        // the answer so far
	Thinking bool          // the model is reasoning
	Wait     time.Duration // that the server asked for, before the request is sent again
}

// ErrCancelled is returned once the context is done.
var ErrCancelled = errors.New("the request was cancelled")

// response is what post returns, before its body has arrived.
type response struct {
	status     int // 0 for a redirect that the browser hides
	retryAfter string
	body       io.ReadCloser
}

// The limits on obeying Retry-After. A longer wait is the user's to decide.
const (
	mostRetries = 2
	longestWait = time.Minute
)

// Ask sends a summary request and streams the answer. It fails unless the model finished.
func (e Endpoint) Ask(ctx context.Context, request view.SummaryRequest, progress func(Progress)) (Answer, error) {
	answer, err := e.ask(ctx, request, progress)
	switch {
	case ctx.Err() != nil:
		return Answer{}, ErrCancelled
	case err != nil:
		return Answer{}, errors.New(e.withoutKey(err.Error()))
	}
	return answer, nil
}

func (e Endpoint) ask(ctx context.Context, request view.SummaryRequest, progress func(Progress)) (Answer, error) {
	to, err := e.Target()
	if err = cmp.Or(err, e.Check()); err != nil {
		return Answer{}, err
	}
	headers, body := protocols[to.API].request(e, to, request.Prompt)
	headers["Content-Type"] = "application/json"
	body.Model, body.Stream, body.Messages = strings.TrimSpace(e.Model), true, append(body.Messages, message{"user", request.Prompt.User})
	encoded, err := json.Marshal(body)
	if err != nil {
		return Answer{}, err
	}

	for retries := 0; ; retries++ {
		r, err := post(ctx, to.Address, headers, encoded)
		if err != nil {
			return Answer{}, fmt.Errorf("could not reach %s: %w", to.Host, err)
		}
		if r.status/100 == 2 {
			defer r.body.Close()
			return e.receive(to, r.body, request.Tokens, progress)
		}
		refusal := e.refusal(to, r)
		wait, told := retryAfter(r.retryAfter)
		switch {
		case !told || r.status != 429 && r.status < 500:
			return Answer{}, refusal
		case retries == mostRetries || wait > longestWait:
			return Answer{}, fmt.Errorf("%w. It asks you to wait %s", refusal, wait)
		}
		progress(Progress{Wait: wait})
		select {
		case <-time.After(wait):
			progress(Progress{})
		case <-ctx.Done():
			return Answer{}, ErrCancelled
		}
	}
}

// retryAfter reads the header, which is seconds or a date.
func retryAfter(header string) (wait time.Duration, told bool) {
	if seconds, err := strconv.ParseFloat(header, 64); err == nil && seconds >= 0 && seconds < 1e9 {
		return time.Duration(seconds * float64(time.Second)), true
	}
	date, err := time.Parse(time.RFC1123, header)
	return max(0, time.Until(date).Round(time.Second)), err == nil
}

var causes = map[int]string{
	400: "refused the request",
	401: "did not accept the key",
	402: "wants payment or more credit",
	403: "does not allow this request",
	404: "knows no such model or path",
	408: "timed out",
	413: "finds the request too large",
	429: "is limiting your requests",
	503: "is not ready",
	529: "is overloaded",
}

// refusal words a response that is no answer, and closes it.
func (e Endpoint) refusal(to Target, r *response) error {
	defer r.body.Close()
	if r.status < 400 {
		return fmt.Errorf("%s redirects elsewhere. No redirect is followed, "+
			"so that the transcript and the key go only to the address that you saw: give the final one", to.Host)
	}
	cause := fmt.Sprintf("%s %s (HTTP %d)", to.Host, cmp.Or(causes[r.status], "failed"), r.status)
	data, _ := io.ReadAll(io.LimitReader(r.body, 64<<10)) // the status is cause enough
	said := errorMessageIn(data)
	if said == "" && !bytes.HasPrefix(bytes.TrimSpace(data), []byte("<")) {
		said = string(data)
	}
	if said = e.quoted(said); said != "" {
		cause += ": " + said
	}
	return errors.New(cause)
}

// quoted puts a server's words on one short line.
func (e Endpoint) quoted(said string) string {
	const longest = 400
	line := strings.TrimSuffix(strings.Join(strings.Fields(e.withoutKey(said)), " "), ".")
	if len(line) > longest {
		return strings.ToValidUTF8(line[:longest], "") + "…"
	}
	return line
}
