package secret

import (
	"slices"
	"strings"
	"unicode"

	"carryover/core/internal/text/prose"
)

// accepts reports whether a literal is likelier to be a credential than code or prose.
func (n name) accepts(j joint, v value) bool {
	text := v.text
	isCode := len(text) >= 16 && text == strings.ToUpper(text) && hasLongMixedRun(text) && !strings.Contains(text, "_")
	switch {
	case isGenerated(text) || isCode && n.sense > someKey:
		return n.acceptsGenerated(j, v)
	case v.quoted && len(text) == 64 && strings.Count(text, " ") < 5 && isGenerated(strings.ReplaceAll(text, " ", "")): // as WordPress's are
		return true
	case n.sense <= someKey || isEcho(n.text, text):
		return false
	case j == spaced && len(text) >= 8 && decoded(text) != "":
		return true
	case n.sense < maybePassword:
		return n.acceptsChosenKey(j, v)
	case isDistinctive(text):
		endsArgument := prose.StartsWithAny(v.rest, ",", ")", "}", " }") || j == spaced && strings.HasPrefix(v.rest, ";")
		isVariable := !v.quoted && j != setting && j != spoken && isIdentifier(text) && endsArgument
		return !isVariable || endsInNumber(text) || !mentionsCredential(text) && hasInnerDigit(text)
	}
	return n.acceptsWord(j, v)
}

func (n name) acceptsGenerated(j joint, v value) bool {
	text := v.text
	switch {
	case n.sense == bareKey: // no hash, and no id with a prefix
		isMixed := hasCapital(text) && text != strings.ToUpper(text)
		return len(text) >= 32 && len(text) <= longestName && isMixed && !strings.ContainsAny(text, "_-./=+")
	case n.sense == someKey && strings.Contains(text, "/") && strings.Contains(text, "."): // a stored object's
		return false
	case len(text) == 42 && strings.HasPrefix(text, "0x"): // the address of a coin's contract
		return false
	case !v.quoted && j != setting && isIdentifier(text) && mentionsCredential(text) && !hasLongMixedRun(text) && len(text) < 40:
		return false
	}
	return len(text) >= 16 || n.sense >= maybePassword || n.sense > someKey && j != spoken
}

// acceptsChosenKey is for a key that a person has made up, such as "dev-secret-2".
func (n name) acceptsChosenKey(j joint, v value) bool {
	const shortestSecret, shortestToken = 8, 12
	text := v.text
	isText := v.quoted || j == setting || !isIdentifier(text) || endsLine(v.rest) && (endsInNumber(text) || isUpper(n.text[len(n.text)-1]))
	isPlainlyNamed := n.sense == sharedSecret || prose.ContainsAny(strings.ToLower(n.text), "api", "auth", "access")
	switch {
	case isPlainlyNamed && j != spoken && isText && isDistinctive(text) && !strings.Contains(text, "/") && !isConstant(text):
		return true
	case j == spoken || !isText || len(text) < shortestSecret || strings.Contains(text, "/") || isConstant(text):
		return false
	case n.sense == sharedSecret:
		return isDistinctive(text) || j != argument && !isSentence(text) && (v.quoted || !hasCapital(text) || j == setting)
	case j == setting:
		return len(text) >= shortestToken
	}
	return len(text) >= shortestToken && isDistinctive(text) && (!strings.EqualFold(n.text, "token") || hasLongMixedRun(text))
}

// acceptsWord is for a password that is only words, or only a number.
func (n name) acceptsWord(j joint, v value) bool {
	text := v.text
	lower := strings.ToLower(text)
	switch {
	case j == setting && n.sense == maybePassword: // not PASS=100
		return strings.Contains(n.text, "_") && strings.ContainsFunc(text, unicode.IsLetter) &&
			!commonWords[lower] && !strings.Contains(text, "/")
	case j == setting:
		return !prose.StartsWithAny(v.rest, ",", ")")
	case j == spoken || j == argument && n.text != strings.ToUpper(n.text) || commonWords[lower] || strings.ContainsAny(text, "/#=[<"):
		return false
	case n.sense == maybePassword && (!v.quoted || n.text != "pass") && n.text != "Pwd":
		return false
	case !isASCII(text) || isSentence(text) || isTechnical(text):
		return false
	case mentionsCredential(text) && (text != lower || strings.ContainsAny(text, "_-. ") && !strings.Contains(text, "secret")):
		// a label or a name, unlike "mypassword" and "my-secret-pw"
		return false
	case v.quoted:
		return len(text) > 3
	}
	return n.acceptsBareWord(j, v)
}

// acceptsBareWord tells a word in a config file from a variable or a type.
func (n name) acceptsBareWord(j joint, v value) bool {
	text := strings.TrimSuffix(v.text, "!")
	switch {
	case len(text) <= 3 || strings.Contains(text, "_") || wordLength(text) < len(text) || commonWords[text] || standIns[text]:
		return false
	case isUpper(text[0]) && !isConstant(text) && endsLine(v.rest) && (j == tight || isConstant(n.text)):
		return true
	case j == tight:
		return !hasCapital(text[1:]) && !prose.StartsWithAny(v.rest, ",", ")")
	}
	return !hasCapital(text) && endsLine(v.rest)
}

// isPassphrase tells bare words that are a password from those that describe one.
func isPassphrase(text string) bool {
	words := strings.Fields(strings.ToLower(text))
	describes := func(word string) bool {
		return commonWords[word] || standIns[word] && word != "secret" || strings.HasSuffix(word, "ed") || strings.HasSuffix(word, "ing")
	}
	if len(words) < 2 || isSentence(strings.ToLower(text)) || strings.Contains(text, "pass") || isTechnical(text) || !isLetter(text[0]) ||
		slices.ContainsFunc(words, describes) {
		return false
	}
	last := words[len(words)-1]
	return !isDistinctive(words[0]) && (isDigit(last[len(last)-1]) && len(last) > 3 || len(words) >= 4 && !hasCapital(text) &&
		!strings.ContainsAny(text, "_0123456789"))
}

// isSentence tells a message to the user from a passphrase.
func isSentence(text string) bool {
	return strings.Contains(text, " ") && (isUpper(text[0]) || prose.ContainsAny(" "+text+" ",
		" the ", " a ", " is ", " to ", " of ", " must ", " not ", " be ", " for ", " de ", " or ", " and ", "%", ":", "|"))
}

// isEcho is true of a constant that only spells its name, as ACCESS_TOKEN = "access_token" does.
func isEcho(name, text string) bool {
	name, spelled := strings.Join(partsOf(name, nil), ""), strings.Join(partsOf(text, nil), "")
	return !isDistinctive(text) && mentionsCredential(text) && strings.Contains(name, spelled)
}
