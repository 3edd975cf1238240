package redact

import (
	"encoding/base64"
	"strings"
	"sync"

	"github.com/docket/docket/triage/lazy"
)

// form is a provider's token: one of the prefixes, then a random body.
type form struct {
	kind     string
	shortest int // of the body
	prefixes string
	body     *byteSet
}

const (
	gitHubToken = "a GitHub token"
	awsKey      = "an AWS access key"
)

var forms = []form{
	{unsure, 16, "sk_test_ rk_test_ key-", alnumByte},
	{unsure, 32, "SK", alnumByte},
	{gitHubToken, 30, "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", segmentByte},
	{"a GitLab token", 20, "glpat- gldt- glrt- glptt- glcbt- gloas- glsoat- glagent- GR1348941", nameByte},
	{awsKey, 16, "AKIA ASIA", setOf(letters[26:] + digits)},
	{"a Google API key", 35, "AIza", segmentByte},
	{"a Slack token", 20, "xoxb- xoxp- xoxa- xoxc- xoxe- xoxr- xoxs- xapp-", segmentByte},
	{apiKey, 20, "sk- sk_live_ rk_live_ whsec_ gsk_ xai- pplx- nvapi- r8_ tvly- csk- pcsk_ lsv2_ GOCSPX- xkeysib- PMAK- NRAK-", segmentByte},
	{apiKey, 28, "sk_ lin_api_ phx_ sb_secret_ sq0csp- shpss_ tskey- rubygems_ CLOJARS_ AKCp ntn_ secret_", segmentByte},
	{apiKey, 60, "SG.", nameByte},
	{accessToken, 30, "npm_ hf_ api_org_ dop_v1_ doo_v1_ dor_v1_ shpat_ shpca_ shppa_ dapi sbp_ figd_ nfp_ pul- bkua_ CCIPAT_", segmentByte},
	{accessToken, 20, "dckr_pat_ dckr_oat_ sq0atp- sqp_ squ_ sqa_ glsa_ hvs. hvb. pscale_tkn_ pscale_pw_ CFPAT- pat-na1- pat-eu1-", segmentByte},
	{accessToken, 40, "pypi-Ag ya29. dp.pt. dp.st. ATATT3 ATCTT3 sntrys_ sntryu_ glc_ fm2_ fo1_ EAACEdEose0cBA", tokenByte},
	{accessToken, 40, "eyJ", nameByte},
	{privateKey, 50, "AGE-SECRET-KEY-1 xprv", alnumByte},
}

type prefix struct {
	text string
	*form
}

// prefixes holds the forms by their first byte.
var prefixes = sync.OnceValue(func() *[256][]prefix {
	var byFirst [256][]prefix
	for i, f := range forms {
		for text := range strings.FieldsSeq(f.prefixes) {
			byFirst[text[0]] = append(byFirst[text[0]], prefix{text, &forms[i]})
		}
	}
	return &byFirst
})

// findTokens finds the secrets that their own form gives away.
func findTokens(text string) []span {
	const shortest = 20
	var spans []span
	byFirst := prefixes()
	for from, to := range runs(text, tokenByte, shortest) {
		for i := from; i <= to-shortest; i++ {
			for _, p := range byFirst[text[i]] {
				if text[i+1] != p.text[1] || !strings.HasPrefix(text[i:to], p.text) {
					continue
				}
				if s, ok := p.read(text, i); ok {
					spans, i = append(spans, s), s.to-1
					break
				}
			}
		}
	}
	return spans
}

