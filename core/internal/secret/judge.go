package secret

import (
	"path"
	"regexp"
	"strings"
	"unicode"

	"carryover/core/internal/text/prose"
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	// These stand where a credential would: in a manual, a schema, or a form's translation.
	standIns = setOf(`pass password passwd passphrase pwd secret token key apikey string str text varchar bytes bool boolean int integer number
		any object null nil none true false yes undefined required optional empty hidden unset todo tbd example changeme change_me change-me
		value name user username passwort kennwort senha wachtwoord n/a`)
	// These are variables, and words that follow a flag's name in a sentence.
	commonWords = setOf(`args arg input data result body config conf self this that plain raw hash hashed digest new old current given entered
		candidate credentials creds attempt line field prompt error flag flags option options argument arguments parameter with when from instead
		via using will must should would does sets takes requires accepts only also
		file stdin auto default env unknown missing invalid incorrect wrong the and for not are was can may has`)
	fileEndings = setOf(".json .pem .key .txt .p12 .p8 .pfx .jks .crt .yml .yaml .toml .env .gpg .pub .go .js .ts .tsx .py .md .html .php .rs")

	variable = regexp.MustCompile(`^\$(\d|[A-Za-z_][A-Za-z_\d]*((\.|->|:)\w+)*(\[.*)?)$|^%(\w+%|[a-z]|\(.*)$|^@\w+@$|^__\w+__$`)
	// bracketed starts as a placeholder does, but goes on as a password.
	bracketed = regexp.MustCompile(`^[(\[{]\w+[)\]}][\w!@#]*\d[\w!@#]*$`)
	dotted    = regexp.MustCompile(`^[*&@:!-]*[A-Za-z_$][\w$]*((\??\.|->|::|!\.)#?[A-Za-z_$][\w$]*)+[!?]*$`)
	called    = regexp.MustCompile(`^[*&@:!-]*[A-Za-z_$][\w$.?:>!-]*` +
		`([(\[{]$|[(\[{].*[(\[,)\]}]$|[(\[{][\[\]*&]*[A-Za-z_$][\w$.]*$|[(\[].*[)\]]\.)`)
)

// isFiller is true of what people write in place of a credential, and of what is left of a masked one.
func isFiller(text string) bool {
	text = strings.ToLower(text[:min(len(text), longestName)])
	return standIns[text] || strings.Trim(text, "x*.-_#?•") == "" || strings.HasPrefix(text, "your") && !hasInnerDigit(text) ||
		prose.ContainsAny(text, "xxxx", "_xxx", "-xxx", "***", "...", "…", "redacted", "masked", "your_", "your-", "placeholder",
			"_here", "-here", "replace")
}

// isReference is true of what says where a credential is: a variable, a template, a path or an address.
func isReference(text string) bool {
	switch {
	case prose.ContainsAny(text, "${", "{{", "://", "<%"), strings.Contains(text, "%s") && !isGenerated(text):
		return true
	case prose.StartsWithAny(text, "$(", "#{", "./", "../", "~/", "arn:", "env:", "file:", "ENC["):
		return true
	case text[0] == '$' || text[0] == '%' || text[0] == '@' || text[0] == '_':
		return variable.MatchString(text) && (!endsInNumber(text) && !isRespelled(text[1:]) || isConstant(text[1:]))
	case text[0] == '/': // as one key in 64 does
		return len(text) < 30 || !isGenerated(text) || strings.ContainsAny(text, "._-")
	case len(text) > 2 && text[1] == ':' && (text[2] == '\\' || text[2] == '/'):
		return true
	}
	if opening := strings.IndexByte("<{[(", text[0]); opening >= 0 {
		return text[len(text)-1] == ">}])"[opening] || !isGenerated(text)
	}
	return fileEndings[path.Ext(text)]
}

