package secret

import (
	"slices"
	"strings"

	"carryover/core/internal/text/prose"
)

// command says where a program takes a credential, where no name shows it. Each list is of words, set apart by blanks.
type command struct {
	flags    string // followed by a password, with or without a blank
	attached string // followed by a password only without a blank
	logins   string // followed by user:password, or user%password
	cookies  string
	// argument picks a password from the words after the program's name, or gives -1.
	argument func(words []value) int
	slashed  bool // an argument may be user/password@host
}

var commands = func() map[string]command {
	byName := map[string]command{}
	for names, c := range map[string]command{
		"mysql mysqldump mysqladmin mysqlimport mysqlcheck mariadb mariadb-dump":                  {attached: "-p"},
		"sshpass mongo mongosh mongodump mongorestore mongoimport mongoexport cqlsh cypher-shell": {flags: "-p"},
		"7z 7za rar unrar":     {attached: "-p"},
		"http https":           {logins: "-a --auth"},
		"login":                {flags: "-p", argument: loneToken}, // of docker, podman, helm, az, oc and others
		"redis-cli valkey-cli": {flags: "-a"},
		"sqlcmd bcp ipmitool zip unzip mosquitto_pub mosquitto_sub": {flags: "-P"},
		"ldapsearch ldapadd ldapmodify ldapwhoami":                  {flags: "-w"},
		"ssh-keygen":             {flags: "-N -P"},
		"openssl":                {argument: wordsAfter("-k", 1)},
		"curl":                   {logins: "-u --user -U --proxy-user -su", cookies: "-b"},
		"smbclient":              {logins: "-U --user"},
		"lftp":                   {logins: "-u"},
		"sqlplus expdp impdp":    {slashed: true},
		"convertto-securestring": {argument: firstString},
		"htpasswd":               {argument: lastAfterFlag("b")},
		"rabbitmqctl":            {argument: wordsAfter("add_user change_password", 2)},
		"auth":                   {argument: loneToken},
		"wandb":                  {argument: keyAfterLogin},
		"codecov vercel":         {flags: "-t"},
		"nuget":                  {flags: "-k"},
		"secretsmanager":         {flags: "--secret-string"},
		"put-parameter":          {argument: secureParameter},
		"net":                    {argument: windowsPassword},
		"secret":                 {argument: secretBody},
	} {
		for name := range strings.FieldsSeq(names) {
			byName[name] = c
		}
	}
	return byName
}()

