package history

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/docket/docket/triage/lazy"

	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/snip"
	"github.com/docket/docket/triage/thread"
)

// moment is a time in Unix seconds.
type moment int64

const (
	// undated comes after every date, so that a replay never sees an event
	// which it cannot place.
	undated moment = math.MaxInt64 - 2
	present moment = undated + 1
	never   moment = undated + 2
)

func momentOf(t time.Time) moment {
	if t.IsZero() {
		return undated
	}
	return moment(t.Unix())
}

func (m moment) time() time.Time {
	if m >= undated {
		return time.Time{}
	}
	return time.Unix(int64(m), 0).UTC()
}

// ending is when an issue was closed, and when each reason for it became known.
type ending struct {
	closed    moment
	stale     moment
	duplicate moment
	original  int32 // what a comment called it a duplicate of
	reason    int32 // GitHub's, as a position in reasons
}

var reasons = []thread.Reason{"", thread.Completed, thread.NotPlanned, thread.Duplicate}

var (
	duplicateOf = lazy.Regexp(`(?im)(?:^\W*|\b(?:is|as|be|it's|like)\s+(?:an?\s+)?)(?:duplicate|dupe?)\s+of\s+#(\d{1,9})\b[^?.\n]*(?:\.|$)`)
	inactivity  = lazy.Regexp(`(?i)\b(?:as|is|been|marked|went|gone) stale\b|\binactiv(?:e|ity)\b|\b(?:no|not had(?: any)?|lack of) (?:recent |further )?(?:activity|response)\b`)
)

func endingOf(t thread.Thread) ending {
	e := ending{closed: never, stale: never, duplicate: never}
	if !t.Closed {
		return e
	}
	e.closed, e.reason = momentOf(t.ClosedAt), int32(max(0, slices.Index(reasons, t.Reason)))
	if labelled(t.Labels, "duplicate") {
		e.reason = int32(slices.Index(reasons, thread.Duplicate))
	}
	if labelled(t.Labels, "stale") || labelled(t.Labels, "inactive") {
		e.stale = e.closed
	}
	if c, ok := staleNotice(t); ok {
		e.stale = min(e.stale, momentOf(c.CreatedAt))
	}
	// The last word before the closing counts, or else the first after it. A later
	// one would rewrite the past.
	for _, c := range t.Comments {
		if e.original != 0 && momentOf(c.CreatedAt) > e.closed {
			break
		}
		// A passer-by's word counts only if someone acted on it.
		trusted := c.Author.Maintainer || c.Author.Is(t.Author.Login) || reasons[e.reason] == thread.Duplicate
		if !trusted && !nearClosing(c, t.Issue, day) {
			continue
		}
		number := originalIn(c.Body, t.Issue)
		if number > 0 && number != t.Number {
			e.original, e.duplicate = int32(number), momentOf(c.CreatedAt)
		}
	}
	return e
}

// labelled reports whether a label is the word, in any family: "lifecycle/stale"
// and "S-stale" are, but "possible duplicate" is not.
func labelled(labels []string, word string) bool {
	return slices.ContainsFunc(labels, func(label string) bool {
		if len(label) > 2 && label[1] == '-' {
			label = label[2:]
		}
		return strings.EqualFold(strings.Trim(label[strings.LastIndexAny(label, ":/")+1:], " *"), word)
	})
}

// nearClosing reports whether a comment came at most this long before the issue
// was closed, or just after.
func nearClosing(c thread.Comment, issue thread.Issue, before time.Duration) bool {
	wait := issue.ClosedAt.Sub(c.CreatedAt)
	return !c.CreatedAt.IsZero() && wait >= -time.Minute && wait <= before
}

// staleNotice finds the comment that puts a closing down to silence: one that
// came with it, or a bot's warning that nobody answered.
func staleNotice(t thread.Thread) (notice thread.Comment, found bool) {
	for _, c := range t.Comments {
		late := !t.ClosedAt.IsZero() && c.CreatedAt.After(t.ClosedAt)
		closing := nearClosing(c, t.Issue, time.Minute)
		switch {
		case late && (found || !closing):
			return notice, found
		case (c.Author.Bot || closing) && inactivity().MatchString(said(c.Body)):
			notice, found = c, true
		case !c.Author.Bot:
			found = false
		}
	}
	return notice, found
}

// originalIn returns the number that a comment calls the issue a duplicate of, or 0.
func originalIn(comment string, issue thread.Issue) int {
	text := shortLinks(said(comment), issue)
	if !strings.Contains(text, "of #") {
		return 0
	}
	m := duplicateOf().FindStringSubmatch(text)
	if m == nil {
		return 0
	}
	number, _ := strconv.Atoi(m[1])
	return number
}

// shortLinks writes links into an issue's own repository as numbers and commit ids.
func shortLinks(text string, issue thread.Issue) string {
	repo, _, ok := strings.Cut(issue.URL, "/issues/")
	if !ok || !strings.Contains(text, repo) {
		return text
	}
	return strings.NewReplacer(repo+"/issues/", "#", repo+"/pull/", "#", repo+"/commit/", "").Replace(text)
}

// said is the start of a comment, less what it quotes or pastes.
func said(comment string) string {
	return markdown.Only(snip.Head(comment, maxComment), markdown.Prose)
}

// at returns the state of the issue just before a moment.
func (e ending) at(now moment) (s status) {
	if e.closed >= now {
		return s
	}
	s.closed, s.reason = true, reasons[e.reason]
	// Bots and people close as "completed" what they did not fix.
	if e.duplicate < now {
		s.reason, s.original = thread.Duplicate, e.original
	} else if e.stale < now {
		s.reason, s.stale = thread.NotPlanned, true
	}
	return s
}

// status is what had become of an issue at some moment.
type status struct {
	closed, stale bool
	reason        thread.Reason
	original      int32
}
