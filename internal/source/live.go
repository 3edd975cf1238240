package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/mirror"
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/thread"
)

// searchTimeout bounds a search, which nothing depends on.
const searchTimeout = 5 * time.Second

// live is a repository on GitHub.
type live struct {
	opts     Options
	checkout string
	storage  *Storage
	client   *ghclient.Client
	syncer   *mirror.Syncer

	facts   atomic.Pointer[mirror.Facts]
	roles   atomic.Pointer[Roles]
	loading sync.Mutex  // held to replace facts or roles, or the slower of two would put older ones back
	noRoles atomic.Bool // the token may not look up roles
}

func openLive(ctx context.Context, opts Options) (Source, error) {
	opts.GitHub.PaceFile = filepath.Join(opts.Paths.State, FolderFor(opts.GitHub.BaseURL)+".pace")
	client, err := opts.Hosts.client(opts.GitHub)
	if err != nil {
		return nil, err
	}
	storage, err := openStorage(ctx, opts.Paths, strings.ToLower(client.Host()+"/"+opts.GitHub.Repo.String()))
	if err != nil {
		return nil, err
	}
	l := &live{opts: opts, checkout: opts.checkoutOf(opts.GitHub.Repo), storage: storage, client: client}
	l.syncer = mirror.NewSyncer(storage.Mirror, client, l.syncOptions())
	if err := twiceIfRebuilt(func() error { return l.load(ctx) }); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

func (l *live) syncOptions() mirror.SyncOptions {
	opts := mirror.SyncOptions{
		Paths: specpack.RepoPaths, InheritedPaths: l.inheritedPaths,
		Filter: l.opts.Filter, OnProgress: l.opts.OnProgress, OnProblem: l.opts.OnProblem, OnRefreshed: l.checkIdentity,
	}
	if l.opts.FewRequests && (l.checkout != "" || l.opts.OwnPack) {
		opts.Paths = nil
	}
	if opts.Paths == nil && l.checkout == "" { // nothing then tells what the repository has of its own
		opts.InheritedPaths = nil
	}
	return opts
}

func (l *live) Storage() *Storage                { return l.storage }
func (l *live) Facts() *mirror.Facts             { return l.facts.Load() }
func (l *live) Roles() Roles                     { return *l.roles.Load() }
func (l *live) OpenFile(string) (fs.File, error) { return nil, fs.ErrNotExist }
func (l *live) Close() error                     { return l.storage.close() }

func (l *live) Info() Info {
	repo := l.opts.GitHub.Repo
	return Info{
		Name: repo.String(), Repo: repo, ReadOnly: l.client.Anonymous(), Checkout: l.checkout,
		Quota: l.client.Quota(), Requests: l.client.Requests(), Answers: l.client.Answers(),
	}
}

// load takes in the facts and roles that the mirror holds, and gives the state to the repository that they are about.
func (l *live) load(ctx context.Context) error {
	l.loading.Lock()
	defer l.loading.Unlock()
	facts, err := l.storage.Mirror.Facts(ctx)
	if err != nil {
		return err
	}
	maintainers, err := l.storage.Mirror.Roles(ctx)
	if err != nil {
		return err
	}
	_, known := maintainers[strings.ToLower(facts.Viewer)]
	if !known && facts.CanTriage {
		maintainers[strings.ToLower(facts.Viewer)] = true
	}
	l.roles.Store(new(Roles(maintainers)))
	return l.followIdentity(ctx, l.facts.Swap(&facts), &facts)
}

func (l *live) Sync(ctx context.Context, scope mirror.Scope) error {
	unidentified := !l.storage.Store.Identified()
	err := l.syncer.Sync(ctx, scope)
	// Even a sync that failed may have found that this is another repository.
	err = cmp.Or(err, l.load(context.WithoutCancel(ctx)))
	if err == nil && unidentified {
		return l.identifyOthers(ctx)
	}
	return err
}

// Search asks for issues with all of the first few words, which a crowd of
// looser matches cannot push out, and beside that for issues with any of them.
// A search that fails finds nothing: the card says that history is partial.
func (l *live) Search(ctx context.Context, words []string) error {
	const fewWords = 3
	if l.Facts().Complete {
		return nil
	}
	search, cancel := context.WithTimeout(ctx, searchTimeout)
	defer cancel()
	var (
		wg          sync.WaitGroup
		tight, wide []thread.Issue
	)
	wg.Go(func() { tight, _ = l.client.SearchIssues(search, words[:min(len(words), fewWords)], ghclient.AllWords) })
	wide, _ = l.client.SearchIssues(search, words, ghclient.AnyWord)
	wg.Wait()
	return cmp.Or(ctx.Err(), l.syncer.PutFound(ctx, append(tight, wide...)))
}

func (l *live) FetchMatches(ctx context.Context, words []string) error {
	const atOnce = 8
	issues, err := l.client.SearchIssues(ctx, words, ghclient.AllWords)
	var group errgroup.Group
	group.SetLimit(atOnce)
	for _, issue := range issues {
		group.Go(func() error {
			_, whole, err := l.Held(ctx, issue.Number)
			if !whole {
				_, err = l.Fetch(ctx, issue.Number, IfAffordable)
			}
			return err
		})
	}
	return cmp.Or(err, group.Wait())
}

func (l *live) Held(ctx context.Context, number int) (thread.Thread, bool, error) {
	t, whole, err := l.storage.Mirror.Thread(ctx, number)
	return l.Roles().Thread(t), whole, err
}

func (l *live) Fetch(ctx context.Context, number int, detail Detail, expected ...thread.Author) (thread.Thread, error) {
	if detail == IfAffordable && !l.client.Affords(ghclient.Background) {
		return thread.Thread{}, ErrReserve
	}
	state := l.storage.Store
	key := state.Key()
	var beside sync.WaitGroup
	if detail >= WithRoles { // most of its people are in the mirror's copy, and can be looked up in the same round trip
		held, _, _ := l.storage.Mirror.Thread(ctx, number)
		for _, person := range expected {
			held.Comments = append(held.Comments, thread.Comment{Author: person})
		}
		beside.Go(func() { l.learnRoles(ctx, held) })
	}
	t, err := l.syncer.Fetch(ctx, number, detail == WithTimeline)
	beside.Wait()
	err = cmp.Or(l.checkIdentity(ctx), err)
	if key != state.Name() && key != state.Key() {
		err = ErrReplaced
	}
	if err != nil {
		return thread.Thread{}, err
	}
	if detail >= WithRoles {
		l.learnRoles(ctx, t)
	}
	return l.Roles().Thread(t), nil
}

func (l *live) FetchTimeline(ctx context.Context, number int) error {
	if !l.client.Affords(ghclient.Background) {
		return nil
	}
	return l.syncer.FetchTimeline(ctx, number)
}

// Fix asks GitHub once for each closing.
func (l *live) Fix(ctx context.Context, issue thread.Issue) (ghclient.Fix, error) {
	key := fmt.Sprintf("fix %d %d", issue.Number, issue.ClosedAt.Unix())
	fix, err := remembered(ctx, l.storage.Mirror, key, func() (ghclient.Fix, error) {
		fix, err := l.client.FixCommit(ctx, issue.Number)
		if ghclient.Gone(err) || errors.Is(err, ghclient.ErrNoCode) {
			return ghclient.Fix{}, nil
		}
		return fix, err
	})
	if errors.Is(err, ghclient.ErrForbidden) { // not remembered: another token may be allowed
		return ghclient.Fix{}, nil
	}
	return fix, err
}

// github is the live remote. What the outbox reads also reaches the mirror.
type github struct {
	*ghclient.Client
	source *live
}

func (g github) Thread(ctx context.Context, number int) (thread.Thread, error) {
	return g.source.Fetch(ctx, number, WithRoles)
}

func (g github) FetchReverts(ctx context.Context, number int) error {
	return g.source.syncer.FetchReverts(ctx, number)
}

func (l *live) Remote(int) Remote { return github{l.client, l} }

// UnknownNames asks GitHub only about a label or a person that the facts lack.
func (l *live) UnknownNames(ctx context.Context, labels, logins []string) (newLabels, unassignable []string) {
	_, newLabels = thread.Split(labels, l.Facts().Labels)
	if len(newLabels) > 0 {
		if all, err := l.client.Labels(ctx); err == nil {
			_, newLabels = thread.Split(newLabels, thread.LabelNames(all))
		}
	}
	_, unlisted := thread.Split(logins, l.Facts().Assignable)
	return newLabels, slices.DeleteFunc(unlisted, func(login string) bool {
		can, err := l.client.CanAssign(ctx, login)
		return can || err != nil // if GitHub then drops them, that is reported
	})
}

func (l *live) Milestones(ctx context.Context) ([]string, error) { return l.client.Milestones(ctx) }
func (l *live) IssueTypes(ctx context.Context) ([]string, error) { return l.client.IssueTypes(ctx) }
