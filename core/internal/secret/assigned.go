package secret

import (
	"strings"
	"unicode"

	"carryover/core/internal/text/prose"
)

// joint is how a value is given to a name.
type joint int

const (
	noJoint  joint = iota
	setting        // NAME=value or --name value, where a bare word is text
	tight          // name=value: a connection string, or an argument in code
	spaced         // name: value or name = value: a config file, or code
	argument       // ("NAME", "value") or setName("value")
	spoken         // in a sentence, or with only a blank between
)

var valueReaders = []func(s *scanner, n name, start, end int) (joint, value){
	(*scanner).tagged, (*scanner).direct, (*scanner).paired, (*scanner).afterBlank, (*scanner).said,
}

// assigned finds a literal that is given to a name such as DB_PASSWORD or apiKey.
func (s *scanner) assigned(n name, start, end int) {
	if n.sense == noCredential {
		return
	}
	for _, read := range valueReaders {
		if j, v := read(s, n, start, end); j != noJoint && v.isLiteral() && n.accepts(j, v) {
			s.addValue(n.text+" value", start, v)
			return
		}
	}
}

// tagged reads the text of an XML element that is named, or has the name as an attribute's value.
func (s *scanner) tagged(_ name, start, end int) (joint, value) {
	quote, rest := cutQuote(s.text[end:])
	if !prose.StartsWithAny(rest, ">", " ") {
		return noJoint, value{}
	}
	if quote == "" {
		tag, _, _ := strings.Cut(s.after(end, longestValue), ">")
		if rest = rest[len(tag):]; !strings.HasSuffix(strings.TrimRightFunc(s.before(start), isNamespaceRune), "<") {
			return noJoint, value{}
		}
	}
	text, closes := strings.CutPrefix(rest, ">")
	if !closes {
		return noJoint, value{}
	}
	if data, has := strings.CutPrefix(text, "<![CDATA["); has {
		n := max(0, strings.Index(data[:min(len(data), longestValue)], "]]>"))
		return spaced, value{text: data[:n], quoted: true, rest: data[n:]}
	}
	v := readValue(text)
	v.quoted = strings.HasPrefix(v.rest, "</")
	return spaced, v
}

func isNamespaceRune(r rune) bool { return r == ':' || unicode.IsLower(r) }

// direct reads a value that an operator joins to its name.
func (s *scanner) direct(n name, start, end int) (joint, value) {
	before := s.before(start)
	quote, rest := cutQuote(strings.TrimPrefix(s.text[end:], "**"))
	if quote != "" {
		rest = strings.TrimPrefix(rest, "]")
	}
	if fallback, has := strings.CutPrefix(rest, ":-"); has && strings.HasSuffix(before, "${") {
		return setting, readField(fallback)
	}
	if after, has := strings.CutPrefix(rest, "="); has && !prose.StartsWithAny(after, "=", ">", " ") {
		if quote == "" && (n.text == strings.ToUpper(n.text) || s.text[start] == '-') {
			return setting, readSetting(after)
		}
		if inner, braced := strings.CutPrefix(after, "{"); braced && strings.HasSuffix(before, ";") { // as ODBC quotes
			if n := strings.IndexByte(inner[:min(len(inner), longestName)], '}'); n > 0 && isDistinctive(inner[:n]) {
				return tight, value{text: inner[:n], quoted: true, rest: inner[n:]}
			}
		}
		if words := readWords(after); strings.HasSuffix(before, ";") && strings.HasPrefix(words.rest, ";") && isPassphrase(words.text) {
			return setting, words
		}
		return tight, readField(after)
	}
	if sessionNames[n.text] && !strings.Contains(before, "ookie") || isSignature(n.text, before) ||
		n.text == "PASS" && strings.HasPrefix(rest, ":") {
		return noJoint, value{}
	}
	rest = skipBlanks(rest)
	for _, operator := range []string{":=", "=>", "?=", "<-", "=", ":", "："} {
		if after, has := strings.CutPrefix(rest, operator); has && !prose.StartsWithAny(after, "=", ":") {
			if words := readWords(skipBlanks(after)); n.sense == password && endsLine(words.rest) && isPassphrase(words.text) {
				return setting, words
			}
			v := readAssigned(skipBlanks(strings.TrimPrefix(after, "**")), operator)
			if !v.quoted && (strings.HasSuffix(before, ", ") || len(after) == len(v.text)+len(v.rest)) { // no line of a config file
				return spoken, v
			}
			return spaced, v
		}
	}
	isNamedArgument := quote != "" && strings.HasSuffix(strings.TrimRight(withoutNameParts(before), "\\\"'# "), "(")
	for _, operator := range []string{",", "||", "??", "(", ") ||", ") ??", ") or", "string =", "&str ="} {
		if after, has := strings.CutPrefix(rest, operator); has && (operator != "," || isNamedArgument) {
			if v := readValue(skipBlanks(after)); v.quoted {
				return argument, v
			}
		}
	}
	return noJoint, value{}
}

