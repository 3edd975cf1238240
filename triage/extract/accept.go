package extract

import (
	"maps"
	"slices"
	"strings"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/field"
	"github.com/docket/docket/triage/phrase"
	"github.com/docket/docket/triage/snip"
)

// Accept refuses a value that is junk or says nothing, and marks as invalid one
// that fails the field's format, unless a template invites it. It applies to a
// model's findings as to Fields' own.
func Accept(f specpack.Field, found card.Field, pack *specpack.Pack) (card.Field, bool) {
	found.Value = strings.Trim(found.Value, "\r\n")
	kind, bare := KindOf(f), unfenced(found.Value)
	excused := f.WantsLink && (kind == field.Steps || kind == field.Sample) && isExcuse(bare)
	if kind == field.Other && field.AsksForLink(strings.ReplaceAll(f.Name, "_", " ")) {
		kind = field.Sample
	}
	// To a question of the pack's own, "no, it does not" is an answer.
	isOwnQuestion := kind == field.Other && slices.ContainsFunc(f.Aliases, func(label string) bool { return strings.Contains(label, "?") })
	isCode := strings.Count(found.Value, "`") == 2 && unspan(found.Value) != found.Value
	refused := isJunk(found.Value, pack) || !isOwnQuestion && !isCode && (excused || saysNothing(bare, kind))
	found.Invalid = !refused && failsFormat(found.Value, f, kind, pack)
	if (refused || found.Invalid) && isInvited(bare, f, pack) {
		refused, found.Invalid = false, false
	}
	if refused {
		return card.Field{}, false
	}
	return found, true
}

// isExcuse reports whether a few plain words stand in place of a link, as "private repo, sorry" does.
func isExcuse(value string) bool {
	const fewWords = 6
	words := phrase.Split(value)
	return len(words) <= fewWords && !strings.ContainsAny(strings.TrimRight(value, "."), "./:`([") && !book.Cues(words).Has(action|denies|erratic)
}

// unfenced returns a value less the code block or the emphasis around it.
func unfenced(value string) string {
	value = strings.TrimSpace(value)
	if strings.HasPrefix(value, "```") && strings.HasSuffix(value, "```") {
		_, value, _ = strings.Cut(value, "\n")
	}
	return strings.TrimSpace(plainText(strings.Trim(value, "`\n")))
}

func isJunk(value string, pack *specpack.Pack) bool {
	value, bare := strings.TrimSpace(value), unfenced(value)
	return bare == "" || strings.EqualFold(bare, plainText(noResponse)) || pack.IsBoilerplate(value) ||
		slices.ContainsFunc(pack.Junk, func(p specpack.Pattern) bool { return p.Match(value) || bare != value && p.Match(bare) })
}

// failsFormat applies the pack's formats. With none for it, a version needs a
// number or a branch: "latest" goes stale, and is often untrue.
func failsFormat(value string, f specpack.Field, kind field.Kind, pack *specpack.Pack) bool {
	formats := slices.DeleteFunc(slices.Clone(pack.Formats), func(format specpack.Format) bool { return !strings.Contains(f.Name, format.Key) })
	if len(formats) == 0 && kind.IsVersion() && !strings.Contains(f.Name, "name") {
		return !strings.ContainsFunc(value, isDigit) && !branches.In(phrase.Split(value))
	}
	return slices.ContainsFunc(formats, func(format specpack.Format) bool { return !fitsFormat(value, format.Pattern) })
}

func fitsFormat(value string, format specpack.Pattern) bool {
	return format.Match(strings.TrimSpace(value)) || slices.ContainsFunc(strings.Fields(value), func(w string) bool {
		w = strings.Trim(w, "`*()[]<>\"',;:.")
		return format.Match(w) || format.Match(strings.TrimLeft(w, "vV"))
	})
}

// An answer must say something. The ways of saying nothing are endless, but
// the words are few: those of grammar and of evasion ($empty), and those about
// the report itself ($reporting). Any other word is taken for substance.

func isEmpty(w phrase.Word) bool {
	return !w.Code && (w.IsMark() || emptyWords.Has(w.Text) || isKana(w.Text) || isMashed(w.Text))
}

func hasSubstance(w phrase.Word) bool { return !isEmpty(w) && (w.Code || !reportingWords.Has(w.Text)) }

func substanceOf(words []phrase.Word) map[string]bool {
	found := map[string]bool{}
	for _, w := range words {
		if hasSubstance(w) {
			found[w.Text] = true
		}
	}
	return found
}

// isKana reports whether a word is a sign of the syllabary in which Japanese writes its grammar.
func isKana(word string) bool { return "ぁ" <= word && word <= "ゖ" }

// isMashed reports whether a word was typed by drumming on the keyboard's home row.
func isMashed(word string) bool {
	return strings.Trim(word, "asdfghjkl") == "" && snip.Contains(word, "asd", "sdf", "dfg")
}

