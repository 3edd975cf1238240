package classify_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/evidence/classify"
	"github.com/docket/docket/triage/evidence/history"
	"github.com/docket/docket/triage/thread"
)

// All the issues in these tests are invented.

func load(t testing.TB, sources specpack.Sources) *specpack.Pack {
	t.Helper()
	pack, err := specpack.Load(sources)
	if err != nil {
		t.Fatal(err)
	}
	return pack
}

// shop is a pack with names of its own, and two categories that are subjects.
func shop(t testing.TB) *specpack.Pack {
	return load(t, specpack.Sources{Pack: fstest.MapFS{
		"categories.yaml": {Data: []byte(`categories:
  - {name: defect}
  - {name: wishlist, description: Ideas for new behaviour}
  - {name: billing, description: Errors in charges, keywords: [invoice, vat, 402]}
  - {name: dotnet, keywords: ["c#", nuget package]}`)},
		"routing.yaml": {Data: []byte(`routes:
  - {category: defect, labels: [defect]}
  - {category: wishlist, labels: [idea]}
  - {category: billing, labels: [money]}
  - {category: dotnet, labels: [dotnet]}`)},
	}})
}

func index(t testing.TB, issues ...thread.Issue) *history.Index {
	t.Helper()
	var threads []thread.Thread
	for _, issue := range issues {
		threads = append(threads, thread.Thread{Issue: issue})
	}
	return history.New(threads...)
}

// report makes an issue of a title and, after a line end, a body.
func report(text string, labels ...string) thread.Issue {
	title, body, _ := strings.Cut(text, "\n")
	return thread.Issue{Number: 1000, Title: title, Body: body, Labels: labels, CreatedAt: time.Unix(1000, 0)}
}

func describe(v classify.Verdict) string {
	switch {
	case v.Fixed:
		return v.Category + " fixed"
	case !v.Sure:
		return v.Category + " unsure"
	}
	return v.Category
}

func TestDayOne(t *testing.T) {
	for pack, cases := range map[*specpack.Pack]map[string]string{
		load(t, specpack.Sources{}): {
			"Segfault when opening a playlist":                                    "runtime",
			"Build fails on arm64\nundefined reference to foo":                    "build",
			"Installer stops halfway\nI cannot install it.":                       "setup",
			"Scrolling is very slow\nIt takes forever.":                           "performance",
			"Track length is wrong\nIt shows 0:00 since upgrading.":               "bug",
			"Add a sleep timer\nIt would be nice at night.":                       "feature",
			"Export drops the last row\nThe last row is missing.":                 "bug unsure",
			"Loading raises IndexError\n```\nlabel too long\n```":                 "runtime",
			"Tracking issue for gapless playback":                                 "feature unsure",
			"Typo in the README":                                                  "docs",
			"How do I move my library?":                                           "question",
			"Playlists":                                                           "bug unsure",
			"Playlists\n<!-- Feature request? Please add what would be nice. -->": "bug unsure",
			"Playlists\n> It would be nice to add support for this":               "bug unsure",
		},
		shop(t): {
			"Search fails with an error\nIt is broken.": "defect",
			"Add a dark theme\nIt would be great.":      "wishlist",
			"Invoice shows the wrong VAT":               "billing",
			"Checkout answers 402":                      "billing",
			"Client for C#":                             "dotnet",
			"Client for C, private vats, invoiced":      "defect unsure", // whole words only
		},
		load(t, specpack.Sources{Pack: fstest.MapFS{
			"categories.yaml": {Data: []byte("categories: [{name: setup}, {name: runtime}, {name: database, keywords: [psycopg2]}]")},
		}}): {
			"Track length is wrong":                                         "runtime unsure", // the nearest to a plain bug
			"Add a way to install themes\nIt would be great.":               "setup unsure",
			"Import stops\n```\na\nb\nc\nd\npsycopg2.OperationalError\n```": "database unsure",
			"psycopg2 cannot connect":                                       "database",
		},
	} {
		for text, want := range cases {
			if got := describe(classify.Category(report(text), pack, index(t), false)); got != want {
				t.Errorf("%q: got %s, want %s", text, got, want)
			}
		}
	}
}

