package source

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/docket/docket/fixtures"
	"github.com/docket/docket/internal/mirror"
	"github.com/docket/docket/triage/thread"
)

// A name can pass from one repository to another, and a repository can have had
// several. So the state belongs to the repository's id, and the store remembers
// which id each name last led to.

// identifyTimeout bounds the look-ups that a command which needs no network may wait for.
const identifyTimeout = 5 * time.Second

func (l *live) keyOf(id int64) string {
	return fmt.Sprintf("%s#%d", strings.ToLower(l.client.Host()), id)
}

// followIdentity gives the state to the repository that the facts are now about.
func (l *live) followIdentity(ctx context.Context, before, now *mirror.Facts) error {
	state := l.storage.Store
	if now.RepoID == 0 || state.Key() == l.keyOf(now.RepoID) {
		return nil
	}
	if before != nil && before.RepoID != now.RepoID {
		_ = os.RemoveAll(l.tarballDir(before)) // at worst it lies unused
	}
	return state.Identify(ctx, state.Name(), l.keyOf(now.RepoID))
}

// checkIdentity takes in the facts again if this process, or another, has just found out which repository this is.
func (l *live) checkIdentity(ctx context.Context) error {
	id, err := l.storage.Mirror.RepoID(ctx)
	if err != nil || id == 0 || l.storage.Store.Key() == l.keyOf(id) {
		return nil //nolint:nilerr // a cache that cannot be read stops no fetch
	}
	if err := l.load(ctx); err != nil {
		return err
	}
	return l.opts.OnIdentified(ctx)
}

// Identify makes no request for a name that it has met, or if no other repository on the host has any state.
func (l *live) Identify(ctx context.Context) error {
	if l.storage.Store.Identified() {
		return nil
	}
	if others, err := l.storage.Store.OtherKeys(ctx, strings.ToLower(l.client.Host())); err != nil || len(others) == 0 {
		return err
	}
	lookUp, cancel := context.WithTimeout(ctx, identifyTimeout)
	defer cancel()
	if l.syncer.Identify(lookUp) != nil {
		return ctx.Err() // the state under this name will do until GitHub answers
	}
	return errors.Join(l.load(ctx), l.identifyOthers(lookUp))
}

// identifyOthers looks up the names on this host that have state and no id yet.
// Any may be a former name of this repository, which GitHub does not list.
func (l *live) identifyOthers(ctx context.Context) error {
	const most, atOnce = 30, 4
	host := strings.ToLower(l.client.Host())
	names, err := l.storage.Store.OtherKeys(ctx, host+"/")
	if err != nil || l.opts.FewRequests {
		return err
	}
	var group errgroup.Group
	group.SetLimit(atOnce)
	for _, name := range names[:min(len(names), most)] {
		group.Go(func() error {
			owner, repo, _ := strings.Cut(strings.TrimPrefix(name, host+"/"), "/")
			record, err := l.client.Client(thread.Repo{Owner: owner, Name: repo}).Repository(ctx, "")
			if err != nil || record.ID == 0 {
				return nil //nolint:nilerr // its state stays under its name
			}
			return l.storage.Store.Identify(context.WithoutCancel(ctx), name, l.keyOf(record.ID))
		})
	}
	return group.Wait()
}

func (*offline) Identify(context.Context) error { return nil }

// followIdentity gives the state to the repository that a set about to be imported is of.
// Files have no id. They go by the repository that they name, or else by their issues.
func (o *offline) followIdentity(ctx context.Context, held mirror.Facts, set fixtures.Set) error {
	state := o.storage.Store
	if len(set.Issues) == 0 {
		return nil
	}
	key := state.Name() + "#" + strings.ToLower(set.Repo.String())
	if set.Repo.IsZero() {
		key = fmt.Sprintf("%s#%.6x", state.Name(), sha256.Sum256([]byte(set.Issues[0].Title)))
	}
	if state.Identified() && (set.Repo.IsZero() || held.Repo.IsZero() || held.Repo.Is(set.Repo)) {
		_, count, err := o.storage.Mirror.Counts(ctx)
		if err != nil {
			return err
		}
		// With one issue or none to go by, another set cannot be told from an edited one.
		unsure := count < 2 && set.Repo.IsZero()
		same, err := o.storage.Mirror.HoldsAny(ctx, set.Issues)
		if err != nil || same || unsure {
			return err
		}
	}
	return state.Identify(ctx, state.Name(), key)
}
