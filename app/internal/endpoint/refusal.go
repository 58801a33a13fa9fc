package endpoint

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
)

// A busy server is asked again after 1, 2, 4 and 8 seconds, or when it says. A longer wait is the user's to decide.
const (
	mostRetries = 4
	firstWait   = time.Second
	longestWait = time.Minute
)

// refusal is a response that is no answer.
type refusal struct {
	status     int
	retryAfter string
	body       string
	cause      error
}

var causes = map[int]string{
	400: "refused the request",
	401: "did not accept the key",
	402: "wants payment or more credit",
	403: "does not allow this request",
	404: "knows no such model or path",
	408: "timed out",
	413: "finds the request too large",
	422: "refused the request",
	429: "is limiting your requests",
	503: "is not ready",
	529: "is overloaded",
}

// refusal reads and closes a response.
func (c call) refusal(r *response) refusal {
	defer r.body.Close()
	if r.status < 400 {
		return refusal{cause: fmt.Errorf("%s redirects elsewhere. No redirect is followed, "+
			"so that the transcript and the key go only to the address that you saw: give the final one", c.to.Host)}
	}
	cause := fmt.Sprintf("%s %s (HTTP %d)", c.to.Host, cmp.Or(causes[r.status], "failed"), r.status)
	data, _ := io.ReadAll(io.LimitReader(r.body, 64<<10)) // the status is cause enough
	said := errorMessageIn(data)
	if said == "" && !bytes.HasPrefix(bytes.TrimSpace(data), []byte("<")) {
		said = string(data)
	}
	if said = c.quoted(said); said != "" {
		cause += ": " + said
	}
	return refusal{r.status, r.retryAfter, string(data), errors.New(cause)}
}

func (r refusal) isOfRequest() bool { return r.status == 400 || r.status == 422 }

// mayPass is false of OpenAI's 429 for an account without credit, and of a 501, which is for good.
func (r refusal) mayPass() bool {
	return r.status == 408 || r.status == 429 && !strings.Contains(r.body, "insufficient_quota") || r.status >= 500 && r.status != 501
}

// backOff is the wait before the next try, or else the error to give up with.
func (r refusal) backOff(retries int) (time.Duration, error) {
	wait, told := retryAfter(r.retryAfter)
	switch {
	case !r.mayPass():
		return 0, r.cause
	case wait > longestWait:
		return 0, fmt.Errorf("%w. It asks you to wait %s", r.cause, wait)
	case retries == mostRetries:
		return 0, fmt.Errorf("%w. It was asked %d times", r.cause, retries+1)
	case told:
		return wait, nil
	}
	return firstWait << retries, nil
}

// retryAfter reads the header, which is seconds or a date.
func retryAfter(header string) (wait time.Duration, told bool) {
	if seconds, err := strconv.ParseFloat(header, 64); err == nil && seconds >= 0 && seconds < 1e9 {
		return time.Duration(seconds * float64(time.Second)), true
	}
	date, err := time.Parse(time.RFC1123, header)
	return max(0, time.Until(date).Round(time.Second)), err == nil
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
