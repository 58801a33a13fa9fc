package secret

import (
	"regexp"
	"strings"
)

const privateKeyKind = "private key"

var keyLine = regexp.MustCompile(`\\+[nrt]|[A-Za-z0-9+/]{2,}={0,2}`)

func (s *scanner) pemKey(start, end int) {
	const dashes = "-----"
	title, _, closed := strings.Cut(s.after(end, 50), dashes)
	if closed && strings.Contains(s.text[start:end], dashes) && strings.Contains(title, "PRIVATE KEY") {
		s.keyLines(end+len(title)+len(dashes), dashes, strings.HasSuffix(strings.TrimRight(s.before(start), " "), "+"))
	}
}

func (s *scanner) puttyKey(start, end int) {
	s.keyLines(end, "Private-", strings.HasSuffix(s.before(start), "+"))
}

// keyLines gives each line of a key by itself, since tools number or indent the lines, and a cut may have taken the end.
func (s *scanner) keyLines(from int, closing string, inDiff bool) {
	const shortestLine, fullLine, longestGap = 16, 60, 160
	body, _, closed := strings.Cut(s.after(from, longestKey), closing)
	last, wasFull := 0, false
	for at := 0; at <= last+longestGap; { // past that, the block was cut short, and this is other text
		place := keyLine.FindStringIndex(body[at:min(len(body), at+longestKey/2)])
		if place == nil || at+place[0] > last+longestGap {
			return
		}
		start := at + place[0]
		if at += place[1]; inDiff && body[start] == '+' {
			start++
		}
		line := body[start:at]
		endsKey := strings.HasSuffix(line, "=") || closed && len(body)-at < shortestLine && strings.Trim(line, "0123456789") != ""
		if len(line) >= fullLine || len(line) >= shortestLine && (wasFull || isGenerated(line)) || wasFull && len(line) >= 4 && endsKey {
			s.add(privateKeyKind, from+start, from+start, line)
			last, wasFull = at, len(line) >= shortestLine
		}
	}
}