// isLiteral reports whether a value could be a credential at all.
func (v value) isLiteral() bool {
	const shortest = 3
	if len(v.text) < shortest || isFiller(v.text) || isReference(v.text) && (!v.quoted || !bracketed.MatchString(v.text)) ||
		strings.HasPrefix(v.rest, "…") && len(v.text) < 12 {
		return false
	}
	first, last := v.text[0], v.text[len(v.text)-1]
	isNumber := strings.HasPrefix(v.text, "0x") && len(v.text) <= len("0xffffffffffffffff")
	switch {
	case isNumber || strings.HasSuffix(v.text, "()") && !isGenerated(v.text):
		return false
	case v.quoted: // or the quote ended a string, and this is the code up to the next
		return strings.IndexByte(" ,;)]}:\\", first) < 0 && last != ' ' && last != '(' && (first != last || first != '+' && first != '.')
	case prose.StartsWithAny(v.text, "=", ">", "|", "?", "--"), first == '+' && !isGenerated(v.text):
		return false
	case strings.ContainsAny(v.text, "([{") && called.MatchString(v.text):
		return false
	case strings.ContainsAny(v.text, ".>:") && dotted.MatchString(v.text):
		return isGenerated(v.text) || (endsInNumber(v.text) || isUpper(first) && isDigit(last)) && !mentionsCredential(v.text)
	}
	return true
}

// endsInNumber is true of "Summer.rain2024", and of hardly any variable.
func endsInNumber(text string) bool {
	stem := strings.TrimRight(text, "0123456789!")
	return len(text)-len(stem) > 1 && !isTechnical(text[strings.LastIndexByte(text, '.')+1:])
}

// isRespelled is true of "ecr3t", which has a digit for a letter.
func isRespelled(text string) bool {
	at := strings.IndexAny(text, "0134")
	return isIdentifier(text) && at > 0 && at+1 < len(text) && isLetter(text[at+1]) && !isUpper(text[at+1]) && !mentionsCredential(text)
}

func isTechnical(text string) bool {
	return prose.ContainsAny(strings.ToLower(text), "base64", "base32", "sha1", "sha2", "sha5", "md5", "utf8", "utf-", "utf16",
		"uint", "int64", "int32", "argon2", "oauth", "pbkdf2", "25519", "x509", "pkcs",
		"aes-", "aes1", "aes2", "-bit", "-byte", "-char", "-digit", "rfc")
}

// isDistinctive is true of a value that is no word, number or usual name.
func isDistinctive(text string) bool {
	const shortest = 6
	inner := strings.TrimLeft(strings.TrimRight(text, "!?*"), "#@*&!")
	isBase64 := len(text)%4 == 0 && keyLength(text) == len(text) && strings.HasSuffix(text, "=") && text != strings.ToLower(text)
	isMixed := strings.ContainsFunc(text, unicode.IsLetter) && (isBase64 || strings.ContainsAny(inner, "0123456789!#$%^*+@&"))
	return len(text) >= shortest && isMixed && !strings.Contains(text, " ") && (!isTechnical(text) || isGenerated(text))
}

var software = setOf("python postgres postgresql mysql mariadb redis mongo mongodb ubuntu debian node oracle server project test user")

// isUnmistakable is true of a value that would stand nowhere by chance, so it is masked everywhere.
func isUnmistakable(text string) bool {
	const shortest, longPhrase = 7, 20
	if stem := strings.TrimRight(text, "0123456789.-_:"); software[strings.ToLower(stem)] && len(text)-len(stem) < 4 {
		return false
	}
	return len(text) >= shortest && (isDistinctive(text) || isGenerated(text) || len(text) >= longPhrase)
}