// wordsOf reads a shell command up to its end, and returns what follows that.
func wordsOf(text string) (words []value, rest string) {
	const mostWords = 40
	for rest = text; len(words) < mostWords; {
		next := skipBlanks(rest)
		for _, continued := range []string{`\`, `\\`} { // the second in JSON
			if after, has := strings.CutPrefix(next, continued); has && !strings.HasPrefix(after, "n") {
				if line, found := nextLine(after); found {
					next = line
					if strings.HasSuffix(after[:len(after)-len(line)], "-") {
						next = after[len(after)-len(line)-1:]
					}
					break
				}
			}
		}
		v := readValue(next)
		if quote, _ := cutQuote(next); v.text == "" && !v.quoted || len(next) == len(rest) && (quote == "" || !v.quoted) ||
			!v.quoted && strings.IndexByte("|&;>", v.text[0]) >= 0 {
			return words, next
		}
		if !v.quoted && strings.HasSuffix(v.text, ";") {
			return append(words, v.first(len(v.text)-1, next)), ""
		}
		words, rest = append(words, v), v.closed()
	}
	return words, ""
}

func (s *scanner) command(c command, start, end int) {
	if !strings.HasPrefix(s.text[end:], " ") || s.text[start] == '-' {
		return
	}
	words, _ := wordsOf(s.text[end:])
	done := s.done
	defer func() { s.done = done }() // the other words may hold more
	take := func(v value) {
		if v.isArgument() {
			s.addValue("password", start, v)
		}
	}
	if c.argument != nil {
		if at := c.argument(words); at >= 0 && at < len(words) {
			take(words[at])
		}
	}
	for i, word := range words {
		if v, found := flagValue(c.flags, words[i:], true); found {
			take(v)
			return // a later one is of the program that this one runs
		}
		if v, found := flagValue(c.attached, words[i:], false); found {
			take(v)
			return
		}
		if v, found := flagValue(c.cookies, words[i:], true); found {
			s.cookieList(s.text[len(s.text)-len(v.rest)-len(v.text):])
		}
		if v, found := flagValue(c.logins, words[i:], true); found {
			at := strings.IndexAny(v.text, ":%,")
			if at >= shortestKey && isGenerated(v.text[:at]) { // a key in the user's place
				take(v.first(at, s.text))
			}
			if v.text = v.text[at+1:]; at >= 0 {
				take(v)
			}
		}
		if login, _, _ := strings.Cut(word.text, "@"); c.slashed && strings.Index(login, "/") > 0 {
			word = word.first(len(login), s.text)
			word.text = login[strings.Index(login, "/")+1:]
			take(word)
		}
	}
}

// flagValue reads the value of the first word, if that is one of the flags.
func flagValue(flags string, words []value, apart bool) (v value, found bool) {
	word := words[0]
	for flag := range strings.FieldsSeq(flags) {
		rest, has := strings.CutPrefix(word.text, flag)
		switch {
		case !has || word.quoted:
		case rest == "" && len(words) > 1:
			quote, _ := cutQuote(word.rest)
			return words[1], apart || quote != ""
		case rest != "" && (len(flag) == 2 || rest[0] == '='):
			word.text = strings.TrimPrefix(rest, "=")
			return word, true
		}
	}
	return value{}, false
}

func loneToken(words []value) int {
	if len(words) == 1 && len(words[0].text) >= shortestKey && isGenerated(words[0].text) &&
		(hasCapital(words[0].text) || strings.Count(words[0].text, "-") == 4) { // no commit's hash
		return 0
	}
	return -1
}

func keyAfterLogin(words []value) int {
	if len(words) == 2 && words[0].text == "login" && isGenerated(words[1].text) {
		return 1
	}
	return -1
}

func firstString(words []value) int {
	return slices.IndexFunc(words, func(v value) bool { return v.quoted })
}

func lastAfterFlag(letter string) func([]value) int {
	return func(words []value) int {
		if len(words) < 3 || !strings.HasPrefix(words[0].text, "-") || !strings.Contains(words[0].text, letter) {
			return -1
		}
		return len(words) - 1
	}
}

// wordsAfter picks the nth word after any of some words.
func wordsAfter(among string, n int) func([]value) int {
	marks := setOf(among)
	return func(words []value) int {
		if at := slices.IndexFunc(words, func(v value) bool { return marks[v.text] }); at >= 0 {
			return at + n
		}
		return -1
	}
}

// secretBody is for "gh secret set NAME --body VALUE", and its like.
func secretBody(words []value) int {
	if len(words) == 0 || words[0].text != "set" {
		return -1
	}
	return wordsAfter("--body -b --value", 1)(words)
}

func secureParameter(words []value) int {
	if wordsAfter("SecureString", 0)(words) < 0 {
		return -1
	}
	return wordsAfter("--value", 1)(words)
}

// windowsPassword is for "net user NAME PASSWORD" and "net use".
func windowsPassword(words []value) int {
	if len(words) < 3 || words[0].text != "user" && words[0].text != "use" {
		return -1
	}
	if at := slices.IndexFunc(words[2:], func(v value) bool { return isSpokenSecret(v.text) }); at >= 0 {
		return at + 2
	}
	return -1
}

// piped reads a password that is echoed into a program which asks for one.
func (s *scanner) piped(start, end int) {
	if !strings.Contains(s.after(end, longestValue), "|") {
		return
	}
	words, rest := wordsOf(s.text[end:])
	if len(words) == 0 || !strings.HasPrefix(rest, "| ") {
		return
	}
	reader, _ := wordsOf(rest[1:])
	v := words[len(words)-1]
	for i, word := range reader {
		if word.text == "chpasswd" {
			v.text = v.text[strings.IndexByte(v.text, ':')+1:]
		}
		asks := prose.StartsWithAny(word.text, "--password-stdin", "--with-token", "chpasswd") ||
			word.text == "-S" && i > 0 && reader[i-1].text == "sudo"
		if asks && v.isLiteral() {
			s.addValue("password", start, v)
			return
		}
	}
}
