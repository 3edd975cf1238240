package store_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/docket/docket/internal/sqlite"
	"github.com/docket/docket/internal/store"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/draft"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, dir string) *store.Store {
	t.Helper()
	s := must(store.Open(t.Context(), dir, "demo"))
	t.Cleanup(func() { s.Close() })
	return s
}

func execute(t *testing.T, dir, script string) {
	t.Helper()
	db := must(sqlite.Open(filepath.Join(dir, "state.db")))
	defer db.Close()
	must(db.ExecContext(t.Context(), script))
}

// holds reports whether got has everything that want has, at any depth.
func holds(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for key, value := range want {
			if !holds(object[key], value) {
				return false
			}
		}
		return true
	case []any:
		list, _ := got.([]any)
		for i, value := range want {
			if i >= len(list) || !holds(list[i], value) {
				return false
			}
		}
		return true
	}
	return reflect.DeepEqual(got, want)
}

func TestFormat1OpensWhole(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	rows := string(must(os.ReadFile("testdata/format-1.sql")))
	execute(t, dir, string(must(os.ReadFile("migrations/1.sql")))+rows+"PRAGMA user_version = 1")

	s := open(t, dir)
	approval, run := must(s.Unsent(ctx))[0], must(s.Run(ctx, "0a1b"))
	if approval.ID != 4 {
		t.Errorf("the approval has id %d", approval.ID)
	}
	approval.ID = 0
	read := []any{must(s.Draft(ctx, 7)), approval, must(s.Note(ctx, 9)), run, run.Steps}
	// Format 2 says the same of changes in another shape.
	rows = strings.NewReplacer(
		`"added_labels":["bug"],"removed_labels":["triage"],"assigned":["demo-maintainer"],`,
		`"changes":[{"attribute":"label","to":"bug"},{"attribute":"label","from":"triage"},`+
			`{"attribute":"assignee","to":"demo-maintainer"},{"attribute":"closing","to":"completed"}],`,
		`,"closed":true},"warnings"`, `},"warnings"`,
		`"labels":{"bug":true},"assignees":{"demo-maintainer":false},`,
		`"changes":[{"attribute":"label","to":"bug"},{"attribute":"assignee","from":"demo-maintainer"},{"attribute":"closing","to":"completed"}],`,
		`"close":{"reason":"completed"},`, "",
		`"body":"Ours"`, `"body":"Ours","purpose":"ask"`,
	).Replace(rows)
	stored := regexp.MustCompile(`'([{\[].*?)'[,)]`).FindAllStringSubmatch(rows, -1)
	for i, record := range read {
		var got, want any
		if err := errors.Join(json.Unmarshal(must(json.Marshal(record)), &got), json.Unmarshal([]byte(stored[i][1]), &want)); err != nil || !holds(got, want) {
			t.Errorf("%T lost something (%v):\n got %v\nwant %v", record, err, got, want)
		}
	}
}

func TestANewerFormatIsRefusedAndKept(t *testing.T) {
	dir := t.TempDir()
	execute(t, dir, "CREATE TABLE future (x); PRAGMA user_version = 99")
	if _, err := store.Open(t.Context(), dir, "demo"); err == nil || !strings.Contains(err.Error(), "upgrade docket") {
		t.Errorf("got %v", err)
	}
	execute(t, dir, "SELECT x FROM future")
}

func drafted(body string, edited bool) draft.Draft {
	p := card.Proposal{Body: body}
	return draft.Draft{Card: card.Card{Number: 1, Draft: &p}, Proposal: p, Edited: edited}
}

func TestOnlyConsentReplacesAnEdit(t *testing.T) {
	s, ctx := open(t, t.TempDir()), t.Context()
	must(0, s.SaveDraft(ctx, drafted("mine", true)))
	for i, tt := range []struct {
		run     draft.Draft
		replace bool
		want    string
	}{
		{drafted("a run's", false), false, "mine"},
		{draft.Draft{Card: card.Card{Number: 1}}, false, "mine"},
		{drafted("a run's", false), true, "a run's"},
	} {
		must(0, s.SaveResults(ctx, store.Result{Run: card.Run{ID: fmt.Sprint(i), Number: 1}, Draft: &tt.run, Replace: tt.replace}))
		if got := must(s.Draft(ctx, 1)).Proposal.Body; got != tt.want {
			t.Errorf("step %d: the draft is %q, want %q", i, got, tt.want)
		}
	}
}

func TestAnEditMadeAfterApprovalOutlivesThePost(t *testing.T) {
	s, ctx := open(t, t.TempDir()), t.Context()
	a := must(s.Approve(ctx, store.Approval{Draft: drafted("approved", true)}))
	must(0, s.SaveDraft(ctx, drafted("second thoughts", true)))
	a.Status = store.Sent
	must(0, s.Record(ctx, store.Pending, a))
	if got := must(s.Draft(ctx, 1)).Proposal.Body; got != "second thoughts" {
		t.Errorf("the draft is %q", got)
	}
}

func TestANewerApprovalWithdrawsOneNotBegun(t *testing.T) {
	s, ctx := open(t, t.TempDir()), t.Context()
	older := must(s.Approve(ctx, store.Approval{Draft: drafted("first", true)}))
	must(s.Approve(ctx, store.Approval{Draft: drafted("second", true)}))
	older.Began = true
	if err := s.Record(ctx, store.Pending, older); !errors.Is(err, store.ErrWithdrawn) {
		t.Errorf("beginning the older one gave %v", err)
	}
	if unsent := must(s.Unsent(ctx)); len(unsent) != 1 || unsent[0].Draft.Proposal.Body != "second" {
		t.Errorf("unsent: %+v", unsent)
	}
}

func TestTheRunLogIsBounded(t *testing.T) {
	s, ctx := open(t, t.TempDir()), t.Context()
	results := make([]store.Result, store.KeptRuns+5)
	for i := range results {
		results[i].Run = card.Run{ID: fmt.Sprint(i), Number: i}
	}
	must(0, s.SaveResults(ctx, results...))
	runs := must(s.Runs(ctx, len(results)))
	if len(runs) != store.KeptRuns || runs[0].Number != len(results)-1 {
		t.Errorf("%d runs are kept, from %d", len(runs), runs[0].Number)
	}
}

func TestAFullDiskIsAnErrorAndLosesNothing(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	s := open(t, dir)
	must(0, s.SaveDraft(ctx, drafted("mine", true)))
	must(0, s.StopGrowing(ctx))
	if err := s.SaveDraft(ctx, drafted(strings.Repeat("x", 60_000), true)); err == nil || !strings.Contains(err.Error(), "full") {
		t.Errorf("got %v", err)
	}
	if got := must(open(t, dir).Draft(ctx, 1)).Proposal.Body; got != "mine" {
		t.Errorf("the draft is now %.20q", got)
	}
}
