package secret

import (
	"regexp"
	"strconv"
	"strings"
)

// placeholder matches what WithPlaceholders writes, also without its brackets or with
// Markdown's escapes, as a model may write it back.
var placeholder = regexp.MustCompile(`\\?\[MASKED-(\d+)\\?\]|MASKED-(\d+)`)

const placeholderName = "MASKED-"

// WithPlaceholders gives each secret in a text a placeholder of its own, such as [MASKED-1],
// and returns the function that puts them back into an answer.
func (m *Masker) WithPlaceholders(text string) (masked string, restore func(string) string) {
	taken := map[string]bool{} // by the text's own words
	for _, after := range strings.Split(text, placeholderName)[1:] {
		taken[after[:len(after)-len(strings.TrimLeft(after, "0123456789"))]] = true
	}
	values, numbers, last := map[string]string{}, map[string]string{}, 0
	masked = m.replace(text, func(secret Secret) string {
		for numbers[secret.Value] == "" {
			last++
			if number := strconv.Itoa(last); !taken[number] {
				numbers[secret.Value], values[number] = number, secret.Value
			}
		}
		return "[" + placeholderName + numbers[secret.Value] + "]"
	})
	return masked, func(answer string) string {
		return placeholder.ReplaceAllStringFunc(answer, func(found string) string {
			if value, known := values[strings.Trim(found, `\[]`+placeholderName)]; known {
				return value
			}
			return found
		})
	}
}

// HasPlaceholder reports whether a text may hold something to restore.
func HasPlaceholder(text string) bool { return strings.Contains(text, placeholderName) }

// Fragments lists the pieces of secrets that a cut has left at its edges. They
// may be too short to be recognised, yet give away most of a key.
func Fragments(secrets []Secret, whole, cut string) []Secret {
	const shortest, reach = 4, 8192
	head, tail, shared := 0, 0, min(len(whole), len(cut))
	for head < shared && whole[head] == cut[head] {
		head++
	}
	for head+tail < shared && whole[len(whole)-1-tail] == cut[len(cut)-1-tail] {
		tail++
	}
	var pieces []Secret
	for _, secret := range secrets {
		across := func(edge int) (before, after string) {
			from := max(0, edge-len(secret.Value)+1)
			at := strings.Index(whole[from:min(len(whole), edge+len(secret.Value)-1)], secret.Value)
			if at < 0 || len(secret.Value) > reach {
				return "", ""
			}
			return secret.Value[:edge-from-at], secret.Value[edge-from-at:]
		}
		if piece, _ := across(head); len(piece) >= shortest {
			after := strings.ToValidUTF8(cut[head:min(len(cut)-tail, head+3)], "")
			pieces = append(pieces, Secret{Kind: secret.Kind, Value: piece, After: after})
		}
		if _, piece := across(len(whole) - tail); len(piece) >= shortest {
			before := strings.ToValidUTF8(cut[max(head, len(cut)-tail-3):len(cut)-tail], "")
			pieces = append(pieces, Secret{Kind: secret.Kind, Value: piece, Before: before})
		}
	}
	return pieces
}
