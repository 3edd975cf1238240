package truth

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/evidence/history"
	"github.com/docket/docket/triage/evidence/learn"
	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/thread"
)

// Source is a repository's issues.
type Source interface {
	Repo() thread.Repo
	Pack() *specpack.Pack
	// Threads yields what is at hand, in order of number, and no pull request.
	Threads(ctx context.Context) iter.Seq2[thread.Thread, error]
	// Thread returns an issue with all its comments, and may ask GitHub.
	Thread(ctx context.Context, number int) (thread.Thread, error)
	// Fix returns the commit before an issue's fix and the files that the fix
	// changed, or nothing if that is unknown. It may ask GitHub.
	Fix(ctx context.Context, issue thread.Issue) (before string, files []string, err error)
}

// History reads the truth from what became of closed issues.
type History struct {
	Source Source
	Log    Log       // nil without a git history
	Bot    learn.Bot // whose labels would only mark its own answers
	// Lookups is how many of the latest closed issues GitHub may be asked about.
	Lookups    int
	OnProgress func(done, total int) // of the lookups
}

// Rows returns a row for each closed issue, in order of number.
func (h History) Rows(ctx context.Context) ([]Row, error) {
	r := reader{pack: h.Source.Pack(), repo: h.Source.Repo(), bot: h.Bot, opened: map[int]time.Time{}}
	var err error
	r.changes, err = readChanges(ctx, h.Log, r.repo)
	if err != nil {
		return nil, err
	}
	var rows []Row
	comments := 0
	for t, err := range h.Source.Threads(ctx) {
		if err != nil {
			return nil, err
		}
		r.opened[t.Number], comments = t.CreatedAt, comments+len(t.Comments)
		if t.Closed {
			rows = append(rows, r.row(t))
		}
	}
	if comments == 0 { // the issues were saved without them, so their silence says nothing
		for i := range rows {
			rows[i].Duplicates, rows[i].Similar = nil, nil
		}
	}
	latest := rows[max(0, len(rows)-h.Lookups):]
	for i, row := range latest {
		h.OnProgress(i, len(latest))
		whole, err := h.lookUp(ctx, r, row.Number)
		if err == nil {
			latest[i] = whole
		} else if !errors.Is(err, thread.ErrNotFound) { // deleted since the sync: what was synced stands
			return nil, fmt.Errorf("read the history of #%d: %w", row.Number, err)
		}
	}
	return rows, nil
}

func (h History) lookUp(ctx context.Context, r reader, number int) (Row, error) {
	t, err := h.Source.Thread(ctx, number)
	if err != nil {
		return Row{}, err
	}
	row := r.row(t)
	if row.Commit != "" || !fixed(t.Issue) {
		return row, nil
	}
	before, files, err := h.Source.Fix(ctx, t.Issue)
	row.setFix(fix{before, files})
	return row, err
}

func fixed(issue thread.Issue) bool { return issue.Reason == "" || issue.Reason == thread.Completed }

// reader turns one closed thread into a row.
type reader struct {
	pack    *specpack.Pack
	repo    thread.Repo
	bot     learn.Bot
	opened  map[int]time.Time
	changes changes
}

func (r reader) row(t thread.Thread) Row {
	row := Row{Number: t.Number}
	row.Labels, row.Type = r.bot.Chosen(t)
	names := categories(row.Labels, row.Type, r.pack)
	if len(names) > 0 {
		row.Category, row.Alike = names[0], names[1:]
	}
	if fixed(t.Issue) {
		row.setFix(r.changes.fixOf(t))
	}
	if len(t.Comments) >= t.Replies { // a comment that is not at hand could say anything
		row.Duplicates, row.Similar = r.originals(t), r.mentioned(t)
		if !t.Author.Maintainer {
			_, row.Move, _ = learn.FirstReply(t)
		}
	}
	for _, work := range learn.WorkOn(t) {
		if !t.Author.Is(work.Login) {
			row.Owners = thread.Union(row.Owners, work.Login)
		}
	}
	return row
}

// originals is unknown for a duplicate whose original no replay could find.
func (r reader) originals(t thread.Thread) []int {
	original, duplicate := history.Original(t)
	switch {
	case !duplicate:
		return []int{}
	case r.findable(original, t):
		return []int{original}
	}
	return nil
}

// findable reports whether number is an issue that a replay of t can see.
func (r reader) findable(number int, t thread.Thread) bool {
	opened, isIssue := r.opened[number]
	return isIssue && number < t.Number && !opened.After(t.CreatedAt)
}

// mentioned returns the earlier issues that people named in the comments.
// What docket or another bot named would only mark its own answer.
func (r reader) mentioned(t thread.Thread) []int {
	found := []int{}
	for _, c := range t.Comments {
		_, _, ours := conversation.CutMarker(c.Body)
		if ours || c.Author.Bot {
			continue
		}
		named, _ := thread.References(markdown.Only(c.Body, markdown.Prose), r.repo)
		for _, number := range named {
			if r.findable(number, t) {
				found = append(found, number)
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}
