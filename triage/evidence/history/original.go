package history

import (
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// Original reports whether an issue was closed as a duplicate, and of which. The
// number is 0 if no comment that counts gives it.
func Original(t thread.Thread) (number int, duplicate bool) {
	o := endingOf(t).at(present)
	return int(o.original), o.reason == thread.Duplicate
}

// Fix returns the pull request or commit that closed an issue as completed, as far as its thread tells.
func Fix(t thread.Thread) card.Fix {
	a, _, commit := answerOf(t)
	return card.Fix{FixedBy: int(a.pull), FixCommit: commit}
}
