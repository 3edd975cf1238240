package cli

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/triage/card"
)

func (a *app) syncCommand() *cobra.Command {
	var maxTime time.Duration
	cmd := &cobra.Command{
		Use:   "sync",
		Short: "Update the mirror and the indexes",
		Long: `Fetches what changed, indexes it, and sends any approval that waits in the
outbox. An interrupted sync resumes where it stopped.`,
		Example: "  docket sync -R cli/cli",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			return a.withWorkspace(ctx, nil, func(w *desk.Workspace, _ []desk.Issue) error {
				return a.goOnWithout(ctx, w, w.Each(ctx, func(ctx context.Context, d *desk.Desk) error { return a.syncWithin(ctx, d, maxTime) }))
			})
		},
	}
	cmd.Flags().BoolVar(&a.source.redact, "redact", false, "keep secrets out of the mirror, for a cache that others can read")
	cmd.Flags().DurationVar(&maxTime, "max-time", 0, "stop after this `long`, as in 20m, and leave the rest to the next sync")
	return cmd
}

// syncWithin takes running out of time for a pause, and not for a failure. A limit of 0 is none.
func (a *app) syncWithin(ctx context.Context, d *desk.Desk, limit time.Duration) error {
	if limit == 0 {
		return a.sync(ctx, d)
	}
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := a.sync(limited, d)
	if err != nil && errors.Is(limited.Err(), context.DeadlineExceeded) && !unsent(err) {
		a.out.warn(d, "stopped after %s; the next sync goes on from here", limit)
		return nil
	}
	return err
}

func (a *app) sync(ctx context.Context, d *desk.Desk) error {
	if a.source.redact && !d.Redacted(ctx) {
		return errors.New("this cache already holds text that was not redacted: set DOCKET_HOME to a new folder")
	}
	if err := d.Sync(ctx, desk.Everything); err != nil {
		return err
	}
	sent, flushErr := d.Outbox.Flush(ctx)
	for _, approval := range sent {
		issue := desk.Issue{Desk: d, Number: approval.Number()}
		a.out.note("Sent to %s from the outbox: %s.", issue, approval.Summary())
		a.out.warnOf(issue, approval.Warnings...)
	}
	held, err := d.Holdings(ctx)
	if err != nil {
		return err
	}
	if !held.Complete {
		a.out.warn(d, "the history is partial, to spare GitHub's quota; sync again later for the rest")
	}
	if a.out.structured() {
		return errors.Join(emit(a.out, held), flushErr)
	}
	a.out.print("%s: %s, %d of them open.", held.Name, card.Count(held.Issues, "issue"), held.Open)
	return flushErr
}
