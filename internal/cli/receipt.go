package cli

import (
	"cmp"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/store"
	"github.com/docket/docket/triage/card"
)

// receipt is what `approve` and `undo` print as JSON.
type receipt struct {
	Repo   string       `json:"repo"`
	Number int          `json:"number"`
	Status store.Status `json:"status"`
	store.Effect
	Added    []string `json:"added_labels,omitempty"`
	Removed  []string `json:"removed_labels,omitempty"`
	Assigned []string `json:"assigned,omitempty"`
	Closed   bool     `json:"closed,omitempty"`
	Warnings []string `json:"warnings"`
	Error    string   `json:"error,omitempty"`
}

// statusFailed is the status of an issue that failed before it had an approval, or whose undo failed.
const statusFailed store.Status = "failed"

func receiptOf(issue desk.Issue, a desk.Approval, err error) receipt {
	r := receipt{Repo: issue.Desk.Repo().String(), Number: issue.Number, Status: cmp.Or(a.Status, statusFailed), Effect: a.Effect, Warnings: card.List(a.Warnings)}
	if err != nil {
		r.Error = err.Error()
	}
	for _, c := range a.Effect.Changes {
		switch {
		case c.Attribute == card.Label && c.Adds():
			r.Added = append(r.Added, c.To)
		case c.Attribute == card.Label:
			r.Removed = append(r.Removed, c.From)
		case c.Attribute == card.Assignee:
			r.Assigned = append(r.Assigned, c.To)
		case c.Attribute == card.Closing:
			r.Closed = c.To != ""
		}
	}
	return r
}
