package secret

import (
	"regexp"
	"strings"
)

var awsSecretKey = regexp.MustCompile(`(?:[^\w/+\\]|\\[nt])([A-Za-z\d/+]{40})(?:[^\w/+=]|$)`)

// awsSecret reads the key that follows its id under no name, as in the console's CSV file.
func (s *scanner) awsSecret(end int) {
	const reach = 100
	if at := awsSecretKey.FindStringSubmatchIndex(s.after(end, reach)); at != nil {
		if key, done := s.text[end+at[2]:end+at[3]], s.done; isGenerated(key) && hasCapital(key) && !isFiller(key) {
			s.add("AWS secret key", end+at[2], end+at[2], key)
			s.done = done // the text between may hold more
		}
	}
}

// kubernetesData reads the values of a Secret, whatever their names.
func (s *scanner) kubernetesData(start, end int) {
	const mostLines, reach = 40, 2000
	rest, isBlock := strings.CutPrefix(s.text[end:], ":")
	if _, opens := nextLine(rest); !isBlock || !opens || !strings.Contains(s.after(max(0, start-reach), 2*reach), "kind: Secret") {
		return
	}
	done, isPlain := s.done, end-start > len("data")
	defer func() { s.done = done }()
	for range mostLines {
		line, found := nextLine(rest)
		key := keyLength(line[:min(len(line), longestName)])
		after, isField := strings.CutPrefix(line[key:], ": ")
		if !found || !isField {
			return
		}
		v := readValue(after)
		if v.isLiteral() && (isPlain && isSpokenSecret(v.text) && !strings.Contains(v.text, ".") || !isPlain && decoded(v.text) != "") {
			s.addValue("Kubernetes secret", len(s.text)-len(line), v)
		}
		rest = v.closed()
	}
}
