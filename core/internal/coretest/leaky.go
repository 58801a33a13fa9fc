package coretest

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Leaky is a Claude Code session whose texts are made of keys, so that a cut of any length falls in one.
type Leaky struct {
	Data string
	Keys []string

	pieces map[string]bool
}

// KeyPeriod is the length of a key with the space after it. That many shifts put a cut at each of its offsets.
const KeyPeriod = 41

// NewLeaky has a key of its own in each kind of place, and every text moved along by shift.
func NewLeaky(shift int) *Leaky {
	l := &Leaky{pieces: map[string]bool{}}
	random := rand.New(rand.NewPCG(1, 2))
	keys := func(opening string, count int) string {
		return Quote(opening + strings.Repeat("x", shift) + " " + strings.Repeat(l.newKey(random)+" ", count))
	}
	rows, n := []string{`{"type":"custom-title","sessionId":"s","customTitle":` + keys("Upload", 8) + `}`}, 0
	row := func(fields string) {
		n++
		rows = append(rows, fmt.Sprintf(`{"uuid":"u%d","parentUuid":"u%d","sessionId":"s","cwd":"/srv/orchard","version":"2.1.220",%s}`,
			n, n-1, fields))
	}
	user := func(content string) { row(`"type":"user","message":{"role":"user","content":` + content + `}`) }
	reply := func(blocks string) {
		row(fmt.Sprintf(`"type":"assistant","message":{"id":"m%d","role":"assistant","model":"claude-sonnet-4-6","content":[%s]}`, n, blocks))
	}
	call := func(name, input, result string, failed bool) {
		reply(fmt.Sprintf(`{"type":"tool_use","id":"t%d","name":%q,"input":%s}`, n, name, input))
		user(fmt.Sprintf(`[{"type":"tool_result","tool_use_id":"t%d","content":%s,"is_error":%t}]`, n-1, result, failed))
	}
	injected := keys("<system-reminder>Sign in with", 6)
	work := func(longest int) {
		user(keys("Never push without", 40))
		reply(`{"type":"thinking","signature":"c2ln","thinking":` + keys("I could try", 8) + `}`)
		call("Bash", `{"command":`+keys("./upload.sh", 30)+`}`, keys("Exit code 1\nError: refused", longest), true)
		call("Read", `{"file_path":"/srv/orchard/keys.txt"}`, keys("1\t", 80), false)
		call("TodoWrite", `{"todos":[{"status":"pending","content":`+keys("Rotate", 30)+`}]}`, `"ok"`, false)
		reply(`{"type":"text","text":` + keys("The root cause is", 30) + `}`)
		for range 3 {
			user(`[{"type":"text","text":` + strings.TrimSuffix(injected, `"`) + `</system-reminder>"},{"type":"text","text":"Go on."}]`)
			reply(`{"type":"text","text":"Yes."}`)
		}
	}
	work(60)
	row(`"type":"system","subtype":"compact_boundary","compactMetadata":{"trigger":"manual"}`)
	row(`"type":"user","isCompactSummary":true,"message":{"role":"user","content":` + keys("It was about", 10) + `}`)
	work(300)
	user(keys("Try again with", 5))
	row(`"type":"assistant","isApiErrorMessage":true,"message":{"role":"assistant","model":"<synthetic>","content":[{"type":"text","text":` +
		keys("API Error: 400 bad key", 60) + `}]}`)
	l.Data = strings.Replace(strings.Join(rows, "\n"), `"u0"`, "null", 1) + "\n"
	return l
}

const leakLength = 6

func (l *Leaky) newKey(random *rand.Rand) string {
	const prefix, alphabet = "ghp_", "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	body := make([]byte, KeyPeriod-1-len(prefix))
	for i := range body {
		body[i] = alphabet[random.IntN(len(alphabet))]
	}
	for i := range len(body) - leakLength + 1 {
		l.pieces[string(body[i:i+leakLength])] = true
	}
	l.Keys = append(l.Keys, prefix+string(body))
	return prefix + string(body)
}

// Leak gives the first place where a text holds a key's prefix, or six of its other characters in a row. It is empty if there is none.
func (l *Leaky) Leak(text string) string {
	for i := range len(text) {
		if strings.HasPrefix(text[i:], "ghp_") || l.pieces[text[i:min(len(text), i+leakLength)]] {
			return text[max(0, i-60):min(len(text), i+60)]
		}
	}
	return ""
}
