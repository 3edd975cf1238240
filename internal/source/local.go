package source

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/docket/docket/internal/rest"
	"github.com/docket/docket/internal/store"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// localUser posts what is approved on an offline source. No GitHub login has brackets like these.
var localUser = thread.Author{Login: "(you)", Maintainer: true}

// local stands in for GitHub on one issue of an offline source. Its writes go
// to the issue's note, and withLocal lays them over the files' thread.
type local struct {
	source *offline
	number int
}

func withLocal(t thread.Thread, written store.Local) thread.Thread {
	if written.At.IsZero() {
		return t
	}
	for _, c := range written.Changes {
		t.Issue = c.ApplyTo(t.Issue)
	}
	t.ClosedAt = cmp.Or(t.ClosedAt, written.At)
	if !t.Closed {
		t.ClosedAt = time.Time{}
	}
	var comments []thread.Comment
	for _, c := range written.Comments {
		comment := c.Comment()
		// The files may have gained a comment with this id since.
		for slices.ContainsFunc(slices.Concat(t.Comments, comments), func(other thread.Comment) bool { return other.ID == comment.ID }) {
			comment.ID++
		}
		comments = append(comments, comment)
	}
	t.Replies += len(comments)
	t.Comments = append(comments, t.Comments...)
	slices.SortFunc(t.Comments, func(a, b thread.Comment) int { return cmp.Compare(a.ID, b.ID) })
	return t
}

// write stores a write, and returns the thread as it then is.
func (l local) write(ctx context.Context, change func(*store.Local)) (thread.Thread, error) {
	ctx = context.WithoutCancel(ctx) // an error must mean that nothing was written
	err := l.source.storage.Store.ChangeNote(ctx, l.number, func(note *store.Note) {
		change(&note.Local)
		note.Local.At = time.Now()
	})
	if err != nil {
		return thread.Thread{}, err
	}
	return l.Thread(ctx, l.number)
}

func (local) Viewer(context.Context) (string, error) { return localUser.Login, nil }

func (local) FetchReverts(context.Context, int) error { return nil }

func (l local) Thread(ctx context.Context, number int) (thread.Thread, error) {
	t, _, err := l.source.Held(ctx, number)
	return t, err
}

func (l local) Apply(ctx context.Context, _ int, changes ...card.Change) (thread.Issue, error) {
	t, err := l.write(ctx, func(w *store.Local) { w.Changes = append(w.Changes, changes...) })
	return t.Issue, err
}

func (l local) Comment(ctx context.Context, _ int, body string) (thread.Comment, error) {
	t, err := l.Thread(ctx, l.number)
	if err != nil {
		return thread.Comment{}, err
	}
	comment := thread.Comment{ID: 1, Issue: l.number, Author: localUser, Body: body, CreatedAt: time.Now()}
	if len(t.Comments) > 0 {
		comment.ID = t.Comments[len(t.Comments)-1].ID + 1
	}
	_, err = l.write(ctx, func(c *store.Local) { c.Comments = append(c.Comments, rest.FromComment(comment)) })
	return comment, err
}

func (l local) DeleteComment(ctx context.Context, id int64) error {
	t, err := l.Thread(ctx, l.number)
	i := slices.IndexFunc(t.Comments, func(c thread.Comment) bool { return c.ID == id })
	if err != nil || i < 0 {
		return err
	}
	_, err = l.write(ctx, func(c *store.Local) {
		c.Comments = slices.DeleteFunc(c.Comments, func(c rest.Comment) bool { return c.Body == t.Comments[i].Body })
	})
	return err
}
