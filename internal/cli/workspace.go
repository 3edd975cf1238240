package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/locate"
	"github.com/docket/docket/triage/thread"
)

// parseIssues reads ISSUE arguments.
func parseIssues(args []string) ([]thread.Ref, error) {
	refs := make([]thread.Ref, len(args))
	for i, arg := range args {
		var err error
		refs[i], err = thread.ParseRef(arg)
		if err != nil {
			return nil, err
		}
	}
	return refs, nil
}

// openWorkspace opens the repositories that the flags, the config and some issues choose, and lends them to use.
func (a *app) openWorkspace(ctx context.Context, refs []thread.Ref, use func(*desk.Workspace) error) error {
	here := locate.New(ctx, os.Getenv)
	var repos []thread.Repo
	if !a.source.offline() {
		var err error
		repos, err = here.Workspace(a.source.repos, a.config.Repos, refs)
		if err != nil {
			return err
		}
	}
	return a.session(ctx, a.optionsIn(here), repos, use)
}

// withWorkspace is openWorkspace for a command. It finds the issues that the
// arguments mean, shows progress, and fails at the end if a repository was left out.
func (a *app) withWorkspace(ctx context.Context, args []string, use func(*desk.Workspace, []desk.Issue) error) error {
	refs, err := parseIssues(args)
	if err != nil {
		return err
	}
	return a.openWorkspace(ctx, refs, func(w *desk.Workspace) error {
		defer a.follow(w)()
		issues, err := findIssues(ctx, w, refs)
		if err != nil {
			return err
		}
		a.leftOut = nil
		if len(issues) == 0 {
			if err := a.goOnWithout(ctx, w, w.Unopened()); err != nil {
				return err
			}
		}
		if err := use(w, issues); err != nil || len(a.leftOut) == 0 {
			return err
		}
		return summaryError{fmt.Sprintf("%d of %s failed", len(a.leftOut), w.Status().Name), w.Join(a.leftOut)}
	})
}

// findIssues returns each issue once, on a desk that knows which repository it is.
func findIssues(ctx context.Context, w *desk.Workspace, refs []thread.Ref) (issues []desk.Issue, err error) {
	seen := map[desk.Issue]bool{}
	for _, ref := range refs {
		issue, err := w.Find(ctx, ref)
		if err != nil {
			return nil, err
		}
		if !seen[issue] {
			seen[issue], issues = true, append(issues, issue)
		}
	}
	return issues, w.Join(w.Each(ctx, func(ctx context.Context, d *desk.Desk) error {
		if w.Several() && len(numbersOn(d, issues)) == 0 {
			return nil
		}
		return d.Identify(ctx)
	}))
}

func numbersOn(d *desk.Desk, issues []desk.Issue) (numbers []int) {
	for _, issue := range issues {
		if issue.Desk == d {
			numbers = append(numbers, issue.Number)
		}
	}
	return numbers
}

// goOnWithout reports the repositories that failed, so that the command can go on
// with the others. It returns an error if none is left, or the command must start again.
func (a *app) goOnWithout(ctx context.Context, w *desk.Workspace, failed []desk.Failure) error {
	err := w.Join(failed)
	if ctx.Err() != nil || mustStartAgain(err) {
		return errors.Join(ctx.Err(), err)
	}
	failed = slices.DeleteFunc(slices.Clone(failed), func(f desk.Failure) bool { return a.isLeftOut(f.Repo) })
	a.leftOut = append(a.leftOut, failed...)
	if len(a.leftOut) == w.Size() {
		return err
	}
	for _, f := range failed {
		a.out.note("%v", f)
	}
	return nil
}

// mustStartAgain reports whether err is one after which session runs the command again.
func mustStartAgain(err error) bool {
	return errors.Is(err, desk.ErrRebuilt) || errors.Is(err, desk.ErrReplaced)
}

func (a *app) isLeftOut(repo thread.Repo) bool {
	return slices.ContainsFunc(a.leftOut, func(f desk.Failure) bool { return f.Repo == repo })
}

// orMirrors is goOnWithout for a sync. It goes on from the mirror of a repository that is out of reach.
func (a *app) orMirrors(ctx context.Context, w *desk.Workspace, failed []desk.Failure) error {
	return a.goOnWithout(ctx, w, slices.DeleteFunc(failed, func(f desk.Failure) bool { return a.orStale(f.Desk, f.Err) == nil }))
}

// issueCell is an issue in a table, as an argument of another command could name it.
func issueCell(w *desk.Workspace, repo string, number int) string {
	if w.Several() {
		return repo + "#" + strconv.Itoa(number)
	}
	return strconv.Itoa(number)
}
