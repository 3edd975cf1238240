package queue_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/turn"
)

func sampleRows() []queue.Row {
	day := func(n int) time.Time { return time.Date(2026, 3, n, 0, 0, 0, 0, time.UTC) }
	return []queue.Row{
		{
			Number: 128, Title: "Crash in std::vec on Windows", Author: "Ann", Labels: []string{"bug", "needs info"},
			Place: queue.Waiting, CreatedAt: day(3), UpdatedAt: day(9), Draft: queue.Edited,
			Replies: 12, Milestone: "2.5", Type: "Bug", Mentions: []string{"cy"}, Why: "bob mentioned you", Viewer: "cy", Now: day(10),
			Assessment: queue.Assessment{Category: "runtime", Scored: true, Score: 55, Secret: true, Severity: card.SeverityCritical},
		},
		{
			Number: 12, Title: "Überlauf with 404 pages", Author: "bob", Labels: []string{"c#"}, Assignees: []string{"cy"},
			Place: queue.Triage, CreatedAt: day(1), UpdatedAt: day(4), Reactions: 2,
			LinkedPull: true, Urgency: turn.Urgency{Severity: card.SeverityHigh, Regression: true}, Viewer: "cy", Now: day(10),
			Assessment: queue.Assessment{Category: "build", Scored: true, Score: 90, Duplicate: 7, Severity: card.SeverityHigh},
		},
		{Number: 40, Title: "Support TOML", Author: "cy", Place: queue.Triage, CreatedAt: day(2), UpdatedAt: day(6), Reactions: 9, Viewer: "cy", Now: day(10)},
	}
}

func numbersOf(rows []queue.Row) []int {
	var numbers []int
	for _, row := range rows {
		numbers = append(numbers, row.Number)
	}
	return numbers
}

func TestFilter(t *testing.T) {
	for text, want := range map[string][]int{
		"":                               {128, 12, 40},
		"windows CRASH":                  {128},
		`"crash on"`:                     nil,
		`"on win`:                        {128},
		"std::vec":                       {128},
		"überlauf":                       {12},
		"12":                             {128, 12},
		"#128":                           {128},
		"40":                             {12, 40},
		"-crash":                         {12, 40},
		`label:"Needs Info"`:             {128},
		"label:c#,bug":                   {128, 12},
		"-label:bug is:triage":           {12, 40},
		`"label:bug"`:                    nil,
		"author:@ann":                    {128},
		"assignee:CY":                    {12},
		"category:build":                 {12},
		"score:<60":                      {128},
		"score:>=55":                     {128, 12},
		"score:>55":                      {12},
		"score:90":                       {12},
		"is:draft is:edited":             {128},
		"is:unsent":                      nil,
		"is:duplicate,secret":            {128, 12},
		"no:label no:assignee":           {40},
		"is:inbox":                       {128},
		"is:open is:issue state:open":    {128, 12, 40},
		"author:@me":                     {40},
		"assignee:@me":                   {12},
		"mentions:@me":                   {128},
		"mentions:ann":                   nil,
		"comments:>10":                   {128},
		"reactions:2..8":                 {12},
		"reactions:3..*":                 {40},
		"created:2026-03-02":             {40},
		"created:<=2026-03-02":           {12, 40},
		"updated:>2026-03-06":            {128},
		"updated:2026-03-04..2026-03-06": {12, 40},
		"updated:>=@today-4d":            {128, 40},
		"created:<2026-03-01T10:00:00Z":  {12},
		"milestone:2.5 type:bug":         {128},
		"no:milestone no:type":           {12, 40},
		"milestone:* type:*":             {128},
		"assignee:*":                     {12},
		"linked:pr":                      {12},
		"-linked:pr":                     {128, 40},
		"severity:high":                  {12},
		"severity:>=high":                {128, 12},
		"severity:<critical":             {12},
		`"lable:bug" error: main.go:12 https://host`: nil,
	} {
		filter, err := queue.ParseFilter(text)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		got := numbersOf(slices.DeleteFunc(sampleRows(), func(r queue.Row) bool { return !filter.Matches(&r) }))
		if !slices.Equal(got, want) {
			t.Errorf("%s matches %v, want %v", text, got, want)
		}
	}
}

func TestFilterErrorsSayWhatToWrite(t *testing.T) {
	for text, want := range map[string]string{
		"is:new": "inbox, issue", "is:wating": "mean waiting?", "score:low": "<60", "score:<>5": "<60", "no:one": "label", "label:": "needs a value",
		"lable:bug": "mean label:?", "-assigned:ann": "mean assignee:?", "colour:red": `write "colour:red"`,
		"updated:yesterday": "@today-7d", "comments:1..x": "5..20", "severity:urgent": "critical", "linked:issue": "use pr",
	} {
		if _, err := queue.ParseFilter(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", text, err, want)
		}
	}
}

func TestFilterNeedsAssessment(t *testing.T) {
	for text, want := range map[string]bool{
		"crash is:triage label:bug": false, "score:<60": true, "-category:docs": true, "is:draft,secret": true,
	} {
		if filter, _ := queue.ParseFilter(text); filter.NeedsAssessment() != want {
			t.Errorf("%s: NeedsAssessment is not %v", text, want)
		}
	}
}

func TestSort(t *testing.T) {
	for name, want := range map[string][]int{
		"": {128, 40, 12}, "Age": {12, 40, 128}, "reactions": {40, 12, 128}, "score": {12, 128, 40}, "priority": {12, 40, 128},
	} {
		order, err := queue.ParseOrder(name)
		if err != nil {
			t.Fatal(err)
		}
		rows := sampleRows()
		if queue.Sort(rows, order); !slices.Equal(numbersOf(rows), want) {
			t.Errorf("by %q: got %v, want %v", name, numbersOf(rows), want)
		}
	}
	if _, err := queue.ParseOrder("size"); err == nil {
		t.Error("an unknown order was accepted")
	}
}

func FuzzNegationIsTheComplement(f *testing.F) {
	for _, seed := range []string{"crash", `label:"a b",c`, "score:<=5", "#12", "\xff\""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		filter, err := queue.ParseFilter(text)
		if err != nil || !slices.Equal(strings.Fields(text), []string{text}) || text[0] == '-' {
			return
		}
		negated, err := queue.ParseFilter("-" + text)
		for _, row := range sampleRows() {
			if err != nil || filter.Matches(&row) == negated.Matches(&row) {
				t.Fatalf("%q and its negation agree on #%d (%v)", text, row.Number, err)
			}
		}
	})
}
