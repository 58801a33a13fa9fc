// Package secret finds credentials in transcript text, and masks them in an export.
package secret

import (
	"regexp"
	"slices"
	"strings"
)

// Secret is a credential as it stands in a text.
type Secret struct {
	Kind  string // says what it is, and never holds any of Value
	Value string
	// Before and After are set around a value such as "postgres", which is only
	// a secret in this place. Any other value is one wherever it appears.
	Before, After string
}

// keyShape is a vendor's key: a prefix, then at least so many characters.
type keyShape struct {
	prefix string
	least  int
	kind   string
}

// The first match wins, so "sk-" follows the longer prefixes that start with it.
var keyShapes = []keyShape{
	{"sk-ant-", 20, "Anthropic API key"}, {"sk-or-", 20, "OpenRouter API key"}, {"sk-", 20, "OpenAI-style API key"},
	{"ghp_", 20, "GitHub token"}, {"gho_", 20, "GitHub token"}, {"ghu_", 20, "GitHub token"}, {"ghs_", 20, "GitHub token"},
	{"ghr_", 20, "GitHub token"}, {"github_pat_", 20, "GitHub token"}, {"glpat-", 20, "GitLab token"},
	{"xoxb-", 15, "Slack token"}, {"xoxp-", 15, "Slack token"}, {"xoxa-", 15, "Slack token"}, {"xapp-", 15, "Slack token"},
	{"AKIA", 16, "AWS access key"}, {"ASIA", 16, "AWS access key"}, {"AIza", 30, "Google API key"}, {"GOCSPX-", 20, "Google client secret"},
	{"sk_live_", 16, "Stripe key"}, {"sk_test_", 16, "Stripe key"}, {"rk_live_", 16, "Stripe key"}, {"whsec_", 20, "webhook secret"},
	{"npm_", 30, "npm token"}, {"pypi-", 40, "PyPI token"}, {"hf_", 30, "Hugging Face token"}, {"gsk_", 30, "Groq API key"},
	{"xai-", 40, "xAI API key"}, {"dop_v1_", 40, "DigitalOcean token"}, {"sbp_", 30, "Supabase token"}, {"lin_api_", 30, "Linear API key"},
}

// Find lists the credentials in text, which may be JSON with its escapes. It
// makes one pass over the words, since a regular expression for all of this
// would take seconds in WebAssembly.
func Find(text string) []Secret {
	var found []Secret
	for at := 0; at < len(text); {
		start, end := nextCandidate(text, at)
		if start == end {
			break
		}
		secrets, used := atWord(text[start:end], text[end:])
		found, at = append(found, secrets...), end+used
	}
	return found
}

// nextCandidate passes over the words that atWord would have no use for, which is nearly all.
// It calls nothing, as a call costs more in WebAssembly than the work.
func nextCandidate(text string, at int) (start, end int) {
	for at < len(text) {
		if c := text[at]; !wordBytes[c] {
			// The letter of an escape such as \n is no part of the next word.
			if at++; c == '\\' && at < len(text) && (text[at] == 'n' || text[at] == 'r' || text[at] == 't') {
				at++
			}
			continue
		}
		start = at
		for at < len(text) && wordBytes[text[at]] {
			at++
		}
		n := at - start
		if n >= shortestKey ||
			n >= 3 && (cueEnds[endOf(text[at-3], text[at-2], text[at-1])] || text[start] == 'e' && text[start+2] == 'J') || // a name, or "eyJ"
			at+1 < len(text) && text[at] == ':' && text[at+1] == '/' { // a URL's scheme
			return start, at
		}
	}
	return len(text), len(text)
}

const shortestKey = 20

// endOf numbers a word's last three letters, in either case.
func endOf(a, b, c byte) int { return int(a&31)<<10 | int(b&31)<<5 | int(c&31) }

var cueEnds = func() (ends [1 << 15]bool) {
	for _, word := range slices.Concat(passwordEndings, keyEndings, []string{"begin", "hooks", "bearer", "basic"}) {
		ends[endOf(word[len(word)-3], word[len(word)-2], word[len(word)-1])] = true
	}
	return ends
}()

var wordBytes = func() (table [256]bool) {
	for c := range table {
		table[c] = c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '_' || c == '-'
	}
	return table
}()

