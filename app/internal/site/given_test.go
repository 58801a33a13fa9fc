//go:build !js

package site

import (
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

const givenAddress = "http://127.0.0.1:8000/given"

// opening returns a handler whose files all have "xyzzy" in their name and their text, and its token as a header.
func opening(t *testing.T) (http.Handler, string) {
	t.Helper()
	handler, fragment, err := HandlerOpening(File{"xyzzy.jsonl", []byte("xyzzy text")}, []File{{"xyzzy.txt", []byte("xyzzy result")}})
	token, found := strings.CutPrefix(fragment, "#token=")
	if err != nil || !found || len(token) < 26 {
		t.Fatalf("got %q and %v", fragment, err)
	}
	return handler, tokenHeader + ": " + token
}

func TestTheTokenIsSpentAndItsPassIsNot(t *testing.T) {
	handler, token := opening(t)
	first := ask(handler, "GET", givenAddress, token)
	if header := first.Header(); strings.Count(first.Body.String(), "xyzzy") != 4 || header.Get("Cache-Control") != "no-store" ||
		header.Get("Set-Cookie") != "" {
		t.Fatalf("got %q with %v", first.Body, header)
	}
	pass := passHeader + ": " + first.Header().Get(passHeader)
	for _, headers := range [][]string{{pass}, {pass, token}} {
		if again := ask(handler, "GET", givenAddress, headers...); again.Body.String() != first.Body.String() {
			t.Errorf("a reload got %q", again.Body)
		}
	}
	for _, header := range []string{token, strings.Replace(token, tokenHeader, passHeader, 1), passHeader + ": "} {
		if second := ask(handler, "GET", givenAddress, header); second.Code != http.StatusForbidden ||
			!strings.Contains(second.Body.String(), "has been used") || second.Header().Get(passHeader) != "" {
			t.Errorf("a second browser got %q with %v", second.Body, second.Header())
		}
	}
}

func TestARefusalShowsNothingAndSpendsNothing(t *testing.T) {
	handler, token := opening(t)
	_, earlier := opening(t)
	for _, c := range []struct{ method, address, header string }{
		{"GET", givenAddress, "Accept: */*"},
		{"GET", givenAddress, tokenHeader + ": "},
		{"GET", givenAddress, earlier},
		{"GET", givenAddress, token[:len(token)-1]},
		{"GET", "http://other.invalid:8000/given", token},
		{"GET", "http://localhost.other.invalid/given", token},
		{"OPTIONS", givenAddress, token},
		{"GET", "http://127.0.0.1:8000/", token},
	} {
		answer := ask(handler, c.method, c.address, c.header)
		header, body := answer.Header(), answer.Body.String()
		if strings.Contains(body, "xyzzy") || strings.Contains(body, token[len(tokenHeader)+2:]) ||
			header.Get(passHeader)+header.Get("Access-Control-Allow-Origin") != "" {
			t.Errorf("%+v: got %.80q with %v", c, body, header)
		}
	}
	if got := ask(handler, "GET", "http://localhost:8000/given", token).Code; got != http.StatusOK {
		t.Errorf("the token then gave %d", got)
	}
}

func TestOfBrowsersThatComeAtOnceOneIsAdmitted(t *testing.T) {
	handler, token := opening(t)
	var admitted atomic.Int32
	var browsers sync.WaitGroup
	for range 50 {
		browsers.Go(func() {
			if ask(handler, "GET", "http://[::1]:8000/given", token).Code == http.StatusOK {
				admitted.Add(1)
			}
		})
	}
	if browsers.Wait(); admitted.Load() != 1 {
		t.Errorf("%d were admitted", admitted.Load())
	}
}
