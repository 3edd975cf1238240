package sweep

import (
	"fmt"
	"slices"
	"time"

	"github.com/docket/docket/triage/lazy"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/compose"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/redact"
	"github.com/docket/docket/triage/snip"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/triage/turn"
)

// maxAfterFix is how many comments may follow a fix. More mean that the issue is still being worked on.
const maxAfterFix = 2

// fixed closes an issue that a merged pull request or a commit says it fixes.
func (r Rules) fixed(t thread.Thread, _ *conversation.State) (Proposal, error) {
	fix, title, made := r.latestFix(t)
	if !r.stands(t, fix, made) {
		return Proposal{}, nil
	}
	title = inBrief(r.redacted(title))
	f := card.Finding{
		Kind: card.FoundFixed, Evidence: fmt.Sprint("pull ", fix.FixedBy),
		Why: fmt.Sprintf("#%d says that it fixes this: “%s”, merged on %s", fix.FixedBy, title, day(made)),
	}
	if fix.FixedBy == 0 {
		f.Evidence = "commit " + fix.FixCommit
		f.Why = fmt.Sprintf("Commit %.10s says that it fixes this: “%s”, of %s", fix.FixCommit, title, day(made))
	}
	if r.Release != nil {
		fix.Release = r.Release(fix, made)
	}
	if fix.Release != "" {
		f.Why += "; it is in " + fix.Release
	}
	f.Why += "."
	body, err := compose.Fixed(fix)
	return r.closing(t, f, card.ToFixed, body, thread.Completed), err
}

// FixedBy returns the merged pull request that an issue can be closed on, or 0.
func (r Rules) FixedBy(t thread.Thread) int {
	fix, _, made := r.latestFix(t)
	if !r.stands(t, fix, made) {
		return 0
	}
	return fix.FixedBy
}

// stands reports whether there is a fix, and nothing since has put it in doubt.
func (r Rules) stands(t thread.Thread, fix card.Fix, made time.Time) bool {
	revertedSince := func(p thread.Pull) bool {
		byCommit := func(commit thread.Landed) bool { return commit.At.After(made) && commit.Reverts(p) }
		return p.RevertedAt.After(made) || p.Fixes(t.Number) && slices.ContainsFunc(r.Reverts, byCommit)
	}
	return fix.Fixed() && !made.Before(t.CreatedAt) && !slices.ContainsFunc(t.Pulls, revertedSince) &&
		!mayBeReopenedSince(t, made) && !hasFixUnderWay(t) && !r.disputed(t, fix, made)
}

// latestFix prefers a pull request, since that is what people know a change by.
func (r Rules) latestFix(t thread.Thread) (fix card.Fix, title string, made time.Time) {
	for _, p := range t.Pulls {
		if p.Fixes(t.Number) && p.MergedAt.After(made) {
			fix, title, made = card.Fix{FixedBy: p.Number, FixCommit: p.Commit}, p.Title, p.MergedAt
		}
	}
	c, ok := r.Commits[t.Number]
	if ok && !fix.Fixed() {
		return card.Fix{FixCommit: c.SHA}, c.Subject, c.Date
	}
	return fix, title, made
}

// disputed reports whether the thread since a fix gives reason to leave it open.
// A maintainer who wrote and did not close it usually had one, and so had a reporter with more to say.
func (r Rules) disputed(t thread.Thread, fix card.Fix, made time.Time) bool {
	e, ok := t.LastEvent(thread.Renamed)
	if ok && e.At.After(made) { // it is now about what is left
		return true
	}
	since := r.saidSince(t, made)
	if len(since) > 0 && conversation.SaysSolved(since[len(since)-1].Body) {
		return false
	}
	reporterGoesOn := func(c thread.Comment) bool {
		return c.CreatedAt.After(made) && c.Author.Is(t.Author.Login) && !turn.AcceptsFix(c.Body)
	}
	return len(since) > maxAfterFix || slices.ContainsFunc(t.Comments, reporterGoesOn) || slices.ContainsFunc(since, func(c thread.Comment) bool {
		names, _ := thread.References(c.Body, r.Repo)
		return conversation.CastsDoubt(c.Body) || c.Author.Maintainer && !slices.Contains(names, fix.FixedBy)
	})
}

// solved closes an issue whose reporter says that it is solved, if that is the last word.
func (r Rules) solved(t thread.Thread, talk *conversation.State) (Proposal, error) {
	said := r.saidSince(t, time.Time{})
	// A maintainer who meant that would have closed it.
	if !talk.Solved || len(said) == 0 || t.Author.Maintainer || hasFixUnderWay(t) {
		return Proposal{}, nil
	}
	word := said[len(said)-1]
	if !word.Author.Is(t.Author.Login) || !isPlainlySolved(word.Body) || mayBeReopenedSince(t, word.CreatedAt) || r.triedAPatch(t, said) {
		return Proposal{}, nil
	}
	f := card.Finding{
		Kind: card.FoundFixed, Evidence: fmt.Sprint("comment ", word.ID),
		Why: fmt.Sprintf("The reporter said on %s: “%s”", day(word.CreatedAt), inBrief(markdown.Only(r.redacted(word.Body), markdown.Prose))),
	}
	body, err := compose.Solved()
	return r.closing(t, f, card.ToClose, body, thread.Completed), err
}

// maxSolved is the most bytes of prose in a comment that only says so. The news must be in the first half of that.
const maxSolved = 400

var stopgap = lazy.Regexp(`(?i)\b(work.?around|temporar|for now|hack|downgrad|revert|patch|fork|branch)|\?(\s|$)`)

// isPlainlySolved reports whether a comment says that the problem is solved, with no stopgap and no new question.
func isPlainlySolved(comment string) bool {
	prose := markdown.Only(markdown.Newest(comment), markdown.Prose)
	return len(prose) <= maxSolved && conversation.SaysSolved(snip.Words(prose, maxSolved/2)) && !stopgap().MatchString(prose)
}

// triedAPatch reports whether the last two comments name something that is not known to be merged.
func (r Rules) triedAPatch(t thread.Thread, said []thread.Comment) bool {
	for _, c := range said[max(len(said)-2, 0):] {
		names, _ := thread.References(c.Body, r.Repo)
		for _, number := range names {
			if !slices.ContainsFunc(t.Pulls, func(p thread.Pull) bool { return p.Number == number && p.Merged() }) {
				return true
			}
		}
	}
	return false
}

func (r Rules) redacted(text string) string { return redact.Redactor{Extra: r.Pack.Secrets}.Text(text) }

func inBrief(text string) string { return snip.Shorten(snip.Flat(text), 140) }
