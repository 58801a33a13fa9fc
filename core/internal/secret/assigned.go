package secret

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
)

var (
	passwordEndings = []string{"password", "passwd", "passphrase", "_pass", "_pwd"}
	keyEndings      = []string{
		"secret", "token", "apikey", "api_key", "api-key", "access_key", "access-key", "accesskey", "secret_key", "secret-key",
		"secretkey", "private_key", "encryption_key", "signing_key", "master_key", "key_base", "accountkey", "credential", "credentials",
	}
	// assignment is what joins a name to its value in code, settings, flags or prose.
	assignment = regexp.MustCompile("^(\\\\*[\"'`]?\\*{0,2} *(?::=|=>|[=:]| is:?| )\\*{0,2} *)(\\\\*[\"'`]?)")
	// A literal has none of the punctuation of a call, an index or a template.
	codeLike   = regexp.MustCompile(`[(\[{<>|]|^[$%*&/~.@#=-]|://|^\w+(\??\.[A-Za-z_]\w*)+$`)
	fillerWord = regexp.MustCompile(`(?i)xxxx|\*\*\*|\.\.\.|…|redacted|masked|your[_-]|placeholder|change.?me|` +
		`^(pass(word)?|secret|token|string|null|none|true|false|undefined|required|optional)$`)
)

func endsWithAny(word string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool {
		at := len(word) - len(ending)
		return at >= 0 && word[len(word)-1]|0x20 == ending[len(ending)-1] && strings.EqualFold(word[at:], ending)
	})
}

// assigned finds a literal that is given to a name such as DB_PASSWORD or apiKey.
func assigned(name, rest string) []Secret {
	password := endsWithAny(name, passwordEndings)
	if len(name) > 60 || !password && !endsWithAny(name, keyEndings) {
		return nil
	}
	m := assignment.FindStringSubmatch(rest)
	if m == nil {
		return nil
	}
	const longestValue, mostEquals = 200, 8
	joint, quote, value := m[1], m[2], clip.Head(rest[len(m[0]):], longestValue)
	if end := strings.IndexAny(value, " \t\n\f\r\"'`\\"); end >= 0 {
		value = value[:end]
	}
	rest = rest[len(m[0])+len(value):]
	if quote == "" {
		value, _, _ = strings.Cut(value, ";")
		if next := strings.IndexByte(value, '&'); next > 0 && strings.Contains(value[next:], "=") { // a query's next field
			value = value[:next]
		}
		value = strings.TrimRight(value, ".,:)]}")
	}
	setting := joint == "=" && name == strings.ToUpper(name) // as in a .env file
	spoken := !strings.ContainsAny(joint, "=:") && !strings.HasPrefix(name, "--")
	switch {
	case strings.Count(value, "=") > mostEquals: // a run of assignments, each of which has its own turn
		return nil
	case len(value) < 4 || isPlaceholder(value) || hasOwnShape(value):
		return nil
	case codeLike.MatchString(value) && (quote == "" || !isRandom(value) || strings.Contains(value, "://")):
		return nil
	case spoken && !strings.Contains(joint, "is") && (quote == "" || !isDistinctive(value)):
		return nil
	case password && !isDistinctive(value) && !setting && (quote == "" || spoken || !strings.HasPrefix(rest, quote)):
		return nil
	case !password && !isRandom(value) && (!setting || len(value) < 12):
		return nil
	}
	return []Secret{withSurroundings(strings.TrimLeft(name, "-")+" value", name+joint+quote, value, "")}
}

// withSurroundings ties a value to its place unless it could be nothing else.
func withSurroundings(kind, before, value, after string) Secret {
	if isDistinctive(value) {
		return Secret{Kind: kind, Value: value}
	}
	return Secret{Kind: kind, Value: value, Before: before, After: after}
}

func isPlaceholder(value string) bool {
	return fillerWord.MatchString(value) || strings.ContainsAny(value[:1], "$<{[%") || strings.Contains(value, "${")
}

// isDistinctive is true of a value that is no word, number or identifier.
func isDistinctive(value string) bool {
	return len(value) >= 7 && strings.ContainsFunc(value, unicode.IsLetter) && strings.ContainsAny(value, "0123456789!#$%^*+") &&
		!isTypeName(value)
}

func isTypeName(value string) bool {
	return prose.StartsWithAny(strings.ToLower(value),
		"base64", "sha256", "sha512", "utf8", "uint", "int64", "int32", "argon2", "oauth2", "pbkdf2")
}

// isRandom is true of a value that looks generated: long, and with digits or
// capitals scattered through it.
func isRandom(value string) bool {
	if len(value) < 12 || isPlaceholder(value) {
		return false
	}
	capitals := 0
	for _, r := range value {
		if unicode.IsUpper(r) {
			capitals++
		}
	}
	return isDistinctive(value) || 3*capitals >= len(value) && 4*capitals <= 3*len(value)
}
