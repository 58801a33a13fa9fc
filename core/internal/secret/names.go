package secret

import (
	"maps"
	"slices"
	"strings"
)

// sense is what a name says of its value. The vaguer it is, the more the value must look like a credential.
type sense int

const (
	noCredential  sense = iota
	bareKey             // "key", which any map has
	someKey             // MAPS_KEY, which could as well index a cache
	accessKey           // API_KEY or a token, which a service issues
	sharedSecret        // JWT_SECRET, which people also make up
	maybePassword       // "pass", or "showPassword"
	password
)

// name is a word that may be given a credential.
type name struct {
	text  string
	sense sense
}

var (
	// Names end in these, also where nothing sets them apart, as in PGPASSWORD.
	passwordEndings = strings.Fields("password passwd passphrase passcode passwort kennwort wachtwoord " +
		"requirepass masterauth storepass keypass sshpass rootpw bindpw")
	secretEndings = strings.Fields("secret secretkey")
	keyEndings    = strings.Fields("token apikey accesskey privatekey authkey appkey licensekey credential credentials creds sessid bearer")

	// These count only as a whole part of a name.
	lastParts = map[string]sense{
		"pass": maybePassword, "pwd": maybePassword, "pw": maybePassword, "pswd": password, "psk": password, "senha": password,
		"key": someKey, "salt": someKey, "pepper": someKey, "auth": someKey, "pat": someKey,
	}
	// These may follow, as in API_KEY_PROD.
	afterParts = setOf("prod dev test staging live local base data value")

	// The part ahead of "key", "pass" or any ending can settle what it is.
	issuedKeys = setOf("api access private auth license licence subscription account app client consumer service admin shared preshared role")
	chosenKeys = setOf("secret encryption signing master jwt hmac")
	logins     = setOf("db database smtp mail email user admin root mysql pg postgres redis ftp sftp ssh sudo become wifi auth login vpn")
	actions    = setOf("show hide forgot forgotten reset change update invalid wrong incorrect enter has is use min max require missing no " +
		"empty weak label error hashed id btn lbl txt")
	harmless = setOf("public pub publishable site cache idempotency primary foreign partition sort object row storage host gpg routing " +
		"page next continuation pagination sync cancel cancellation resume existing pull tls fastcgi uwsgi " +
		"from with for by of per duplicate unknown")

	// These are known by their exact spelling, ahead of a bare "=".
	sessionNames = setOf("sessionid jsessionid JSESSIONID sid")
	signatures   = setOf("sig signature Signature X-Amz-Signature X-Goog-Signature key code appid")
)

func nameEndings() []string {
	return slices.Concat(passwordEndings, secretEndings, keyEndings,
		slices.Collect(maps.Keys(lastParts)), []string{"_pw", "-pw", "_keys"})
}

// partsOf splits a name in any style into its words, in lower case, without its numbers.
func partsOf(text string, parts []string) []string {
	for i := 0; i < len(text); {
		n := partLength(text[i:])
		if n > 0 {
			parts = append(parts, strings.ToLower(text[i:i+n]))
		}
		i += max(n, 1)
	}
	return parts
}

func isSignature(word, before string) bool {
	return signatures[word] && (strings.HasSuffix(before, "?") || strings.HasSuffix(before, "&") || strings.HasSuffix(before, "&amp;"))
}

// nameOf reads a word, given the text ahead of it.
func nameOf(word, before string) name {
	if isSignature(word, before) || sessionNames[word] || word == "login" && strings.HasSuffix(before, "sonar.") {
		return name{word, someKey}
	}
	var buffer [8]string
	parts := partsOf(word, buffer[:0])
	for len(parts) > 1 && afterParts[parts[len(parts)-1]] {
		parts = parts[:len(parts)-1]
	}
	if len(parts) == 0 {
		return name{}
	}
	last, ahead := parts[len(parts)-1], ""
	if len(parts) > 1 {
		ahead = parts[len(parts)-2]
	} else if rest := strings.TrimRight(before, ". "); len(before)-len(rest) == 1 { // "api.key", or "API key"
		ahead = strings.ToLower(rest[strings.LastIndexFunc(rest, func(r rune) bool { return r > 'z' || !isLetter(byte(r)) })+1:])
		if last != "key" && !logins[ahead] { // a sentence's other words say nothing of it
			ahead = ""
		}
	}
	meant := senseOf(last, ahead)
	if meant == noCredential && last == "key" && ahead == "" {
		meant = bareKey
	}
	if meant == maybePassword && (strings.HasSuffix(word, "_PASS") && len(parts) > 2 || word == "pwd" && strings.Contains(before, "user")) {
		meant = password
	}
	if meant == noCredential && len(parts) > 1 && word == strings.ToUpper(word) {
		meant = senseWithin(parts)
	}
	return name{word, meant}
}

func senseOf(last, ahead string) sense {
	endsIn := func(endings []string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(last, ending) })
	}
	meant := lastParts[last]
	switch {
	case endsIn(passwordEndings) && actions[ahead]:
		return maybePassword
	case endsIn(passwordEndings), meant == maybePassword && logins[ahead]:
		return password
	case harmless[ahead]:
		return noCredential
	case endsIn(secretEndings), last == "key" && chosenKeys[ahead]:
		return sharedSecret
	case last == "bearer" && ahead == "": // a scheme, which has its own rule
		return noCredential
	case endsIn(keyEndings), last == "key" && issuedKeys[ahead], last == "keys" && ahead == "api":
		return accessKey
	case meant == someKey && ahead == "" && last != "auth":
		return noCredential
	}
	return meant
}

// Such a last part says that the value is about a credential, and is none.
var aboutParts = setOf("id ids name file path dir url uri endpoint arn hash sha version type ttl header prefix address fingerprint")

// senseWithin is for a variable such as STRIPE_KEY_EU.
func senseWithin(parts []string) sense {
	for i := len(parts) - 2; i >= 0 && !aboutParts[parts[i+1]]; i-- {
		if senseOf(parts[i], parts[max(0, i-1)]) != noCredential {
			return someKey
		}
	}
	return noCredential
}
