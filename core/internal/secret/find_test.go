package secret_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"carryover/core/internal/secret"
)

// Keys are put together here so that no scanner takes this file for a leak.
var random = strings.Repeat("aZ3k", 10)

const lower, upper, digits = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"

var (
	blank     = regexp.MustCompile(`\{(?:[ahlubd]\d+|pw|uuid|private)\}`)
	alphabets = map[byte]string{
		'a': lower + upper + digits, 'h': digits + "abcdef", 'l': lower + digits, 'u': upper + digits,
		'b': lower + upper + digits + "+/", 'd': digits,
	}
	passwords = []string{"Tide9!gauge", "hunter42", "S3cr3t_Pear", "quince-2031-Jam", "Xk2m9Qw7Lp4z", "W1nter*Plum"}
)

func filled(text string, r *rand.Rand) string {
	return blank.ReplaceAllStringFunc(text, func(name string) string {
		switch name {
		case "{pw}":
			return passwords[r.IntN(len(passwords))]
		case "{uuid}":
			return filled("{h8}-{h4}-{h4}-{h4}-{h12}", r)
		case "{private}":
			return "PRIVATE"
		}
		n, _ := strconv.Atoi(name[2 : len(name)-1]) // the pattern has only digits there
		value, alphabet := make([]byte, n), alphabets[name[1]]
		for i := range value {
			value[i] = alphabet[r.IntN(len(alphabet))]
		}
		return string(value)
	})
}

func casesOf(t testing.TB, file string) (cases []string) {
	t.Helper()
	data, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.SplitSeq(string(data), "\n") {
		if line != "" && !strings.HasPrefix(line, "# ") {
			cases = append(cases, strings.NewReplacer("⏎", "\n", "⇥", "\t").Replace(line))
		}
	}
	return cases
}

// waysShown is a text as it is pasted, and as tools show it.
func waysShown(text string) []string {
	quoted, _ := json.Marshal(text) // a string always has an encoding
	inCall := strings.NewReplacer(`\u003c`, "<", `\u003e`, ">", `\u0026`, "&").Replace(string(quoted))
	numbered := func(format string) string {
		var out strings.Builder
		for i, line := range strings.Split(text, "\n") {
			fmt.Fprintf(&out, format, i+9, line)
		}
		return out.String()
	}
	return []string{
		text, `{"command":` + inCall + `}`, strings.ReplaceAll(text+"\n", "\n", "\r\n"), "+" + strings.ReplaceAll(text, "\n", "\n+"),
		numbered("%6d→%s\n"), numbered("%6d\t%s\n"), numbered("%05d| %s\n"),
	}
}

var withoutMarks = strings.NewReplacer("«", "", "»", "")

// marked puts «» around all that Find finds.
func marked(text string) string {
	for _, s := range secret.Find(text) {
		text = strings.ReplaceAll(text, s.Before+s.Value+s.After, s.Before+"«"+s.Value+"»"+s.After)
	}
	return strings.NewReplacer("««", "«", "»»", "»").Replace(text)
}

func TestExactlyTheCredentialsAreFound(t *testing.T) {
	for _, file := range []string{"credentials.txt", "ordinary.txt"} {
		for _, each := range casesOf(t, file) {
			r := rand.New(rand.NewPCG(1, uint64(len(each))))
		tries:
			for range 12 {
				for _, want := range waysShown(filled(each, r)) {
					if got := marked(withoutMarks.Replace(want)); got != want {
						t.Errorf(" got %.300q\nwant %.300q", got, want)
						break tries
					}
				}
			}
		}
	}
}

func TestACommonWordIsASecretOnlyInItsPlace(t *testing.T) {
	const elsewhere = "\nmkdir -p test/admin && psql postgres:16 python3 my-app 5432"
	for _, text := range []string{
		"DB_PASSWORD=«postgres»", "sshpass -p «test» ssh a", "redis://:«admin»@db", "DB_PASS=«python3»",
		"password: «my-app»", "DB_PWD=«5432»",
	} {
		if got := marked(withoutMarks.Replace(text) + elsewhere); got != text+elsewhere {
			t.Errorf("got %q", got)
		}
	}
}

func TestAValueMayHoldALetterWhoseLowerCaseIsShorter(t *testing.T) {
	for _, text := range []string{"DB_PASSWORD=«İstanbul»", "DB_PASSWORD=«STRAẞE»", `{"password": "Parolayı İste"}`} {
		if got := marked(withoutMarks.Replace(text)); got != text {
			t.Errorf("got %q, want %q", got, text)
		}
	}
}

func TestAKindSaysWhatWasFound(t *testing.T) {
	for text, want := range map[string]string{
		"API_KEY=sk-ant-" + random:                   "Anthropic API key",
		"Authorization: Bearer " + random:            "authorization token",
		"Authorization: Bearer ghp_" + random:        "GitHub token",
		"eyJ" + random + "." + random + "." + random: "JSON web token",
		"DB_PASSWORD=hunter":                         "DB_PASSWORD value",
		"redis://:hunter@db":                         "password in a URL",
	} {
		if found := secret.Find(text); len(found) != 1 || found[0].Kind != want {
			t.Errorf("%q holds %+v, want one %s", text, found, want)
		}
	}
}

func TestACutTextIsSearchedToo(t *testing.T) {
	for _, each := range casesOf(t, "credentials.txt") {
		text := withoutMarks.Replace(filled(each, rand.New(rand.NewPCG(1, 2))))
		for at := range min(len(text), 200) {
			checkStandsInText(t, text[:at])
			checkStandsInText(t, text[at:])
		}
	}
}

func checkStandsInText(t *testing.T, text string) {
	t.Helper()
	for _, s := range secret.Find(text) {
		if s.Value == "" || strings.Contains(s.Value, "\n") || !strings.Contains(text, s.Before+s.Value+s.After) {
			t.Errorf("%q holds %+v", text, s)
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, each := range casesOf(f, "credentials.txt") {
		f.Add(withoutMarks.Replace(filled(each, rand.New(rand.NewPCG(1, 2)))))
	}
	f.Fuzz(checkStandsInText)
}
