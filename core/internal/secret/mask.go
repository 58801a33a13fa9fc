package secret

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// mark never occurs in UTF-8, so it can bracket a match in any export.
const mark = "\xff"

// Masker looks for known secrets in finished files, so that no field of any
// format can be overlooked.
type Masker struct {
	secrets []Secret
	marker  *strings.Replacer
	seen    map[int]bool
}

// NewMasker returns a Masker for the secrets, as text and as JSON escapes them.
func NewMasker(secrets []Secret) *Masker {
	m := &Masker{seen: map[int]bool{}}
	marked := map[string]string{}
	for _, secret := range secrets {
		if marked[secret.Before+secret.Value+secret.After] != "" {
			continue
		}
		stamp := mark + strconv.Itoa(len(m.secrets)) + mark
		m.secrets = append(m.secrets, secret)
		for range 3 { // a call's arguments can be JSON inside JSON
			marked[secret.Before+secret.Value+secret.After] = secret.Before + stamp + secret.After
			secret.Before, secret.Value = escaper.Replace(secret.Before), escaper.Replace(secret.Value)
		}
	}
	var pairs []string
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }
	for _, text := range slices.SortedFunc(maps.Keys(marked), longestFirst) {
		pairs = append(pairs, text, marked[text])
	}
	m.marker = strings.NewReplacer(pairs...)
	return m
}

// A secret and its surroundings hold no white space but blanks, so these are all its escapes.
var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// Mask returns file with each secret replaced by its kind, and notes which it held.
func (m *Masker) Mask(file []byte) []byte {
	if len(m.secrets) == 0 {
		return file
	}
	return []byte(m.replace(string(file), func(secret Secret) string { return "[masked " + secret.Kind + "]" }))
}

// Mask returns text with each credential that it holds, and each of the others given, replaced by its kind.
func Mask(text string, others ...Secret) string {
	return string(NewMasker(slices.Concat(others, Find(text))).Mask([]byte(text)))
}

func (m *Masker) replace(text string, with func(Secret) string) string {
	parts := strings.Split(m.marker.Replace(strings.ToValidUTF8(text, "\uFFFD")), mark)
	for i := 1; i < len(parts); i += 2 {
		index, _ := strconv.Atoi(parts[i]) // written above
		m.seen[index], parts[i] = true, with(m.secrets[index])
	}
	return strings.Join(parts, "")
}

// Found names the kinds that Mask has met, each once, with a count where there are several.
func (m *Masker) Found() []string {
	var kinds []string
	counts := map[string]int{}
	for i, secret := range m.secrets {
		if m.seen[i] {
			if counts[secret.Kind]++; counts[secret.Kind] == 1 {
				kinds = append(kinds, secret.Kind)
			}
		}
	}
	for i, kind := range kinds {
		if counts[kind] > 1 && kind != privateKeyKind { // which counts its lines
			kinds[i] += " ×" + strconv.Itoa(counts[kind])
		}
	}
	return kinds
}
