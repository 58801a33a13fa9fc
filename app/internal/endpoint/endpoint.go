// Package endpoint asks the user's own model for a summary. The protocols are
// the same in both builds; only post differs.
package endpoint

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"
)

// API is the protocol that an endpoint speaks.
type API string

// The protocols.
const (
	OpenAI    API = "openai" // chat completions, as Ollama, llama.cpp and OpenRouter serve them too
	Anthropic API = "anthropic"
)

// Endpoint is a model, and how to reach it.
type Endpoint struct {
	API       API // empty to tell from the URL
	URL       string
	Model     string
	Key       string        `json:"-"` // may be empty
	MaxTokens int           // of the answer, thinking included; 0 for the default
	Timeout   time.Duration // of silence; 0 for the default
}

// DefaultTimeout is long because a local model sends nothing while it reads the request.
const DefaultTimeout = 10 * time.Minute

// Target is where a request would go.
type Target struct {
	API     API
	Address string
	Host    string
	// Exposed is set where the request would leave this machine unencrypted.
	Exposed bool
	azure   bool
}

// Target checks the URL, and completes its path. An error never repeats the URL, which may hold a key.
func (e Endpoint) Target() (Target, error) {
	given, key := strings.TrimSpace(e.URL), e.key()
	u, err := url.Parse(given)
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return Target{}, errors.New("the endpoint's address must be a URL that starts with http:// or https://")
	case u.User != nil || u.RawQuery != "" && !isAPIVersion(u.RawQuery) || len(key) >= shortestKey && strings.Contains(given, key):
		return Target{}, errors.New("the endpoint's address may hold no key, user name or query but api-version, as addresses get logged")
	}
	u.Path, u.RawPath, u.Fragment, u.ForceQuery = strings.TrimRight(u.Path, "/"), "", "", false

	api := API(strings.ToLower(string(e.API)))
	if api == "" {
		if api = OpenAI; strings.EqualFold(u.Hostname(), "api.anthropic.com") || strings.HasSuffix(u.Path, anthropic.path) {
			api = Anthropic
		}
	}
	p, known := protocols[api]
	if !known {
		return Target{}, fmt.Errorf("unknown API %q: choose %s or %s", e.API, OpenAI, Anthropic)
	}
	azure := isAzure(u)
	if !strings.HasSuffix(u.Path, p.path) {
		if azure && api == OpenAI && (u.Path == "" || u.Path == "/openai") {
			u.Path = "/openai/v1"
		} else if u.Path == "" || api == Anthropic && !strings.HasSuffix(u.Path, "/v1") {
			u.Path += "/v1"
		}
		u.Path += p.path
	}
	ip, _ := netip.ParseAddr(u.Hostname())
	local := ip.IsLoopback() || strings.EqualFold(u.Hostname(), "localhost")
	return Target{API: api, Address: u.String(), Host: u.Host, Exposed: u.Scheme == "http" && !local, azure: azure}, nil
}

// azureDeployment is in the paths of Azure's older API, also behind a gateway.
const azureDeployment = "/openai/deployments/"

func isAzure(u *url.URL) bool {
	_, domain, _ := strings.Cut(strings.ToLower(u.Hostname()), ".")
	domains := []string{"openai.azure.com", "services.ai.azure.com", "cognitiveservices.azure.com"}
	return slices.Contains(domains, domain) || strings.Contains(u.Path, azureDeployment)
}

// isAPIVersion allows the one query that Azure needs, such as api-version=2025-04-01-preview.
func isAPIVersion(query string) bool {
	version, found := strings.CutPrefix(query, "api-version=")
	return found && strings.Trim(strings.TrimSuffix(version, "preview"), "0123456789-v") == ""
}

// Check reports what keeps the endpoint from being asked.
func (e Endpoint) Check() error {
	switch _, err := e.Target(); {
	case err != nil:
		return err
	case strings.TrimSpace(e.Model) == "":
		return errors.New("the endpoint needs the name of a model")
	case strings.ContainsFunc(e.key(), func(r rune) bool { return r <= ' ' || r > '~' }):
		return errors.New("the key holds a space or another character that no key has")
	}
	return nil
}

func (e Endpoint) key() string { return strings.TrimPrefix(strings.TrimSpace(e.Key), "Bearer ") }

// shortestKey tells a key from the word that a local server takes in place of one.
const shortestKey = 8

// withoutKey is for whatever a server says, which may quote what it was sent.
func (e Endpoint) withoutKey(text string) string {
	if len(e.key()) < shortestKey {
		return text
	}
	return strings.ReplaceAll(text, e.key(), "[the key]")
}

// startOfKey is the longest end of text with which the key starts.
func (e Endpoint) startOfKey(text string) string {
	key := e.key()
	for n := len(key) - 1; n > 0 && len(key) >= shortestKey; n-- {
		if strings.HasSuffix(text, key[:n]) {
			return key[:n]
		}
	}
	return ""
}
