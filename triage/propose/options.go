package propose

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/compose"
	"github.com/docket/docket/triage/extract"
	"github.com/docket/docket/triage/stack"
	"github.com/docket/docket/triage/thread"
)

const (
	// maxMatches is how many similar issues get a comment of their own.
	maxMatches = 2
	// recentFix is how long before a report a fix may be news to a reporter whose version is unknown.
	recentFix = 60 * 24 * time.Hour
)

// option is a comment that a maintainer might send.
type option struct {
	compose.Comment
	name, why string
	sure      bool // enough to be the draft
}

// options lists the comments that fit, best first.
func (c Case) options() (options []option) {
	switch {
	case c.Issue.Locked || c.Card.Decision == card.Redirect:
		return nil
	case c.Sensitive:
		return []option{{Comment: compose.Comment{Purpose: card.ToRedirect, Private: true}, name: "ask to report privately", why: "It may describe a vulnerability."}}
	case c.isBlank():
		return []option{c.ask()}
	}
	if c.Card.Solved && !c.Issue.Closed {
		options = append(options, option{Comment: compose.Comment{Purpose: card.ToClose}, name: "close as solved", why: "The reporter says that it is solved."})
	}
	if o, ok := c.ownFix(); ok {
		options = append(options, o)
	}
	for _, match := range c.Card.Similar[:min(maxMatches, len(c.Card.Similar))] {
		if match.Relevance != card.Weak {
			options = append(options, c.pointTo(match))
		}
	}
	redirect, ok := c.redirect()
	switch {
	case !ok:
		return append(options, c.ask())
	case c.isQuestion():
		return append(options, redirect, c.ask())
	}
	return append(options, c.ask(), redirect)
}

// ownFix names a merged pull request that says it fixes this issue.
func (c Case) ownFix() (option, bool) {
	i := slices.IndexFunc(c.Card.PullRequests, func(p card.PullRequest) bool {
		return p.Closes && p.State == "merged" && (c.FixedBy == 0 || p.Number == c.FixedBy)
	})
	if i < 0 {
		return option{}, false
	}
	pull := c.Card.PullRequests[i]
	return option{
		Comment: compose.Comment{Purpose: card.ToFixed, Match: card.SimilarIssue{Fix: card.Fix{FixedBy: pull.Number, Release: pull.Release}}},
		name:    fmt.Sprintf("fixed by #%d", pull.Number),
		why:     fmt.Sprintf("#%d says that it fixes this, and is merged.", pull.Number),
		sure:    c.FixedBy != 0 && !c.Versions.Has(pull.Release),
	}, true
}

// pointTo points to a similar issue: to its fix, to its answer, or only to the issue.
func (c Case) pointTo(match card.SimilarIssue) option {
	o := option{Comment: compose.Comment{Match: match}, why: fmt.Sprintf("%s: %s.", match.Title, match.Why)}
	// A reporter who cites the issue knows of it, and a comment that we posted may have named it.
	// Issues that share only a title are as often junk as one problem.
	o.sure = match.Relevance == card.Duplicate && !match.Cited && len(c.Earlier) == 0 && !c.hasOnlyTitle()
	switch {
	case match.Fixed() && !c.Versions.Has(match.Release):
		o.Purpose, o.name = card.ToFixed, fmt.Sprintf("fixed with #%d", match.Number)
		o.sure = o.sure && (c.Versions.Before(match.Release) > 0 || c.Issue.CreatedAt.Sub(match.ClosedAt) < recentFix)
	case match.Ending != "" && !match.Fixed() && c.isQuestion():
		o.Purpose, o.name = card.ToAnswer, fmt.Sprintf("the answer from #%d", match.Number)
	default:
		o.Purpose, o.name = card.ToDuplicate, fmt.Sprintf("same as #%d", match.Number)
		// What was closed as done and is reported again may be a regression.
		o.sure = o.sure && (match.State == "open" || match.Reason == thread.NotPlanned)
	}
	return o
}

// redirect sends a usage question to where the repository wants them.
func (c Case) redirect() (option, bool) {
	o := option{Comment: compose.Comment{Purpose: card.ToRedirect}, name: "send to support", why: "If it is a usage question, it belongs at " + c.Support + "."}
	if c.isQuestion() {
		o.why = "It reads as a usage question, and those belong at " + c.Support + "."
		o.sure = c.Pack.Quiet() && c.onlyAsks() && !c.hasTriedSupport()
	}
	return o, c.Support != "" && !c.Issue.Author.Maintainer
}

// onlyAsks reports whether a question is not a fault's report in polite words.
func (c Case) onlyAsks() bool {
	if book.Says(proseOf(c.ownWords())).Has(suspects) {
		return false
	}
	title := strings.TrimSpace(c.Report.Title)
	marked := strings.HasSuffix(title, "?") || strings.HasSuffix(title, "？")
	faulty := extract.Complains(title) || len(stack.Frames(c.Report.Body)) > 0
	return book.Says(title).Has(interrogative) || c.Card.CategorySure && (marked || !faulty)
}

func (c Case) hasTriedSupport() bool {
	_, address, _ := strings.Cut(c.Support, "://")
	return strings.Contains(c.ownWords(), strings.TrimSuffix(address, "/"))
}

func (c Case) isQuestion() bool { return c.Category().Is("question") }

// ask is always on offer: a maintainer may know better than any score.
func (c Case) ask() option {
	o := option{Comment: compose.Comment{Purpose: card.ToAsk, Asked: mostUseful(c)}, name: "ask for more", why: "Nothing on the checklist is missing."}
	if len(o.Asked) > 0 {
		o.why = "Not found: " + inWords(o.Asked) + "."
	}
	return o
}
