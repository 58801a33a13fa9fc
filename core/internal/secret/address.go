package secret

import (
	"regexp"
	"strings"
	"unicode"
)

// A webhook's address is its credential: the last part of the path.
var webhooks = []struct{ kind, mark string }{
	{"Slack webhook", "hooks.slack.com/"},
	{"Discord webhook", "discord.com/api/webhooks/"},
	{"Discord webhook", "discordapp.com/api/webhooks/"},
	{"Teams webhook", ".webhook.office.com/"},
}

// url reads the login of a URL, or a webhook.
func (s *scanner) url(start, end int) {
	v := readValue(s.text[end:])
	address := v.text
	if v.quoted {
		return
	}
	for _, hook := range webhooks {
		if at := strings.Index(address, hook.mark); at >= 0 && !strings.Contains(address[:at], "/") {
			path, _, _ := strings.Cut(address, "?")
			from := strings.LastIndexByte(path, '/') + 1
			if key := path[from : from+wordLength(path[from:])]; len(key) >= 16 && !isFiller(key) && (isGenerated(key) || hasLongMixedRun(key)) {
				s.add(hook.kind, start, end+from, key)
			}
			return
		}
	}
	user, secret, hasPassword := strings.Cut(loginOf(address), ":")
	switch {
	case hasPassword && secret != "" && secret != "x-oauth-basic":
		if !isFiller(secret) && !isReference(secret) {
			s.addValue("password in a URL", start, value{text: secret, rest: s.text[end+len(user)+1+len(secret):]})
		}
	case len(user) >= shortestKey && isGenerated(user) && !isReference(user):
		s.addValue("token in a URL", start, value{text: user, rest: s.text[end+len(user):]})
	}
}

// loginOf is what stands ahead of the host. People leave @, / and # in a password unescaped.
func loginOf(address string) string {
	authority, _, _ := strings.Cut(address, "/")
	if query := strings.IndexByte(authority, '?'); query >= 0 && strings.Contains(authority[query:], "=") {
		authority = authority[:query]
	}
	at := strings.LastIndexByte(authority, '@')
	if user, port, hasColon := strings.Cut(authority, ":"); at < 0 && hasColon && wordLength(user) == len(user) &&
		strings.ContainsFunc(port, unicode.IsLetter) && !isReference(port) && !strings.EqualFold(port, "port") {
		at = strings.IndexByte(address, '@') // it is no port, so the password has a slash
	}
	if last := strings.LastIndexByte(address, '@'); at >= 0 && last > at && address[last-1] != '/' &&
		!strings.ContainsAny(address[at:last], ".:=") && !strings.HasPrefix(address[at:], "@localhost") {
		at = last // that was no host
	}
	if at < 0 || strings.HasPrefix(address[at:], "@sha256:") {
		return ""
	}
	return address[:at]
}

// goDSN reads user:password@tcp(host), as Go's MySQL driver takes it.
func (s *scanner) goDSN(at, _ int) {
	before := s.before(at)
	login := before[strings.LastIndexAny(before, " \t\n\"'`=/")+1:]
	if user, secret, found := strings.Cut(login, ":"); found && (value{text: secret, quoted: true}).isLiteral() && at-len(secret) >= s.done {
		s.add("password in a URL", at-len(login)+len(user), at-len(secret), secret)
	}
}

var pgpassLine = regexp.MustCompile(`^:(?:\d{4}|\*):[\w*-]+:[A-Za-z_*][\w.@-]*:`)

// pgpass reads host:port:database:user:password.
func (s *scanner) pgpass(start, _ int) {
	fields := pgpassLine.FindString(s.after(start, longestValue))
	before := s.before(start)
	host := before[strings.LastIndexAny(before, " \t\n\"'")+1:]
	if fields == "" || host == "" || strings.ContainsAny(host, "/:") || fileEndings[host[max(0, strings.LastIndexByte(host, '.')):]] {
		return
	}
	if v := readValue(s.text[start+len(fields):]); v.isLiteral() && endsLine(v.rest) && !strings.Contains(v.text, ":") {
		s.addValue("password", start, v)
	}
}

// oracleLogin reads jdbc:oracle:thin:user/password@host.
func (s *scanner) oracleLogin(start, end int) {
	login, _, found := strings.Cut(readValue(s.text[end:]).text, "@")
	user, secret, _ := strings.Cut(login, "/")
	if found && strings.HasSuffix(s.before(start), "oracle:") && (value{text: secret}).isLiteral() {
		s.add("password in a URL", start, end+len(user)+1, secret)
	}
}
