package history_test

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/evidence/history"
	"github.com/docket/docket/triage/thread"
)

// All the issues in these tests are invented.

func onDay(n int) time.Time { return time.Date(2025, 1, 1+n, 12, 0, 0, 0, time.UTC) }

// filed makes an open issue whose number is also the day that it was filed.
func filed(number int, title, body string) thread.Thread {
	return thread.Thread{Issue: thread.Issue{
		Number: number, Title: title, Body: body, CreatedAt: onDay(number),
		Author: thread.Author{Login: fmt.Sprint("user", number)},
	}}
}

func closed(t thread.Thread, on int, reason thread.Reason, comments ...thread.Comment) thread.Thread {
	t.Closed, t.ClosedAt, t.Reason, t.Comments = true, onDay(on), reason, comments
	return t
}

var (
	maintainer = thread.Author{Login: "keeper", Maintainer: true}
	passerBy   = thread.Author{Login: "visitor"}
	bot        = thread.Author{Login: "tidy[bot]", Bot: true}
)

func comment(by thread.Author, on int, body string) thread.Comment {
	return thread.Comment{Author: by, CreatedAt: onDay(on), Body: body}
}

// invent makes issues from 1 to n out of random words, some much more common than
// others, with labels, and with comments and closings on later days.
func invent(n int) (threads []thread.Thread) {
	random := rand.New(rand.NewPCG(7, 7))
	zipf := rand.NewZipf(random, 1.1, 4, 20*20*20-1)
	say := func(words int) string {
		var b strings.Builder
		for range words {
			const letters = "bcdfghjklmnpqrstvwxz"
			w := zipf.Uint64()
			b.Write([]byte{letters[w%20], 'a', letters[w/20%20], 'o', letters[w/400], 'u', ' '})
		}
		return b.String()
	}
	for number := 1; number <= n; number++ {
		t := filed(number, say(6), say(20+random.IntN(60)))
		t.Labels = []string{fmt.Sprint("area/", random.IntN(4))}
		on := number + 1 + random.IntN(60)
		switch random.IntN(5) {
		case 0:
			t = closed(t, on, thread.Completed, comment(passerBy, on, say(30)))
		case 1:
			t = closed(t, on, thread.Completed, comment(maintainer, on+random.IntN(30), fmt.Sprint("Duplicate of #", 1+random.IntN(n))))
		case 2:
			t = closed(t, on, thread.Completed, comment(bot, on, "Closed as stale."))
		case 3:
			t.Comments = []thread.Comment{comment(passerBy, on, say(30)), comment(maintainer, on+20, say(30))}
		}
		threads = append(threads, t)
	}
	return threads
}

func each(threads []thread.Thread) iter.Seq2[thread.Thread, error] {
	return func(yield func(thread.Thread, error) bool) {
		for _, t := range threads {
			if !yield(t, nil) {
				return
			}
		}
	}
}

func update(t testing.TB, ix *history.Index, threads []thread.Thread, removed ...int) *history.Index {
	t.Helper()
	next, _, err := ix.Contents().With(each(threads), removed)
	if err != nil {
		t.Fatal(err)
	}
	ix.Replace(next)
	return ix
}

// strong describes the issues that a draft would show.
func strong(similar []card.SimilarIssue) string {
	var shown []string
	for _, s := range similar {
		if s.Relevance != card.Weak {
			shown = append(shown, strings.TrimSpace(fmt.Sprintf("%s #%d %s %s", s.Relevance, s.Number, s.State, s.Reason)))
		}
	}
	return strings.Join(shown, "; ")
}

func BenchmarkIndex(b *testing.B) {
	threads := invent(16000)
	ix := history.New(threads...)
	b.Run("build", func(b *testing.B) {
		for b.Loop() {
			history.New(threads...)
		}
	})
	b.Run("update", func(b *testing.B) {
		for b.Loop() {
			update(b, ix, threads[100:105])
		}
	})
	b.Run("similar", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			ix.Similar(threads[i%len(threads)].Issue, false)
		}
	})
}