// readSetting reads all the words of a mail provider's password, which is given out in groups of four letters.
func readSetting(text string) value {
	const groups = len("abcd efgh ijkl mnop")
	v := readField(text)
	if len(v.text) == 4 && len(text) >= groups && endsLine(text[groups:]) && text[9] == ' ' && text[14] == ' ' &&
		strings.Trim(text[:groups], "abcdefghijklmnopqrstuvwxyz ") == "" {
		return value{text: text[:groups], rest: text[groups:]}
	}
	return v
}

// readAssigned passes over a type, and over the mark of a YAML block.
func readAssigned(text, operator string) value {
	if operator == ":" {
		typed := strings.TrimLeft(text, "&")
		if after, has := strings.CutPrefix(typed[wordLength(typed):], " = "); has && wordLength(typed) > 0 {
			return readField(after)
		}
	}
	block := text
	if prose.StartsWithAny(text, "|", ">") {
		block = strings.TrimPrefix(text[1:], "-")
	}
	if next, found := nextLine(block); found {
		v := readField(next)
		if !isGenerated(v.text) || hasInnerEquals(v.text) || !endsLine(v.rest) || strings.HasPrefix(v.closed(), ":") { // the next setting
			return value{}
		}
		return v
	}
	return readField(text)
}

// withoutNameParts is what stands ahead of a whole name such as db.main.password, given what is ahead of its last part.
func withoutNameParts(before string) string {
	if !strings.HasSuffix(before, ".") {
		return before
	}
	return strings.TrimRight(before, "abcdefghijklmnopqrstuvwxyz0123456789.-")
}

// paired reads a value that stands beside its name, as in {"name": "API_KEY", "value": "…"}, XML and Terraform's variables.
func (s *scanner) paired(_ name, start, end int) (joint, value) {
	before := strings.TrimRight(withoutNameParts(s.before(start)), "\\\"' :=>")
	if !strings.HasSuffix(before, "variable") && !strings.HasSuffix(before, "ame") && !strings.HasSuffix(before, "ey") {
		return noJoint, value{}
	}
	near, fields := s.after(end, longestName), []string{"value", "Value", "<string"}
	if strings.HasSuffix(before, "variable") {
		near, fields = s.after(end, longestValue), []string{"default"}
	}
	for _, field := range fields {
		between, _, found := strings.Cut(near, field)
		if !found || prose.ContainsAny(strings.TrimPrefix(between, "</name>"), "}", "name", "/>", "Name", "Key=") {
			continue
		}
		_, rest := cutQuote(s.text[end+len(between)+len(field):])
		if rest = skipBlanks(rest); rest != "" && strings.IndexByte(":=>", rest[0]) >= 0 {
			v := readField(skipBlanks(rest[1:]))
			v.quoted = v.quoted || rest[0] == '>'
			return spaced, v
		}
	}
	return noJoint, value{}
}
