package secret

import (
	"encoding/base64"
	"strings"

	"carryover/core/internal/text/prose"
)

const authorizationKind = "authorization token"

var keySchemes = setOf("bearer token apikey api-key key bot")

// isChosenToken is for a place where nothing but a token or its variable stands.
func isChosenToken(text string) bool {
	return isDistinctive(text) || len(text) > 10 && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz") == "" && !mentionsCredential(text)
}

// headerValue is what follows a header's name: in HTTP, in a map, or as the next argument.
func headerValue(text string) (rest string, found bool) {
	quote, rest := cutQuote(text)
	rest = skipBlanks(strings.TrimPrefix(rest, "]"))
	if rest == "" || rest[0] != ':' && rest[0] != '=' && (rest[0] != ',' || quote == "") {
		return text, false
	}
	_, rest = cutQuote(skipBlanks(strings.TrimPrefix(rest[1:], ">")))
	return rest, true
}

func (s *scanner) authorization(start, end int) {
	rest, found := headerValue(s.text[end:])
	if !found {
		return
	}
	v := readField(rest)
	if strings.HasPrefix(v.rest, " ") && !isGenerated(v.text) { // that was the scheme
		v = readField(v.rest[1:])
	}
	isChosen := keySchemes[strings.ToLower(rest[:wordLength(rest[:min(len(rest), longestName)])])] && isChosenToken(v.text)
	if v.isLiteral() && !hasInnerEquals(v.text) && (isGenerated(v.text) || isLogin(v.text) || isChosen) {
		s.addValue(authorizationKind, start, v)
	}
}

// bearer reads a scheme and its token, apart from their header.
func (s *scanner) bearer(start, end int) {
	rest, found := strings.CutPrefix(s.text[end:], " ")
	if !found {
		return
	}
	isBasic := end-start == len("basic")
	v := readField(rest)
	if v.isLiteral() && (isLogin(v.text) || !isBasic && len(v.text) >= 16 && (isGenerated(v.text) || hasLongMixedRun(v.text))) {
		s.addValue(authorizationKind, start, v)
	}
}

// isLogin is true of user:password in base64.
func isLogin(text string) bool { return strings.Contains(decoded(text), ":") }

// decoded is the line of ASCII that text holds in base64, if it does.
func decoded(text string) string {
	data, err := base64.StdEncoding.DecodeString(text)
	line := strings.TrimSuffix(string(data), "\n")
	if err != nil || len(line) <= 4 || strings.ContainsFunc(line, func(r rune) bool { return r < ' ' || r > '~' }) {
		return ""
	}
	return line
}

func (s *scanner) cookies(start, end int) {
	rest, found := headerValue(s.text[end:])
	if !found && s.text[start] == '-' { // curl's flag
		_, rest = cutQuote(skipBlanks(rest))
	} else if !found {
		return
	}
	s.cookieList(rest)
}

// cookieList takes each cookie whose value looks generated, or whose name says that it logs in.
func (s *scanner) cookieList(rest string) {
	for {
		pair := readValue(rest)
		pair = pair.first(strings.IndexByte(pair.text+";", ';'), rest)
		name, text, found := strings.Cut(pair.text, "=")
		if !found || pair.quoted {
			return
		}
		v := value{text: text, rest: pair.rest}
		logsIn := prose.ContainsAny(strings.ToLower(name), "sess", "sid", "auth", "token", "jwt", "login")
		if v.isLiteral() && (len(text) >= 16 && isGenerated(text) || logsIn && isChosenToken(text)) {
			s.addValue("cookie", len(s.text)-len(rest), v)
		}
		if rest, found = strings.CutPrefix(pair.rest, ";"); !found {
			return
		}
		rest = skipBlanks(rest)
		s.done = max(s.done, len(s.text)-len(pair.rest))
	}
}
