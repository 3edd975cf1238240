package mirror

import (
	"context"
	"strings"
	"time"

	"github.com/docket/docket/triage/thread"
)

// Keys in the memos table. Callers' keys get a prefix, so they cannot collide with ours.
const (
	factsKey   = "facts"
	stateKey   = "sync"
	memoPrefix = "memo/"
)

// FilterMemo is the memo in which to note what filter the text was stored through.
const FilterMemo = "redacted"

// roleLife is how long a role that was looked up is believed.
const roleLife = 24 * time.Hour

// Facts is what is known about the repository besides its issues.
type Facts struct {
	Stamp     string // identifies the fixture files that were imported
	Repo      thread.Repo
	RepoID    int64 // GitHub's; 0 for fixtures
	Private   bool
	CanTriage bool
	Viewer    string // the token's login; empty without one, and for an app's
	Head      string // the default branch's commit; empty if there is no code to read
	// CodeDenied says that the token may not read the code, so Files may lack a pack that exists.
	CodeDenied   bool
	Labels       []string // the names in LabelDetails
	LabelDetails []thread.Label
	Assignable   []string          // for pickers: a large organisation's list is cut short
	Milestones   []string          // the open ones first
	Types        []string          // the issue types
	Teams        []string          // the viewer's, as "org/slug"
	Files        map[string][]byte // what is under SyncOptions.Paths at Head, in the repository's own letter case
	Inherited    map[string][]byte // what is under InheritedPaths in the owner's ".github" repository
	SyncedAt     time.Time
	AllOpen      bool // every open issue is held
	Complete     bool // so is every closed one
	NoEvents     bool // the repository's list of them has not been read yet
}

// Known reports whether the facts have been fetched or imported.
func (f Facts) Known() bool { return f.Stamp != "" || !f.Repo.IsZero() }

// Facts returns the facts, which are zero before the first sync or import.
func (m *Mirror) Facts(ctx context.Context) (facts Facts, err error) {
	err = m.view(ctx, func(t *txn) (err error) {
		facts, err = load[Facts](t, factsKey)
		return err
	})
	return facts, err
}

// RepoID is Facts.RepoID, at less cost.
func (m *Mirror) RepoID(ctx context.Context) (id int64, err error) {
	err = m.view(ctx, func(t *txn) error {
		return t.get([]any{&id}, "SELECT CAST(value AS TEXT) ->> 'RepoID' FROM memos WHERE key = ?", factsKey)
	})
	return id, err
}

// Roles tells, by lower-case login, whether each person looked up lately is a maintainer.
func (m *Mirror) Roles(ctx context.Context) (map[string]bool, error) {
	roles := map[string]bool{}
	err := m.view(ctx, func(t *txn) error {
		var (
			login      string
			maintainer bool
		)
		return t.each([]any{&login, &maintainer}, func() bool { roles[login] = maintainer; return true },
			"SELECT login, maintainer FROM roles WHERE abs(read_at - ?) < ?", t.readAt.UnixMicro(), roleLife.Microseconds())
	})
	return roles, err
}

// SetRole remembers for a day whether someone is a maintainer.
func (m *Mirror) SetRole(ctx context.Context, login string, maintainer bool) error {
	return m.update(ctx, func(t *txn) error {
		return t.exec("REPLACE INTO roles VALUES (?, ?, ?)", strings.ToLower(login), maintainer, t.readAt.UnixMicro())
	})
}

// Memo returns what SetMemo stored under key, or nil.
func (m *Mirror) Memo(ctx context.Context, key string) (value []byte, err error) {
	err = m.view(ctx, func(t *txn) (err error) {
		value, err = t.memo(memoPrefix + key)
		return err
	})
	return value, err
}

// MemoCount grows with each new memo.
func (m *Mirror) MemoCount(ctx context.Context) (count int, err error) {
	err = m.view(ctx, func(t *txn) error { return t.get([]any{&count}, "SELECT count(*) FROM memos") })
	return count, err
}

// SetMemo keeps a small derived value for as long as the mirror lasts.
func (m *Mirror) SetMemo(ctx context.Context, key string, value []byte) error {
	return m.update(ctx, func(t *txn) error { return t.setMemo(memoPrefix+key, value) })
}
