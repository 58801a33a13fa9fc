//go:build !js

package cli

import (
	"errors"
	"net"
	"net/http"
	"time"

	"carryover/app/internal/site"
)

const usualAddr = "127.0.0.1:8000"

type serveCommand struct {
	Addr string `default:"${usual_addr}" help:"The address to listen on. Port 0 picks a free one."`
	File string `arg:"" optional:"" help:"A transcript for the page to open, or - for standard input."`
}

func (c *serveCommand) Run(term *terminal) error { return c.serve(term, func(string) {}) }

// serve calls ready with the page's address, once it is listening.
func (c *serveCommand) serve(term *terminal, ready func(url string)) error {
	addr, err := net.ResolveTCPAddr("tcp", c.Addr)
	if err != nil {
		return err
	}
	if c.File != "" && !addr.IP.IsLoopback() {
		return errors.New("other machines could read the transcript at " + c.Addr +
			": with a FILE, --addr must be a loopback address such as 127.0.0.1:8000")
	}
	handler, fragment, err := c.handler(term)
	if err != nil {
		return err
	}
	listener, err := net.ListenTCP("tcp", addr)
	if err != nil {
		return err
	}
	url := "http://" + listener.Addr().String() + "/" + fragment
	// Not print, which would mask the token.
	if err := term.printFile([]byte("Carryover is at " + url + "\n")); err != nil {
		return err
	}
	if fragment != "" {
		term.note("That address opens the file in one browser only: the first to use it.")
	}
	go ready(url)
	server := http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	return server.Serve(listener)
}

// handler opens the transcript here first, to refuse a bad one at once and to learn which other files it needs.
func (c *serveCommand) handler(term *terminal) (_ http.Handler, fragment string, _ error) {
	if c.File == "" {
		handler, err := site.Handler()
		return handler, "", err
	}
	if term.files.Format != "" {
		return nil, "", errors.New("serve takes no --from: the page tells the format from the content")
	}
	input, err := term.files.Input(c.File)
	if err != nil {
		return nil, "", err
	}
	var linked []site.File
	for _, file := range input.Linked {
		linked = append(linked, site.File{Name: file.Name, Data: file.Data})
	}
	return site.HandlerOpening(site.File{Name: input.Name, Data: input.Data}, linked)
}
