package secret_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"carryover/core/internal/secret"
	"carryover/core/transcript"
)

// The key is put together here so that no scanner takes this file for a leak.
const keyBody = "Zq7xK2mPv9Lw4TbN8cRy3HdF6sJg1VeA5uXo"

const githubKey, githubLabel = "ghp_" + keyBody, "[masked GitHub token]"

func saying(folder string, texts ...string) *transcript.Transcript {
	t := &transcript.Transcript{Directory: folder}
	for i, text := range texts {
		t.Items = append(t.Items, &transcript.Item{ID: i, Kind: transcript.User, Text: text})
	}
	return t
}

func maskerOf(texts ...string) *secret.Masker { return secret.Search("", saying("", texts...)) }

func TestACredentialIsMaskedHoweverItIsWritten(t *testing.T) {
	const password, label = `T1de&9'g/au$ge_7`, "[masked password in a URL]"
	masker := maskerOf(githubKey, "postgres://app:"+url.QueryEscape(password)+"@db")
	for text, want := range map[string]string{
		"use " + password + ".":                                "use " + label + ".",
		`T1de\u00269'g/au$ge_7`:                                label,
		`T1de&9'g\/au$ge_7`:                                    label,
		"?p=T1de%269%27g%2Fau%24ge_7&q":                        "?p=" + label + "&q",
		"T1de%269'g%2Fau%24ge_7":                               label,
		"<b>T1de&amp;9&#39;g/au$ge_7</b>":                      "<b>" + label + "</b>",
		`'T1de&9'\''g/au$ge_7'`:                                "'" + label + "'",
		`"T1de&9'g/au\$ge_7"`:                                  `"` + label + `"`,
		`{"command":"echo \"T1de&9'g/au\\$ge_7\""}`:            `{"command":"echo \"` + label + `\""}`,
		`ghp\_` + keyBody:                                      githubLabel,
		"x%20" + githubKey + "%20":                             "x%20" + githubLabel + "%20",
		"it starts " + githubKey[:14] + "...":                  "it starts " + githubLabel + "...",
		"it ends " + keyBody[20:]:                              "it ends " + githubLabel,
		githubKey[:20] + "\n  " + githubKey[20:]:               githubLabel,
		githubKey[:37] + "\n  " + githubKey[37:] + " ok":       githubLabel + " ok",
		"a " + githubKey[:7] + `\n` + githubKey[7:]:            "a " + githubLabel,
		`{"text":"a\n` + keyBody[9:30] + `"}`:                  `{"text":"a\n` + githubLabel + `"}`,
		"ghp_ is the prefix, and " + keyBody[:5] + " a chance": "ghp_ is the prefix, and " + keyBody[:5] + " a chance",
	} {
		if got := masker.Mask(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestACommonPasswordIsMaskedOnlyInItsPlace(t *testing.T) {
	for _, password := range []string{"postgres", "test", "admin", "orchard", "orchard2024", "pear-ledger-2026"} {
		folder, address := "/srv/"+password, "postgres://"+password+":"+password+"@db/"+password
		ordinary := fmt.Sprintf("cd %[1]s && cat %[2]s/%[2]s.go # the %[2]s folder, or DB_PASSWORD=%[2]s_PW()", folder, password)
		source := saying(folder, address+"\ncd "+folder, ordinary)
		masked := secret.Search("", source).Transcript(source)
		want := "postgres://" + password + ":[masked password in a URL]@db/" + password + "\ncd " + folder
		if masked.Directory != folder || masked.Items[0].Text != want || masked.Items[1].Text != ordinary {
			t.Errorf("with %s, the folder is %s and the texts are %q and %q", password, masked.Directory, masked.Items[0].Text, masked.Items[1].Text)
		}
	}
}

func TestTheReadablePartsOfACredentialStayElsewhere(t *testing.T) {
	masker := maskerOf("DB_PASSWORD=orchard2024", "API_SECRET=pearledger2026-"+keyBody, "API_TOKEN=MySuperSecretPassword123")
	for _, text := range []string{"cat /opt/orchard2024/main.go", `C:\orchard2024`, "the pearledger2026 project", "a SecretPassword field"} {
		if got := masker.Mask(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
	if got := masker.Mask("log in with orchard2024"); strings.Contains(got, "orchard") {
		t.Errorf("got %q", got)
	}
}

func TestJSONStaysJSON(t *testing.T) {
	masker := maskerOf("DB_PASSWORD=12345678e90", `password = "swordfish"`, "API_SECRET=n"+keyBody)
	nested := `password = "swordfish"`
	texts := []string{`{"pin": 12345678e90, "next": [-12345678e90]}`, `{"a":"\n` + keyBody + `"}`}
	for range 2 {
		encoded, err := json.Marshal(map[string]string{"text": nested})
		if err != nil {
			t.Fatal(err)
		}
		nested = string(encoded)
		texts = append(texts, nested)
	}
	for _, text := range texts {
		got := masker.Mask(text)
		if !json.Valid([]byte(got)) || strings.Contains(got, "swordfish") || strings.Contains(got, "345") || strings.Contains(got, keyBody[3:]) {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func TestWhatTheFilesOwnCutLeftIsMasked(t *testing.T) {
	for n := 3; n < len(keyBody); n++ {
		head, tail := githubKey[:n], githubKey[len(githubKey)-n:]
		source := saying("", "a "+head+"…9 tokens truncated…"+tail+" b "+head+"\n[truncated]")
		source.Items[0].Full, source.Title = "a "+githubKey+" b", "Use "+head+"…"
		source.Items[0].Tool = &transcript.Tool{Target: "push " + head + "…"}
		masker := secret.Search("", source)
		masked := masker.Transcript(source)
		got := strings.Join([]string{masked.Title, masked.Items[0].Tool.Target, masked.Items[0].Text}, "|")
		if want := strings.ReplaceAll("Use K…|push K…|a K…9 tokens truncated…K b K\n[truncated]", "K", githubLabel); got != want {
			t.Errorf("with %d characters left, got %q", n, got)
		}
	}
}

// fill puts a text in every string under a value, and one element in every list.
func fill(v reflect.Value, text string) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(text)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), text)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), text)
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Field(i).CanSet() {
				fill(v.Field(i), text)
			}
		}
	default:
	}
}

// holders names the fields under a value that hold a text.
func holders(v reflect.Value, name, text string) (names []string) {
	switch v.Kind() {
	case reflect.String:
		if strings.Contains(v.String(), text) {
			return []string{name}
		}
	case reflect.Pointer:
		return holders(v.Elem(), name, text)
	case reflect.Slice:
		for i := range v.Len() {
			names = append(names, holders(v.Index(i), name, text)...)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			names = append(names, holders(v.Field(i), v.Type().Name()+"."+v.Type().Field(i).Name, text)...)
		}
	default:
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// A new text in the model fails this test until the rewriter visits it.
func TestEveryTextOfATranscriptIsMaskedButItsIDs(t *testing.T) {
	var source transcript.Transcript
	fill(reflect.ValueOf(&source).Elem(), githubKey)
	before := holders(reflect.ValueOf(source), "", githubKey)
	masked := secret.Search("", &source).Transcript(&source)
	want := []string{"Item.Kind", "Item.Topic", "Link.Kind", "Tool.CallID", "Tool.Class", "Transcript.CutOff", "Transcript.Format"}
	if got := holders(reflect.ValueOf(masked), "", githubKey); !slices.Equal(got, want) {
		t.Errorf("the key is left in %q, want %q", got, want)
	}
	if after := holders(reflect.ValueOf(source), "", githubKey); !slices.Equal(after, before) {
		t.Errorf("the original has changed: the key is in %q", after)
	}
}

func TestAnImageKeepsItsDataAndAnAttachedTextIsMasked(t *testing.T) {
	image, text := "data:image/png;base64,AA/"+keyBody+"/A", "data:text/plain;base64,"
	source := saying("", "", "", githubKey)
	source.Items[0].Attachment = &transcript.Attachment{URL: image}
	source.Items[1].Attachment = &transcript.Attachment{URL: text + base64.StdEncoding.EncodeToString([]byte(githubKey))}
	masked := secret.Search("", source).Transcript(source)
	if got := masked.Items[0].Attachment.URL; got != image {
		t.Errorf("the image is %s", got)
	}
	if got := masked.Items[1].Attachment.URL; got != text+base64.StdEncoding.EncodeToString([]byte(githubLabel)) {
		t.Errorf("the text is %s", got)
	}
}

func TestKindsAreNamedMaskedOrNot(t *testing.T) {
	text := githubKey + " ghp_x" + keyBody + " " + githubKey
	masker := maskerOf(text, "sk-ant-x"+strings.ToUpper(keyBody))
	for _, text := range []string{text, masker.Mask(text)} {
		if got, want := masker.Kinds(text+" [masked by hand]"), []string{"GitHub token ×2"}; !slices.Equal(got, want) {
			t.Errorf("%q holds %q, want %q", text, got, want)
		}
	}
}

func TestALabelThatWasCutShortStillNamesItsKind(t *testing.T) {
	if got := maskerOf(githubKey).Kinds("push --as [masked GitH…"); !slices.Equal(got, []string{"GitHub token"}) {
		t.Errorf("got %q", got)
	}
}

func TestEachCredentialHasItsOwnLabelAndPlaceholderAndComesBack(t *testing.T) {
	other := "ghp_x" + keyBody
	text := githubKey + " " + other + " " + githubKey + " postgres://app:postgres@db MASKED-2 [masked GitHub token #2]"
	masker := maskerOf(text)
	masked := masker.Mask(text)
	if want := githubLabel + " [masked GitHub token #3] " + githubLabel; !strings.HasPrefix(masked, want) {
		t.Errorf("got %q, want %q", masked, want)
	}
	request := masker.WithPlaceholders(masked)
	if want := "[MASKED-1] [MASKED-3] [MASKED-1] postgres://app:[MASKED-4]@db MASKED-2 [masked GitHub token #2]"; request != want {
		t.Fatalf("got %q, want %q", request, want)
	}
	for answer, want := range map[string]string{
		request:                   text,
		`\[MASKED-3\], MASKED-1.`: other + ", " + githubKey + ".",
		"[MASKED-11]":             "[MASKED-11]",
	} {
		if got := masker.Restore(answer); got != want {
			t.Errorf("%q became %q, want %q", answer, got, want)
		}
	}
	if got, want := masker.MaskAnswer("It is MASKED-4, or "+githubKey), "It is [masked password in a URL], or "+githubLabel; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestJustWhatIsFoundIsMasked(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	asLabel, asFound := regexp.MustCompile(`"?\[masked [^\]]+\]"?`), regexp.MustCompile(`"?«[^»]*»"?`)
	for _, text := range casesOf(t, "credentials.txt") {
		for _, shown := range waysShown(withoutMarks.Replace(filled(text, r))) {
			masked := secret.Mask(shown)
			if asLabel.ReplaceAllString(masked, "•") != asFound.ReplaceAllString(marked(shown), "•") || secret.Mask(masked) != masked {
				t.Errorf("%q became %q, and then %q", marked(shown), masked, secret.Mask(masked))
			}
		}
	}
}
