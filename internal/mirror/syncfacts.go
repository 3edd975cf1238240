package mirror

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/triage/thread"
)

// factsLife is how long labels, assignees and the viewer are believed.
const factsLife = time.Hour

// refreshFacts reads all the facts, side by side.
func (s *Syncer) refreshFacts(ctx context.Context, pickers bool) error {
	var (
		group  errgroup.Group
		viewer string
	)
	group.Go(func() error { return s.refreshRepo(ctx, 0) })
	group.Go(func() error { return s.refreshLabels(ctx) })
	ownFiles := sync.OnceValue(func() error { return s.refreshCode(ctx) })
	group.Go(ownFiles)
	group.Go(func() error { return s.refreshInherited(ctx, ownFiles) })
	group.Go(func() (err error) {
		viewer, err = s.client.Viewer(ctx)
		return err
	})
	if pickers && !s.client.Anonymous() {
		group.Go(s.refreshList(ctx, s.client.Assignable, func(f *Facts) *[]string { return &f.Assignable }))
		group.Go(s.refreshList(ctx, s.client.Milestones, func(f *Facts) *[]string { return &f.Milestones }))
		group.Go(s.refreshList(ctx, s.client.IssueTypes, func(f *Facts) *[]string { return &f.Types }))
		group.Go(s.refreshList(ctx, s.client.Teams, func(f *Facts) *[]string { return &f.Teams }))
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return s.storeFacts(ctx,
		func(f *Facts) { f.Repo, f.Viewer = s.client.Repo(), viewer },
		func(now *state) { now.TokenID, now.FactsAt, now.NoPickers = s.client.TokenID(), time.Now(), !pickers })
}

// refreshList returns the job of reading a list that the token or the server may not offer.
func (s *Syncer) refreshList(ctx context.Context, read func(context.Context) ([]string, error), field func(*Facts) *[]string) func() error {
	return func() error {
		names, err := read(ctx)
		if err != nil && !notOffered(err) {
			return err
		}
		return s.storeFacts(ctx, func(f *Facts) { *field(f) = names }, nil)
	}
}

func notOffered(err error) bool {
	return errors.Is(err, ghclient.ErrForbidden) || errors.Is(err, ghclient.ErrNoRepo) ||
		errors.Is(err, ghclient.ErrNoCode) || errors.Is(err, ghclient.ErrRejected)
}

func (s *Syncer) storeFacts(ctx context.Context, change func(*Facts), advance func(*state)) error {
	return s.store(ctx, time.Now(), "", func(t *txn) error { return edit(t, factsKey, change) }, advance)
}

// refreshRepo reads the repository's record, unless this syncer has done so
// within maxAge. If the name has passed to another repository, it empties the mirror.
func (s *Syncer) refreshRepo(ctx context.Context, maxAge time.Duration) error {
	wanted := time.Now().Add(-maxAge)
	var readAt time.Time
	select {
	case readAt = <-s.repoTurn:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { s.repoTurn <- readAt }()
	if readAt.After(wanted) {
		return nil
	}
	st, facts, err := s.progress(ctx)
	if err != nil {
		return err
	}
	if !facts.Repo.IsZero() && !facts.Repo.Is(s.client.Repo()) {
		st.RepoETag = "" // it was renamed, and the client learns the new name from a whole answer
	}
	repo, err := s.client.Repository(ctx, st.RepoETag)
	if err == nil && !repo.Unchanged {
		err = s.putRepo(ctx, repo, facts.RepoID)
	}
	if err == nil {
		readAt = time.Now()
	}
	return err
}

func (s *Syncer) putRepo(ctx context.Context, repo ghclient.Repository, heldID int64) error {
	if heldID != 0 && heldID != repo.ID {
		if err := s.mirror.Reset(ctx); err != nil {
			return err
		}
	}
	return s.storeFacts(ctx, func(f *Facts) {
		f.RepoID, f.Private, f.CanTriage = repo.ID, repo.Private, repo.CanTriage
		if !f.Repo.IsZero() { // else it waits for the other facts
			f.Repo = s.client.Repo()
		}
	}, func(now *state) {
		now.Recount = now.Recount || now.RepoETag != "" && now.OpenCount != repo.OpenCount
		now.RepoETag, now.OpenCount = repo.ETag, repo.OpenCount
	})
}

// refreshLabels reads the labels. Renaming or deleting one need not mark its
// issues as updated, so the lists that hold a vanished label are read again.
func (s *Syncer) refreshLabels(ctx context.Context) error {
	labels, err := s.client.Labels(ctx)
	if err != nil {
		return err
	}
	var inOpen, inClosed bool
	return s.store(ctx, time.Now(), "", func(t *txn) error {
		var vanished []string
		err := edit(t, factsKey, func(f *Facts) {
			vanished, f.Labels, f.LabelDetails = f.Labels, thread.LabelNames(labels), labels
			vanished = slices.DeleteFunc(vanished, func(name string) bool { return slices.Contains(f.Labels, name) })
		})
		for _, name := range vanished {
			err = errors.Join(err, t.get([]any{&inOpen, &inClosed}, `SELECT ?1 OR coalesce(max(NOT closed), 0), ?2 OR coalesce(max(closed), 0)
				FROM issues WHERE instr(?3 || labels || ?3, ?3 || ?4 || ?3)`, inOpen, inClosed, separator, name))
		}
		return err
	}, func(now *state) {
		now.NewLabel = false
		if inOpen {
			now.Open = ghclient.OpenIssues
		}
		if inClosed {
			now.Closed, now.ClosedDone = ghclient.ClosedIssues, 0
		}
	})
}

// noticeLabels notes that the labels must be read again, if an issue has one that is new to us.
func (t *txn) noticeLabels(issues ...thread.Issue) error {
	facts, err := load[Facts](t, factsKey)
	unknown := func(label string) bool { return !slices.Contains(facts.Labels, label) }
	if err != nil || facts.Repo.IsZero() || !slices.ContainsFunc(issues, func(i thread.Issue) bool { return slices.ContainsFunc(i.Labels, unknown) }) {
		return err
	}
	return edit(t, stateKey, func(now *state) { now.NewLabel = true })
}

// pollCode is a refresh's third request. With no code to watch, it watches the count of open issues.
func (s *Syncer) pollCode(ctx context.Context, st state) error {
	if st.Head.Commit == "" {
		return s.refreshRepo(ctx, 0)
	}
	return s.refreshCode(ctx)
}

// refreshCode follows the default branch, and the files that the mirror keeps from it.
func (s *Syncer) refreshCode(ctx context.Context) error {
	st, facts, err := s.progress(ctx)
	if err != nil {
		return err
	}
	head, err := s.client.Head(ctx, st.Head)
	if err == nil && head == st.Head && len(s.Paths) <= st.Paths {
		return nil
	}
	var files ghclient.Files
	if err == nil {
		files, err = s.client.Files(ctx, head.Commit, s.Paths, ghclient.Files{Data: facts.Files, Objects: st.Objects})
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

// refreshInherited reads, once a day, the files that the owner's public ".github"
// repository offers to all of theirs. Which are wanted is known after ownFiles.
func (s *Syncer) refreshInherited(ctx context.Context, ownFiles func() error) error {
	const name = ".github"
	repo := s.client.Repo()
	st, facts, err := s.progress(ctx)
	if err != nil || s.InheritedPaths == nil || strings.EqualFold(repo.Name, name) {
		return err
	}
	paths := s.InheritedPaths(facts)
	if len(paths) == 0 || slices.Equal(paths, st.InheritedPaths) && time.Since(st.InheritedAt).Abs() < day {
		return nil
	}
	repo.Name = name
	shared := s.client.Client(repo)
	record, sharedErr := shared.Repository(ctx, "")
	if err := ownFiles(); err != nil {
		return err
	}
	_, facts, err = s.progress(ctx)
	if err != nil {
		return err
	}
	paths = s.InheritedPaths(facts)
	var files ghclient.Files
	if sharedErr == nil && !record.Private {
		files, sharedErr = shared.Files(ctx, "", paths, ghclient.Files{})
	}
	if sharedErr != nil && !notOffered(sharedErr) {
		return sharedErr
	}
	return s.storeFacts(ctx,
		func(f *Facts) { f.Inherited = files.Data },
		func(now *state) { now.InheritedAt, now.InheritedPaths = time.Now(), paths })
}
