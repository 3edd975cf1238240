package desk

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/mirror"
	"github.com/docket/docket/internal/source"
	"github.com/docket/docket/triage/evidence/terms"
	"github.com/docket/docket/triage/redact"
)

const (
	// recentPages is how much of an unsynced repository one command fetches for context.
	recentPages = 3
	// maxSearches is how many issues one command searches for, twice each: well inside GitHub's 30 searches a minute.
	maxSearches = 3
	// sideBySide is how many fetches run at once.
	sideBySide = 4
)

// Prefetch fetches some issues and, beside them, the context for triaging them,
// in a few requests however far behind the mirror is: what changed lately and,
// while the history is partial, what GitHub's search finds for their titles.
func (d *Desk) Prefetch(ctx context.Context, numbers []int) error {
	var group errgroup.Group
	group.SetLimit(sideBySide)
	group.Go(func() error { return d.syncRecent(ctx) })
	for _, number := range numbers {
		group.Go(func() error {
			_, err := d.fetchForPerson(ctx, number, source.WithTimeline)
			if ghclient.Gone(err) {
				return nil // its run will report that
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return d.search(ctx, numbers[:min(len(numbers), maxSearches)]...)
}

// FetchContext fetches what an issue's card would gain from: its timeline, the
// comments of its closest matches, and the releases that hold their fixes. It
// makes no request for what is there, and raises Status.Revision if it brought anything.
func (d *Desk) FetchContext(ctx context.Context, number int) error {
	if d.source.Info().Local {
		return nil
	}
	before := d.source.Info().Requests
	if err := d.source.FetchTimeline(ctx, number); err != nil {
		return err
	}
	p, err := d.evidence.pipeline(ctx, briefly, wholeIfAffordable)
	if err != nil {
		return err
	}
	err = d.runner.runOne(ctx, &p, number, RunOptions{FromMirror: true}).err
	if d.source.Info().Requests != before {
		d.status.touch()
	}
	return err
}

func (d *Desk) syncRecent(ctx context.Context) error {
	d.evidence.preload()
	pages := recentPages
	if d.opts.FewRequests && d.source.Info().Checkout == "" {
		pages = 1 // the rest of its requests go on the pack and the code
	}
	return d.Sync(ctx, mirror.Recent(pages))
}

func (d *Desk) search(ctx context.Context, numbers ...int) error {
	for _, number := range numbers {
		t, _, err := d.source.Held(ctx, number)
		if err != nil {
			continue // the run will report it
		}
		if err := d.source.Search(ctx, searchWords(d.current().redactor().Text(t.Title))); err != nil {
			return err
		}
	}
	return nil
}

// searchWords returns a title's telling words, longest first, since those tend to be the rarest.
func searchWords(title string) (words []string) {
	end := 0
	for token := range terms.Tokens(strings.ReplaceAll(title, redact.Mask, "")) {
		if token.Offset >= end { // else it is a part of the last one
			words, end = append(words, token.Text), token.Offset+len(token.Text)
		}
	}
	slices.SortStableFunc(words, func(a, b string) int { return len(b) - len(a) })
	return words
}
