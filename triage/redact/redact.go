// Package redact removes secrets from text before docket sends or logs it.
//
// It has two tiers. Whatever may be a secret, by its place or because it looks
// random, is masked: a needless mask costs little. Only what surely is a secret
// is reported, since a report becomes a public warning.
//
// The built-in rules take time in proportion to the text. Each reads a bounded
// distance from the word that it is at, or else never reads that text again.
package redact

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/thread"
)

// Mask stands where a secret was.
const Mask = "[REDACTED]"

// rulesVersion must rise whenever the built-in rules come to mask more, so that
// shared caches are cleaned. A test holds it to the examples.
const rulesVersion = 3

// The kinds of secret that more than one rule reports.
const (
	unsure      = "" // masked, and not reported
	password    = "a password"
	apiKey      = "an API key"
	accessToken = "an access token"
	privateKey  = "a private key"
)

// Redactor applies the built-in rules and a pack's patterns.
type Redactor struct {
	Extra []specpack.Pattern

	done <-chan struct{}
}

// span is a secret's place in a text.
type span struct {
	from, to int
	kind     string
}

// WithContext returns a Redactor that withholds each text whole once ctx has
// ended, so that a pack's slow pattern cannot delay an interrupt.
func (r Redactor) WithContext(ctx context.Context) Redactor {
	r.done = ctx.Done()
	return r
}

// Fingerprint changes when the rules or the patterns do.
func (r Redactor) Fingerprint() string {
	return fmt.Sprintf("%d-%.12x", rulesVersion, sha256.Sum256(fmt.Appendf(nil, "%q", r.Extra)))
}

// Text returns text with its secrets masked.
func (r Redactor) Text(text string) string {
	clean, _ := r.Scan(text)
	return clean
}

// Scan masks all that may be a secret in text, and names the kinds that it is
// sure of: "a GitHub token".
func (r Redactor) Scan(text string) (clean string, kinds []string) {
	extra, checked := r.findExtra(text)
	if !checked {
		return Mask, nil
	}
	spans := append(findBuiltin(text), extra...)
	if len(spans) == 0 {
		return text, nil
	}
	// Where spans overlap, the kind is that of the rule that ran first.
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	var b strings.Builder
	done := 0
	for len(spans) > 0 {
		s := spans[0]
		for spans = spans[1:]; len(spans) > 0 && spans[0].from < s.to; spans = spans[1:] {
			s.to, s.kind = max(s.to, spans[0].to), cmp.Or(s.kind, spans[0].kind)
		}
		b.WriteString(text[done:s.from])
		b.WriteString(Mask)
		// Its line breaks stay, so that the lines below keep their numbers.
		b.WriteString(strings.Repeat("\n", strings.Count(text[s.from:s.to], "\n")))
		done = s.to
		if s.kind != unsure && !slices.Contains(kinds, s.kind) {
			kinds = append(kinds, s.kind)
		}
	}
	b.WriteString(text[done:])
	return b.String(), kinds
}

// Leaks reports whether the built-in rules are sure of a secret in text.
func Leaks(text string) bool {
	return slices.ContainsFunc(findBuiltin(text), func(s span) bool { return s.kind != unsure })
}

// findBuiltin applies the rules to text with its escapes decoded.
func findBuiltin(text string) []span {
	plain, offsets := decode(text)
	spans := slices.Concat(findPrivateKeys(plain), findTokens(plain), findInAddresses(plain), findNamed(plain), findRandom(plain))
	if offsets == nil {
		return spans
	}
	for i, s := range spans {
		spans[i].from, spans[i].to = offsets[s.from], offsets[s.to]
	}
	// What looked like an escape may have been part of a password.
	for _, s := range append(findInAddresses(text), findNamed(text)...) {
		spans = append(spans, span{s.from, s.to, unsure})
	}
	return spans
}

// findExtra applies the pack's patterns, and reports whether it could finish.
func (r Redactor) findExtra(text string) (spans []span, checked bool) {
	for _, pattern := range r.Extra {
		select {
		case <-r.done:
			return nil, false
		default:
		}
		matches, err := pattern.FindAll(text)
		if err != nil {
			return nil, false
		}
		for _, m := range matches {
			if m[0] < m[1] {
				spans = append(spans, span{m[0], m[1], kindOfMatch(text[m[0]:m[1]])})
			}
		}
	}
	return spans, true
}

// kindOfMatch trusts a pack about its own kinds of secret. A pattern as loose
// as `password=\S+` matches code too, so there the built-in rules decide.
func kindOfMatch(match string) string {
	first := match[:skip(match, 0, nameByte)]
	isAssignment := len(first) < len(match) && readName(first).kind != unsure
	if isAssignment || isSample(match) {
		return unsure
	}
	return "a secret"
}

// Thread returns a masked copy of t, and the kinds of secret that surely leaked
// in the report and in the comments that whose picks.
func (r Redactor) Thread(t thread.Thread, whose func(thread.Comment) bool) (thread.Thread, []string) {
	var leaked []string
	report := func(text string) string {
		clean, kinds := r.Scan(text)
		leaked = append(leaked, kinds...)
		return clean
	}
	t.Issue = t.Issue.MapText(report)
	t.Events, t.Pulls = thread.MapTexts(t.Events, r.Text), thread.MapTexts(t.Pulls, r.Text)
	t.Comments = slices.Clone(t.Comments)
	for i, c := range t.Comments {
		if whose(c) {
			t.Comments[i] = c.MapText(report)
		} else {
			t.Comments[i] = c.MapText(r.Text)
		}
	}
	slices.Sort(leaked)
	return t, slices.Compact(leaked)
}
