package extract

import (
	"cmp"
	"slices"

	"github.com/docket/docket/triage/lazy"
	"github.com/docket/docket/triage/snip"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/phrase"
)

// No one phrase shows that a report tells how to reproduce it, so the evidence
// is added up. The weights follow a logistic regression, except that something
// to run is always enough: nobody who pasted a reproducer should be asked for one.
const (
	enough          = 9 // in a report
	enoughIfAsked   = 4 // in the answer to that question
	enoughToReplace = 7 // in a later comment; merely telling what one tried gives less
	forReproducer   = enough
	forFragment     = 5 // code that may as well be the project's own
	forPaste        = 2 // any other block
	forCommand      = 2
	forNumbered     = 2
	forInput        = 2  // an action that says with what
	forTitle        = 3  // one that says when it happens
	forLength       = -2 // among many sentences, some have a cue by chance
	manySentences   = 12
)

// stepCues is what the first and the second sentence with each cue are worth.
var stepCues = []struct {
	cue    phrase.Cues
	weight [2]int
}{
	{action, [2]int{4, 2}},
	{instructs, [2]int{3, 0}},
	{conditional, [2]int{3, 2}},
	{sequence, [2]int{0, 2}},
	{reproduces, [2]int{4, 0}},
	{showsExample, [2]int{2, 0}},
}

var action = instructs | conditional | narrates | gerund | sequence

// findSteps finds steps that have no label: a list, a story, or something to run.
func findSteps(t, title *text, asked bool) card.Field {
	evidence, numbered := t.evidenceOfSteps(), t.numberedList()
	if title.says(conditional|gerund) && !asked {
		evidence += forTitle
	}
	told := evidence >= enoughIfAsked && !t.onlyGivesNews() || slices.ContainsFunc(t.prose(), sentence.givesCircumstance)
	listed := asked && len(numbered) > 0
	switch {
	case evidence < enough && !listed && (!asked || !told):
		return findNoSteps(t, title)
	case listed, slices.ContainsFunc(numbered, func(s sentence) bool { return s.cues.Has(action) }):
		return t.retell(numbered)
	}
	return cmp.Or(findReproducer(t), t.retell(t.story()))
}

// findNoSteps finds where a report says that it has no steps to give: outright,
// or by showing a failure that it calls a race or rare.
func findNoSteps(t, title *text) card.Field {
	if !slices.ContainsFunc(t.pastes(), block.isOutput) {
		return t.saying(unreproducible)
	}
	return cmp.Or(t.saying(unreproducible), t.saying(erratic), title.saying(erratic))
}

// givesCircumstance reports whether a sentence is the short answer of someone
// for whom it always happens: "just export", "any file will do".
func (s sentence) givesCircumstance() bool {
	return s.cues.Has(circumstance) && !s.isChatter() && !s.cues.Has(givesNews|expects)
}

func (t *text) evidenceOfSteps() (evidence int) {
	for _, signal := range stepCues {
		weights := signal.weight[:]
		for _, s := range t.prose() {
			if len(weights) > 0 && s.cues.Has(signal.cue) && !s.cues.Has(unreproducible|idle) && (signal.cue != action || !s.cues.Has(expects|wishes|proposes)) {
				evidence, weights = evidence+weights[0], weights[1:]
			}
		}
	}
	if slices.ContainsFunc(t.prose(), t.namesInput) {
		evidence += forInput
	}
	if len(t.prose()) >= manySentences {
		evidence += forLength
	}
	if len(t.numberedList()) > 0 {
		evidence += forNumbered
	}
	if exists(findCommand(t)) {
		evidence += forCommand
	}
	switch {
	case t.offersReproducer():
		return max(evidence, 0) + forReproducer
	case exists(findReproducer(t)):
		return evidence + forFragment
	case len(t.pastes()) > 0:
		return evidence + forPaste
	}
	return evidence
}

// onlyGivesNews reports whether each action in t is of the kind "I upgraded, and it still crashes".
func (t *text) onlyGivesNews() bool {
	return t.says(givesNews) && !slices.ContainsFunc(t.prose(), func(s sentence) bool {
		return s.cues.Has(action) && !s.cues.Has(givesNews) || s.cues.Has(instructs|conditional) || t.namesInput(s)
	})
}

// namesInput reports whether a sentence says what exactly was typed, chosen or fed in.
func (t *text) namesInput(s sentence) bool {
	return s.cues.Has(action) && (s.cues.Has(qualifies) || snip.Contains(t.source[s.Start:s.End], `"`, "`", " > ", "->"))
}

// offersReproducer reports whether t has a program, a shell transcript or a playground that is meant to be run.
func (t *text) offersReproducer() bool {
	return slices.ContainsFunc(t.pastes(), block.standsAlone) || t.showsCodeAndResult() || exists(findLinkedReproducer(t)) || exists(findFailingCall(t))
}

// findReproducer finds something that a maintainer can run.
func findReproducer(t *text) card.Field {
	return cmp.Or(findProgram(t), t.firstBlock(block.isTranscript), findFailingCall(t))
}

// literalCall is a call whose first argument is a value, which makes it an example and not a function's name.
var literalCall = lazy.Regexp(`\w\( ?(?:["'\d\[{]|-\d|(?:null|nil|None|undefined)\b)`)

// findFailingCall finds a reproducer that fits in a sentence: "`parse("")` throws".
func findFailingCall(t *text) card.Field {
	return t.firstSentence(func(s sentence) bool {
		return s.cues.Has(fails|yields) && literalCall().MatchString(t.source[s.Start:s.End])
	})
}

// showsCodeAndResult reports whether a fenced program comes with the failure that it gives.
func (t *text) showsCodeAndResult() bool {
	i := slices.IndexFunc(t.pastes(), block.isFencedProgram)
	return i >= 0 && slices.ContainsFunc(t.pastes()[i+1:], block.isOutput)
}

// standsAlone reports whether the block is offered as something to run.
func (b block) standsAlone() bool {
	if b.isTranscript() {
		return b.lines[0].fenced || slices.ContainsFunc(b.lines, func(l line) bool { return promptLength(l.from(0).text) > 0 })
	}
	return b.isProgram() && (b.language != "" || slices.ContainsFunc(b.lines, func(l line) bool {
		return snip.HasPrefix(l.from(0).text, "import ", "from ", "#include", "use ") || snip.Contains(l.text, " main(", "require(")
	}))
}

// isTranscript reports whether the block shows commands at work, and not only versions.
func (b block) isTranscript() bool {
	return len(b.lines) > 1 && slices.ContainsFunc(b.lines, func(l line) bool {
		return l.shape == command && !isIncidental(l.from(0).text[promptLength(l.from(0).text):])
	})
}

// numberedList returns the sentences from the first numbered item to the last.
func (t *text) numberedList() []sentence {
	sentences := t.prose()
	first := slices.IndexFunc(sentences, func(s sentence) bool { return s.numbered })
	for last := len(sentences) - 1; first >= 0 && last > first; last-- {
		if sentences[last].numbered {
			return sentences[first : last+1]
		}
	}
	return nil
}

// story returns the longest run of sentences in which actions follow closely on each other.
func (t *text) story() (best []sentence) {
	const longestPause = 2
	sentences := t.prose()
	from, last, actions, most := 0, 0, 0, 0
	for i, s := range sentences {
		if !s.cues.Has(action|reproduces|showsExample) && !s.givesCircumstance() {
			continue
		}
		if actions == 0 || i-last-1 > longestPause {
			from, actions = i, 0
		}
		last, actions = i, actions+1
		if actions > most {
			best, most = sentences[from:i+1], actions
		}
	}
	return best
}
