package turn

import (
	_ "embed"
	"slices"
	"testing"

	"github.com/docket/docket/triage/phrase"
	"github.com/docket/docket/triage/phrase/phrasetest"
)

//go:embed testdata/cues.txt
var examples string

func TestEachPhraseHasAnExample(t *testing.T) { phrasetest.Check(t, book, examples, phrase.Split) }

func TestWhatOnlyReacts(t *testing.T) {
	for _, comment := range []string{
		"+1", "👍", ":+1: :tada:", "+1, same here!", "I'm having the same problem", "Me too", "+1 for this", "@kim +1",
		"Thanks a lot for the quick fix!", "> Fixed in 2.5\n\nThank you @kim",
	} {
		if !OnlyReacts(comment) {
			t.Errorf("%q says more than a reaction", comment)
		}
	}
	for _, comment := range []string{
		"Yes", "ok", "2.4.1", "1", "@kim", "@kim?", "Same on 2.5", "+1, and it loses data", "Thanks, but it still crashes", "Not the same",
		"```\npanic: boom\n```", "![trace](https://files.internal/a.png)", "Thanks! Is this released?", "> panic: boom", "谢谢，还是崩溃",
	} {
		if OnlyReacts(comment) {
			t.Errorf("%q was taken for a reaction", comment)
		}
	}
}

func TestMentionsAreOnlyThoseThatNotify(t *testing.T) {
	got := mentionsIn("@Kim, cc (@acme/core). Not `@code`, ann@mail.internal or a/@b\n> @quoted\n\n```\n@fenced\n```")
	if want := []string{"kim", "acme/core"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
