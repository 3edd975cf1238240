package conversation

import (
	"slices"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/lazy"
	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/snip"
	"github.com/docket/docket/triage/thread"
)

// machineName matches "acme-ci-robot", "rustbot" and "AcmeCI", but not "talbot" or "marci".
var machineName = lazy.Regexp(`(?i:(^|[-_])(` + machineRoles + `)\d*($|[-_]))|[a-z](CI|Bot)\d*$|(?i:([a-z]{4}|\d)(bot|machine|automation)\d*$)`)

const machineRoles = `bots?|robot|ci|cicd|automation|automaton|automated|actions|jenkins|buildkite|prow|bors|svc|service-?account|machine|triager?`

// IsMachine reports whether an account is a bot: by GitHub's word, by the pack's, or by its name.
func IsMachine(a thread.Author, pack *specpack.Pack) bool {
	return a.Bot || thread.Has(pack.MachineAccounts, a.Login) || machineName().MatchString(a.Login)
}

// ByMachine reports whether no person wrote one of a thread's comments: its
// author is a machine, it says so, or it is one text that the account keeps posting.
func ByMachine(c thread.Comment, t thread.Thread, pack *specpack.Pack) bool {
	if IsMachine(c.Author, pack) {
		return true
	}
	// A reporter may well write about automated messages, or say the same twice.
	if !c.Author.Maintainer || c.Author.Is(t.Author.Login) {
		return false
	}
	own := snip.Head(markdown.Only(c.Body, markdown.Prose), maxSolvedText)
	return book.Says(own).Has(automated) || onlyRepeats(c, t.Comments)
}

// onlyRepeats reports whether a long comment was posted more than once, and is all
// that its author says. Two in a row are more likely a person's double click.
func onlyRepeats(c thread.Comment, comments []thread.Comment) bool {
	const shortest = 40 // bytes
	if len(c.Body) < shortest {
		return false
	}
	theirs := func(other thread.Comment) bool { return other.Author.Is(c.Author.Login) }
	first, last := slices.IndexFunc(comments, theirs), 0
	for i, other := range comments {
		if theirs(other) {
			if other.Body != c.Body {
				return false
			}
			last = i
		}
	}
	return last > first+1
}
