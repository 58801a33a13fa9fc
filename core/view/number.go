package view

import (
	"strconv"
	"strings"
)

// Number writes n with thousands separators, as every figure is shown.
func Number(n int) string {
	digits := strconv.Itoa(n)
	first := 0
	if n < 0 {
		first = 1
	}
	for i := len(digits) - 3; i > first; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Plural writes a count with its noun: "1 call", "1,200 calls".
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// ParseNumber reads a whole number as people write token counts: 20000, 20,000,
// 20k or 1.5m. It refuses what could mean two things, such as 1.500 or 1,5.
func ParseNumber(text string) (int, bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	plain := strings.NewReplacer(",", "", "_", "").Replace(text)
	if n, err := strconv.Atoi(plain); err == nil {
		return n, !strings.Contains(text, ",") || Number(n) == text
	}
	for suffix, exponent := range map[string]string{"k": "e3", "m": "e6"} {
		if digits, found := strings.CutSuffix(text, suffix); found {
			n, err := strconv.ParseFloat(digits+exponent, 64)
			return int(n), err == nil && n == float64(int32(n))
		}
	}
	return 0, false
}
