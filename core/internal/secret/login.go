package secret

import (
	"bytes"
	"slices"
	"strings"

	"carryover/core/internal/text/prose"
)

// A password that no name shows is often known by the user's name ahead of it.

var loginEndings = strings.Fields("login signin auth authenticate connect getconnection credential credentials creds account pdo")

func logsIn(lower []byte) bool {
	return slices.ContainsFunc(loginEndings, func(ending string) bool { return bytes.HasSuffix(lower, []byte(ending)) })
}

func (s *scanner) login(start, end int) {
	rest := s.text[end:]
	if arguments, isCall := strings.CutPrefix(strings.TrimPrefix(rest, "="), "("); isCall {
		s.loginCall(start, end, arguments)
	} else if prose.StartsWithAny(rest, " ", ": ", "=") {
		s.loginPair(start, rest[1:])
	}
}

// loginCall reads login("ada", "password"), or auth=("ada", "password").
func (s *scanner) loginCall(start, end int, rest string) {
	const mostArguments = 4
	word := strings.ToLower(s.text[start:end])
	isPair := strings.HasSuffix(word, "basicauth") || word == "auth" && s.text[end] == '='
	for i := range mostArguments {
		v := readValue(skipBlanks(rest))
		isHost := strings.Contains(v.text, ".") && !hasCapital(v.text)
		if i > 0 && v.quoted && v.isLiteral() && (isPair || isSpokenSecret(v.text) && isUnmistakable(v.text) && !isHost && !isPlainName(v.text)) {
			s.addValue("password", start, v)
			return
		}
		var more bool
		if rest, more = strings.CutPrefix(v.closed(), ","); !more && (v.quoted || !strings.HasSuffix(v.text, ",")) {
			return
		}
	}
}

// isPlainName is true of "user1" and "shop_v2".
func isPlainName(text string) bool {
	stem := strings.TrimRight(text, "0123456789")
	return len(text)-len(stem) < 2 && strings.Trim(stem, "abcdefghijklmnopqrstuvwxyz_-") == ""
}

// loginPair reads "log in with ada / password", or "credentials: ada:password".
func (s *scanner) loginPair(start int, rest string) {
	rest = skipBlanks(rest)
	for _, word := range []string{"with ", "as ", "is ", "are ", "is: ", "are: "} {
		rest = strings.TrimPrefix(rest, word)
	}
	_, rest = cutQuote(rest)
	user := keyLength(rest[:min(len(rest), longestName)])
	if slash := strings.IndexByte(rest[:user], '/'); slash >= 0 {
		user = slash
	} else if strings.HasPrefix(rest[user:], "@") {
		user += 1 + len(strings.SplitN(rest[user+1:user+1+keyLength(rest[user+1:min(len(rest), user+longestName)])], "/", 2)[0])
	}
	_, after := cutQuote(rest[user:])
	for _, between := range []string{" / ", "/", ":"} {
		if text, found := strings.CutPrefix(after, between); found && user > 1 {
			v := readField(text)
			isStrong := hasCapital(v.text) || between == " / "
			if v.isLiteral() && isSpokenSecret(v.text) && isStrong && !strings.ContainsAny(v.text, ".") {
				s.addValue("password", start, v)
			}
			return
		}
	}
}

// afterUserFlag reads the -p of any program that has just been given a user.
func (s *scanner) afterUserFlag(start, end int) {
	before := s.before(start)
	line := before[strings.LastIndexAny(before, "\n|;&")+1:]
	if s.text[start] != '-' || start < s.done || !prose.ContainsAny(line, " -u ", " -U ", " --user ", " --username ") || s.isTaken(end) {
		return
	}
	v := readField(skipBlanks(s.text[end:]))
	if v.isLiteral() && isSpokenSecret(v.text) && !isPlainName(v.text) && !strings.Contains(line, "mysql") {
		s.addValue("password", start, v)
	}
}

// isTaken reports whether the last credential found is the word after an offset.
func (s *scanner) isTaken(at int) bool {
	return len(s.found) > 0 && s.found[len(s.found)-1].Value == readValue(skipBlanks(s.text[at:])).text
}

// jwtCall reads jwt.sign(claims, "secret").
func (s *scanner) jwtCall(start, end int) {
	near, _, _ := strings.Cut(s.after(end, longestValue), ")")
	at := max(strings.Index(near, ", '"), strings.Index(near, `, "`), strings.Index(near, `, \"`))
	if at > 0 && strings.HasSuffix(s.before(start), "jwt.") {
		if v := readValue(s.text[end+at+len(", "):]); v.quoted && v.isLiteral() {
			s.addValue("signing secret", start, v)
		}
	}
}