// saysNothing reports whether a value given for a field is filler, such as "see
// title", "will add later" or "should work", or only a link that leads nowhere.
func saysNothing(value string, kind field.Kind) bool {
	const longest = 300 // bytes
	if len(value) > longest {
		return false
	}
	if kind == field.Steps || kind == field.Sample {
		value = strings.Join(slices.DeleteFunc(strings.Fields(strings.ReplaceAll(value, "](", " ")), leadsNowhere), " ")
	}
	words := phrase.Split(value)
	cues := book.Cues(words)
	const fewWords = 12
	switch {
	case cues.Has(denies | erratic):
		return false
	case kind == field.Sample && value == "":
		return true
	case cues.Has(evades|promises) && len(words) <= fewWords && !cues.Has(fails|conditional) && !slices.ContainsFunc(words, isFact):
		return true
	case kind == field.Steps && yesOrNo.Has(wordAt(words, 0)) && wordAt(words, 1) == "," && len(words) <= fewWords/2 && !cues.Has(action):
		return true
	case kind == field.Steps: // a list's numbers are no way to do anything, nor is one word, unless it is a verb with an object
		own := len(substanceOf(slices.DeleteFunc(slices.Clone(words), func(w phrase.Word) bool { return isMajor(w.Text) })))
		onlyLetters := !strings.ContainsFunc(value, func(r rune) bool { return r != ' ' && (isDigit(r) || !phrase.InWord(r)) })
		return own == 0 || own == 1 && onlyLetters && (len(words) == 1 || len(words) == 2 && !verbs.In(words))
	case kind.Told():
		return len(words) > 0 && len(substanceOf(words)) == 0
	case len(words) == 1 && yesOrNo.Has(words[0].Text):
		return kind != field.Other && kind != field.Error
	}
	return len(words) > 0 && !slices.ContainsFunc(words, func(w phrase.Word) bool { return !isEmpty(w) })
}

// dropNonAnswers blanks what stands under a label but is no answer to it: a
// template's own words, the title again, or a text that another label has too.
func (d *document) dropNonAnswers(title, product string) {
	lastEnd := 0 // a label within an answer has the same text as that answer
	repeats := map[string][]*passage{}
	for i := range d.passages {
		p := &d.passages[i]
		if p.rank > inlineRank || p.Kind == field.Other {
			continue
		}
		t := d.content(*p)
		said := t.excerpt(t.lines)
		switch {
		case !exists(said):
		case t.isTemplateText() || isHomePage(said.Value, product):
			d.blank(p)
		case !p.Kind.Told() || p.at < lastEnd || strings.Contains(said.Value, "://"): // one recording may show it all
		case repeatsTitle(said.Value, title, p.Kind):
			d.blank(p)
		default:
			repeats[said.Value], lastEnd = append(repeats[said.Value], p), p.upTo
		}
	}
	for value, passages := range repeats {
		// The first may be meant, unless one line has been pasted everywhere.
		if len(passages) < 3 || strings.Contains(value, "\n") {
			passages = passages[1:]
		}
		for _, p := range passages {
			d.blank(p)
		}
	}
}

// repeatsTitle allows for other small words, except in what is expected, where a "not" is the whole point.
func repeatsTitle(value, title string, kind field.Kind) bool {
	inTitle := substanceOf(phrase.Split(title))
	if len(value) > 2*len(title) || len(inTitle) == 0 {
		return false
	}
	return specpack.Key(value) == specpack.Key(title) || kind != field.Expected && maps.Equal(substanceOf(phrase.Split(value)), inTitle)
}

func (d *document) blank(p *passage) {
	d.lines[p.at].role, p.value = heading, line{}
	for i := p.at + 1; i < p.upTo; i++ {
		d.lines[i].text, d.lines[i].role = "", blank
	}
}

// isTemplateText reports whether all of t is what a template would put there:
// requests to the reporter, and a block of code that is yet to be written.
func (t *text) isTemplateText() bool {
	for _, b := range t.pastes() {
		if slices.ContainsFunc(b.lines, isWritten) {
			return false
		}
	}
	if len(t.prose()) == 0 {
		return len(t.pastes()) > 0 && !book.Says(t.pastes()[0].lines[0].text).Has(none)
	}
	request := -1 // where the latest starts; the rest of its line is the template's too
	for _, s := range t.prose() {
		switch {
		case s.isRequest() && s.cues.Has(requests|mayRequest):
			request = s.Start
		case s.isRequest():
		case request >= 0 && !strings.Contains(t.source[request:s.Words[0].Start], "\n") && !s.cues.Has(narrates|fails):
		case s.cues.Has(denies) || len(substanceOf(s.Words)) > 0:
			return false
		}
	}
	return len(t.prose()) > 1 || t.prose()[0].isRequest()
}

// isWritten reports whether a pasted line is more than an import, an empty main or a hint such as "// your code here".
func isWritten(l line) bool {
	text := strings.TrimSpace(l.text)
	imports := snip.HasPrefix(text, "import ", "#include", "package ", "using ", "use ") || strings.HasPrefix(text, "from ") && strings.Contains(text, " import ")
	s := sentence{Sentence: phrase.Span(text, 0, len(text)), cues: book.Says(text)}
	opensMain := strings.Contains(text, " main(") && snip.HasSuffix(text, "{", ":")
	return !imports && !opensMain && len(substanceOf(s.Words)) > 0 && !s.cues.Has(placeholder) && (!s.cues.Has(requests) || !s.isRequest())
}

// isRequest reports whether a sentence tells the reporter what to write, and says little else.
func (s sentence) isRequest() bool {
	own := len(substanceOf(s.Words))
	switch {
	case s.cues.Has(requests):
		return 3*own <= len(s.Words) || 2*own <= len(s.Words) && s.cues.Has(mayRequest)
	case s.cues.Has(mayRequest):
		return 4*own <= len(s.Words) && reportingWords.In(s.Words) && !s.cues.Has(denies|conditional|fails)
	}
	return own == 0 && !s.cues.Has(denies) && reportingWords.In(s.Words) && len(s.Words) > 2
}
