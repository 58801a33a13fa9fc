package secret

import (
	"regexp"
	"strconv"
	"strings"
)

const placeholderName = "MASKED-"

// placeholder matches what WithPlaceholders writes, also without its brackets or with
// Markdown's escapes, as a model may write it back.
var placeholder = regexp.MustCompile(`\\?\[MASKED-\d+\\?\]|MASKED-\d+`)

func placeholderOf(n int) string { return placeholderName + strconv.Itoa(n) }

func placeholdersIn(text string) []string {
	var names []string
	for _, after := range strings.Split(text, placeholderName)[1:] {
		names = append(names, placeholderName+after[:len(after)-len(strings.TrimLeft(after, "0123456789"))])
	}
	return names
}

// WithPlaceholders shortens the labels of a masked text to such as [MASKED-1], which a model copies faithfully.
func (m *Masker) WithPlaceholders(masked string) string {
	var out strings.Builder
	for _, label := range Labels(masked) {
		if at, known := m.byLabel[label.Value]; known {
			before, after, _ := strings.Cut(masked, label.Value)
			out.WriteString(before + "[" + m.known[at].placeholder + "]")
			masked = after
		}
	}
	return out.String() + masked
}

// Restore puts the credentials back in place of an answer's placeholders.
func (m *Masker) Restore(answer string) string {
	return m.fill(answer, func(c credential) string { return c.value })
}

// MaskAnswer puts their labels there, and masks the rest.
func (m *Masker) MaskAnswer(answer string) string {
	return m.fill(m.Mask(answer), func(c credential) string { return c.label })
}

func (m *Masker) fill(answer string, with func(credential) string) string {
	if !strings.Contains(answer, placeholderName) {
		return answer
	}
	fillings := map[string]string{}
	for _, c := range m.known {
		fillings[c.placeholder] = with(c)
	}
	return placeholder.ReplaceAllStringFunc(answer, func(found string) string {
		if filling, known := fillings[strings.Trim(found, `\[]`)]; known {
			return filling
		}
		return found
	})
}
