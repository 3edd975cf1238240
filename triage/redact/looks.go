package redact

import (
	"strings"

	"github.com/docket/docket/triage/lazy"
)

var (
	// placeholder is a whole value that stands in for a secret.
	placeholder = lazy.Regexp(`(?i)^(?:\[REDACTED|\$[{(]|[#@]?\{\{|#\{|<[^>]*>|(?-i:<[a-z_-]*$)|\[\[|\*\*\*|` +
		`(?:\$(?:env:)?[a-z_]+\d?|%\w+%|%[sv]|%\(\w+\)s|\{[\w.]*\}|:[a-z_]+|[x*.…•#?_-]+|your[_ -][a-z_ -]+|(?:my)?pass(?:word|wd)?|secret|token|redacted|hidden|removed)[,;.)]*$)`)
	// sample marks a value that was made up, cut short, or published by its provider.
	sample = lazy.Regexp(`(?i)redacted|example|sample|dummy|placeholder|your[_ -]|changeme|fake[_-]|xxxxx|000000000|aaaaaaaaaaaaaaa|\*\*\*|\.\.\.|…|<[\w -]+>|\$\{|\{\{|` +
		`123456|abcdefg|abc123|deadbeef|^Eby8vdM02xNO|^C2y6yDjf5/R|16C7e42F292c|4eC39HqLyjWD|mF_9\.B5f-4`)
	// stockPassword holds a word that marks the passwords of tutorials and test setups.
	stockPassword = lazy.Regexp(`(?i)p[a@4][s$5]{2}w?[o0]?r?d|^(?:my|your|some|super|top|db)?[_-]?(?:pass|s[e3]cr[e3]t|admin|root|test|demo|guest|user|dev|foo|qwerty|postgres|mysql|minio|redis|change)|^[a-z]+\d{1,3}$|^abcd|1234$|1q2w3e`)
	// otherFormat is a hash, an encrypted value, an algorithm, a reference, a date or a rule.
	otherFormat = lazy.Regexp(`(?i)^(?:\d{4}-\d\d-|v?\d+\.\d+\.\d|/?\^[(\[\\]|\[|[\w.]+@[0-9a-f]{6,8}$|[a-z\d]+\([a-z\d]{1,4}\)?$|\w+\|(?:min|max|string)|\$\w{1,9}\$|\{\w+\}|ENC[(\[]|\*[0-9A-F]{40}|pbkdf2|argon2|scram-|md5|sha-?\d|arn:|vault:|op://|0x)`)
	// identifier is made of words: "db_pass2", "postgres-credentials-v2", "RenderPass2".
	identifier = lazy.Regexp(`^(?:[a-z][a-z\d]{0,11}(?:[_.-]+[a-z\d]{1,12})+|[A-Z]+\d*(?:_[A-Z\d]{1,12})+|[A-Za-z][a-z]+(?:[A-Z][a-z]{2,})+\d*)$`)
	// expression is code: a call, an index, a type or a member.
	expression = lazy.Regexp(`^[&*!(\[{@]*(?:[A-Za-z_][A-Za-z_]*(?:64|32|256|\d)?(?:\??\.|::|->))*[A-Za-z_]+(?:64|32|256)?(?:!?[(\[<](?:$|.*[)\]>,])|(?:\??\.|::|->)[A-Za-z_]\w*[,;)\]}!]*$)`)
	location   = lazy.Regexp(`^(?:~?/[\w.@-]+/|~/|\.\.?/|[A-Za-z]:[\\/]|[a-z+]+://|file:|classpath:)|\.(?:pem|key|json|txt|ya?ml|p12|jks)$`)

	// keywords follow a secret's name in code, in prose and in logs, and are not its value.
	keywords = wordSet(`null nil none true false undefined yes no not ok on off empty unset set required optional string str
		text bytes int bool boolean any object char self this new await function func lambda async return var let const
		failed passed skipped error invalid incorrect wrong missing expired denied unknown default enabled disabled
		flag flags option options argument parameter switch value field prompt and or to is was in for with the a an as
		if of from that which when but so does it can should will has must bearer basic include omit same-origin write read`)
)

// isPlaceholder reports whether a value is so plainly no secret that masking it would only hide evidence.
func isPlaceholder(value string) bool {
	name, isVariable := strings.CutPrefix(value, "$")
	if isVariable && skip(name, 0, alnumByte) == len(name) && isMixedCase(name) && isGenerated(name) {
		return false // a password that starts with a dollar sign
	}
	return placeholder().MatchString(head(value, 64))
}

func isSample(value string) bool { return sample().MatchString(head(value, 256)) }

func isKeyword(value string) bool {
	return len(value) < 16 && keywords[strings.ToLower(strings.Trim(value, ".,;:!?()[]{}&*"))]
}

// isWords reports whether a value is only letters, or is an identifier, and is not random.
func isWords(value string) bool {
	value = strings.TrimRight(value, ".,;:)")
	onlyLetters := strings.IndexFunc(value, func(r rune) bool { return r < 0x80 && !strings.ContainsRune(letters+"_- ", r) }) < 0
	return (onlyLetters && !isGenerated(value)) || (len(value) < 24 || !isGenerated(value)) && identifier().MatchString(head(value, 64))
}

// isRealPassword reports whether a value that is given as a password could be one in use.
func isRealPassword(value string) bool {
	start := head(value, 64)
	isOneKind := strings.Trim(value, letters[:26]) == "" || !strings.ContainsAny(value, letters)
	return len(value) >= 8 && !isOneKind && !strings.Contains(value, " ") && !isWords(value) && !isSample(value) &&
		!otherFormat().MatchString(start) && (isRandom(value) || !stockPassword().MatchString(start))
}

// isRealKey reports whether a value that is given as a key or a token could be one in use.
func isRealKey(value string) bool {
	start := head(value, 64)
	isPublic := strings.HasPrefix(value, "pk_") || strings.Contains(start, "k_test_") || strings.HasPrefix(value, "phc_")
	isJWT := strings.HasPrefix(value, "eyJ") // findTokens judges those
	looksRandom := hasGeneratedPart(value) || (strings.ContainsAny(value, "!@#%^&*+") && isGenerated(value))
	return len(value) >= 16 && !isPublic && !isJWT && !strings.Contains(value, " ") && !isSample(value) &&
		!otherFormat().MatchString(start) && looksRandom
}
