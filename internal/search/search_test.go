package search_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/docket/docket/internal/mirror"
	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/internal/search"
	"github.com/docket/docket/triage/redact"
	"github.com/docket/docket/triage/thread"
)

var issues = []thread.Issue{
	{Number: 1, Title: "Crashes with foo-bar", Body: "Since v1.2, std::vec is out of memory in C++."},
	{Number: 2, Title: "Bar and foo in ConnectTimeout", Body: "It crashed on v1.20. The memory ran out of std. See 3."},
	{Number: 3, Title: "打开窗口时崩溃", Body: "Café NOT \"quoted\" --force, in C"},
	{Number: 4, Title: "Ends with out", Body: "of memory; 崩塌溃败"},
}

func fill(t testing.TB) (dir string, m *mirror.Mirror) {
	dir = t.TempDir()
	m, err := mirror.Open(dir)
	if err == nil {
		t.Cleanup(func() { m.Close() })
		err = m.Replace(t.Context(), mirror.Contents{Issues: issues})
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir, m
}

func parse(text string) (search.Query, error) {
	parsed, _ := queue.ParseSearch(text) // only its terms matter here
	return search.Parse(parsed.Terms)
}

func find(t *testing.T, dir string, m *mirror.Mirror, text string) (found []int) {
	t.Helper()
	q, err := parse(text)
	if err != nil {
		return nil
	}
	err = search.With(t.Context(), dir, m, func(int) {}, func(x search.Index) error {
		found = nil
		return x.Find(t.Context(), q, func(numbers []int) (bool, error) {
			found = append(found, numbers...)
			return false, nil
		})
	})
	if err != nil {
		t.Errorf("%q: %v", text, err)
	}
	return found
}

func TestWhatAQueryFinds(t *testing.T) {
	dir, m := fill(t)
	for text, want := range map[string][]int{
		"crash":            {1, 2}, // the title first
		"crashing":         {1, 2},
		`"crash"`:          nil,
		"crash in:title":   {1},
		"memory r":         {2},
		"r memory":         nil,
		"timeout":          {2},
		"connecttimeout":   {2},
		"foo-bar":          {1},
		"v1.2":             {1},
		"v1.2*":            {1, 2},
		"std::vec":         {1},
		"c++":              {1},
		`"out of memory"`:  {1},
		`"out of mem`:      {1},
		"崩溃":               {3},
		"CAFE":             {3},
		`NOT "quoted`:      {3},
		"--force":          {3},
		"3":                {3, 2},
		"title:bar OR (^*": nil,
		"::":               nil,
	} {
		got := find(t, dir, m, text)
		if text == "v1.2*" {
			slices.Sort(got)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s finds %v, want %v", text, got, want)
		}
	}
	if got := find(t, dir, m, "out of memory"); len(got) != 3 || slices.Index(got, 1) > slices.Index(got, 2) {
		t.Errorf("words in a row do not come first in %v", got)
	}
	if _, err := parse(strings.Repeat("a ", search.MaxWords+1)); err == nil {
		t.Error("too many words were taken")
	}
}

func TestSeveralSearchesShareAFirstBuild(t *testing.T) {
	dir, m := fill(t)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if got := find(t, dir, m, "foo"); len(got) != 2 {
				t.Errorf("found %v", got)
			}
		})
	}
	group.Wait()
}

func TestADamagedIndexIsBuiltAgain(t *testing.T) {
	dir, m := fill(t)
	for _, intact := range []int{0, 4096, 3 * 4096} {
		find(t, dir, m, "foo")
		path := filepath.Join(dir, "search.db")
		data, _ := os.ReadFile(path)
		copy(data[intact:], bytes.Repeat([]byte("junk"), len(data)))
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		if got := find(t, dir, m, "foo"); len(got) != 2 {
			t.Errorf("with %d bytes intact, found %v", intact, got)
		}
	}
}

func TestSnippets(t *testing.T) {
	const key = "-----BEGIN RSA PRIVATE KEY-----\nMIIEowIBAAKCAQEAu1SU1LfVLPHCozMxH2Mo4lgOEePzNm0tRgeLezV6ffAt0gun\n-----END RSA PRIVATE KEY-----"
	th := thread.New(thread.Issue{Title: "It hangs", Body: "The pool is idle.\n" + key}, []thread.Comment{
		{ID: 7, Body: strings.Repeat("So it goes. ", 9) + "Then the   Pool deadlocks.\n\n<!-- SUPPORT_BOT_STATE: {\"version\":\"1.0\",\"category\":\"bug\"} -->"},
	})
	for text, want := range map[string]string{
		"pool":           "The [pool] is idle.",
		"deadlock pool":  "…So it goes. Then the [Pool] [deadlocks].",
		"hangs":          "It [hangs]",
		"category":       "It hangs",
		"MIIEowIBAAKCAQ": "It hangs",
	} {
		q, _ := parse(text)
		s := q.Snippet(th, redact.Redactor{}.Text)
		got := s.Text
		for _, m := range slices.Backward(s.Matches) {
			got = got[:m.Start] + "[" + got[m.Start:m.End] + "]" + got[m.End:]
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func FuzzNoTextIsASyntaxError(f *testing.F) {
	for _, seed := range []string{`a"b`, `"" - * ( ) NEAR(a b)`, "\x00\xff崩\u0301", "c+ c#+", "{title}: ^a + b", strings.Repeat("é", 99)} {
		f.Add(seed)
	}
	dir, m := fill(f)
	f.Fuzz(func(t *testing.T, text string) {
		find(t, dir, m, text)
		if q, err := parse(text); err == nil {
			s := q.Snippet(thread.Thread{Issue: thread.Issue{Body: strings.Repeat("x ", 20) + text}}, strings.Clone)
			for i, m := range s.Matches {
				if m.Start >= m.End || m.End > len(s.Text) || i > 0 && m.Start <= s.Matches[i-1].End {
					t.Fatalf("%v is not in order within %q", s.Matches, s.Text)
				}
			}
		}
	})
}
