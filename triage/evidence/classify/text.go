package classify

import (
	"strings"
	"unicode/utf8"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/evidence/history"
	"github.com/docket/docket/triage/extract"
	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/phrase"
)

// text is a report as words. They are not stemmed and none is dropped, since
// "how do I" and "it would be" say more of an issue's kind than its nouns do.
type text []passage

// passage is a sentence, a heading or a line of output.
type passage struct {
	zone  zone
	words []phrase.Word // in a title or a heading, after a word that says so
}

type zone int

const (
	inOutput zone = iota
	inProse
	inHeading
	inTitle
)

var (
	zoneWeight = [...]float64{inOutput: 0.25, inProse: 0.5, inHeading: 0.5, inTitle: 1}
	zoneMark   = [...]string{inHeading: "<heading>", inTitle: "<title>"}
	zoneStops  = [...]string{inProse: ".?!", inTitle: ":]"}
)

// read takes in a title, and the start of what the reporter wrote in the body.
func read(title, body string, pack *specpack.Pack) (t text) {
	t.add(inTitle, title)
	for line := range markdown.Lines(extract.OwnWords(history.Excerpt(body), pack)) {
		trimmed := strings.TrimSpace(line.Text)
		switch {
		case line.Kind == markdown.Fence:
		case line.Kind == markdown.Code || line.Indented():
			t.add(inOutput, trimmed)
		case strings.HasPrefix(trimmed, "#") && strings.Contains(trimmed, "# "), strings.HasPrefix(trimmed, "**") && strings.HasSuffix(trimmed, "**"):
			t.add(inHeading, trimmed)
		default:
			t.add(inProse, trimmed)
		}
	}
	return t
}

// add appends a line's passages. One ends where a field ends in one of the zone's stops.
func (t *text) add(z zone, line string) {
	all := make([]phrase.Word, 0, len(line)/5+2)
	start := 0
	end := func() {
		if len(all) > start {
			*t, start = append(*t, passage{z, all[start:]}), len(all)
		}
	}
	for field := range strings.FieldsSeq(line) {
		if strings.Contains(field, "://") {
			field = "http"
		}
		if len(all) == start && zoneMark[z] != "" {
			all = append(all, phrase.Word{Text: zoneMark[z]})
		}
		if strings.Contains(field, "../etc/") { // splitting it would drop the dots
			all = append(all, phrase.Word{Text: "<traversal>"})
		}
		all = appendWords(all, field)
		if strings.IndexByte(zoneStops[z], field[len(field)-1]) >= 0 {
			end()
		}
	}
	end()
}

func words(s string) []phrase.Word { return appendWords(nil, s) }

// appendWords splits more finely than phrase.Split, so that a keyword is found
// in "java.lang.NullPointerException": at all but letters, digits, apostrophes and
// the signs of C++ and C#. A question mark is a word, and so is each character of
// a script that has no spaces.
func appendWords(list []phrase.Word, s string) []phrase.Word {
	start := 0
	end := func(at, next int) {
		word := phrase.Normal(s[start:at])
		if word != "" {
			list = append(list, phrase.Word{Text: word})
		}
		start = next
	}
	for i, r := range s {
		_, size := utf8.DecodeRuneInString(s[i:])
		switch {
		case r == '?' || phrase.Unspaced(r):
			end(i, i)
			end(i+size, i+size)
		case !phrase.InWord(r) && r != '\'' && r != '’' && (i == start || r != '+' && r != '#'):
			end(i, i+size)
		}
	}
	end(len(s), len(s))
	return list
}
