package truth

import (
	"context"
	"errors"
	"iter"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/thread"
)

func packOf(routes ...string) *specpack.Pack {
	pack := &specpack.Pack{}
	for _, route := range routes {
		name, labels, _ := strings.Cut(route, ":")
		pack.Categories = append(pack.Categories, specpack.Category{Name: name, Route: specpack.Route{Labels: strings.Fields(labels)}})
	}
	return pack
}

func TestCategories(t *testing.T) {
	pack := packOf("runtime: bug", "bug: bug", "build: bug ci", "feature: enhancement", "docs: docs easy", "slow: perf easy", "security:")
	for labels, want := range map[string]string{
		"BUG":             "bug runtime",
		"bug ci":          "build",
		"enhancement ui":  "feature",
		"docs":            "docs",
		"easy":            "",
		"bug enhancement": "",
		"docs perf":       "",
		"":                "",
	} {
		if got := strings.Join(categories(strings.Fields(labels), "", pack), " "); got != want {
			t.Errorf("labels %q give %q, want %q", labels, got, want)
		}
	}
}

func TestATypeGivesTheCategory(t *testing.T) {
	pack := packOf("runtime: bug", "bug: bug", "feature: enhancement", "docs: documentation")
	for _, tc := range [][3]string{
		{"Bug", "", "bug runtime"},
		{"Enhancement", "documentation", "feature docs"},
		{"Task", "documentation", "docs"},
	} {
		if got := strings.Join(categories(strings.Fields(tc[1]), tc[0], pack), " "); got != tc[2] {
			t.Errorf("%q gives %q", tc, got)
		}
	}
}

// repository is a Source and a Log.
type repository struct {
	threads []thread.Thread
	commits [][]string // newest first: id, message, paths
	fixes   map[int]fix
	fixErr  error
	asked   []int
}

func (r *repository) Repo() thread.Repo    { return thread.Repo{Owner: "acme", Name: "widget"} }
func (r *repository) Pack() *specpack.Pack { return packOf("bug: bug") }

func (r *repository) Threads(context.Context) iter.Seq2[thread.Thread, error] {
	return func(yield func(thread.Thread, error) bool) {
		for _, t := range r.threads {
			if !yield(t, nil) {
				return
			}
		}
	}
}

func (r *repository) Thread(_ context.Context, number int) (thread.Thread, error) {
	return r.threads[slices.IndexFunc(r.threads, func(t thread.Thread) bool { return t.Number == number })], nil
}

func (r *repository) Fix(_ context.Context, issue thread.Issue) (string, []string, error) {
	r.asked = append(r.asked, issue.Number)
	return r.fixes[issue.Number].before, r.fixes[issue.Number].files, r.fixErr
}

func (r *repository) Ancestors(context.Context, int) (ids []string, _ error) {
	for _, c := range r.commits {
		ids = append(ids, c[0])
	}
	return ids, nil
}

func (r *repository) Log(_ context.Context, ids []string, visit func(card.Commit, string, []string)) error {
	for _, c := range r.commits {
		if subject, body, _ := strings.Cut(c[1], "\n"); slices.Contains(ids, c[0]) {
			visit(card.Commit{SHA: c[0], Subject: subject}, body, c[2:])
		}
	}
	return nil
}

