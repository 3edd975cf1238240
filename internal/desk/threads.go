package desk

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/mirror"
	"github.com/docket/docket/internal/source"
	"github.com/docket/docket/triage/thread"
)

// freshness says when reading a thread asks GitHub.
type freshness int

const (
	asHeld            freshness = iota // never
	wholeIfAffordable                  // if comments are missing and there is quota to spare
	whole                              // if comments are missing
	latest                             // always, and for its timeline too
)

// threadReader reads threads at one freshness.
type threadReader struct {
	desk *Desk
	freshness
}

// Thread returns an issue with its comments: from the mirror if all of it is
// there, else from GitHub. The error for no such issue is thread.ErrNotFound.
func (d *Desk) Thread(ctx context.Context, number int) (thread.Thread, error) {
	return threadReader{d, whole}.Thread(ctx, number)
}

func (r threadReader) Thread(ctx context.Context, number int) (thread.Thread, error) {
	t, _, err := r.read(ctx, number)
	return t, err
}

// read makes do with the mirror if GitHub cannot be asked, and says so in a warning.
func (r threadReader) read(ctx context.Context, number int) (t thread.Thread, warning string, err error) {
	t, complete, err := r.desk.source.Held(ctx, number)
	if r.freshness == latest || r.freshness != asHeld && !complete {
		detail := map[freshness]source.Detail{wholeIfAffordable: source.IfAffordable, whole: source.WithRoles, latest: source.WithTimeline}
		live, liveErr := r.desk.fetchForPerson(ctx, number, detail[r.freshness])
		switch {
		case err == nil && errors.Is(liveErr, ghclient.ErrUnreachable):
			warning = "GitHub is out of reach, so this is the thread as it was last synced."
		case err == nil && errors.Is(liveErr, source.ErrReserve):
			warning = "Some comments were not fetched, to spare GitHub's quota."
		default:
			t, err = live, liveErr
		}
	}
	if errors.Is(err, thread.ErrNotFound) {
		err = fmt.Errorf("%s#%d: %w", r.desk.current().name, number, thread.ErrNotFound)
	}
	return t, warning, err
}

// fetchForPerson does without a timeline that GitHub fails to give. The bot may not, or it could undo what a person did.
func (d *Desk) fetchForPerson(ctx context.Context, number int, detail source.Detail) (thread.Thread, error) {
	t, err := d.source.Fetch(ctx, number, detail)
	if errors.Is(err, mirror.ErrTimeline) {
		return d.source.Fetch(ctx, number, source.WithRoles)
	}
	return t, err
}

// eachMirrored calls use, side by side, for those of the issues that the mirror holds.
func eachMirrored(ctx context.Context, m *mirror.Mirror, numbers []int, use func(thread.Thread)) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for t, err := range m.SomeThreads(ctx, numbers) {
		group.Go(func() error {
			if err == nil {
				use(t)
			}
			return err
		})
	}
	return group.Wait()
}
