package learn

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

var (
	start      = time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
	maintainer = thread.Author{Login: "mia", Maintainer: true}

	// The labels are named so that only their use tells what they are about.
	subjects = []struct{ label, words string }{
		{"area: ledger", "invoice balance rounding currency account posting"},
		{"area: sync", "socket timeout proxy handshake retry offline"},
		{"area: paint", "font colour scrollbar cursor theme flicker"},
	}
)

const filler = "happens whenever using latest please sometimes wrong after upgrade broken expected window file project"

// tracker returns issues of each subject in turn, one a day, each with its label.
func tracker(count int) (threads []thread.Thread) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(words string, n int) (text string) {
		list := strings.Fields(words)
		for range n {
			text += list[random.IntN(len(list))] + " "
		}
		return text
	}
	for number := 1; number <= count; number++ {
		s := subjects[number%len(subjects)]
		t := opened(number, pick(s.words, 2)+pick(filler, 2), pick(s.words, 4)+pick(filler, 8))
		t.Labels = []string{s.label}
		threads = append(threads, t)
	}
	return threads
}

func opened(number int, title, body string) thread.Thread {
	return thread.Thread{Issue: thread.Issue{
		Number: number, Title: title, Body: body,
		Author: thread.Author{Login: fmt.Sprint("user", number)}, CreatedAt: start.AddDate(0, 0, number),
	}}
}

// give adds a label with its event, some minutes after the issue was filed.
func give(t *thread.Thread, label string, by thread.Author, minutes int) {
	t.Labels = thread.Union(t.Labels, label)
	t.Events = append(t.Events, thread.Event{Kind: thread.Labeled, Name: label, Actor: by, At: after(t, minutes)})
}

func takeOff(t *thread.Thread, label string, minutes int) {
	_, t.Labels = thread.Split(t.Labels, []string{label})
	t.Events = append(t.Events, thread.Event{Kind: thread.Unlabeled, Name: label, Actor: maintainer, At: after(t, minutes)})
}

func say(t *thread.Thread, by thread.Author, body string, minutes int) {
	t.Comments = append(t.Comments, thread.Comment{Author: by, Body: body, CreatedAt: after(t, minutes)})
}

func after(t *thread.Thread, minutes int) time.Time {
	return t.CreatedAt.Add(time.Duration(minutes) * time.Minute)
}

func ask(title string) Question {
	return Question{Issue: opened(100_000, title, title).Issue, Policy: specpack.LabelPolicy{Precision: 0.9}}
}

func names(found []card.Suggestion, onlySure bool) (list []string) {
	for _, s := range found {
		if s.Sure || !onlySure {
			list = append(list, s.Name)
		}
	}
	return list
}

func all[T any](items ...T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, item := range items {
			if !yield(item, nil) {
				return
			}
		}
	}
}

func with(t *testing.T, m *Model, changes Changes) *Model {
	t.Helper()
	next, err := m.With(t.Context(), changes)
	if err != nil {
		t.Fatal(err)
	}
	return next
}
