package desk

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/docket/docket/fixtures"
	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/mirror"
	"github.com/docket/docket/triage/thread"
)

func (d *Desk) openSource() (err error) {
	if d.opts.Demo || d.opts.Fixtures != "" {
		if d.fixtures, err = d.openFixtures(); err == nil {
			d.key = d.fixtures.Name
		}
		return err
	}
	github := d.opts.GitHub
	github.PaceFile = filepath.Join(d.opts.Paths.State, folderFor(github.BaseURL)+".pace")
	github.OnWait = func(until time.Time, why string) {
		d.board.update(func(s *Status) { s.WaitUntil, s.WaitReason = until, why })
	}
	if d.client, err = ghclient.New(github); err != nil {
		return err
	}
	api, err := url.Parse(github.BaseURL)
	if err == nil {
		d.key = strings.ToLower(api.Host + "/" + github.Repo.String())
	}
	return err
}

func (d *Desk) openFixtures() (*fixtures.Source, error) {
	if d.opts.Demo {
		return fixtures.Demo(), nil
	}
	return fixtures.Open(d.opts.Fixtures)
}

// importFixtures fills the mirror, unless it already holds these very files.
func (d *Desk) importFixtures(ctx context.Context, source *fixtures.Source) error {
	if facts, err := d.mirror.Facts(ctx); err == nil && facts.Stamp == source.Stamp {
		return nil
	}
	set, err := source.Read()
	if err != nil {
		return err
	}
	return d.mirror.Replace(ctx, mirror.Contents{Issues: set.Issues, Comments: set.Comments, Events: set.Events, Pulls: set.Pulls, Facts: mirror.Facts{
		Stamp: source.Stamp, Repo: set.Repo, Labels: thread.LabelNames(set.Labels), LabelDetails: set.Labels, Assignable: set.Assignable,
		Viewer: localUser.Login, CanTriage: true, AllOpen: true, Complete: true,
	}})
}

// Thread returns an issue with its comments: from the mirror if all of it is
// there, else from GitHub. The error for no such issue is thread.ErrNotFound.
func (d *Desk) Thread(ctx context.Context, number int) (thread.Thread, error) {
	t, _, err := d.read(ctx, number, false)
	return t, err
}

// read is Thread. With fresh, it asks GitHub even for what the mirror has. If
// GitHub is out of reach it makes do with the mirror, and says so in a warning.
func (d *Desk) read(ctx context.Context, number int, fresh bool) (t thread.Thread, warning string, err error) {
	t, whole, err := d.held(ctx, number)
	if d.client != nil && (fresh || !whole) {
		live, liveErr := d.fetch(ctx, number)
		if err != nil || !errors.Is(liveErr, ghclient.ErrUnreachable) {
			t, err = live, liveErr
		} else {
			warning = "GitHub is out of reach, so this is the thread as it was last synced."
		}
	}
	if errors.Is(err, thread.ErrNotFound) {
		err = fmt.Errorf("%s#%d: %w", d.current().name, number, thread.ErrNotFound)
	}
	return t, warning, err
}

// held returns the mirror's copy of a thread, as it is to be shown.
func (d *Desk) held(ctx context.Context, number int) (t thread.Thread, whole bool, err error) {
	if t, whole, err = d.mirror.Thread(ctx, number); err != nil {
		return t, false, err
	}
	if d.client != nil {
		return d.current().withRoles(t), whole, nil
	}
	note, err := d.store.Note(ctx, number)
	return withLocal(t, note.Local), true, err
}

// fetch reads a thread from GitHub, and keeps the mirror in step with what it finds.
func (d *Desk) fetch(ctx context.Context, number int) (thread.Thread, error) {
	// Most of its people are in the mirror's copy, and can be looked up in the same round trip.
	held, _, _ := d.mirror.Thread(ctx, number)
	var beside sync.WaitGroup
	beside.Go(func() { d.learnRoles(ctx, held) })
	t, err := d.client.Thread(ctx, number)
	beside.Wait()
	if ghclient.Gone(err) {
		return t, errors.Join(err, d.mirror.Delete(ctx, number))
	}
	if err != nil {
		return t, err
	}
	if err := d.mirror.Put(ctx, d.forMirror(t)); err != nil {
		// A cache that cannot be written must not stand between an approval and GitHub.
		d.board.update(func(s *Status) { s.Problem = err.Error() })
	}
	t.Events, t.Pulls, t.NewAuthor = held.Events, held.Pulls, held.NewAuthor
	return d.learnRoles(ctx, t).withRoles(t), nil
}

// Threads yields every thread in the mirror, in order of number.
func (d *Desk) Threads(ctx context.Context) iter.Seq2[thread.Thread, error] {
	changes, err := d.mirror.Changes(ctx, 0)
	if err != nil {
		return func(yield func(thread.Thread, error) bool) { yield(thread.Thread{}, err) }
	}
	return changes.Threads
}

// Export returns all that the mirror holds, for fixtures.Write.
func (d *Desk) Export(ctx context.Context) fixtures.Export {
	return fixtures.Export{Threads: d.Threads(ctx), Pulls: d.mirror.Pulls(ctx), Labels: d.current().facts.LabelDetails}
}
