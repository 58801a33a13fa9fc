package secret

import (
	"encoding/json"
	"strings"
)

// withinJSON fits spans to a text that is a JSON object or list, so that labels in their place leave it valid.
func withinJSON(text string, spans []span) []span {
	if start := byteAt(strings.TrimSpace(text), 0); start != '{' && start != '[' || !json.Valid([]byte(text)) {
		return spans
	}
	var fitted []span
	at, quoted := 0, false
	for _, s := range spans {
		for at < len(text) && at+jsonUnit(text, at) <= s.from {
			quoted = quoted != (text[at] == '"')
			at += jsonUnit(text, at)
		}
		if at >= s.to {
			continue
		}
		if s.from = at; quoted {
			for at < s.to && text[at] != '"' {
				at += jsonUnit(text, at)
			}
		} else {
			for isKeyByte(byteAt(text, s.from-1)) {
				s.from--
			}
			for isKeyByte(byteAt(text, at)) {
				at++
			}
		}
		if s.to, s.unquoted = at, !quoted; s.from < s.to {
			fitted = append(fitted, s)
		}
	}
	return fitted
}

// jsonUnit is the length of the byte or the escape at an offset.
func jsonUnit(text string, at int) int {
	switch {
	case text[at] != '\\':
		return 1
	case text[at+1] == 'u':
		return len(`\u0000`)
	}
	return len(`\n`)
}
