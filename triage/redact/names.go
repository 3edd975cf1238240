package redact

import (
	"slices"
	"strings"
)

// name is what a variable, a field, a header or a flag says of its value.
type name struct {
	strength strength
	kind     string // what to report, if the value looks real
}

type strength int

const (
	ordinary   strength = iota
	suggestive          // a random value is masked: "key", "token_v2"
	explicit            // any value that is not code is masked: "password"
)

var (
	// Names that run words together end in these: "PGPASSWORD", "apikey".
	passwordEndings = strings.Fields("password passwd passphrase passcode passwort pswd pwd requirepass masterauth storepass keypass dbpass sshpass bindpw rootpw senha")
	keyEndings      = strings.Fields("secret apikey accesskey secretkey privatekey privkey authkey appkey masterkey")
	tokenEndings    = strings.Fields("authtoken accesstoken apitoken authorization bearer")

	// These words make an explicit name of "pass", "key" and "token" when they come just before.
	passOwners  = wordSet("db database sql mysql pg redis mongo smtp mail email ftp ssh proxy ldap rpc user admin root auth default store key login")
	keyOwners   = wordSet("api access secret private account auth app application license licence encryption master client subscription admin shared service functions")
	tokenOwners = wordSet("api access auth oauth refresh bearer bot secret private personal session security id user admin service app github gh gitlab npm vault")
	// cursorOwners come before a token that opens nothing.
	cursorOwners = wordSet("page next continuation sync resume csrf xsrf client lock request")

	suggestiveWords = wordSet(`key keys token tokens secret secrets password passwords pass pw auth credential credentials creds cookie
		session sessionid sessid jsessionid phpsessid sid sig signature salt pat psk jwt otp totp hmac dsn appid signing encryption login`)
	// publicWords anywhere in a name say that its value may be shown.
	publicWords = wordSet("public pub publishable existing cache commit gpg pgp fingerprint sha checksum reporter rsa recv idempotency primary partition sort")
	// neutralWords at the end of a name do not change what it holds: "SECRET_KEY_BASE".
	neutralWords = wordSet("base data value b64 base64 hex pem string str plain raw prod production dev staging old new confirmation")

	// nameHints are three letters from each of the words above, so that most words need no closer look.
	nameHints = func() (set [26 * 26 * 26]bool) {
		for hint := range strings.FieldsSeq("pas psw pwd sen sec key tok aut bea cre coo ses sid sig sal pat psk jwt otp hma dsn app enc gin") {
			set[trigram(hint)] = true
		}
		return set
	}()
)

// trigram numbers the three letters that text starts with, in any case.
func trigram(text string) int {
	n := 0
	for _, c := range []byte(text[:3]) {
		if !isLower(c | 0x20) {
			return 0
		}
		n = n*26 + int(c|0x20-'a')
	}
	return n
}

func mayNameSecret(word string) bool {
	for i := range len(word) - 2 {
		if nameHints[trigram(word[i:])] {
			return true
		}
	}
	return len(word) >= 2 && strings.EqualFold(word[len(word)-2:], "pw")
}

// readName judges a word such as "DB_PASSWORD", "apiKey" or "--auth-token".
func readName(word string) name {
	if len(word) > 100 || !mayNameSecret(word) {
		return name{}
	}
	parts := splitName(word)
	if slices.ContainsFunc(parts, func(part string) bool { return publicWords[part] }) {
		return name{}
	}
	for len(parts) > 1 && (neutralWords[parts[len(parts)-1]] || isDigit(parts[len(parts)-1][0])) {
		parts = parts[:len(parts)-1]
	}
	last, owner := strings.TrimRight(parts[len(parts)-1], digits), ""
	if len(parts) > 1 {
		owner = parts[len(parts)-2]
	}
	endsIn := func(endings []string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(last, ending) })
	}
	isVariable := owner != "" && word == strings.ToUpper(word)
	isFlag := strings.HasPrefix(word, "--")
	switch {
	case word == "PWD" || word == "OLDPWD":
		return name{suggestive, unsure} // a folder, or ODBC's password
	case endsIn(passwordEndings), (last == "pass" || last == "pw") && (passOwners[owner] || word == last || isFlag):
		return name{explicit, password}
	case (last == "pass" || last == "pw") && isVariable:
		return name{explicit, unsure}
	case endsIn(keyEndings), last == "key" && keyOwners[owner]:
		return name{explicit, apiKey}
	case endsIn(tokenEndings), last == "token" && (tokenOwners[owner] || owner == "" && isFlag):
		return name{explicit, accessToken}
	case last == "token" && (owner == "" || isVariable && !cursorOwners[owner]):
		return name{suggestive, accessToken}
	case strings.HasSuffix(last, "token") || strings.HasSuffix(last, "key") || slices.ContainsFunc(parts, func(part string) bool { return suggestiveWords[part] }):
		return name{suggestive, unsure}
	}
	return name{}
}

// splitName returns the words of a name in snake, kebab or camel case, in lower case.
func splitName(word string) []string {
	var parts []string
	lower := strings.ToLower(word)
	for from, to := range runs(word, alnumByte, 1) {
		for i := from + 1; i < to; i++ {
			if isUpper(word[i]) && (!isUpper(word[i-1]) || (i+1 < to && isLower(word[i+1]))) {
				parts, from = append(parts, lower[from:i]), i
			}
		}
		parts = append(parts, lower[from:to])
	}
	return parts
}
