package secret

import (
	"regexp"
	"strings"
)

// keyShape is a vendor's key: one of some prefixes, then at least so many characters.
type keyShape struct {
	kind     string
	prefixes string
	least    int
	also     string // what it may hold beside letters, digits, _ and -
}

const awsKind, base64Marks = "AWS access key", "+/="

// The first match wins, so "sk-" follows the longer prefixes that start with it.
var keyShapes = []keyShape{
	{"Anthropic API key", "sk-ant-", 20, ""},
	{"OpenRouter API key", "sk-or-", 20, ""},
	{"OpenAI-style API key", "sk-", 20, ""},
	{"Hugging Face token", "hf_ api_org_", 30, ""},
	{"Groq API key", "gsk_", 30, ""},
	{"xAI API key", "xai-", 40, ""},
	{"Perplexity API key", "pplx-", 40, ""},
	{"Replicate token", "r8_", 35, ""},
	{"NVIDIA API key", "nvapi-", 40, ""},
	{"LangSmith API key", "lsv2_pt_ lsv2_sk_", 32, ""},
	{"Tavily API key", "tvly-", 30, ""},
	{"Pinecone API key", "pcsk_", 40, ""},

	{awsKind, "AKIA ASIA", 16, ""},
	{"Bedrock API key", "ABSKQmVkcm9ja bedrock-api-key-", 60, base64Marks},
	{"Google API key", "AIza", 30, ""},
	{"Google client secret", "GOCSPX-", 20, ""},
	{"Google access token", "ya29.", 30, "."},
	{"Alibaba access key", "LTAI", 20, ""},
	{"DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", 40, ""},
	{"Heroku API key", "HRKU-", 36, ""},
	{"Fly.io token", "fo1_ fm1a_ fm1r_ fm2_", 40, base64Marks},
	{"Netlify token", "nfp_", 30, ""},
	{"Supabase token", "sbp_ sb_secret_", 30, ""},
	{"PlanetScale token", "pscale_tkn_ pscale_pw_ pscale_oauth_", 30, ""},
	{"Databricks token", "dapi", 32, ""},
	{"Tailscale key", "tskey-", 20, ""},
	{"Vault token", "hvs. hvb.", 24, ""},
	{"Doppler token", "dp.pt. dp.st. dp.sa.", 40, "."},
	{"1Password token", "ops_eyJ", 100, base64Marks},
	{"age key", "AGE-SECRET-KEY-1", 58, ""},

	{"GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", 20, ""},
	{"GitLab token", "glpat- gldt- glrt- glptt- glcbt- gloas- glagent- GR1348941", 20, "."},
	{"Atlassian token", "ATATT3 ATCTT3", 40, "="},
	{"CircleCI token", "CCIPAT_", 40, ""},
	{"Buildkite token", "bkua_", 40, ""},
	{"Pulumi token", "pul-", 40, ""},
	{"Docker token", "dckr_pat_ dckr_oat_", 20, ""},
	{"npm token", "npm_", 30, ""},
	{"PyPI token", "pypi-", 40, ""},
	{"RubyGems key", "rubygems_", 40, ""},
	{"Artifactory key", "AKCp cmVmdGtu", 50, ""},
	{"Sonar token", "squ_ sqp_ sqa_", 40, ""},
	{"Sentry token", "sntrys_ sntryu_", 40, base64Marks},
	{"Grafana token", "glsa_ glc_", 32, base64Marks},
	{"New Relic key", "NRAK- NRII-", 27, ""},
	{"Postman key", "PMAK-", 50, ""},

	{"Slack token", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxe- xapp-", 15, ""},
	{"Linear API key", "lin_api_", 30, ""},
	{"Notion token", "ntn_", 40, ""},
	{"Figma token", "figd_", 40, ""},
	{"SendGrid key", "SG.", 50, "."},
	{"Brevo key", "xkeysib-", 60, ""},
	{"Stripe key", "sk_live_ sk_test_ rk_live_ rk_test_", 16, ""},
	{"webhook secret", "whsec_", 20, base64Marks},
	{"Square token", "sq0atp- sq0csp-", 22, ""},
	{"Shopify token", "shpat_ shpca_ shppa_ shpss_", 32, ""},
}

// Some keys are known by their parts alone.
var partedKeys = []struct {
	kind   string
	starts string
	shape  *regexp.Regexp
}{
	{"JSON web token", "ey", regexp.MustCompile(`^eyJ[\w-]*\.[\w-]{10,}\.[\w-]{10,}`)},
	{"Discord bot token", "MT Mj Mz ND NT Nj Nz OD OT", regexp.MustCompile(`^[MNO][A-Za-z0-9]{23,25}\.[\w-]{6}\.[\w-]{27,}`)},
}

func startIndex(a, b byte) int { return int(a&127)<<7 | int(b&127) }

type prefixedShape struct {
	prefix string
	*keyShape
}

// What the first two bytes of a word say of it.
const (
	keyStart    = 1
	dottedStart = 2 // of a key whose first word can be short
)

var shapesByStart, shapeStarts = func() (shapes map[int][]prefixedShape, starts [1 << 14]byte) {
	shapes = map[int][]prefixedShape{}
	for i := range keyShapes {
		for prefix := range strings.FieldsSeq(keyShapes[i].prefixes) {
			at := startIndex(prefix[0], prefix[1])
			shapes[at], starts[at] = append(shapes[at], prefixedShape{prefix, &keyShapes[i]}), max(starts[at], keyStart)
			if strings.Contains(prefix, ".") {
				starts[at] = dottedStart
			}
		}
	}
	for _, parted := range partedKeys {
		for start := range strings.FieldsSeq(parted.starts) {
			starts[startIndex(start[0], start[1])] = dottedStart
		}
	}
	return shapes, starts
}()

// shapedKey is the key that text starts with, or empty.
func shapedKey(text string) (key, kind string) {
	if len(text) < shortestKey || shapeStarts[startIndex(text[0], text[1])] == 0 {
		return "", ""
	}
	text = text[:min(len(text), longestKey)]
	for _, shape := range shapesByStart[startIndex(text[0], text[1])] {
		if rest, has := strings.CutPrefix(text, shape.prefix); has {
			if body := shape.bodyOf(rest); body != "" {
				return shape.prefix + body, shape.kind
			}
			return "", ""
		}
	}
	for _, parted := range partedKeys {
		if strings.Contains(parted.starts, text[:2]) && strings.HasPrefix(text[wordLength(text):], ".") {
			if key := parted.shape.FindString(text); key != "" && isGenerated(key) {
				return key, parted.kind
			}
		}
	}
	return "", ""
}

func (shape *keyShape) bodyOf(rest string) string {
	const sample = 128 // is judged, so that a long run of prefixes is not read again for each
	body := shape.runOf(rest[:min(len(rest), sample)])
	isKey := len(body) >= shape.least && (isGenerated(body) || hasLongMixedRun(body))
	if shape.kind == awsKind { // capitals and digits, of one length
		isKey = len(body) == shape.least && body == strings.ToUpper(body) && !strings.ContainsAny(body, "_-")
	}
	if !isKey || isFiller(body) {
		return ""
	}
	return shape.runOf(rest)
}

func (shape *keyShape) runOf(text string) string {
	n := 0
	for n < len(text) && (wordBytes[text[n]] || strings.IndexByte(shape.also, text[n]) >= 0) {
		n++
	}
	return strings.TrimRight(text[:n], ".")
}

var (
	telegramKey = regexp.MustCompile(`^\d{8,10}:AA[\w-]{32,}`)
	azureKey    = regexp.MustCompile(`^[\w~.-]{3}\dQ~[\w~.-]{31,34}`)
)

func (s *scanner) telegramToken(start, _ int) {
	before := s.before(start)
	start -= len(before) - len(strings.TrimRight(before, "0123456789"))
	if key := telegramKey.FindString(s.after(start, longestValue)); key != "" {
		s.add("Telegram bot token", start, start, key)
	}
}

func (s *scanner) azureSecret(tilde, _ int) {
	if start := tilde - 5; start >= 0 && s.text[tilde-1] == 'Q' {
		if key := azureKey.FindString(s.after(start, longestValue)); key != "" {
			s.add("Azure client secret", start, start, key)
		}
	}
}
