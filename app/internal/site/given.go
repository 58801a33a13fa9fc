//go:build !js

package site

import (
	"bytes"
	"crypto/rand"
	"crypto/subtle"
	"mime/multipart"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
)

// File is a transcript, or a file that it refers to.
type File struct {
	Name string
	Data []byte
}

// The headers of web/given.js. The token is printed, and may be seen in a browser's command line, so it is good
// only for one exchange against the pass. The pass is no cookie, which would be sent to every port of the host.
const tokenHeader, passHeader = "Carryover-Token", "Carryover-Pass"

// given is the files for web/given.js, as a form.
type given struct {
	contentType string
	form        bytes.Buffer
	token, pass string
	spent       atomic.Bool
}

// HandlerOpening serves the site, whose page opens the transcript in the first
// browser to come with the fragment in its address. It is for a loopback listener only.
func HandlerOpening(transcript File, linked []File) (_ http.Handler, fragment string, _ error) {
	s, err := newServer()
	if err != nil {
		return nil, "", err
	}
	s.page = bytes.Replace(s.page, []byte("</head>"), []byte(`<script defer src="given.js"></script>`+"\n</head>"), 1)
	s.given = &given{token: rand.Text(), pass: rand.Text()}
	form := multipart.NewWriter(&s.given.form)
	s.given.contentType = form.FormDataContentType()
	for field, files := range map[string][]File{"transcript": {transcript}, "linked": linked} {
		for _, file := range files {
			part, err := form.CreateFormFile(field, file.Name)
			if err != nil {
				return nil, "", err
			}
			_, _ = part.Write(file.Data) // a buffer takes it all
		}
	}
	return s, "#token=" + s.given.token, form.Close()
}

func (g *given) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	if refusal := g.admit(r); refusal != "" {
		http.Error(w, refusal, http.StatusForbidden)
		return
	}
	w.Header().Set(passHeader, g.pass)
	w.Header().Set("Content-Type", g.contentType)
	_, _ = w.Write(g.form.Bytes()) // the browser has gone
}

// admit says why a request is refused, or else spends the token if it needed that.
func (g *given) admit(r *http.Request) (refusal string) {
	carries := func(header, secret string) bool {
		return subtle.ConstantTimeCompare([]byte(r.Header.Get(header)), []byte(secret)) == 1
	}
	host := (&url.URL{Host: r.Host}).Hostname() // shows a name that was pointed at this machine
	ip, _ := netip.ParseAddr(host)
	switch local := ip.IsLoopback() || strings.EqualFold(host, "localhost"); {
	case !local:
		return "it is given only to the page at the address that carryover serve printed."
	case carries(passHeader, g.pass), carries(tokenHeader, g.token) && g.spent.CompareAndSwap(false, true):
		return ""
	case g.spent.Load():
		return "its address admits one browser, and has been used. Run the command again for a new address. " +
			"If you did not use it, someone else on this machine has read the file."
	}
	return "it needs the whole address that the command printed this time, with the token after the #."
}
