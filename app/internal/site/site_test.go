//go:build !js

package site

import (
	"bytes"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"
)

// ask calls the handler directly, so the host is only a header.
func ask(handler http.Handler, method, address string, headers ...string) *httptest.ResponseRecorder {
	request, answer := httptest.NewRequest(method, address, nil), httptest.NewRecorder()
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	handler.ServeHTTP(answer, request)
	return answer
}

func built(t *testing.T) (_ *server, folder string) {
	t.Helper()
	s, err := newServer()
	if err != nil {
		t.Fatal(err)
	}
	folders, _ := fs.Glob(s.files, "release-*")
	if len(folders) != 1 {
		t.Fatalf("the site has the releases %v: run `make build`", folders)
	}
	return s, path.Join("/", folders[0])
}

func TestOnlyTheSiteIsServed(t *testing.T) {
	s, folder := built(t)
	for _, address := range []string{"/given", "/.keep", "/site.go", "/../site.go", "/%2e%2e/site.go", folder, folder + "/samples/"} {
		if got := ask(s, "GET", address).Code; got != http.StatusNotFound {
			t.Errorf("%s gave %d", address, got)
		}
	}
	if got := ask(s, "POST", "/").Code; got != http.StatusMethodNotAllowed {
		t.Errorf("a POST gave %d", got)
	}
}

func TestAFileIsCompressedForThoseWhoAsk(t *testing.T) {
	s, folder := built(t)
	plain, packed := ask(s, "GET", folder+"/carryover.wasm"), ask(s, "GET", folder+"/carryover.wasm", "Accept-Encoding: gzip, br")
	unpacked, err := gunzip(packed.Body.Bytes())
	if err != nil || string(unpacked) != plain.Body.String() || packed.Header().Get("Content-Encoding") != "gzip" {
		t.Errorf("%d bytes plain, and %d with %v (%v)", plain.Body.Len(), packed.Body.Len(), packed.Header(), err)
	}
	if !bytes.HasPrefix(unpacked, []byte("\x00asm")) {
		t.Errorf("the file starts with %.8q, and is not WebAssembly", unpacked)
	}
}

func TestThePageAndItsWorkersHaveAPolicy(t *testing.T) {
	s, folder := built(t)
	for address, want := range map[string]string{"/": "form-action 'none'; frame-ancestors", folder + "/worker.js": "connect-src 'self';"} {
		got := ask(s, "GET", address).Header().Get("Content-Security-Policy")
		if !strings.HasPrefix(got, "default-src 'none'") || !strings.Contains(got, want) {
			t.Errorf("%s has the policy %q", address, got)
		}
	}
}
