// Package source is a repository that docket works on: a live one on GitHub, or
// an offline one in files. Either keeps a mirror of its issues and has its
// place in the state file, and the rest of docket need not know which it has.
package source

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/config"
	"github.com/docket/docket/internal/mirror"
	"github.com/docket/docket/internal/store"
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// Source is one repository. It is safe for concurrent use.
type Source interface {
	// Storage is what is kept about the repository on this machine.
	Storage() *Storage
	// Info describes the source. It does no I/O.
	Info() Info
	// Facts is what is known about the repository besides its issues. Each sync
	// that may have changed them gives a new value.
	Facts() *mirror.Facts
	// Roles is who is known to be a maintainer.
	Roles() Roles

	// Identify finds the state that was saved under another name of the repository, if there may be any.
	Identify(ctx context.Context) error
	// Sync brings the mirror up to date, as far as a scope.
	Sync(ctx context.Context, scope mirror.Scope) error
	// Search adds the issues that hold some words to a mirror that is partial.
	Search(ctx context.Context, words []string) error
	// FetchMatches completes the threads that lack comments and hold all the words, by GitHub's own search.
	FetchMatches(ctx context.Context, words []string) error

	// Held returns a thread with no request, and whether all of its comments are there.
	Held(ctx context.Context, number int) (t thread.Thread, whole bool, err error)
	// Fetch returns a thread as it is now. It looks up the roles of the people who are expected in it without waiting for it.
	Fetch(ctx context.Context, number int, detail Detail, expected ...thread.Author) (thread.Thread, error)
	// FetchTimeline brings an issue's events into the mirror, unless they are there.
	FetchTimeline(ctx context.Context, number int) error
	// Fix returns the change that closed an issue. It is zero if none is known.
	Fix(ctx context.Context, issue thread.Issue) (ghclient.Fix, error)

	// Remote is where the outbox writes to an issue.
	Remote(number int) Remote
	// UnknownNames returns the labels that the repository lacks, and the people who cannot be assigned.
	UnknownNames(ctx context.Context, labels, logins []string) (newLabels, unassignable []string)
	// Milestones lists the milestones, the open ones first. An offline source gives ErrAnyName.
	Milestones(ctx context.Context) ([]string, error)
	// IssueTypes lists the types that issues can have. An offline source gives ErrAnyName.
	IssueTypes(ctx context.Context) ([]string, error)

	// WithPackSources lends use the repository's files that a pack is made from.
	WithPackSources(ctx context.Context, use func(specpack.Sources) error) error
	// Code opens the code, for the caller to close. The error is ErrNoCode if there is none.
	Code(ctx context.Context) (Code, error)
	// CodeAt opens the code as it was at a commit, for the caller to close.
	CodeAt(ctx context.Context, commit string) (Code, error)
	// OpenFile opens a file that lies beside the issues. A live source has none.
	OpenFile(name string) (fs.File, error)

	Close() error
}

// Remote makes the writes that were approved.
type Remote interface {
	Viewer(ctx context.Context) (login string, err error)
	Thread(ctx context.Context, number int) (thread.Thread, error)
	FetchReverts(ctx context.Context, number int) error
	Apply(ctx context.Context, number int, changes ...card.Change) (thread.Issue, error)
	Comment(ctx context.Context, number int, body string) (thread.Comment, error)
	DeleteComment(ctx context.Context, id int64) error
}

// Info describes a source.
type Info struct {
	Name     string      // "acme/widget", or the name of fixtures that give no repository
	Repo     thread.Repo // zero for such fixtures
	Local    bool        // the demo or fixtures: approvals stay on this machine
	ReadOnly bool        // there is no token
	Checkout string      // the user's working tree, if it is of this repository
	Quota    ghclient.Quota
	Requests int // sent so far
	Answers  int // how many of those about the repository succeeded
}

// Detail is how much a fetch reads.
type Detail int

// The levels of detail.
const (
	// IfAffordable is the comments alone. It fails with ErrReserve rather than spend the quota's reserve.
	IfAffordable Detail = iota
	// WithRoles also finds out who in the thread is a maintainer.
	WithRoles
	// WithTimeline also reads the issue's events.
	WithTimeline
)

var (
	// ErrReserve reports a request that was not made, to leave quota for approvals.
	ErrReserve = errors.New("not fetched, to spare GitHub's quota")
	// ErrAnyName is the answer of an offline source, which has no list of names to choose from.
	ErrAnyName = errors.New("an offline source takes any name")
	// ErrReplaced reports that the name has passed to another repository. The source is now that one: start again.
	ErrReplaced = errors.New("the name now belongs to another repository, so what was known under it has been put aside")
)

// Options say what to open. Only Paths and one of Demo, Fixtures and GitHub are required.
type Options struct {
	Paths config.Paths

	Demo     bool
	Fixtures string // a file or folder
	GitHub   ghclient.Options
	Hosts    *Hosts // required with GitHub

	CodeDir, Ref string
	// Checkout returns the working tree that the user is in, if it is of this repository.
	Checkout func(thread.Repo) (dir string)
	// OwnPack says that the pack is not the repository's, so that its files matter little.
	OwnPack bool
	// FewRequests leaves out what a job that handles one event can do without.
	FewRequests bool

	// Filter, if set, is applied to a live source's text before it enters the mirror.
	Filter func(string) string
	// These hear of background work, from any goroutine. All are required.
	OnIdentified func(context.Context) error // Facts are now of a repository that they were not of before
	OnProgress   func(mirror.Progress)
	OnProblem    func(error)
}

func (o Options) checkoutOf(repo thread.Repo) string {
	if o.Checkout == nil || o.Demo || repo.IsZero() {
		return ""
	}
	return o.Checkout(repo)
}

// Open opens a source. It never waits for the network.
func Open(ctx context.Context, opts Options) (Source, error) {
	if opts.Demo || opts.Fixtures != "" {
		return openOffline(ctx, opts)
	}
	return openLive(ctx, opts)
}

// Storage is what is kept about a repository on this machine.
type Storage struct {
	Dir    string // its folder in the cache
	Mirror *mirror.Mirror
	Store  *store.Store

	stateDir string
}

// openStorage opens what is kept under a name. The cache goes with the name, and the state with the repository.
func openStorage(ctx context.Context, paths config.Paths, name string) (*Storage, error) {
	state, err := store.Open(ctx, paths.State, name)
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(paths.Cache, FolderFor(name))
	m, err := mirror.Open(dir)
	if err != nil {
		return nil, errors.Join(err, state.Close())
	}
	return &Storage{Dir: dir, Mirror: m, Store: state, stateDir: paths.State}, nil
}

// LockFile is the file that those who write to the repository lock, whichever name they know it by.
func (s *Storage) LockFile() string {
	return filepath.Join(s.stateDir, FolderFor(s.Store.Key())+".lock")
}

func (s *Storage) close() error { return errors.Join(s.Mirror.Close(), s.Store.Close()) }

// FolderFor is a file name for a key, with enough of it left to recognise.
func FolderFor(key string) string {
	return fmt.Sprintf("%s-%.6x", specpack.Key(filepath.Base(key)), sha256.Sum256([]byte(key)))
}

// twiceIfRebuilt repeats a job that found the cache damaged, and so now has an empty one.
func twiceIfRebuilt(job func() error) error {
	if err := job(); !errors.Is(err, mirror.ErrRebuilt) {
		return err
	}
	return job()
}
