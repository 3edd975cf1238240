package extract

import (
	_ "embed"
	"testing"

	"github.com/docket/docket/triage/phrase"
	"github.com/docket/docket/triage/phrase/phrasetest"
)

//go:embed testdata/cues.txt
var phraseExamples string

func TestEachGroupOfPhrasesHasExamples(t *testing.T) {
	phrasetest.CheckGroups(t, book, phraseExamples, phrase.Split)
}
