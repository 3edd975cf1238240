package extract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/lazy"
	"github.com/docket/docket/triage/phrase"
	"github.com/docket/docket/triage/snip"
)

const longestMessage = 400 // bytes

// findError prefers a line that announces an error, then a message quoted in
// a sentence, then a pasted line that sounds like one.
func findError(t *text) card.Field {
	for i, l := range t.lines {
		if l.role != pasted || l.shape != failure {
			continue
		}
		if strings.HasSuffix(l.text, ":") && i+1 < len(t.lines) && t.lines[i+1].role == pasted && t.lines[i+1].shape == plain {
			return t.excerpt(t.lines[i : i+2])
		}
		found := t.span(l.start, l.end())
		found.Value = snip.Shorten(strings.TrimPrefix(unspan(found.Value), "E "), longestMessage)
		return found
	}
	for _, s := range t.prose() {
		found := t.quotedError(s)
		if exists(found) {
			return found
		}
	}
	for _, b := range t.pastes() {
		for _, l := range b.lines {
			isMessage := l.shape == logged || l.shape == plain && !b.isProgram() && !snip.HasPrefix(l.from(0).text, "-- ", "# ", "http")
			if isMessage && (soundsLikeError(l.text) || diagnostic().MatchString(l.text)) {
				return t.span(l.start, l.end())
			}
		}
	}
	return cmp.Or(t.firstSentence(t.namesFault), t.denial(noError))
}

// diagnostic is a tool's remark on a place: "load.go:6:2: no such package".
var diagnostic = lazy.Regexp(`^[^:]*\.[^:]*:[\d:]+: \pL`)

// namesFault reports whether a sentence tells of an exception or a signal by its name.
func (t *text) namesFault(s sentence) bool {
	return !s.cues.Has(expects) && slices.ContainsFunc(s.Words, func(w phrase.Word) bool {
		return faults.Has(w.Text) || s.cues.Has(fails|quotesError) && isExceptionName(t.source[w.Start:w.End])
	})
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

// quotation is some words in quotes or backticks.
var quotation = lazy.Regexp("`+([^`]+)`+|\"([^\"]+)\"|“([^”]+)”")

// quotedError finds the message in `it fails with "no such file"` or "I get the error: no such file".
func (t *text) quotedError(s sentence) card.Field {
	const near = 12 // bytes
	if s.cues.Has(expects) {
		return card.Field{}
	}
	if s.cues.Has(quotesError|fails) || snip.Contains(t.source[s.Start:s.End], "Error", "Exception", ": ") {
		// A message may hold full stops, so it can end beyond the sentence.
		rest, _, _ := strings.Cut(t.source[s.Start:min(len(t.source), s.End+longestMessage)], "<!--")
		for _, at := range quotation().FindAllStringSubmatchIndex(rest, -1) {
			start, end := s.Start+max(at[2], at[4], at[6]), s.Start+max(at[3], at[5], at[7])
			message := t.source[start:end]
			introduced := s.cues.Has(fails) && book.Says(rest[max(0, at[0]-2*near):at[0]]).Has(quotesError)
			isError := introduced || isFailure(message) || s.cues.Has(quotesError|fails) && soundsLikeError(message)
			if isError && start < s.End && strings.Contains(strings.TrimSpace(message), " ") {
				return t.span(start, end)
			}
		}
	}
	for i, w := range s.Words[:max(0, len(s.Words)-3)] {
		switch {
		case s.Words[i+1].Text != ":":
		case isExceptionName(t.source[w.Start:w.End]):
			return t.span(w.Start, s.End)
		case beforeMessageWords.Has(w.Text) && s.Words[i+2].Text != phrase.Link:
			return t.span(s.Words[i+1].End, s.End)
		}
	}
	return card.Field{}
}

func findTrace(t *text) card.Field {
	for _, b := range t.pastes() {
		if b.count[frame] == 0 || b.count[frame]+b.count[failure] == 1 && !b.lines[0].fenced {
			continue
		}
		// Start at the message, when it comes just before the frames.
		first := slices.IndexFunc(b.lines, func(l line) bool { return l.shape == frame })
		lead := max(0, first-4)
		n := slices.IndexFunc(b.lines[lead:first], func(l line) bool { return l.shape == failure })
		if n >= 0 {
			first = lead + n
		}
		return t.excerpt(b.lines[first:])
	}
	return t.denial(noTrace)
}

func findLog(t *text) card.Field {
	return cmp.Or(t.firstBlock(block.isLog), t.firstLink(isLog), t.denial(noLog))
}

func (b block) isLog() bool {
	isPrinted := b.isOutput() || b.count[command] > 0 && b.count[plain] > 1
	return isPrinted && len(b.lines) > 1 || b.count[logged] > 0
}

func findCommand(t *text) (first card.Field) {
	for found := range t.commands {
		if !isIncidental(found.Value) && !snip.HasPrefix(found.Value, "echo ", "wget ", "git ", "sudo apt") {
			return found
		}
		first = cmp.Or(first, found)
	}
	return first
}

// isIncidental reports whether a command only moves about or shows a version.
func isIncidental(typed string) bool {
	return incidentalCommands.Has(firstField(typed)) || strings.Contains(typed, "--version") ||
		snip.HasSuffix(typed, "version", " -v", " -V", " -vV", " info", " env", " list", " freeze")
}

// commands yields the commands in t, without their prompts: pasted ones, then those in sentences.
func (t *text) commands(yield func(card.Field) bool) {
	for _, b := range t.pastes() {
		for _, l := range b.lines {
			l = l.from(0)
			isTyped := l.shape == command && !snip.HasPrefix(l.text, ">>>", "In [") || l.shape == plain && shells.Has(b.language) && len(b.lines) == 1
			if isTyped && !yield(t.span(l.start+promptLength(l.text), l.end())) {
				return
			}
		}
	}
	for _, s := range t.prose() {
		for i, w := range s.Words {
			if !w.Code || i > 0 && s.Words[i-1].Code {
				continue
			}
			start := s.Start + strings.LastIndexByte(t.source[s.Start:w.Start], '`') + 1
			span, _, _ := strings.Cut(t.source[start:s.End], "`")
			before := wordAt(s.Words, i-1)
			ran := runWords.Has(before) && !strings.ContainsAny(span, "(@") || before == "from" && programs.Has(span)
			if (ran || isInvocation(span) || strings.Contains(span, " --")) && !yield(t.span(start, start+len(span))) {
				return
			}
		}
	}
}

func findConfig(t *text) card.Field {
	return t.firstBlock(func(b block) bool { return configLanguages.Has(b.language) })
}

func findSample(t *text) card.Field { return cmp.Or(findProgram(t), findConfig(t)) }

// findProgram finds code to run: a fenced block, else the longest other, else a playground.
func findProgram(t *text) card.Field {
	programs := slices.DeleteFunc(slices.Clone(t.pastes()), func(b block) bool { return !b.isProgram() })
	if len(programs) == 0 {
		return findLinkedReproducer(t)
	}
	return cmp.Or(t.firstBlock(block.isFencedProgram), t.excerpt(longest(programs).lines))
}

func longest(blocks []block) block {
	return slices.MaxFunc(blocks, func(a, b block) int { return len(a.lines) - len(b.lines) })
}

func (t *text) firstBlock(fits func(block) bool) card.Field {
	i := slices.IndexFunc(t.pastes(), fits)
	if i < 0 {
		return card.Field{}
	}
	return t.excerpt(t.pastes()[i].lines)
}
