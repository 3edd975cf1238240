package redact

import (
	"cmp"
	"encoding/base64"
	"strings"
)

// value is what follows a name. Its text is cut off at longestValue.
type value struct {
	text   string
	from   int
	quoted bool
}

func readValue(text string, start int) value {
	rest := head(text[start:], longestValue)
	if len(rest) > 1 && strings.IndexByte("bru@", rest[0]) >= 0 && strings.IndexByte(`"'`, rest[1]) >= 0 {
		return readValue(text, start+1) // b"bytes"
	}
	if strings.HasPrefix(rest, `"""`) || strings.HasPrefix(rest, "'''") {
		rest, start = rest[2:], start+2
	}
	if rest != "" && strings.IndexByte(quotes, rest[0]) >= 0 {
		end := closingQuote(rest)
		if end > 0 {
			return value{rest[1:end], start + 1, true}
		}
		rest, start = rest[1:], start+1
	}
	end := skip(rest, 0, bareByte)
	for end > 0 && end+1 < len(rest) && rest[end] == '"' && alnumByte[rest[end-1]] && alnumByte[rest[end+1]] {
		end = skip(rest, end+1, bareByte)
	}
	rest = rest[:end]
	if strings.ContainsAny(rest, "&;,<]") {
		at := nextSetting().FindStringIndex(rest)
		if at != nil {
			rest = rest[:at[0]]
		}
	}
	return value{strings.TrimRight(rest, "'"), start, false}
}

// closingQuote returns where the string that text starts with ends on its line,
// or 0. A quote that a letter follows was escaped, and is part of the string.
func closingQuote(text string) int {
	for i := 1; i < len(text) && text[i] != '\n'; i++ {
		if text[i] == text[0] && (i+1 == len(text) || !alnumByte[text[i+1]]) {
			return i
		}
	}
	return 0
}

// span covers the whole value, however long, without the punctuation after it.
func (v value) span(text string) span {
	end := v.from + len(v.text)
	switch {
	case len(v.text) >= longestValue-1:
		end = skip(text, end, bareByte)
	case !v.quoted:
		end = v.from + max(1, len(strings.TrimRight(v.text, ",;)")))
	}
	return span{v.from, end, unsure}
}

// mayBeSecret reports whether the value should be masked.
func (v value) mayBeSecret(n name, how link, text string) bool {
	bare := strings.TrimRight(v.text, ",;.)]}")
	mayBeCode := how != exported && !isRandom(v.text) || strings.ContainsAny(v.text, `_'`) || strings.HasSuffix(v.text, "(")
	isCode := !v.quoted && mayBeCode && expression().MatchString(head(v.text, 64))
	isLocation := location().MatchString(head(v.text, 64)) && !isRandomRun(v.text) || strings.Contains(v.text, "://")
	switch {
	case len(bare) < 3 || isCode || isLocation || strings.HasPrefix(v.text, "-----"):
		return false
	case n.strength == suggestive || (how == adjacent && n.kind != password):
		isOneWord := skip(bare, 0, tokenByte) == len(bare) || (how != adjacent && !strings.ContainsAny(bare, ` \(<[@`) && strings.Count(bare, ":") < 2)
		isLongEnough := len(bare) >= 16 || (len(bare) >= 8 && how != adjacent && skip(bare, 0, alnumByte) == len(bare) && bare != strings.ToUpper(bare))
		return isOneWord && isLongEnough && isGenerated(bare) && (how != adjacent || hasGeneratedPart(bare))
	case how == adjacent:
		isUnusual := strings.ContainsAny(bare[1:], digits+"!@#$%^") || (bare[1:] != strings.ToLower(bare[1:]) && bare != strings.ToUpper(bare))
		return len(bare) >= 6 && isUnusual && !strings.Contains(bare, " ") && !identifier().MatchString(bare)
	case v.quoted:
		return strings.Count(v.text, " ") < 2 || !isWords(v.text) || n.kind == password && !strings.Contains(strings.ToLower(v.text), "password")
	case how == labelled && isWords(v.text):
		// Code goes on after a name, and prose after a word.
		return bare == v.text && lineEnd().MatchString(head(text[v.from+len(v.text):], 16))
	}
	return strings.ContainsAny(bare, letters+digits) && !strings.HasSuffix(bare, ":")
}

// isReal reports whether the value is surely a secret of that kind.
func (v value) isReal(kind string, how link) bool {
	bare := v.text
	if !v.quoted {
		bare = strings.TrimRight(bare, ",;.)]}")
	}
	if login, err := base64.StdEncoding.DecodeString(bare); err == nil && !strings.HasPrefix(bare, "eyJ") && !strings.ContainsFunc(string(login), isUnprintable) {
		// Basic authentication, and Kubernetes secrets, only encode their text.
		user, secret, _ := strings.Cut(string(login), ":")
		bare = cmp.Or(secret, user)
		return isRealPassword(bare)
	}
	if kind != password {
		return isRealKey(bare)
	}
	// Without quotes, "password: hash2" may be code.
	return isRealPassword(bare) && (v.quoted || how == assigned || how == exported || isGenerated(bare) || strings.ContainsAny(bare, "!@#%^"))
}

func isUnprintable(r rune) bool { return r > '~' || (r < ' ' && r != '\n') }
