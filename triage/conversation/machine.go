package conversation

import (
	"slices"
	"strings"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/lazy"
	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/snip"
	"github.com/docket/docket/triage/thread"
)

// machineName matches "acme-ci-robot", "rustbot" and "AcmeCI", but not "talbot" or "marci".
var machineName = lazy.Regexp(`(?i:(^|[-_])(` + machineRoles + `)\d*($|[-_]))|[a-z](CI|Bot)\d*$|(?i:([a-z]{4}|\d)(bot|machine|automation)\d*$)`)

const machineRoles = `bots?|robot|ci|cicd|automation|automaton|automated|actions|jenkins|buildkite|prow|bors|svc|service-?account|machine|triager?`

var (
	// personName is those of them that are also names of people: "sarah-jenkins", "li-ci" and "ci-yang".
	personName = lazy.Regexp(`(?i)^(?:([a-z]+)[-_](?:jenkins|bors)|([a-z]{1,3})[-_]ci|ci[-_]([a-z]{1,6}))\d*$`)
	job        = lazy.Regexp(`(?i)^(?:` + machineRoles + `|user|build|builds|runner|test|tests|agent|admin|server|deploy|release|infra|github|gh|cd|app|team|ops|dev|worker|helper)$`)
)

// hasMachineName reports whether a login is a machine's. One that may be a person's must also name the project or a job.
func hasMachineName(login, project string) bool {
	if !machineName().MatchString(login) {
		return false
	}
	m := personName().FindStringSubmatch(login)
	if m == nil {
		return true
	}
	other := m[1] + m[2] + m[3]
	parts := strings.FieldsFunc(project, func(r rune) bool { return strings.ContainsRune("/-_.", r) })
	return job().MatchString(other) || thread.Has(parts, other)
}

// IsMachine reports whether an account is a bot: by GitHub's word, by the pack's, or by its name.
func IsMachine(a thread.Author, pack *specpack.Pack) bool {
	return a.Bot || thread.Has(pack.MachineAccounts, a.Login) || hasMachineName(a.Login, pack.Project)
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
	cues := book.Says(own)
	return cues.Has(automated) && !cues.Has(apologises) || onlyRepeats(c, t.Comments)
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