func TestWhatIsDeclaredComesFirst(t *testing.T) {
	pack := load(t, specpack.Sources{})
	pack.Templates = []specpack.Template{
		{Category: "feature", Headings: []string{"Version", "Motivation"}},
		{Category: "docs", Title: "[Docs]", Headings: []string{"Version", "Page"}},
		{Category: "question", Headings: []string{"Version", "Page"}},
	}
	const crash = "It crashes with a segfault\n"
	typed := func(issue thread.Issue, name string) thread.Issue {
		issue.Type = name
		return issue
	}
	for _, tc := range []struct {
		issue thread.Issue
		want  string
	}{
		{typed(report(crash, "Question"), "Feature"), "question fixed"},
		{report(crash, "bug"), "runtime"}, // five routes have the label
		{report("Add a sleep timer", "bug"), "bug"},
		{report(crash+"How do I?", "question", "documentation"), "question"},
		{typed(report(crash+"### Issue type\nbuild"), "Enhancement"), "feature fixed"},
		{typed(report(crash), "Task"), "runtime"},
		{report(crash + "### Issue Type\n\nBuild\n### Log"), "build fixed"},
		{report(crash + "### Issue type\n- [ ] Bug\n- [x] Feature request"), "feature fixed"},
		{report(crash + "Type: <b>Feature Request</b>"), "feature fixed"},
		{report(crash + "**Do you want to request a *feature* or report a *bug*?**\nFeature\n\nMore words."), "feature fixed"},
		{report(crash + "- [ ] Fehler\n- [x] Frage"), "question fixed"},
		{report(crash + "### What kind of issue is this?\nQuestion"), "question fixed"},
		{report(crash + "- [x] Feature request"), "feature fixed"},
		{report(crash + "```\n[ ] Bug report <!-- search first -->\n[X] Support request => ask on the forum\n```"), "question fixed"},
		{report(crash + "* [ ] I found a bug\n* [x] I have an idea for an improvement\n* [x] I searched the docs"), "feature fixed"},
		{report(crash + "- [ ] 🐛 **Bug**\n- [x] 📚 **Documentation** (typos, gaps)"), "docs fixed"},
		{report(crash + "- [x] I have read the documentation\n- [x] This is not a question"), "runtime"},
		{report(crash + "Area:\n- [x] Docs\n- [ ] Installation"), "runtime"},
		{report(crash + "- [x] Bug\n- [x] Question"), "runtime"},
		{report(crash + "### Issue type\nBug / feature / question"), "runtime"},
		{report(crash + "**Issue type:** documentation"), "docs fixed"},
		{report(crash + "```\ntype: question\n```"), "runtime"},
		{report(crash + "### Version\n1\n### Motivation\nNone"), "feature fixed"},
		{report(crash + "### Version\n1"), "runtime"},
		{report(crash + "### Version\n1\n### Page\n2"), "runtime"}, // two forms fit
		{report("[Docs] " + crash + "### Version\n1\n### Page\n2"), "docs fixed"},
	} {
		if got := describe(classify.Category(tc.issue, pack, index(t), false)); got != tc.want {
			t.Errorf("%q %v %q: got %s, want %s", tc.issue.Body, tc.issue.Labels, tc.issue.Type, got, tc.want)
		}
	}
}

func TestAFormsTopicLabelDoesNotMakeARequestABug(t *testing.T) {
	pack := shop(t)
	pack.Templates = []specpack.Template{{Category: "dotnet", Labels: []string{"dotnet"}}}
	for issueType, want := range map[string]string{"Wishlist": "wishlist", "Bug": "dotnet"} {
		issue := report("Bindings", "dotnet")
		issue.Type = issueType
		if got := classify.Category(issue, pack, index(t), false).Category; got != want {
			t.Errorf("of the type %s: got %s, want %s", issueType, got, want)
		}
	}
}

