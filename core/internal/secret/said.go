package secret

import (
	"regexp"
	"slices"
	"strings"

	"carryover/core/internal/text/prose"
)

var (
	linkingWords = setOf("is was to ist est es é = - ->")
	placeWords   = setOf("for of on at in")
	passingWords = setOf("has been be will should set reset changed updated generated now still just")
	// These follow "the password is" and are none.
	qualities = setOf(`correct right blank short long weak strong secure insecure okay fine good same different present absent known sent set
		kept shown given taken written read lost gone safe private public random unique mandatory necessary null there here plaintext cleartext
		ready legal literal final simple complex common sensitive`)
)

// afterBlank reads a value that only a blank joins to its name: after a flag, in a Dockerfile, a netrc or SQL.
func (s *scanner) afterBlank(n name, start, end int) (joint, value) {
	text := skipBlanks(s.text[end:])
	isFlag := s.text[start] == '-'
	if len(text) == len(s.text[end:]) {
		return noJoint, value{}
	}
	before, v := s.before(start), readField(text)
	follows := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.HasSuffix(before, word) })
	}
	switch {
	case isFlag && v.isArgument():
		v.text = strings.TrimPrefix(v.text, "pass:") // as OpenSSL takes it
	case follows("ENV ", "setx ", "setenv ", "set -x ", "set -gx ", "set -Ux ", "#define "):
	case n.text == "password" && v.quoted && follows("with ", "encrypted ", "login "):
	case n.text == "PASSWORD" && v.quoted, n.text == "requirepass" && endsLine(v.closed()), n.text == "password" && isNetrc(before, v):
	default:
		return noJoint, value{}
	}
	return setting, v
}

// said reads a value from a sentence, such as "the password for the admin is …", or from a table's next cell.
func (s *scanner) said(n name, start, end int) (joint, value) {
	_, rest := cutQuote(strings.TrimPrefix(s.text[end:], "**"))
	if n.sense == password && strings.HasPrefix(s.text[end:], "'s ") {
		rest = rest[1:]
	}
	if n.sense <= someKey && !prose.StartsWithAny(rest, "\t", " is ", " is:") {
		return noJoint, value{}
	}
	const mostWords = 7
	var at phrase
	for range mostWords {
		text := strings.TrimPrefix(skipBlanks(rest), "**")
		if len(text) == len(rest) {
			break
		}
		if cell, found := strings.CutPrefix(text, "| "); found && at.last == "" {
			text, at.linked = cell, true
		}
		v := readField(text)
		if j := at.jointOf(n, v, s.before(start)); j != noJoint {
			return j, v
		}
		if !at.advance(n, v) {
			break
		}
		rest = strings.TrimPrefix(v.closed(), ":")
	}
	return noJoint, value{}
}

// phrase is how far a sentence has come since a name.
type phrase struct {
	linked bool // by "is" or a colon, so the value may be next
	placed bool // it has begun to say what the credential is for
	last   string
}

// advance passes a word, and reports whether the value may still come.
func (p *phrase) advance(n name, v value) bool {
	word, last := strings.ToLower(v.text), p.last
	p.last = word
	if n.sense == maybePassword { // "pass" is a verb too
		p.linked = linkingWords[word] && word != "to"
		return p.linked
	}
	if passingWords[word] {
		return true
	}
	p.placed = p.placed || placeWords[word] && (!p.linked || passingWords[last])
	p.linked = linkingWords[word] && (word != "to" || !p.placed) || strings.HasPrefix(v.closed(), ":") && (p.placed || p.linked)
	return p.linked || p.placed
}

// jointOf says how a word would be the value here. A plain word must be quoted, or end its sentence.
func (p *phrase) jointOf(n name, v value, before string) joint {
	switch {
	case p.placed && !p.linked || !v.isLiteral() || commonWords[strings.ToLower(v.text)]:
		return noJoint
	case p.linked && n.sense == password && v.quoted && !isSentence(v.text) && !mentionsCredential(v.text):
		return setting
	case p.linked && n.sense == password && p.last != "to" && isLastWord(v, before):
		return setting
	case !isSpokenSecret(v.text):
		return noJoint
	case p.linked:
		return spoken
	case strings.EqualFold(n.text, "pass") && (!hasCapital(v.text) || isIdentifier(v.text+"_") || !endsLine(v.rest)):
		return noJoint
	case n.sense < maybePassword || v.quoted || !isIdentifier(v.text) || hasInnerDigit(v.text) || isGenerated(v.text):
		return spoken
	}
	return noJoint
}

// isSpokenSecret is stricter than isDistinctive, as a sentence also names places, calls and people.
func isSpokenSecret(text string) bool {
	if isGenerated(text) {
		return true
	}
	isAddress := strings.Contains(text, "@") && strings.Contains(text, ".")
	return isDistinctive(text) && !isAddress && !strings.ContainsAny(text, "/:=") && !strings.HasSuffix(text, ")")
}

// isLastWord is true of the word in "my password is swordfish."
func isLastWord(v value, before string) bool {
	word := strings.ToLower(v.text)
	isQuality := qualities[word] || slices.ContainsFunc([]string{"ed", "ing", "ble", "ly", "id", "ive", "ous", "ent"},
		func(ending string) bool { return strings.HasSuffix(word, ending) })
	endsSentence := endsLine(strings.TrimLeft(v.rest, ".!")) || prose.StartsWithAny(v.rest, ". ", ", ")
	if len(word) < 5 || isQuality || !endsSentence || wordLength(word) < len(word) || mentionsCredential(word) || isTechnical(word) {
		return false
	}
	before = strings.ToLower(before[max(0, len(before)-shortestKey):])
	return prose.ContainsAny(before, "my ", "our ") ||
		strings.Contains(before, "the ") && !prose.ContainsAny(before, "if ", "when ", "// ", "# ") && !hasCapital(v.text)
}

// foreignPassword reads "password" in a script that has no word breaks, or no ASCII.
func (s *scanner) foreignPassword(start, end int) {
	near := s.after(end, 12)
	gap := len(near) - len(strings.TrimLeft(near, " :：=是为為は는은—-"))
	if v := readField(s.text[end+gap:]); v.isLiteral() && isSpokenSecret(v.text) && isASCII(v.text) {
		s.addValue("password", start, v)
	}
}

var identifiedClause = regexp.MustCompile(`(?i)^ (with \w+ )?by `)

// identifiedBy reads SQL's IDENTIFIED BY 'password', with or without a plugin.
func (s *scanner) identifiedBy(start, end int) {
	clause := identifiedClause.FindString(s.after(end, longestName))
	isSQL := isUpper(s.text[end-1]) || strings.Contains(s.before(start), "@")
	if v := readField(s.text[end+len(clause):]); clause != "" && isSQL && v.isLiteral() && (v.quoted || isDistinctive(v.text)) {
		s.addValue("password", start, v)
	}
}

// isNetrc reports whether a value is in an entry of a .netrc, whose fields come in any order.
func isNetrc(before string, v value) bool {
	if !prose.ContainsAny(before, "machine ", `machine\t`, "machine\t", "default login") {
		return false
	}
	next, _ := nextLine(v.closed())
	return strings.Contains(before, "login") && (endsLine(v.closed()) || prose.StartsWithAny(skipBlanks(next), "account ", "machine ")) ||
		strings.HasPrefix(skipBlanks(next), "login ")
}
