package mirror

import (
	"context"
	"errors"
	"time"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/triage/thread"
)

// factsLife is how long labels, assignees and the viewer are believed.
const factsLife = time.Hour

// RefreshFacts reads the repository's record, the viewer, labels, assignees, head and files, side by side.
func (s *Syncer) RefreshFacts(ctx context.Context) error {
	return s.again(ctx, func() error { return s.refreshFacts(ctx, true) })
}

func (s *Syncer) refreshFacts(ctx context.Context, people bool) error {
	var (
		viewer     string
		assignable []string
	)
	err := together(
		func() error { return s.refreshRepo(ctx) },
		func() error { return s.refreshLabels(ctx) },
		func() error { return s.refreshCode(ctx) },
		func() (err error) {
			viewer, err = s.Client.Viewer(ctx)
			return err
		},
		func() (err error) {
			if people && !s.Client.Anonymous() {
				assignable, err = s.Client.Assignable(ctx)
			}
			if errors.Is(err, ghclient.ErrForbidden) {
				return nil
			}
			return err
		},
	)
	if err != nil {
		return err
	}
	return s.storeFacts(ctx, func(f *Facts) {
		if f.Repo, f.Viewer = s.Client.Repo(), viewer; people {
			f.Assignable = assignable
		}
	}, func(now *state) { now.Identity, now.FactsAt, now.NoPeople = s.Client.TokenID(), time.Now(), !people })
}

func (s *Syncer) storeFacts(ctx context.Context, change func(*Facts), advance func(*state)) error {
	return s.store(ctx, time.Now(), "", func(t *txn) error { return edit(t, factsKey, change) }, advance)
}

func (s *Syncer) refreshRepo(ctx context.Context) error {
	st, err := s.state(ctx)
	if err != nil {
		return err
	}
	repo, err := s.Client.Repository(ctx, st.RepoETag)
	if err != nil || repo.Unchanged {
		return err
	}
	return s.storeFacts(ctx, func(f *Facts) { f.Private, f.CanTriage = repo.Private, repo.CanTriage }, func(now *state) {
		now.Recount = now.Recount || now.RepoETag != "" && now.OpenCount != repo.OpenCount
		now.RepoETag, now.OpenCount = repo.ETag, repo.OpenCount
	})
}

func (s *Syncer) refreshLabels(ctx context.Context) error {
	labels, err := s.Client.LabelDetails(ctx)
	if err != nil {
		return err
	}
	return s.storeFacts(ctx, func(f *Facts) { f.Labels, f.LabelDetails = thread.LabelNames(labels), labels }, nil)
}

// pollCode is a refresh's third request. With no code to watch, it watches the count of open issues.
func (s *Syncer) pollCode(ctx context.Context, st state) error {
	if st.Head.Commit == "" {
		return s.refreshRepo(ctx)
	}
	return s.refreshCode(ctx)
}

// refreshCode follows the default branch, and the files that the mirror keeps from it.
func (s *Syncer) refreshCode(ctx context.Context) error {
	var (
		st    state
		facts Facts
	)
	err := s.Mirror.view(ctx, func(t *txn) (err error) {
		if st, err = load[state](t, stateKey); err == nil {
			facts, err = load[Facts](t, factsKey)
		}
		return err
	})
	if err != nil {
		return err
	}
	head, err := s.Client.Head(ctx, st.Head)
	if err == nil && head == st.Head && len(s.Paths) <= st.Paths {
		return nil
	}
	var files ghclient.Files
	if err == nil {
		files, err = s.Client.Files(ctx, head.Commit, s.Paths, ghclient.Files{Data: facts.Files, Objects: st.Objects})
	}
	denied := errors.Is(err, ghclient.ErrForbidden)
	if denied || errors.Is(err, ghclient.ErrNoCode) {
		head = ghclient.Head{}
	} else if err != nil {
		return err
	}
	return s.storeFacts(ctx,
		func(f *Facts) { f.Head, f.Files, f.CodeDenied = head.Commit, files.Data, denied },
		func(now *state) { now.Head, now.Objects, now.Paths = head, files.Objects, len(s.Paths) })
}
