package phrase

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// maxGroups is how many bits Cues has.
const maxGroups = 64

// reader turns a book's source into its phrases.
type reader struct {
	*Book
	defined  map[string][]string // each class as it is written
	sets     map[string]wordSet  // by class or term, built once however many phrases use it
	mistakes []error
}

func (b *Book) read() error {
	r := reader{Book: b, defined: map[string][]string{}, sets: map[string]wordSet{}}
	b.anchored, b.byFirst = map[string][]*Phrase{}, map[string][]*Phrase{}
	var rest []string
	for line := range strings.Lines(b.source) {
		line = strings.TrimSpace(line)
		name, words, ok := strings.Cut(line, " = ")
		if ok && line[0] == '$' {
			r.defined[name] = append(r.defined[name], strings.Fields(words)...)
		} else if line != "" && line[0] != '#' {
			rest = append(rest, line)
		}
	}
	var header Phrase
	for _, line := range rest {
		if line[0] == '[' {
			header = r.header(line)
			continue
		}
		for text := range strings.SplitSeq(line, ";") {
			r.add(header, strings.TrimSpace(text))
		}
	}
	for _, c := range b.classes {
		c.words = r.class(c.name)
	}
	r.checkUse()
	return errors.Join(r.mistakes...)
}

func (r *reader) fail(format string, args ...any) {
	r.mistakes = append(r.mistakes, fmt.Errorf("%s: %s", r.name, fmt.Sprintf(format, args...)))
}

func (r *reader) checkUse() {
	if len(r.groups) > maxGroups {
		r.fail("there are more than %d groups", maxGroups)
	}
	for _, group := range r.groups[1:] {
		if !slices.ContainsFunc(r.phrases, func(p *Phrase) bool { return p.Group == group }) {
			r.fail("the group %s has no phrases", group)
		}
	}
	for name := range r.defined {
		if r.sets[name] == nil {
			r.fail("nothing uses the class %s", name)
		}
	}
}

// header reads "[group]" or "[group 1.5]" into what its phrases share.
func (r *reader) header(line string) Phrase {
	group, number, weighted := strings.Cut(strings.Trim(line, "[]"), " ")
	p := Phrase{Group: group, Weight: 1}
	i := slices.Index(r.groups, group)
	if i >= 0 {
		p.Cue = 1 << i
	} else {
		r.fail("nothing uses the group %s", group)
	}
	if weighted {
		weight, err := strconv.ParseFloat(number, 64)
		if err != nil {
			r.fail("the weight in %s is not a number", line)
		}
		p.Weight = weight
	}
	return p
}

func (r *reader) add(p Phrase, text string) {
	row, anchored := strings.CutPrefix(text, "^")
	p.Text = text
	index := r.byFirst
	if anchored {
		index = r.anchored
	}
	for field := range strings.FieldsSeq(row) {
		p.terms = r.appendTerm(p.terms, field)
	}
	switch {
	case p.Group == "" || len(p.terms) == 0 || strings.ContainsAny(text, "'ABCDEFGHIJKLMNOPQRSTUVWXYZ"):
		r.fail("%q is not a phrase of a group, in lower case and without apostrophes", text)
	case p.terms[0].op == one && p.terms[0].words != nil:
		for w := range p.terms[0].words {
			index[w] = append(index[w], &p)
		}
	case anchored:
		index[""] = append(index[""], &p)
	default:
		r.fail("%q must start with ^ or with a word that is required", text)
	}
	r.phrases = append(r.phrases, &p)
}

func (r *reader) appendTerm(terms []term, field string) []term {
	switch {
	case field == "*":
		return append(terms, term{op: gap})
	case field == "_":
		return append(terms, term{op: one})
	case field == "_?":
		return append(terms, term{op: optional})
	case field == "$":
		return append(terms, term{op: atEnd})
	case field[0] == '!':
		return append(terms, term{unless, r.set(field[1:])})
	case field != "?" && strings.HasSuffix(field, "?"):
		return append(terms, term{optional, r.set(field[:len(field)-1])})
	case strings.IndexFunc(field, Unspaced) == 0 && !strings.Contains(field, "|"):
		for _, character := range field {
			terms = append(terms, term{one, r.set(string(character))})
		}
		return terms
	}
	return append(terms, term{one, r.set(field)})
}

// set returns the words of "a|b|$name".
func (r *reader) set(choices string) wordSet {
	if choices[0] == '$' && !strings.ContainsAny(choices, "|+") {
		return r.class(choices)
	}
	if r.sets[choices] == nil {
		r.sets[choices] = r.expand(strings.Split(choices, "|"))
	}
	return r.sets[choices]
}

func (r *reader) class(name string) wordSet {
	if r.sets[name] == nil {
		if r.defined[name] == nil {
			r.fail("there is no class %s", name)
		}
		r.sets[name] = wordSet{} // ends the recursion of a class that names itself
		r.sets[name] = r.expand(r.defined[name])
	}
	return r.sets[name]
}

func (r *reader) expand(choices []string) wordSet {
	set := make(wordSet, len(choices))
	for _, choice := range choices {
		name, ending, inflected := strings.Cut(choice, "+")
		switch {
		case !strings.HasPrefix(choice, "$"):
			set[choice] = true
		case inflected:
			for verb := range r.class(name) {
				inflect(set, verb, ending)
			}
		default:
			maps.Copy(set, r.class(name))
		}
	}
	return set
}

// inflect adds each spelling that a verb might take before "ed" or "ing". The wrong ones match nothing.
func inflect(set wordSet, verb, ending string) {
	stem, last := verb[:len(verb)-1], verb[len(verb)-1:]
	switch {
	case last == "e":
		set[stem+ending] = true
	case last == "y" && ending == "ed":
		set[stem+"ied"], set[verb+ending] = true, true
	case strings.ContainsAny(last, "gmnprt"):
		set[verb+last+ending], set[verb+ending] = true, true
	default:
		set[verb+ending] = true
	}
}
