package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/triage/card"
)

func (a *app) searchCommand() *cobra.Command {
	var limit int
	var refresh bool
	cmd := &cobra.Command{
		Use:   "search QUERY...",
		Short: "Search open and closed issues, and their comments",
		Long: `Finds the issues that hold every word, best first. A word also matches the start
of a longer one. Double quotes ask for exact words in a row, "-word" excludes,
and the terms of list --filter narrow the result.`,
		Example: `  docket search segfault on exit
  docket search '"connection reset" is:closed label:bug'
  docket search -- --no-cache -windows`,
		Args: func(_ *cobra.Command, args []string) error {
			if strings.TrimSpace(strings.Join(args, "")) == "" {
				return errors.New("say what to search for")
			}
			if limit < 0 {
				return errors.New("--limit must be 0, for all, or more")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withWorkspace(cmd.Context(), nil, func(w *desk.Workspace, _ []desk.Issue) error {
				return a.search(cmd.Context(), w, strings.Join(args, " "), limit, refresh)
			})
		},
	}
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return fmt.Errorf("%w: words that start with a dash go after --, as in `docket search -- crash -windows`", err)
	})
	cmd.Flags().IntVarP(&limit, "limit", "L", 30, "list at most `n` issues; 0 lists all")
	cmd.Flags().BoolVar(&refresh, "refresh", false, "ask GitHub for changes, and for matches in comments that the mirror lacks")
	return cmd
}

func (a *app) search(ctx context.Context, w *desk.Workspace, text string, limit int, refresh bool) error {
	hits, err := a.found(ctx, w, text, limit, refresh)
	if err != nil {
		return err
	}
	if len(hits) == 0 {
		a.out.note("No issue of %s matches.", w.Status().Name)
		if _, err := queue.ParseFilter(text); err != nil { // a word may have been meant as a filter
			a.out.note("%v", err)
		}
	}
	return table(a.out, hits, []string{"ISSUE", "STATE", "TITLE", "MATCH"}, func(hit desk.Hit) []string {
		return []string{issueCell(w, hit.Repo, hit.Number), hit.State, hit.Title, hit.Text}
	})
}

// found syncs if need be, and searches.
func (a *app) found(ctx context.Context, w *desk.Workspace, text string, limit int, refresh bool) ([]desk.Hit, error) {
	failed := w.Update(ctx, func(ctx context.Context, d *desk.Desk) error {
		s := d.Status()
		switch {
		case s.Local:
		case !d.Facts().Complete:
			return d.SyncHistory(ctx)
		case refresh || !s.SyncedWithin(freshFor):
			return d.Refresh(ctx)
		}
		return nil
	})
	if err := a.orMirrors(ctx, w, failed); err != nil {
		return nil, err
	}
	hits, failed := desk.Search(ctx, w.Desks(), text, limit)
	if err := a.goOnWithout(ctx, w, failed); err != nil {
		return nil, err
	}
	fetched := false
	for _, d := range w.Desks() {
		if !a.isLeftOut(d.Repo()) {
			fetched = a.searchUnread(ctx, d, text, refresh || len(hits) == 0) || fetched
		}
	}
	if fetched {
		hits, failed = desk.Search(ctx, w.Desks(), text, limit)
		return hits, a.goOnWithout(ctx, w, failed)
	}
	return hits, nil
}

// searchUnread has GitHub search what the mirror lacks, if it may ask, and else says what was not searched.
func (a *app) searchUnread(ctx context.Context, d *desk.Desk, text string, ask bool) (fetched bool) {
	unread, _ := d.Unread(ctx)
	switch { // the search has just read the same mirror
	case !d.Facts().Complete:
		a.out.warn(d, "the history is partial, so an issue may be missing; `docket sync` fetches the rest")
	case unread == 0 || d.Status().Local:
	case !ask || d.Status().Unreachable:
		a.out.warn(d, "the comments of %s are not in the mirror; --refresh has GitHub search those", card.Count(unread, "older issue"))
	default:
		if err := d.FetchMatches(ctx, text); err != nil {
			a.out.warn(d, "a match in an older comment may be missing: %v", err)
		}
		return true
	}
	return false
}
