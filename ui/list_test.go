package ui

import (
	"slices"
	"testing"

	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/triage/thread"
)

// listOf gives a list of one queue these issues, the highest first.
func listOf(l *list, numbers ...int) {
	rows := make([]queue.Row, len(numbers))
	for i, number := range numbers {
		rows[i].Number = number
	}
	l.replace(newListing(rowsOf(thread.Repo{}, rows), []queueRule{{}}, l.order, true))
}

func TestRefreshNeverMovesTheCursor(t *testing.T) {
	l := newList([]queue.Queue{{Name: "All"}})
	l.page = 4
	check := func(when string, cursor int, want ...int) {
		t.Helper()
		var shown []int
		for _, row := range l.shown {
			shown = append(shown, row.Number)
		}
		if l.ref().Number != cursor || !slices.Equal(shown, want) {
			t.Fatalf("%s: on %d of %v, want %d of %v", when, l.ref().Number, shown, cursor, want)
		}
	}
	listOf(&l, 5, 4, 3, 2, 1)
	l.move(1)
	listOf(&l, 7, 6, 5, 4, 3, 2, 1)
	if check("after new issues", 4, 7, 6, 5, 4, 3, 2, 1); l.cursor-l.top != 1 {
		t.Errorf("the cursor moved to row %d of the screen", l.cursor-l.top)
	}
	listOf(&l, 7, 6, 5, 3)
	check("after its issue left", 4, 7, 6, 5, 4, 3)
	l.move(1)
	check("after moving on", 3, 7, 6, 5, 3)
	l.advance([]thread.Ref{{Number: 3}, {Number: 5}})
	check("after finishing the last two", 6, 7, 6, 5, 3)
	l.advance([]thread.Ref{{Number: 7}, {Number: 6}, {Number: 5}, {Number: 3}})
	listOf(&l)
	check("after finishing all", 0)
}