func (r *repository) rows(t *testing.T, lookups int) map[int]Row {
	t.Helper()
	rows, err := History{Source: r, Log: r, Lookups: lookups, OnProgress: func(int, int) {}}.Rows(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	byNumber := map[int]Row{}
	for _, row := range rows {
		byNumber[row.Number] = row
	}
	return byNumber
}

func closed(number int, comments ...string) thread.Thread {
	t := thread.Thread{Issue: thread.Issue{Number: number, Closed: true, Replies: len(comments), CreatedAt: time.Unix(int64(number), 0)}}
	for _, body := range comments {
		t.Comments = append(t.Comments, thread.Comment{Body: body, Author: thread.Author{Login: "demo-maintainer", Maintainer: true}})
	}
	return t
}

func TestSimilarIssuesAreEarlierOnesThatPeopleNamed(t *testing.T) {
	const pull = "#5"
	for comment, want := range map[string][]int{
		"Like #2 and (#1), see #2":                              {1, 2},
		"https://github.com/acme/widget/issues/1#top":           {1},
		"Acme/Widget#2":                                         {2},
		"Fixed by " + pull:                                      {},
		"https://github.com/acme/widget/pull/1":                 {},
		"other/widget#1 and &#1;":                               {},
		"#10 itself, and the later #11":                         {},
		"#3 was transferred here afterwards":                    {},
		"> #1\n```\n#2 in a trace\n```":                         {},
		conversation.MarkerOf(card.Card{}, "id").AppendTo("#1"): {},
	} {
		r := &repository{threads: []thread.Thread{closed(1), closed(2), closed(3), closed(10, comment), closed(11)}}
		r.threads[1].Closed, r.threads[2].CreatedAt = false, time.Unix(99, 0)
		rows := r.rows(t, 0)
		if got := rows[10].Similar; !reflect.DeepEqual(got, want) {
			t.Errorf("%q names %v, want %v", comment, got, want)
		}
		if _, has := rows[2]; has {
			t.Fatal("an open issue has a row")
		}
	}
}

func TestDuplicates(t *testing.T) {
	r := &repository{threads: []thread.Thread{
		closed(1), closed(2, "Duplicate of #1"), closed(3, "Is this a duplicate of #1?"), closed(4, "Duplicate of #5"), closed(5),
	}}
	r.threads[4].Reason = thread.Duplicate
	rows := r.rows(t, 0)
	for number, want := range map[int][]int{1: {}, 2: {1}, 3: {}, 4: nil, 5: nil} {
		if got := rows[number].Duplicates; !reflect.DeepEqual(got, want) {
			t.Errorf("#%d repeats %#v, want %#v", number, got, want)
		}
	}
}

func TestCommentsNotAtHandLeaveTheTruthUnknown(t *testing.T) {
	partial := closed(1, "Thanks.")
	partial.Replies = 3
	for _, only := range []thread.Thread{partial, closed(1)} {
		if row := (&repository{threads: []thread.Thread{only}}).rows(t, 0)[1]; row.Similar != nil || row.Duplicates != nil {
			t.Errorf("with %d comments of %d, got %+v", len(only.Comments), only.Replies, row)
		}
	}
}

func TestFixes(t *testing.T) {
	r := &repository{
		commits: [][]string{
			{"g", "Fix #1 again", "later.go"},
			{"f", "Tidy (#3)\nSee #3, and prefixes #3. Fixes other/repo#3", "no.go"},
			{"e", "Cover it\nResolves #4", "load_test.go"},
			{"d", "Closes #5", "unplanned.go"},
			{"c", "Trim lines\n\nFixes: https://github.com/acme/widget/issues/2", "trim.go"},
			{"b", "Guard the port, fixes #1", "latest.go", "store/history.go", "a_test.go", "tests/x.py", "src/PortTest.java", "a.spec.ts", "CHANGELOG.md"},
			{"a", "Start, closes #6", "root.go"},
		},
		fixes: map[int]fix{3: {"too-old", []string{"x.go"}}, 6: {"base", []string{"pull.go", "pull_test.go"}}},
	}
	for n := range 6 {
		r.threads = append(r.threads, closed(n+1))
	}
	r.threads[4].Reason = thread.NotPlanned
	rows := r.rows(t, 3)
	for number, want := range map[int]fix{
		1: {"b^", []string{"latest.go", "store/history.go"}}, 2: {"c^", []string{"trim.go"}},
		3: {}, 4: {}, 5: {}, 6: {"base", []string{"pull.go"}},
	} {
		if got := (fix{rows[number].Commit, rows[number].Files}); !reflect.DeepEqual(got, want) {
			t.Errorf("#%d was fixed by %v, want %v", number, got, want)
		}
	}
	if !slices.Equal(r.asked, []int{4, 6}) {
		t.Errorf("GitHub was asked about %v", r.asked)
	}

	r.fixErr = errors.New("rate limited")
	if _, err := (History{Source: r, Lookups: 1, OnProgress: func(int, int) {}}).Rows(t.Context()); !errors.Is(err, r.fixErr) {
		t.Errorf("a failed lookup gives %v", err)
	}
}

func TestFixesByPullRequest(t *testing.T) {
	r := &repository{commits: [][]string{
		{"f", "Merge pull request #11 from acme/ports", "merged.go", "part.go"},
		{"e", "Start on ports, fixes #1", "part.go"},
		{"d", "Trim lines (#12)", "squashed.go"},
		{"c0ffee0123", "Guard the port", "rebased.go"},
		{"b", "Log less (#14)", "mentioned.go"},
		{"a", "Start", "root.go"},
	}}
	for i, commit := range []string{"", "", "c0ffee0123", ""} {
		t := closed(i + 1)
		t.Pulls = []thread.Pull{{Number: i + 11, Commit: commit, MergedAt: time.Unix(99, 0), Closes: []int{t.Number}}}
		r.threads = append(r.threads, t)
	}
	r.threads[3].Pulls[0].Closes = nil
	rows := r.rows(t, 0)
	for number, want := range map[int]fix{
		1: {"f^", []string{"merged.go", "part.go"}}, 2: {"d^", []string{"squashed.go"}}, 3: {"c0ffee0123^", []string{"rebased.go"}}, 4: {},
	} {
		if got := (fix{rows[number].Commit, rows[number].Files}); !reflect.DeepEqual(got, want) {
			t.Errorf("#%d was fixed by %v, want %v", number, got, want)
		}
	}
}

func TestFileKeepsUnknownApartFromEmpty(t *testing.T) {
	dir, rows := t.TempDir(), []Row{{Number: 1, Duplicates: []int{}, Missing: []string{}}, {Number: 2, Category: "bug", Alike: []string{"runtime"}}}
	if err := Write(dir, rows); err != nil {
		t.Fatal(err)
	}
	if Write(dir, nil) == nil {
		t.Error("a truth file was replaced")
	}
	data, _ := os.ReadFile(filepath.Join(dir, File))
	if got, _, err := Read(strings.NewReader(string(data))); err != nil || !reflect.DeepEqual(got, rows) {
		t.Errorf("read back %+v, %v", got, err)
	}
}

func TestReadNamesTheLine(t *testing.T) {
	for _, bad := range []string{`{"number": "2"}`, `{"category": "bug"}`, `{"number": 1}`, `{`, strings.Repeat("x", 2<<20)} {
		if _, _, err := Read(strings.NewReader("{\"number\": 1}\n\n" + bad)); err == nil || !strings.HasPrefix(err.Error(), "truth.jsonl:3: ") {
			t.Errorf("%.20s gives %v", bad, err)
		}
	}
}
