package view

import (
	"fmt"
	"strconv"
	"strings"
)

// Parameter is one number of a strategy. A switch is 0 or 1.
type Parameter struct {
	Key      string  `json:"key"`
	About    string  `json:"about"`
	Source   string  `json:"source"` // observed, documented, fitted, chosen, or the name of a Config
	Switch   bool    `json:"switch,omitempty"`
	Fraction bool    `json:"fraction,omitempty"` // takes values between whole numbers
	Min      float64 `json:"min"`
	Max      float64 `json:"max"`
	Default  float64 `json:"default"`
}

// Parse reads a value for the parameter. An error gives the key and its range.
func (p Parameter) Parse(text string) (float64, error) {
	if p.Switch {
		switch strings.ToLower(strings.TrimSpace(text)) {
		case "true", "on", "yes", "1":
			return 1, nil
		case "false", "off", "no", "0":
			return 0, nil
		}
		return 0, p.refuse(text)
	}
	if p.Fraction {
		return p.parseFraction(text)
	}
	value, ok := ParseNumber(text)
	if !ok || float64(value) < p.Min || float64(value) > p.Max {
		return 0, p.refuse(text)
	}
	return float64(value), nil
}

// parseFraction reads 0.85 or 85%.
func (p Parameter) parseFraction(text string) (float64, error) {
	digits := strings.TrimSpace(text)
	if hundredths, isPercent := strings.CutSuffix(digits, "%"); isPercent {
		digits = strings.TrimSpace(hundredths) + "e-2"
	}
	if value, err := strconv.ParseFloat(digits, 64); err == nil && value >= p.Min && value <= p.Max {
		return value, nil
	}
	return 0, p.refuse(text)
}

// Text writes a value of the parameter as Parse reads it.
func (p Parameter) Text(value float64) string {
	switch {
	case p.Switch:
		return strconv.FormatBool(value != 0)
	case p.Fraction:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return Number(int(value))
}

// Range words the values that the parameter takes: "a number from 0.5 to 0.95".
func (p Parameter) Range() string {
	switch {
	case p.Switch:
		return "true or false"
	case p.Fraction:
		return "a number from " + p.Text(p.Min) + " to " + p.Text(p.Max)
	}
	return "a whole number from " + p.Text(p.Min) + " to " + p.Text(p.Max)
}

func (p Parameter) refuse(text string) error {
	return fmt.Errorf("%s must be %s, not %q", p.Key, p.Range(), text)
}
