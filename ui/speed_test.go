package ui

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/ui/internal/paint"
)

func manyRows() []queue.Row {
	rows := make([]queue.Row, 20_000)
	for i := range rows {
		rows[i] = queue.Row{
			Number: 128 + i, Place: queue.Triage, Reactions: (i + 5) % 7, UpdatedAt: time.Now().Add(-time.Duration(i) * time.Hour),
			Title:      fmt.Sprintf("Compiler crashes with an internal error on a constant of size %d", i),
			Assessment: queue.Assessment{Decision: "ask", Category: "bug", Scored: true, Score: i % 100},
		}
	}
	return rows
}

// BenchmarkKeyToFrame times handling a key and drawing at 160×45 with 20,000 rows.
// Bubble Tea then writes the frame within 1/120 s.
func BenchmarkKeyToFrame(b *testing.B) {
	d := demoDesk(b)
	for _, c := range []struct{ name, first, keys string }{
		{"moving", "", "jk"},
		{"filtering", "/", "constant\x15"},
		{"typing", "e", "a\x7f"},
	} {
		b.Run(c.name, func(b *testing.B) {
			m := staged(b, d, paint.Dark, 160, 45)
			setRows(m, manyRows())
			it := m.current()
			it.draft.Proposal.Body = strings.Repeat(it.draft.Proposal.Body+"\n\n", 25) // 4 KB
			stageSteps(m)
			rendered(m)
			m.issue.items[m.queue.shown[1].ref()] = it
			press(m, c.first)
			timeFrames(b, m, func(i int) { press(m, string(c.keys[i%len(c.keys)])) })
		})
	}
	b.Run("syncing", func(b *testing.B) {
		m := staged(b, d, paint.Dark, 160, 45)
		setRows(m, manyRows())
		timeFrames(b, m, func(int) { m.queue.take(m.queue.all) })
	})
}

func timeFrames(b *testing.B, m *model, event func(i int)) {
	var times []time.Duration
	for b.Loop() {
		started := time.Now()
		event(len(times))
		m.View()
		times = append(times, time.Since(started))
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
}
