package desk

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/triage/thread"
)

// Issue is an issue of one of a workspace's desks.
type Issue struct {
	Desk   *Desk
	Number int
}

// Ref points to the issue, by its bare number where that is enough. Workspace.Desk finds its desk again.
func (i Issue) Ref() thread.Ref {
	w := i.Desk.workspace
	if w.size == 1 && i.Desk == w.home {
		return thread.Ref{Number: i.Number}
	}
	return thread.Ref{Repo: i.Desk.id, Number: i.Number}
}

func (i Issue) String() string { return i.Ref().String() }

// Arg is how to name the issue to a command.
func (i Issue) Arg() string { return strings.TrimPrefix(i.String(), "#") }

// AmbiguousError reports a number that more than one repository has, or may have.
type AmbiguousError struct{ Choices []Choice }

// Choice is an issue that a number may mean.
type Choice struct {
	Ref    thread.Ref
	Title  string // empty if its repository could not be asked
	Closed bool
}

func (e *AmbiguousError) Error() string {
	var b strings.Builder
	fmt.Fprintf(&b, "#%d could be in more than one repository, so name the one you mean:", e.Choices[0].Ref.Number)
	for _, c := range e.Choices {
		fmt.Fprintf(&b, "\n  %s  %s", c.Ref, c.Note())
	}
	return b.String()
}

// Note tells the choice from the others, in one line.
func (c Choice) Note() string {
	title := strings.Join(strings.Fields(c.Title), " ")
	switch {
	case title == "":
		return "(could not be checked)"
	case c.Closed:
		return "(closed) " + title
	}
	return title
}

// Find returns the issue that a reference means. Among several repositories, a
// bare number means the only one that has it, and is otherwise an *AmbiguousError.
// It never opens a repository, and need not check that the issue exists.
func (w *Workspace) Find(ctx context.Context, ref thread.Ref) (Issue, error) {
	home, unopened := w.home, w.Unopened()
	if ref.Repo.IsZero() && w.size > 1 {
		return w.findNumber(ctx, ref.Number)
	}
	if ref.Repo.IsZero() || home.id.IsZero() {
		return Issue{home, ref.Number}, nil
	}
	d := w.Desk(ref.Repo)
	if d != nil {
		return Issue{d, ref.Number}, nil
	}
	i := slices.IndexFunc(unopened, func(f Failure) bool { return f.Repo.Is(ref.Repo) })
	if i >= 0 {
		return Issue{}, unopened[i]
	}
	if home.source.Info().Local {
		return Issue{}, fmt.Errorf("these fixtures are of %s, not %s", home.id, ref.Repo)
	}
	return Issue{}, fmt.Errorf("%s is not among the open repositories", ref.Repo)
}

// findNumber counts a repository that cannot say as one that has the number: a guess could post to the wrong issue.
func (w *Workspace) findNumber(ctx context.Context, number int) (Issue, error) {
	lookUp, cancel := context.WithTimeout(ctx, lookUpTimeout)
	defer cancel()
	choices := w.choices(lookUp, number, func(d *Desk) bool { return !d.Facts().Complete || !d.Status().SyncedWithin(2*watchEvery) })
	if len(choices) == 0 { // it may have been opened a moment ago
		choices = w.choices(lookUp, number, func(*Desk) bool { return true })
	}
	for _, f := range w.Unopened() {
		choices = append(choices, Choice{Ref: thread.Ref{Repo: f.Repo, Number: number}})
	}
	switch {
	case ctx.Err() != nil:
		return Issue{}, ctx.Err()
	case len(choices) == 0:
		return Issue{}, fmt.Errorf("#%d is in none of the %d repositories: %w", number, w.size, thread.ErrNotFound)
	case len(choices) == 1:
		return w.Find(ctx, choices[0].Ref)
	}
	return Issue{}, &AmbiguousError{choices}
}

// choices returns the issues that have a number. Where a mirror has none, it asks GitHub if mayBeBehind says so.
func (w *Workspace) choices(ctx context.Context, number int, mayBeBehind func(*Desk) bool) []Choice {
	choices, _ := Gather(ctx, w.Desks(), func(ctx context.Context, d *Desk) ([]Choice, error) {
		t, _, err := d.source.Held(ctx, number)
		if errors.Is(err, thread.ErrNotFound) && mayBeBehind(d) {
			t, err = d.Thread(ctx, number)
		}
		if errors.Is(err, thread.ErrNotFound) || ghclient.Gone(err) {
			return nil, nil
		}
		return []Choice{{Issue{d, number}.Ref(), d.current().redactor().Text(t.Title), t.Closed}}, nil
	})
	return choices
}
