package secret_test

import (
	"strings"
	"testing"

	"carryover/core/internal/secret"
)

// Keys are put together here so that no scanner takes this file for a leak.
var random = strings.Repeat("aZ3k", 10)

func TestCredentialsAreMasked(t *testing.T) {
	for text, want := range map[string]string{
		"key sk-ant-" + random + ".":                         "key [masked Anthropic API key].",
		"--sk-proj-" + random:                                "--[masked OpenAI-style API key]",
		`"one\nghp_` + random + `"`:                          `"one\n[masked GitHub token]"`,
		"AKIA" + "Q3ZT7KWM2PLX9RBD":                          "[masked AWS access key]",
		"eyJ" + random + "." + random + "." + random:         "[masked JSON web token]",
		"Authorization: Bearer " + random:                    "Authorization: Bearer [masked authorization token]",
		"postgres://app:postgres@db/postgres":                "postgres://app:[masked password in a URL]@db/postgres",
		"DB_PASSWORD=hunter":                                 "DB_PASSWORD=[masked DB_PASSWORD value]",
		`{"apiKey": "` + random + `"}`:                       `{"apiKey": "[masked apiKey value]"}`,
		"the password is Tide9!gauge, so type Tide9!gauge":   "the password is [masked password value], so type [masked password value]",
		"login --password s3cr3t-pw1 now":                    "login --password [masked password value] now",
		"/hook?token=" + random + "&page=2":                  "/hook?token=[masked token value]&page=2",
		"-----BEGIN EC PRIVATE KEY-----\n  2\t" + random:     "-----BEGIN EC PRIVATE KEY-----\n  2\t[masked private key]",
		"https://hooks.slack.com/services/T01/B02/" + random: "https://hooks.slack.com/services/T01/B02/[masked Slack webhook]",
	} {
		if got := secret.Mask(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestCodeAndPlaceholdersAreNoCredentials(t *testing.T) {
	for _, text := range []string{
		"password := os.Getenv(name)", "token = lexer.next_token", "apiKey: process.env.API_KEY", "password: string", "API_KEY=${API_KEY}",
		"API_KEY=your_api_key_here", "TOKEN=<token>", "the password field is required", "max_token: 4096", "sk-learn-is-a-library-for-python",
		"postgres://user:${PASSWORD}@db", "Bearer authentication-is-used-here",
		"-----BEGIN CERTIFICATE-----\n" + random, "secret: base64.StdEncoding",
	} {
		if found := secret.Find(text); len(found) > 0 {
			t.Errorf("%q holds %+v", text, found)
		}
	}
}
