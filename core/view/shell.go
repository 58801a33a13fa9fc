package view

import "strings"

// ShellWord makes text one word of a POSIX shell.
func ShellWord(text string) string {
	const anywhere, later = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_/.", ":@%+,-"
	if text != "" && strings.IndexByte(anywhere, text[0]) >= 0 && strings.Trim(text, anywhere+later) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
