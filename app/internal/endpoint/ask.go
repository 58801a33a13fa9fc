package endpoint

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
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
	Wait     time.Duration // before the request is sent again to a busy server
}

// ErrCancelled is returned once the context is done.
var ErrCancelled = errors.New("the request was cancelled")

// response is what post returns, before its body has arrived.
type response struct {
	status     int // 0 for a redirect that the browser hides
	retryAfter string
	body       io.ReadCloser
}

// timer runs a function after a time, unless it is stopped.
type timer func(time.Duration, func()) (stop func() bool)

// Ask sends a summary request and streams the answer. It fails unless the model finished.
func (e Endpoint) Ask(ctx context.Context, request view.SummaryRequest, progress func(Progress)) (Answer, error) {
	return e.askWith(ctx, func(d time.Duration, f func()) func() bool { return time.AfterFunc(d, f).Stop }, request, progress)
}

func (e Endpoint) askWith(ctx context.Context, after timer, request view.SummaryRequest, progress func(Progress)) (Answer, error) {
	to, err := e.Target()
	if err = cmp.Or(err, e.Check()); err != nil {
		return Answer{}, err
	}
	attempts, hangUp := context.WithCancel(ctx)
	defer hangUp()
	c := call{Endpoint: e, to: to, after: after, hangUp: hangUp, progress: progress}
	answer, err := c.run(attempts, request)
	switch {
	case ctx.Err() != nil:
		return Answer{}, ErrCancelled
	case err != nil && attempts.Err() != nil:
		return Answer{}, fmt.Errorf("%s sent nothing for %s, and timed out. If the model is that slow, raise the time-out (--timeout)",
			to.Host, c.timeout())
	case err != nil:
		return Answer{}, errors.New(e.withoutKey(err.Error()))
	}
	return answer, nil
}

// call is one request, with its retries.
type call struct {
	Endpoint
	to       Target
	after    timer
	hangUp   func()
	progress func(Progress)
}

func (c call) run(ctx context.Context, request view.SummaryRequest) (Answer, error) {
	headers, body := protocols[c.to.API].request(c.Endpoint, c.to, request.Prompt)
	headers["Content-Type"] = "application/json"
	body.Model, body.Stream, body.Messages = strings.TrimSpace(c.Model), true, append(body.Messages, message{"user", request.Prompt.User})
	for retries := 0; ; {
		r, err := c.send(ctx, headers, body)
		if err != nil {
			return Answer{}, fmt.Errorf("could not reach %s: %w", c.to.Host, err)
		}
		if r.status/100 == 2 {
			defer r.body.Close()
			return c.receive(r.body, request, max(body.MaxTokens, body.MaxCompletionTokens))
		}
		refused := c.refusal(r)
		if refused.isOfRequest() && c.to.API == OpenAI && body.adapt(refused.body) {
			continue
		}
		wait, err := refused.backOff(retries)
		if err != nil {
			return Answer{}, err
		}
		if retries++; !c.pause(ctx, wait) {
			return Answer{}, ErrCancelled
		}
	}
}

func (c call) send(ctx context.Context, headers map[string]string, body requestBody) (*response, error) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	defer c.watch()()
	r, err := post(ctx, c.to.Address, headers, encoded)
	if err == nil {
		r.body = watchedBody{r.body, c.watch}
	}
	return r, err
}

// pause reports false if it was cancelled.
func (c call) pause(ctx context.Context, wait time.Duration) bool {
	c.progress(Progress{Wait: wait})
	over := make(chan struct{})
	defer c.after(wait, func() { close(over) })()
	select {
	case <-over:
		c.progress(Progress{})
		return true
	case <-ctx.Done():
		return false
	}
}

func (c call) timeout() time.Duration { return cmp.Or(c.Timeout, DefaultTimeout) }

// watch hangs up after the time-out, unless it is stopped.
func (c call) watch() (stop func() bool) { return c.after(c.timeout(), c.hangUp) }

// watchedBody times each read by itself, so that a slow answer may take as long as it needs.
type watchedBody struct {
	io.ReadCloser
	watch func() (stop func() bool)
}

func (b watchedBody) Read(p []byte) (int, error) {
	defer b.watch()()
	return b.ReadCloser.Read(p)
}
