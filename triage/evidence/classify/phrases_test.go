package classify

import (
	_ "embed"
	"strings"
	"testing"

	"github.com/docket/docket/triage/phrase"
	"github.com/docket/docket/triage/phrase/phrasetest"
)

//go:embed testdata/cues.txt
var phraseExamples string

func TestEachGroupOfPhrasesHasExamples(t *testing.T) {
	phrasetest.CheckGroups(t, book, phraseExamples, splitWithZone)
}

// splitWithZone keeps a leading "<title>" or "<heading>" as the word that it is in a passage.
func splitWithZone(example string) []phrase.Word {
	if mark, rest, ok := strings.Cut(example, "> "); ok {
		return appendWords([]phrase.Word{{Text: mark + ">"}}, rest)
	}
	return words(example)
}
