package extract

import (
	"slices"
	"strings"
	"unicode"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/markdown"
)

// OwnWords returns text less what its writer did not say: HTML comments, the
// templates' own text, quoted replies, and a mail's signature and history.
func OwnWords(text string, pack *specpack.Pack) string {
	var b strings.Builder
	for _, l := range commentLines(text, stockOf(pack)) {
		if l.role != quoted && !l.stock && l.text != noResponse {
			b.WriteString(l.text)
			b.WriteByte('\n')
		}
	}
	return strings.TrimSpace(b.String())
}

// maxSignature is the most lines that a signature is taken to have.
const maxSignature = 10

// commentLines returns a comment's visible lines, less what a mail program
// adds. Quoted lines stay, because people answer between them.
func commentLines(comment string, stock stockLines) (kept []line) {
	lines := visibleLines(markdown.Newest(comment), stock)
	for i := 0; i < len(lines); i++ {
		if lines[i].role != prose {
			kept = append(kept, lines[i])
			continue
		}
		if n := max(attribution(lines[i:]), signature(lines[i:])); n > 0 {
			i += n - 1
			continue
		}
		kept = append(kept, lines[i])
	}
	return kept
}

// attribution returns how many lines "On Monday, Ann wrote:" takes at the start of lines.
func attribution(lines []line) int {
	if !hasPrefix(lines[0].text, "On ", "Am ", "Le ", "El ", "Em ") || !strings.ContainsFunc(lines[0].text, isDigit) {
		return 0
	}
	for n, l := range lines[:min(3, len(lines))] {
		if strings.HasSuffix(l.text, ":") && containsAny(l.text, "wrote:", "schrieb", "écrit", "escribió", "escreveu") {
			return n + 1
		}
	}
	return 0
}

// signature returns how many lines a signature takes at the start of lines.
func signature(lines []line) int {
	const longestSignOff = 80
	text := lines[0].text
	if len(text) > longestSignOff || text != "--" && !book.Says(text).Has(signsOff) {
		return 0
	}
	rest := lines[1:min(maxSignature+2, len(lines))]
	for i := range rest {
		if rest[i].role == quoted || attribution(rest[i:]) > 0 {
			rest = rest[:i]
			break
		}
	}
	signed := trimBlank(rest)
	if len(rest) > maxSignature || slices.ContainsFunc(signed, func(l line) bool { return l.role == fence }) ||
		len(signed) > 0 && !looksLikeName(signed[0].text) {
		return 1
	}
	return 1 + len(rest)
}

func looksLikeName(text string) bool {
	first, _, _ := strings.Cut(text, ",")
	words := strings.Fields(first)
	return len(words) <= 4 && !strings.ContainsAny(first, "0123456789:") &&
		(len(words) == 1 || !slices.ContainsFunc(words, func(w string) bool { return startsWith(w, unicode.IsLower) }))
}
