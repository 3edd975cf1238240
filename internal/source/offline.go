package source

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/docket/docket/fixtures"
	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/mirror"
	"github.com/docket/docket/triage/thread"
)

// offline is the demo, or a file or folder of fixtures.
type offline struct {
	opts     Options
	checkout string
	storage  *Storage
	files    *fixtures.Source

	facts   atomic.Pointer[mirror.Facts]
	loading sync.Mutex
}

func openFixtures(opts Options) (*fixtures.Source, error) {
	if opts.Demo {
		return fixtures.Demo(), nil
	}
	return fixtures.Open(opts.Fixtures)
}

func openOffline(ctx context.Context, opts Options) (Source, error) {
	files, err := openFixtures(opts)
	if err != nil {
		return nil, err
	}
	storage, err := openStorage(ctx, opts.Paths, files.Name)
	if err != nil {
		return nil, errors.Join(err, files.Close())
	}
	o := &offline{opts: opts, storage: storage, files: files}
	if err := twiceIfRebuilt(func() error { return o.load(ctx, files) }); err != nil {
		return nil, errors.Join(err, o.Close())
	}
	o.checkout = opts.checkoutOf(o.Facts().Repo)
	return o, nil
}

// load fills the mirror, unless it already holds these very files.
func (o *offline) load(ctx context.Context, files *fixtures.Source) error {
	o.loading.Lock()
	defer o.loading.Unlock()
	facts, err := o.storage.Mirror.Facts(ctx)
	if err == nil && facts.Stamp != files.Stamp {
		facts, err = o.importFiles(ctx, files, facts)
	}
	held := o.Facts()
	if err == nil && (held == nil || held.Stamp != facts.Stamp) {
		o.facts.Store(&facts)
	}
	return err
}

func (o *offline) importFiles(ctx context.Context, files *fixtures.Source, held mirror.Facts) (mirror.Facts, error) {
	set, err := files.Read()
	if err != nil {
		return held, err
	}
	if err := o.followIdentity(ctx, held, set); err != nil {
		return held, err
	}
	facts := mirror.Facts{
		Stamp: files.Stamp, Repo: set.Repo, Labels: thread.LabelNames(set.Labels), LabelDetails: set.Labels,
		Assignable: set.Assignable, Viewer: localUser.Login, CanTriage: true, AllOpen: true, Complete: true,
	}
	for _, issue := range set.Issues {
		if issue.Milestone != "" && !issue.Closed {
			facts.Milestones = thread.Union(facts.Milestones, issue.Milestone)
		}
		if issue.Type != "" {
			facts.Types = thread.Union(facts.Types, issue.Type)
		}
	}
	return facts, o.storage.Mirror.Replace(ctx, mirror.Contents{
		Issues: set.Issues, Comments: set.Comments, Events: set.Events, Pulls: set.Pulls, Facts: facts,
	})
}

func (o *offline) Storage() *Storage    { return o.storage }
func (o *offline) Facts() *mirror.Facts { return o.facts.Load() }
func (*offline) Roles() Roles           { return nil }
func (o *offline) Close() error         { return errors.Join(o.storage.close(), o.files.Close()) }

func (o *offline) Info() Info {
	repo := o.Facts().Repo
	info := Info{Name: repo.String(), Repo: repo, Local: true, Checkout: o.checkout}
	if repo.IsZero() {
		info.Name = filepath.Base(o.files.Name)
	}
	return info
}

// Sync reads changed files again, but only for the scope of a refresh: a pipe cannot be read twice.
func (o *offline) Sync(ctx context.Context, scope mirror.Scope) error {
	if scope != mirror.OpenIssues {
		return nil
	}
	files, err := openFixtures(o.opts)
	if err != nil {
		return err
	}
	return errors.Join(o.load(ctx, files), files.Close())
}

func (o *offline) Held(ctx context.Context, number int) (thread.Thread, bool, error) {
	t, _, err := o.storage.Mirror.Thread(ctx, number)
	if err != nil {
		return t, false, err
	}
	note, err := o.storage.Store.Note(ctx, number)
	return withLocal(t, note.Local), true, err
}

func (o *offline) Fetch(ctx context.Context, number int, _ Detail, _ ...thread.Author) (thread.Thread, error) {
	t, _, err := o.Held(ctx, number)
	return t, err
}

func (o *offline) Remote(number int) Remote { return local{o, number} }

// UnknownNames takes any person, and any label if the files name none.
func (o *offline) UnknownNames(_ context.Context, labels, _ []string) (newLabels, unassignable []string) {
	known := o.Facts().Labels
	if known != nil {
		_, newLabels = thread.Split(labels, known)
	}
	return newLabels, nil
}

func (o *offline) OpenFile(name string) (fs.File, error) {
	if o.files.Root == nil {
		return nil, fs.ErrNotExist
	}
	return o.files.Root.Open(name)
}

// The files are all that there is, so there is nothing more to ask for.

func (*offline) Search(context.Context, []string) error                  { return nil }
func (*offline) FetchMatches(context.Context, []string) error            { return nil }
func (*offline) FetchTimeline(context.Context, int) error                { return nil }
func (*offline) Fix(context.Context, thread.Issue) (ghclient.Fix, error) { return ghclient.Fix{}, nil }
func (*offline) Milestones(context.Context) ([]string, error)            { return nil, ErrAnyName }
func (*offline) IssueTypes(context.Context) ([]string, error)            { return nil, ErrAnyName }
