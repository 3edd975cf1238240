package extract

import (
	"slices"
	"strings"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/phrase"
	"github.com/docket/docket/triage/snip"
)

const longestMessage = 400 // bytes

// findError prefers a line that announces an error, then a message quoted in
// a sentence, then a pasted line that sounds like one.
func findError(t *text) (card.Field, bool) {
	for i, l := range t.lines {
		if l.role != pasted || l.shape != failure {
			continue
		}
		if strings.HasSuffix(l.text, ":") && i+1 < len(t.lines) && t.lines[i+1].role == pasted && t.lines[i+1].shape == plain {
			return t.excerpt(t.lines[i : i+2])
		}
		found := t.span(l.start, l.end())
		found.Value = snip.Shorten(strings.TrimPrefix(unspan(found.Value), "E "), longestMessage)
		return found, true
	}
	for _, s := range t.prose() {
		if found, ok := t.quotedError(s); ok {
			return found, true
		}
	}
	for _, b := range t.pastes() {
		for _, l := range b.lines {
			if (l.shape == logged || l.shape == plain && !b.isProgram() && !hasPrefix(l.from(0).text, "-- ", "# ", "http")) && (soundsLikeError(l.text) || isDiagnostic(l.text)) {
				return t.span(l.start, l.end()), true
			}
			// Examples often carry the message in a comment.
			if at := max(strings.Index(l.text, "// "), strings.Index(l.text, "# ")); at >= 0 && isFailure(strings.TrimLeft(l.text[at:], "/# ")) {
				return t.span(l.end()-len(strings.TrimLeft(l.text[at:], "/# ")), l.end()), true
			}
		}
	}
	for _, s := range t.prose() {
		if !s.cues.Has(expects) && slices.ContainsFunc(s.Words, func(w phrase.Word) bool {
			return isExceptionName(t.source[w.Start:w.End]) && s.cues.Has(fails|quotesError) || faults.Has(w.Text)
		}) {
			return t.span(s.Start, s.End), true
		}
	}
	return t.denial(noError)
}

// unspan takes the backticks off a value that is one code span.
func unspan(value string) string {
	if strings.HasPrefix(value, "`") && strings.HasSuffix(value, "`") {
		return strings.Trim(value, "`")
	}
	return value
}

func soundsLikeError(text string) bool {
	return book.Says(snip.Words(text, shapeWindow)).Has(errorText)
}

// quotedError finds the message in `it fails with "no such file"` or "I get the error: no such file".
func (t *text) quotedError(s sentence) (card.Field, bool) {
	if s.cues.Has(expects) {
		return card.Field{}, false
	}
	introduced := len(t.source)
	if s.cues.Has(quotesError) {
		m, _ := book.Find(quotesError, s.Words)
		introduced = s.Words[m.To-1].End
	}
	// A message may hold full stops, so it can end beyond the sentence.
	rest := t.source[s.Start:min(len(t.source), s.End+longestMessage)]
	for at := 0; ; {
		open := strings.IndexAny(rest[at:], "`\"“")
		if open < 0 || s.Start+at+open >= s.End {
			break
		}
		message := strings.TrimLeft(rest[at+open:], "`\"“")
		start := len(rest) - len(message)
		closer := "”"
		if mark := rest[at+open:][:1]; mark == "`" || mark == `"` {
			closer = mark
		}
		message, _, closed := strings.Cut(message, closer)
		if !closed || containsAny(message, "\n\n", "\n\r\n", "<!--") {
			break
		}
		near := s.Start+start > introduced && s.Start+start-introduced < 12
		if strings.Contains(strings.TrimSpace(message), " ") && (isFailure(message) || near && s.cues.Has(fails) || s.cues.Has(quotesError|fails) && soundsLikeError(message)) {
			return t.span(s.Start+start, s.Start+start+len(message)), true
		}
		at = start + len(message) + len(closer)
	}
	for i, w := range s.Words[:max(0, len(s.Words)-3)] {
		if s.Words[i+1].Text != ":" {
			continue
		}
		if isExceptionName(t.source[w.Start:w.End]) {
			return t.span(w.Start, s.End), true
		}
		if beforeMessageWords.Has(w.Text) && s.Words[i+2].Text != phrase.Link {
			return t.span(s.Words[i+1].End, s.End), true
		}
	}
	return card.Field{}, false
}
