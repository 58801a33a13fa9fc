// Package secret finds credentials in transcript text, and masks them in an export.
package secret

import "strings"

// Secret is a credential as it stands in a text.
type Secret struct {
	Kind  string // says what it is, and never holds any of Value
	Value string
	// Before and After are set around a value such as "postgres", which is only
	// a secret in this place. Any other value is one wherever it appears.
	Before, After string
}

// scanner is one search of a text. Each of its rules looks a bounded way around a cue, so a search is linear.
type scanner struct {
	text  string
	found []Secret
	done  int // the text up to here needs no further look
}

// Find lists the credentials in text, which may be JSON with its escapes. It
// makes one pass over the words, since a regular expression for all of this
// would take seconds in WebAssembly.
func Find(text string) []Secret {
	s := scanner{text: text}
	for at := 0; at < len(text); at = max(at, s.done) {
		start, end := nextCue(text, at)
		switch at = end; {
		case start == end:
		case wordBytes[text[start]]:
			s.atWord(start, end)
		default:
			s.atMark(start)
		}
	}
	return s.found
}

// wordRules are for what follows a word that names no credential itself. The words are in lower case.
var wordRules = map[string]func(s *scanner, start, end int){
	"begin": (*scanner).pemKey, "private-lines": (*scanner).puttyKey,
	"authorization": (*scanner).authorization, "proxy-authorization": (*scanner).authorization,
	"bearer": (*scanner).bearer, "basic": (*scanner).bearer, "cookie": (*scanner).cookies, "set-cookie": (*scanner).cookies,
	"thin": (*scanner).oracleLogin, "p": (*scanner).afterUserFlag, "sign": (*scanner).jwtCall, "verify": (*scanner).jwtCall,
	"identified": (*scanner).identifiedBy, "echo": (*scanner).piped, "printf": (*scanner).piped,
	"data": (*scanner).kubernetesData, "stringdata": (*scanner).kubernetesData,
}

func (s *scanner) atWord(start, end int) {
	word := strings.TrimLeft(s.text[start:end], "-")
	if key, kind := shapedKey(s.text[end-len(word):]); key != "" {
		if s.add(kind, end-len(word), end-len(word), key); kind == awsKind {
			s.awsSecret(end)
		}
		return
	}
	if len(word) > longestName {
		return
	}
	var buffer [longestName]byte
	lower := buffer[:len(word)]
	for i := range lower {
		if lower[i] = word[i]; isUpper(word[i]) {
			lower[i] |= 32
		}
	}
	if rule := wordRules[string(lower)]; rule != nil {
		rule(s, start, end)
	} else if c, known := commands[string(lower)]; known {
		s.command(c, start, end)
	}
	if s.done <= start && end < len(s.text) {
		s.assigned(nameOf(word, s.before(start)), start, end)
	}
	if s.done <= start && logsIn(lower) {
		s.login(start, end)
	}
}

// markRules are for cues that are no word.
var markRules = []struct {
	marks []string
	run   func(s *scanner, start, end int)
}{
	{[]string{"://"}, (*scanner).url},
	{[]string{"@tcp(", "@unix("}, (*scanner).goDSN},
	{[]string{":543", ":6432:", ":6543:", ":*:"}, (*scanner).pgpass},
	{[]string{":AA"}, (*scanner).telegramToken},
	{[]string{"~"}, (*scanner).azureSecret},
	{[]string{"[masked "}, (*scanner).skipLabel},
	{[]string{"密码", "密碼", "パスワード", "비밀번호", "пароль", "Пароль"}, (*scanner).foreignPassword},
}

func (s *scanner) atMark(start int) {
	for _, rule := range markRules {
		for _, text := range rule.marks {
			if text[0] == s.text[start] && strings.HasPrefix(s.text[start:], text) {
				rule.run(s, start, start+len(text))
				return
			}
		}
	}
}

// skipLabel passes over what an earlier masking wrote.
func (s *scanner) skipLabel(_, end int) {
	s.done = end + strings.IndexByte(s.after(end, 2*longestName), ']')
}

// add notes the value at an offset. Unless it could be nothing else, it is tied to the text from cue on.
func (s *scanner) add(kind string, cue, at int, value string) {
	found, end := Secret{Kind: kind, Value: value}, at+len(value)
	if !isUnmistakable(value) && cue < at {
		if found.Before = s.text[cue:at]; strings.HasPrefix(s.text[end:], "@") {
			found.After = "@"
		}
	}
	s.found, s.done = append(s.found, found), max(s.done, end)
}

// addValue leaves a key with a shape of its own to be named by that.
func (s *scanner) addValue(kind string, cue int, v value) {
	if key, ownKind := shapedKey(v.text); key == v.text {
		kind = ownKind
	}
	s.add(kind, cue, len(s.text)-len(v.rest)-len(v.text), v.text)
}

// before is the last bytes ahead of an offset.
func (s *scanner) before(at int) string { return s.text[max(0, at-120):at] }

func (s *scanner) after(at, reach int) string { return s.text[at:min(len(s.text), at+reach)] }