func TestAUsageQuestionOnTheBugForm(t *testing.T) {
	pack := load(t, specpack.Sources{})
	pack.Templates = []specpack.Template{{Category: "bug", Labels: []string{"bug"}, Headings: []string{"Describe the bug", "Steps to reproduce", "Expected behavior"}}}
	for text, want := range map[string]string{
		"How do I hide the warning banner?\nI looked in the settings.":                         "question",
		"[Bug]: Two libraries\nNot really a bug. Is there a way to keep two libraries?":        "question",
		"Sorting\nI'd like to know how to sort by year. Thanks in advance!":                    "question",
		"Where are playlists stored\nI want to back them up.":                                  "question",
		"Sorting is wrong\nYears come out in reverse. How can I fix it?":                       "bug fixed",
		"How can the player crash on start?\nIt segfaults.":                                    "bug fixed",
		"Dull colours\nI am not sure that this is intended. What do you think? Is this right?": "bug fixed",
	} {
		issue := report(text, "bug")
		issue.Body = "### Describe the bug\n" + issue.Body + "\n### Steps to reproduce\nn/a\n### Expected behavior\nn/a"
		if got := describe(classify.Category(issue, pack, index(t), false)); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

// past makes issues in German, where the general cues are no help, numbered from first.
func past(first int, moneyLabel, defectLabel string) (issues []thread.Issue) {
	for i := range 20 {
		issue := report(fmt.Sprintf("Rechnung %d doppelt abgebucht\nDer Betrag auf dem Konto stimmt nicht.", i), moneyLabel, "area/bank", "needs-info")
		if i%2 == 0 {
			issue = report(fmt.Sprintf("Fenster %d bleibt leer\nDie Suche zeigt nichts.", i), defectLabel, "area/ui")
		}
		issue.Number, issue.CreatedAt = first+i, time.Unix(int64(first+i), 0)
		issues = append(issues, issue)
	}
	return issues
}

func TestHistoryTeaches(t *testing.T) {
	pack, ix := shop(t), index(t, past(1, "money", "defect")...)
	for text, want := range map[string]string{
		"Betrag doppelt abgebucht":             "billing",
		"Suche bleibt leer":                    "defect",
		"Add a dark theme\nIt would be great.": "wishlist", // which has no examples
	} {
		if got := describe(classify.Category(report(text), pack, ix, false)); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestLabellingHabitsDoNotLabelACrash(t *testing.T) {
	random, nouns := rand.New(rand.NewPCG(3, 3)), strings.Fields("cart checkout page search coupon basket order stock photo review size colour")
	var issues []thread.Issue
	for number := 1; number <= 300; number++ {
		random.Shuffle(len(nouns), func(i, j int) { nouns[i], nouns[j] = nouns[j], nouns[i] })
		issue := report(strings.Join(nouns[:4], " "), "idea")
		if number%15 == 0 { // defects are seldom labelled here
			issue.Labels = []string{"defect"}
		}
		issue.Number = number
		issues = append(issues, issue)
	}
	pack, ix := shop(t), index(t, issues...)
	for _, noun := range nouns {
		if v := classify.Category(report("The "+noun+" crashes"), pack, ix, false); v.Category != "defect" && v.Sure {
			t.Errorf("%s: got %+v", noun, v)
		}
	}
}

func TestIssueIsNotItsOwnExample(t *testing.T) {
	pack, others := shop(t), past(1, "money", "defect")
	issue, labelled := report("Lastschrift geplatzt"), report("Lastschrift geplatzt", "money")
	if got, want := classify.Category(issue, pack, index(t, append(others, labelled)...), false), classify.Category(issue, pack, index(t, others...), false); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestReplaySeesNothingLater(t *testing.T) {
	pack, issue := shop(t), report("Betrag doppelt abgebucht", "idea", "area/bank")
	issue.Type = "dotnet"
	then := index(t, past(1, "money", "defect")...)
	today := index(t, slices.Concat(past(1, "money", "defect"), []thread.Issue{issue}, past(2000, "idea", "money"), past(3000, "idea", "money"))...)
	want := classify.Category(issue.AsOpened(), pack, then, true)
	if got := classify.Category(issue, pack, today, true); got != want || want.Category != "billing" {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := classify.Category(issue.AsOpened(), pack, today, false); got.Category != "wishlist" {
		t.Errorf("the future changes nothing, so this test shows nothing: %+v", got)
	}
}

func FuzzCategory(f *testing.F) {
	f.Add("[Docs] 崩溃?", "### Issue type\n- [x]\n**")
	f.Add("", strings.Repeat("x", 70000))
	pack, ix := shop(f), index(f, past(1, "money", "defect")...)
	f.Fuzz(func(t *testing.T, title, body string) {
		issue := thread.Issue{Number: 99, Title: title, Body: body}
		v := classify.Category(issue, pack, ix, false)
		if _, ok := pack.Category(v.Category); !ok {
			t.Errorf("%q is not in the pack", v.Category)
		}
		classify.Severity(issue, v.Category)
		classify.OffTopicReply(body, issue, pack)
	})
}

func TestNoSignOfAnythingIsNeverSure(t *testing.T) {
	pack := &specpack.Pack{Categories: []specpack.Category{{Name: "bug"}, {Name: "billing", Keywords: []string{"invoice"}}}}
	if got := describe(classify.Category(report("x"), pack, index(t), false)); got != "bug unsure" {
		t.Errorf("got %s", got)
	}
}