// read judges the text at a position that starts with the prefix.
func (p prefix) read(text string, at int) (span, bool) {
	start := at + len(p.text)
	sample := head(text[start:], 96)
	sample = sample[:skip(sample, 0, p.body)]
	if len(sample) < p.shortest {
		return span{}, false
	}
	// Prefixes also end ordinary words, as in "task-" before a UUID, and turn up in base64.
	insideWord := at > 0 && alnumByte[text[at-1]]
	if insideWord && (!isMixedCase(sample) || !strings.ContainsAny(p.text, "_-")) {
		return span{}, false
	}
	// These prefixes start nothing else, so a body of any look is masked.
	unmistakable := p.kind == gitHubToken || (p.kind == awsKey && len(sample) == p.shortest)
	isRandomBody := hasGeneratedPart(sample) || (len(p.text) >= 5 && !identifier().MatchString(sample) && isGenerated(sample))
	if !unmistakable && !isRandomBody {
		return span{}, false
	}
	token := strings.TrimRight(text[at:skip(text, start, p.body)], ".")
	s := span{at, at + len(token), p.kind}
	// A signed link carries a key's id, or a token for one file, by design.
	inSignedLink := signedLink().MatchString(before(text, at, 16))
	byChance := insideWord && (p.text == "sk-" || len(token) > 200) // inside other random text
	isPublicJWT := p.text == "eyJ" && !isPrivateJWT(token)
	if !isRandomBody || isSample(token) || inSignedLink || byChance || isPublicJWT {
		s.kind = unsure
	}
	return s, true
}

var signedLink = lazy.Regexp(`(?i)(?:-credential|accesskeyid|[?&]jwt)=$`)

// hasGeneratedPart is isGenerated, but not for a name made of many short parts, or a UUID.
func hasGeneratedPart(body string) bool {
	for range runs(body, alnumByte, 13) {
		return isGenerated(body)
	}
	return isMixedCase(body) && oddness(body) >= 0.6
}

// isPrivateJWT reports whether token is a whole signed JWT, and neither the
// usual sample nor a key that is meant for browsers.
func isPrivateJWT(token string) bool {
	parts := strings.SplitN(token, ".", 4)
	if len(parts) < 3 || len(parts[2]) < 16 {
		return false
	}
	claims, _ := base64.RawURLEncoding.DecodeString(parts[1]) // as far as it can be read
	return !strings.Contains(string(claims), `"1234567890"`) && !strings.Contains(string(claims), `"anon"`)
}

var (
	keyBegins = lazy.Regexp(`-{4,5} ?BEGIN [A-Z0-9 ]{0,24}$`)
	keyEnds   = lazy.Regexp(`-END [A-Z0-9 ]{0,24}$`)
	// keyLines is the body of a key that was cut off, perhaps in a quotation.
	keyLines    = lazy.Regexp(`^(?:[\s>]+(?:[\w+/=]{16,}|(?:Proc-Type|DEK-Info|Version|Comment): .*))*`)
	keyLineByte = setOf(letters + digits + "+/")
	dashByte    = setOf("-")
)

func hasKeyLine(body string) bool {
	for from, to := range runs(body, keyLineByte, 16) {
		if to-from >= 40 || isGenerated(body[from:to]) {
			return true
		}
	}
	return false
}

// findPrivateKeys finds keys in PEM and PGP armour.
func findPrivateKeys(text string) []span {
	const label, longest = "PRIVATE KEY", 16 << 10
	labelEnd := func(at int) int {
		at += len(label)
		if strings.HasPrefix(text[at:], " BLOCK") {
			at += len(" BLOCK")
		}
		return skip(text, at, dashByte)
	}
	var spans []span
	for at := strings.Index(text, label); at >= 0 && at < len(text); {
		start, next := labelEnd(at), len(text)
		i := strings.Index(text[start:], label)
		if i >= 0 {
			next = start + i
		}
		begin := keyBegins().FindString(before(text, at, 40))
		if begin != "" {
			s := span{from: at - len(begin)}
			if next < len(text) && next-start < longest && keyEnds().MatchString(before(text, next, 40)) {
				s.to = labelEnd(next)
			} else {
				s.to = start + len(keyLines().FindString(text[start:next]))
			}
			body := text[start:s.to]
			if len(body) > 160 || (len(body) >= 40 && !isSample(body)) {
				s.kind = privateKey
			}
			if hasKeyLine(body) { // or it is only talk about keys
				spans = append(spans, s)
			}
		}
		at = next
	}
	return spans
}
