//go:build !js

// Package site embeds the built site, and serves it.
package site

import (
	"bytes"
	"compress/gzip"
	"embed"
	"errors"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"regexp"
	"strconv"
	"strings"

	"carryover/app/internal/site/release"
)

//go:embed all:dist
var embedded embed.FS

// The page states its own policy, so that it holds on a static host too.
var pagePolicy = regexp.MustCompile(`<meta http-equiv="Content-Security-Policy" content="([^"]+)">`)

// A worker is not bound by its page's policy, and never calls a model.
const workerPolicy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'; worker-src 'self'; img-src 'self'"

// Handler serves the site's files and nothing else.
func Handler() (http.Handler, error) { return newServer() }

type server struct {
	files  fs.FS
	page   []byte
	policy string
	given  *given
}

func newServer() (*server, error) {
	files, err := fs.Sub(embedded, "dist")
	if err != nil {
		return nil, err
	}
	page, _ := fs.ReadFile(files, "index.html") // without it, there is no policy either
	policy := pagePolicy.FindSubmatch(page)
	if policy == nil {
		return nil, errors.New("this binary was built without the site: use `make build` or `make run`")
	}
	return &server{files: files, page: page, policy: string(policy[1]) + "; frame-ancestors 'self'"}, nil
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", workerPolicy)
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-cache")
	name := strings.TrimPrefix(r.URL.Path, "/")
	if name == "" || path.Ext(name) == ".html" {
		header.Set("Content-Security-Policy", s.policy)
	}
	switch {
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		header.Set("Allow", "GET, HEAD")
		http.Error(w, "Carryover takes no uploads.", http.StatusMethodNotAllowed)
	case name == "" || name == "index.html":
		send(w, "index.html", s.page)
	case name == "given" && s.given != nil:
		s.given.ServeHTTP(w, r)
	default:
		s.serveFile(w, r, name)
	}
}

// serveFile sends NAME, or NAME.gz where the build has compressed it.
func (s *server) serveFile(w http.ResponseWriter, r *http.Request, name string) {
	data, err := fs.ReadFile(s.files, name+".gz")
	switch {
	case err != nil:
		data, err = fs.ReadFile(s.files, name)
	case strings.Contains(r.Header.Get("Accept-Encoding"), "gzip"):
		w.Header().Set("Content-Encoding", "gzip")
	default:
		data, err = gunzip(data)
	}
	if err != nil || strings.HasPrefix(name, ".") {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Vary", "Accept-Encoding")
	if strings.HasPrefix(name, release.Prefix) {
		w.Header().Set("Cache-Control", "max-age=31536000, immutable")
	}
	send(w, name, data)
}

func gunzip(data []byte) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}

func send(w http.ResponseWriter, name string, data []byte) {
	if kind := mime.TypeByExtension(path.Ext(name)); kind != "" {
		w.Header().Set("Content-Type", kind)
	}
	w.Header().Set("Content-Length", strconv.Itoa(len(data)))
	_, _ = w.Write(data) // the browser has gone
}
