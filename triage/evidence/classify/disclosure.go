package classify

import (
	"slices"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/snip"
)

// Disclosure is how plainly a text describes a flaw that can be attacked.
type Disclosure int

// The answers, the weakest first.
const (
	NoDisclosure      Disclosure = iota
	UnclearDisclosure            // keep it from models, and say nothing in public
	SureDisclosure
)

// Discloses judges one piece of text by its words alone.
func Discloses(title, body string, pack *specpack.Pack) Disclosure {
	found := disclosureIn(read(title, body, pack).signs())
	if found != NoDisclosure {
		return found
	}
	// What a writer quotes, pastes or leaves to the end is not their main claim, but it leaves with the
	// rest. It is read in overlapping parts, so that words far apart neither add up nor cancel.
	const partSize = 3000
	for from := 0; from < len(body); from += partSize * 3 / 4 {
		var part text
		part.add(inTitle, title)
		part.add(inProse, snip.Head(body[from:], partSize))
		if disclosureIn(part.signs()) == SureDisclosure {
			return UnclearDisclosure
		}
	}
	return NoDisclosure
}

// disclosureIn is sure only when several signs agree, since that sends a reporter away.
func disclosureIn(signs []sign) Disclosure {
	s := strengthsOf(signs)
	symptom := hasSymptom(signs)
	// Beside an attack, a flaw's name is likely meant as one, wherever it stands.
	flaw := min(s[security]+s[flawName], 3)
	attacked := s[attack] >= 1 && flaw >= 0.5
	net := flaw + min(s[attack], 2) - s[known]
	namedOutright := slices.ContainsFunc(signs, func(one sign) bool { return one.group == security && one.Weight >= 1.5 })
	switch {
	case attacked && net >= 2 && (s[security] > 0 || !symptom):
		return SureDisclosure
	case s[security] >= 2 && net >= 2+max(0, s[problem]-1)/2 && !symptom:
		return SureDisclosure
	case (attacked || namedOutright) && net >= 0.75:
		return UnclearDisclosure
	case s[intrusion] > s[known], s[memoryFlaw] > 0 && s[attack] >= 1+s[known]:
		return UnclearDisclosure
	}
	return NoDisclosure
}

// hasSymptom reports whether the title tells of an ordinary failure: a hang, an error, something missing.
func hasSymptom(signs []sign) bool {
	return slices.ContainsFunc(signs, func(s sign) bool {
		connective := slices.Contains([]string{"when", "after"}, s.words[0].Text)
		return s.zone == inTitle && s.group.Has(problems|docs) && s.Weight > 0 && !connective && !s.isTag()
	})
}
