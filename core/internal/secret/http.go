package secret

import (
	"encoding/base64"
	"strings"

	"carryover/core/internal/text/prose"
)

const authorizationKind = "authorization token"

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
	isBearer := strings.EqualFold(rest[:min(len(rest), len("bearer "))], "bearer ")
	if v.isLiteral() && !hasInnerEquals(v.text) && (isGenerated(v.text) || isLogin(v.text) || isBearer && isDistinctive(v.text)) {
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
func isLogin(text string) bool {
	data, err := base64.StdEncoding.DecodeString(text)
	return err == nil && len(data) > 4 && strings.Contains(string(data), ":") &&
		!strings.ContainsFunc(string(data), func(r rune) bool { return r < ' ' || r > '~' })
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
		if v.isLiteral() && (len(text) >= 16 && isGenerated(text) || logsIn && isDistinctive(text)) {
			s.addValue("cookie", len(s.text)-len(rest), v)
		}
		if rest, found = strings.CutPrefix(pair.rest, ";"); !found {
			return
		}
		rest = skipBlanks(rest)
		s.done = max(s.done, len(s.text)-len(pair.rest))
	}
}