func wordLength(text string) int {
	n := 0
	for n < len(text) && wordBytes[text[n]] {
		n++
	}
	return n
}

var (
	tokenParts  = regexp.MustCompile(`^\.[\w-]{10,}\.[\w-]{10,}`)
	urlPassword = regexp.MustCompile(`^://[^\s:/@"'\\]*:([^\s/@"\\]+)@`)
	headerToken = regexp.MustCompile(`^ +([\w.~+/-]{16,}=*)`)
	slackHook   = regexp.MustCompile(`^\.slack\.com/services/\w+/\w+/(\w{16,})`)
)

// atWord returns what starts at a word, and how much of the rest it is done with.
func atWord(word, rest string) (found []Secret, used int) {
	const reach = 8192 // bounds each look ahead, so that Find stays linear
	near := rest[:min(len(rest), reach)]
	if kind := vendorOf(strings.TrimLeft(word, "-")); kind != "" {
		return []Secret{{Kind: kind, Value: strings.TrimLeft(word, "-")}}, 0
	}
	switch {
	case strings.HasPrefix(word, "eyJ"):
		if parts := tokenParts.FindString(near); parts != "" {
			return []Secret{{Kind: "JSON web token", Value: word + parts}}, len(parts)
		}
	case word == "-----BEGIN":
		return privateKey(rest)
	case strings.HasPrefix(rest, "://"):
		if m := urlPassword.FindStringSubmatch(near); m != nil && !isPlaceholder(m[1]) {
			return []Secret{withSurroundings("password in a URL", strings.TrimSuffix(m[0], m[1]+"@"), m[1], "@")}, 0
		}
	case word == "hooks":
		if m := slackHook.FindStringSubmatch(near); m != nil && isRandom(m[1]) {
			return []Secret{{Kind: "Slack webhook", Value: m[1]}}, 0
		}
	case strings.EqualFold(word, "bearer") || word == "Basic":
		if m := headerToken.FindStringSubmatch(near); m != nil && isRandom(m[1]) && !hasOwnShape(m[1]) {
			return []Secret{{Kind: "authorization token", Value: strings.TrimRight(m[1], ".")}}, 0
		}
	default:
		return assigned(word, near), 0
	}
	return nil, 0
}

func vendorOf(word string) string {
	if len(word) < shortestKey {
		return ""
	}
	at := slices.IndexFunc(keyShapes, func(shape keyShape) bool { return strings.HasPrefix(word, shape.prefix) })
	if at < 0 {
		return ""
	}
	shape, body := keyShapes[at], word[len(keyShapes[at].prefix):]
	isKey := len(body) >= shape.least && isRandom(body)
	if shape.kind == "AWS access key" { // capitals and digits, of one length
		isKey = len(body) == shape.least && body == strings.ToUpper(body) && !strings.ContainsAny(body, "_-") && !isPlaceholder(body)
	}
	if !isKey {
		return ""
	}
	return shape.kind
}

// hasOwnShape is true of a value that Find will name better when it gets there.
func hasOwnShape(value string) bool {
	word := value[:wordLength(value)]
	return vendorOf(word) != "" || strings.HasPrefix(word, "eyJ") && tokenParts.MatchString(value[len(word):])
}

const privateKeyKind = "private key"

var keyLine = regexp.MustCompile(`\\+[nrt]|[A-Za-z0-9+/]{4,}={0,2}`)

// privateKey gives each line of a PEM block by itself, since tools number or
// indent the lines, and a cut may have taken the block's end.
func privateKey(rest string) (lines []Secret, used int) {
	const longestKey, shortestLine = 8192, 16
	rest = rest[:min(len(rest), longestKey)]
	title, body, _ := strings.Cut(rest, "-----")
	if len(title) > 40 || !strings.Contains(title, "PRIVATE KEY") {
		return nil, 0
	}
	used = len(title) + len("-----")
	body, _, _ = strings.Cut(body, "-----")
	last := 0
	for _, span := range keyLine.FindAllStringIndex(body, -1) {
		line := body[span[0]:span[1]]
		if span[0]-last > 160 { // the block was cut short, and this is other text
			break
		}
		if len(line) >= shortestLine || len(line) > 4 && strings.HasSuffix(line, "=") {
			lines, last = append(lines, Secret{Kind: privateKeyKind, Value: line}), span[1]
		}
	}
	return lines, min(len(rest), used+last)
}
