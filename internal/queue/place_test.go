package queue_test

import (
	"testing"

	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/triage/turn"
)

func TestAnEscalationStaysTheReasonAfterAReply(t *testing.T) {
	var issue queue.Issue
	issue.Standing.Calls = []turn.Call{{Kind: turn.Escalation, By: "bot", Comment: 1}, {Kind: turn.Reply, By: "ann", Comment: 2}}
	row, _ := queue.Placer{}.Row(issue)
	if row.Place != queue.Escalated || row.Why != "escalated by bot" {
		t.Errorf("it is in %s, because %q", row.Place, row.Why)
	}
}