// isGenerated is true of a value that is long, and is not made of words.
func isGenerated(text string) bool {
	const shortest, enough = 12, 400
	if text = text[:min(len(text), enough)]; len(text) < shortest || strings.Contains(text, " ") {
		return false
	}
	var letters, capitals, digits, inWords, numbers, notHex, scraps int
	for i := 0; i < len(text); {
		n := 1
		switch c := text[i]; {
		case isDigit(c):
			if digits++; i > 0 && isLetter(text[i-1]) || i+1 < len(text) && isLetter(text[i+1]) && (i == 0 || !isDigit(text[i-1])) {
				numbers++
			}
		case isLetter(c):
			n = partLength(text[i:])
			for _, letter := range []byte(text[i : i+n]) {
				if letters++; isUpper(letter) {
					capitals++
				}
				if letter|32 > 'f' {
					notHex++
				}
			}
			if isPronounceable(text[i : i+n]) {
				inWords += n
			} else if n < 3 && i > 0 && isUpper(c) && text[i-1] != '_' {
				scraps++
			}
		}
		i += n
	}
	mixed := 5*capitals >= letters && 5*capitals <= 4*letters
	switch {
	case letters == 0 || letters+digits < shortest:
		return false
	case notHex == 0 && digits > 0 || mixed && scraps >= 4 && 8*scraps >= letters || numbers >= 3 && (letters-inWords >= 4 || numbers >= 4):
		return true
	}
	return (numbers > 0 || mixed) && 2*inWords < letters && (numbers > 1 || letters >= shortest)
}

// partLength is that of the first part of a name, such as "api" of apiKey or "API" of APIKey.
func partLength(text string) int {
	n := 0
	for n < len(text) && isUpper(text[n]) {
		n++
	}
	if n > 1 {
		if n < len(text) && isLetter(text[n]) {
			n--
		}
		return n
	}
	for n < len(text) && isLetter(text[n]) && !isUpper(text[n]) {
		n++
	}
	return n
}

func isPronounceable(word string) bool {
	vowels, rare, run := 0, 0, 0
	for i := range len(word) {
		switch run++; word[i] | 32 {
		case 'a', 'e', 'i', 'o', 'u', 'y':
			vowels, run = vowels+1, 0
		case 'j', 'q', 'x', 'z':
			rare++
		}
		if run > 4 {
			return false
		}
	}
	if len(word) == 3 { // as likely by chance, unless it is written as words are
		return vowels > 0 && rare == 0 && !isUpper(word[1])
	}
	return len(word) > 3 && 5*vowels >= len(word) && 5*rare <= len(word)
}

// hasLongMixedRun is true of a key that a person has typed, with ten letters and digits in a row.
func hasLongMixedRun(text string) bool {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if len(run) >= 10 && strings.ContainsFunc(run, unicode.IsDigit) && (len(run) >= shortestKey || hasInnerDigit(run[:len(run)-1])) {
			return true
		}
	}
	return false
}

// isIdentifier is true of what could name a variable.
func isIdentifier(text string) bool {
	text = strings.TrimRight(strings.TrimLeft(text, "*&!@:"), "!?")
	return text != "" && !isDigit(text[0]) && wordLength(text) == len(text) && !strings.Contains(text, "-")
}

func mentionsCredential(text string) bool {
	return prose.ContainsAny(strings.ToLower(text), "pass", "pwd", "secret", "token", "key", "credential", "hash")
}

// hasInnerEquals tells name=value from base64.
func hasInnerEquals(text string) bool { return strings.Contains(strings.TrimRight(text, "="), "=") }

func hasInnerDigit(text string) bool { return strings.ContainsAny(text[:len(text)-1], "0123456789") }

func hasCapital(text string) bool { return strings.ContainsFunc(text, unicode.IsUpper) }

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

// isConstant is true of the name of one, such as API_KEY.
func isConstant(text string) bool { return isIdentifier(text) && text == strings.ToUpper(text) }

// isArgument tells a flag's value from the next flag, and from a manual's words for it.
func (v value) isArgument() bool {
	isWord := commonWords[strings.ToLower(v.text)] || isConstant(v.text) && !isDistinctive(v.text) && !isGenerated(v.text)
	return v.isLiteral() && (v.quoted || !isWord && v.text[0] != '-')
}
