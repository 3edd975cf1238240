package mirror

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/triage/thread"
)

var epoch = time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, want %+v", got, want)
	}
}

func open(t testing.TB, dir string) *Mirror {
	t.Helper()
	m, err := Open(dir)
	must(t, err)
	t.Cleanup(func() { m.Close() })
	return m
}

// issue is active an hour after the one before it.
func issue(number int) thread.Issue {
	at := epoch.Add(time.Duration(number) * time.Hour)
	return thread.Issue{Number: number, Title: fmt.Sprint("Issue ", number), Body: "It fails.", CreatedAt: at, UpdatedAt: at}
}

func changed(t *testing.T, m *Mirror, since int64) (c Changes, numbers []int) {
	t.Helper()
	c, err := m.Changes(t.Context(), since)
	must(t, err)
	for th, err := range c.Threads {
		must(t, err)
		numbers = append(numbers, th.Number)
	}
	return c, numbers
}

func TestThreadComesBackAsStored(t *testing.T) {
	m := open(t, t.TempDir())
	bot, owner := thread.Author{Login: "ci[bot]", Bot: true}, thread.Author{Login: "owner", Maintainer: true}
	want := thread.Thread{Issue: issue(1), Comments: []thread.Comment{
		{ID: 5, Issue: 1, Author: owner, Body: "a\x00b"}, {ID: 6, Issue: 1, Author: bot, Body: "<!-- SUPPORT_BOT"}, {ID: 7, Issue: 1, Author: owner},
	}}
	want.Labels, want.Assignees, want.Locked, want.Replies = []string{"c#", "a, b"}, []string{"owner"}, true, 4 // one is hidden
	must(t, m.Put(t.Context(), want))
	got, whole, err := m.Thread(t.Context(), 1)
	equal(t, []any{got, whole, err}, []any{want, true, nil})

	summaries, err := m.Summaries(t.Context(), 0, time.Now())
	want.Body = ""
	equal(t, []any{summaries, err}, []any{[]Summary{{Issue: want.Issue, Commenters: []thread.Author{owner, bot}, Whole: true, Revision: summaries[0].Revision}}, nil})
	latest, err := m.LatestActivity(t.Context())
	equal(t, []any{latest, err}, []any{want.UpdatedAt, nil})
	_, _, err = m.Thread(t.Context(), 2)
	equal(t, errors.Is(err, thread.ErrNotFound), true)
}

func TestOnlyRealChangesRaiseTheRevision(t *testing.T) {
	m, ctx := open(t, t.TempDir()), t.Context()
	comments := []thread.Comment{{ID: 1, Issue: 2}, {ID: 2, Issue: 99}}
	must(t, m.Replace(ctx, Contents{Issues: []thread.Issue{issue(1), issue(2), issue(3)}, Comments: comments}))
	first, numbers := changed(t, m, 0)
	equal(t, []any{first.Reset, numbers}, []any{true, []int{1, 2, 3}})

	stale := issue(1)
	stale.Title, stale.UpdatedAt = "Older", epoch
	must(t, m.PutIssues(ctx, []thread.Issue{stale, issue(3)}))
	must(t, m.Put(ctx, thread.Thread{Issue: issue(2), Comments: comments[:1]}))
	same, _ := changed(t, m, first.Revision)
	equal(t, same.Revision, first.Revision)

	must(t, m.Replace(ctx, Contents{Issues: []thread.Issue{issue(1), issue(2)}}))
	later, numbers := changed(t, m, first.Revision)
	equal(t, []any{later.Reset, numbers, later.Removed}, []any{false, []int{2}, []int{3}})

	foreign, _ := changed(t, open(t, t.TempDir()), later.Revision)
	equal(t, foreign.Reset, true)
}

func TestRolesAndMemos(t *testing.T) {
	m, ctx := open(t, t.TempDir()), t.Context()
	must(t, errors.Join(m.SetRole(ctx, "Owner", true), m.SetMemo(ctx, factsKey, []byte("x"))))
	roles, err1 := m.Roles(ctx)
	memo, err2 := m.Memo(ctx, factsKey)
	_, err3 := m.Facts(ctx)
	equal(t, []any{roles, memo, errors.Join(err1, err2, err3)}, []any{map[string]bool{"owner": true}, []byte("x"), nil})
}

func TestDamageLeadsToARebuild(t *testing.T) {
	for name, keep := range map[string]int{"from the header on": 0, "past the first page": 8192} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			m := open(t, dir)
			must(t, errors.Join(m.PutIssues(t.Context(), []thread.Issue{issue(1)}), m.Close()))
			path := filepath.Join(dir, "mirror.db")
			data, err := os.ReadFile(path)
			must(t, err)
			copy(data[keep:], bytes.Repeat([]byte{0xAB}, len(data)))
			must(t, os.WriteFile(path, data, 0o600))

			m = open(t, dir)
			if _, err := m.Summaries(t.Context(), 0, time.Now()); !errors.Is(err, ErrRebuilt) {
				must(t, err)
			}
			must(t, m.PutIssues(t.Context(), []thread.Issue{issue(2)}))
			_, numbers := changed(t, m, 0)
			equal(t, numbers, []int{2})
		})
	}
}

func TestOtherVersionIsRebuilt(t *testing.T) {
	dir := t.TempDir()
	m := open(t, dir)
	_, err := m.db.Exec("DROP TABLE bodies; PRAGMA user_version = 2")
	must(t, errors.Join(err, m.Close()))
	must(t, open(t, dir).PutIssues(t.Context(), []thread.Issue{issue(1)}))
}

func manyIssues() (issues []thread.Issue) {
	for n := 1; n <= 16_000; n++ {
		i := issue(n)
		i.Body, i.Closed, i.Labels = strings.Repeat("word ", 400), n%8 != 0, []string{"bug", "area"}
		issues = append(issues, i)
	}
	return issues
}

func BenchmarkImport(b *testing.B) {
	issues := manyIssues()
	for b.Loop() {
		must(b, open(b, b.TempDir()).Replace(b.Context(), Contents{Issues: issues}))
	}
}

func BenchmarkOpenAndList(b *testing.B) {
	dir := b.TempDir()
	m := open(b, dir)
	must(b, errors.Join(m.Replace(b.Context(), Contents{Issues: manyIssues()}), m.Close()))
	for _, limit := range []int{100, 2000} {
		b.Run(fmt.Sprint(limit), func(b *testing.B) {
			for b.Loop() {
				m := open(b, dir)
				_, err := m.Summaries(b.Context(), limit, time.Now())
				must(b, errors.Join(err, m.Close()))
			}
		})
	}
}

func (m *Mirror) PutIssues(ctx context.Context, issues []thread.Issue) error {
	return NewSyncer(m, nil, SyncOptions{}).PutFound(ctx, issues)
}

func (m *Mirror) Put(ctx context.Context, th thread.Thread) error {
	return m.update(ctx, func(t *txn) error { return new(Syncer).putThread(t, th, ghclient.Timeline{}) })
}
