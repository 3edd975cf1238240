package redact

import (
	"strings"

	"github.com/docket/docket/triage/lazy"
)

// followers lists, for each letter, those that often come next in English and in code.
var followers = [26]string{
	"bcdfgiklmnprstuvwxy", "aeijlorsuy", "acehiklortuy", "abdeilorsuy", "abcdefgilmnpqrstvwxy", "aefilorstuy",
	"aeghilnorsu", "aeimortu", "abcdefgklmnoprstvxz", "aeosu", "aeis", "adefilostuy", "abdeilmopsu",
	"acdefgiklnopstuvy", "abcdfgijklmnoprstuvwx", "adehiloprstuy", "lu", "acdegiklmnoprstuvy", "acehiklmopqstuwy",
	"acehilmoprstuwy", "abcdefgilmnprstx", "aeio", "aehinors", "aceimpt", "elmnopst", "aeio",
}

// oddness is the share of neighbouring characters that would not follow each
// other in a word or an identifier. That is about 0.8 for random text, and
// under 0.3 for most names. It is 0 for text that is too short to tell.
func oddness(text string) float64 {
	odd, pairs := 0.0, 0.0
	mixed := isMixedCase(text)
	for i := 1; i < len(text); i++ {
		a, b := text[i-1], text[i]
		if joinerByte[a] || joinerByte[b] || (isDigit(a) && isDigit(b)) {
			continue
		}
		pairs++
		inOneWord := (isUpper(a) && isUpper(b)) || ((isUpper(a) || isLower(a)) && isLower(b))
		if !inOneWord || strings.IndexByte(followers[a|0x20-'a'], b|0x20) < 0 {
			odd++
		} else if mixed && isUpper(b) {
			odd += 0.7 // capitals seldom stand together in camel case
		}
	}
	if pairs < 5 {
		return 0
	}
	return odd / pairs
}

// joinerByte joins words. Text in other scripts counts too, since nothing here can judge it.
var joinerByte = func() *byteSet {
	set := setOf("_-./ ")
	for c := 0x80; c < len(set); c++ {
		set[c] = true
	}
	return set
}()

// isGenerated reports whether text, or a long part of it, was made by a
// machine and not of words. It is for text whose place already suggests a secret.
func isGenerated(text string) bool {
	const likely = 0.42
	for from, to := range runs(text, alnumByte, 16) {
		if oddness(text[from:to]) >= likely {
			return true
		}
	}
	return oddness(text) >= likely
}

// isMixedCase tells base64 and its kin from hashes, UUIDs and constants.
func isMixedCase(text string) bool {
	upper, lower := 0, 0
	for _, c := range []byte(text) {
		if isUpper(c) {
			upper++
		} else if isLower(c) {
			lower++
		}
	}
	return min(upper, lower)*7 > upper+lower
}

// isRandom is isGenerated for text with nothing else against it. The shorter it
// is, the odder it must be, since short names such as "glTexImage2D" are odd too.
func isRandom(text string) bool {
	n := len(text)
	switch {
	case n < 14 || !isMixedCase(text):
		return false
	case n < 20:
		return oddness(text) >= 0.66
	case n < 32:
		return oddness(text) >= 0.54
	}
	return oddness(text) >= 0.48
}

var (
	// publicLead and publicStart mark random text that is evidence: checksums, public keys and
	// mangled symbols. "compressed:" starts a state marker, which a redacted mirror must keep.
	publicLead  = lazy.Regexp(`(?i)(?:\bh1:|sha-?\d+[:= ]+|(?:checksum|digest|hash|etag|fingerprint|integrity)\W{1,4}|\bssh-\w+ |nistp\d+ |compressed:|::|[?@$])$`)
	publicStart = lazy.Regexp(`^(?:sha\d+-|0x[0-9A-Fa-f]{6}|\+?_?_[ZR]|Z[NT]\d|cf-)`)
	// secretLead is prose about a secret: "my API key is", "the token".
	secretLead = lazy.Regexp(`(?i)(?:\b|_)(?:api_?key|key|token|secret|password|credential|pat)s?\b[\w :=<('"` + "`" + `]{0,24}$`)
	hashLead   = lazy.Regexp(`(?i)(?:\b|_)(?:commit|sha\d*|hash|rev|revision|id|in|at|on|since|by|from|public|gpg|pgp|cache|fingerprint|rsa|tx|txid|block)(?:\b|_)`)
	// serviceAddress is the start of a URL whose path may hold its key.
	serviceAddress = lazy.Regexp(`(?i)hook|[/.]api[/.]|/v\d/|rpc|token|secret|invite|reset`)
)

// findRandom finds text that is masked for its looks alone. Hashes and UUIDs
// are evidence, and stay unless the words before them speak of a secret.
func findRandom(text string) []span {
	var spans []span
	for from, to := range runs(text, base64Byte, 14) {
		if text[from] == '-' {
			from += len("-p") // a flag with its value attached
		}
		run := text[from:to]
		if !isGenerated(run) {
			continue
		}
		lead := before(text, from, 200)
		field := lead[skipBack(lead, len(lead), fieldByte):]
		inURL := strings.Contains(field+head(run, 2), "://")
		inQuery := inURL && strings.HasSuffix(field, "=") && !strings.Contains(field, "#") && len(run) <= 128
		lead = before(lead, len(lead), 48)
		switch {
		case inURL && !inQuery:
			spans = append(spans, findInPath(text, from-len(field), from, to)...)
		case publicLead().MatchString(before(lead, len(lead), 16)) || publicStart().MatchString(head(run, 8)):
		case isRandomRun(run) || (!inURL && len(run) >= 20 && !strings.Contains(run, "/") && speaksOfSecret(lead)):
			spans = append(spans, span{from, skip(text, to, paddingByte), unsure})
		default:
			for start, end := range runs(run, alnumByte, 24) {
				if isRandom(run[start:end]) {
					spans = append(spans, span{from + start, from + end, unsure})
				}
			}
		}
	}
	return spans
}

var (
	paddingByte = setOf("=")
	segmentByte = setOf(letters + digits + "_-")
)

// isRandomRun is isRandom, but not for a path or a name with many short parts.
func isRandomRun(run string) bool {
	for range runs(run, alnumByte, 14) {
		return isRandom(run)
	}
	return len(run) >= 32 && isRandom(run) && oddness(run) >= 0.66
}

func speaksOfSecret(lead string) bool {
	at := secretLead().FindStringIndex(lead)
	return at != nil && !hashLead().MatchString(lead[max(0, at[0]-8):])
}

// findInPath looks at text[from:to], in the path of a URL. Most random text there names a
// shared document or a reproduction, so it is masked only in the address of a service.
func findInPath(text string, url, from, to int) []span {
	var spans []span
	for start, end := range runs(text[from:to], segmentByte, 20) {
		start, end = from+start, from+end
		address := before(text, start, min(start-url, 200))
		isKey := isRandom(text[start:end]) || (end-start == 32 && oddness(text[start:end]) > 0.5) || strings.Contains(address, "hook")
		isLink := strings.Contains(address, "github") || strings.Contains(address, "#")
		if isKey && !isLink && isGenerated(text[start:end]) && serviceAddress().MatchString(address) {
			spans = append(spans, span{start, end, unsure})
		}
	}
	return spans
}
