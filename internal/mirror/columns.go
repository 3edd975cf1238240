package mirror

import (
	"strings"
	"time"

	"github.com/docket/docket/triage/thread"
)

// issueColumns are in the order of issueValues and issueRow.fields.
const issueColumns = `number, id, title, author, closed, reason, locked, labels, assignees, type,
	replies, reactions, url, created_at, updated_at, closed_at, milestone, closed_by, locked_for, reopened`

const separator = "\x1f"

func issueValues(i thread.Issue) []any {
	return []any{
		i.Number, i.ID, i.Title, packAuthor(i.Author), i.Closed, string(i.Reason), i.Locked,
		strings.Join(i.Labels, separator), strings.Join(i.Assignees, separator), i.Type,
		i.Replies, i.Reactions, i.URL, i.CreatedAt.UnixMicro(), i.UpdatedAt.UnixMicro(), i.ClosedAt.UnixMicro(),
		i.Milestone, i.ClosedBy, i.LockReason, i.Reopened,
	}
}

// issueRow holds only the types that database/sql scans without a detour through text.
type issueRow struct {
	number, id, closed, locked, replies, reactions, createdAt, updatedAt, closedAt, reopened   int64
	title, author, reason, labels, assignees, kind, url, milestone, closedBy, lockReason, body string
}

func (r *issueRow) fields(more ...any) []any {
	return append([]any{
		&r.number, &r.id, &r.title, &r.author, &r.closed, &r.reason, &r.locked, &r.labels, &r.assignees, &r.kind,
		&r.replies, &r.reactions, &r.url, &r.createdAt, &r.updatedAt, &r.closedAt, &r.milestone, &r.closedBy, &r.lockReason, &r.reopened,
	}, more...)
}

func (r *issueRow) issue() thread.Issue {
	return thread.Issue{
		Number: int(r.number), ID: r.id, Title: r.title, Body: r.body, Author: unpackAuthor(r.author),
		Closed: r.closed != 0, Reason: thread.Reason(r.reason), Locked: r.locked != 0, LockReason: r.lockReason, Reopened: r.reopened != 0,
		Labels: split(r.labels), Assignees: split(r.assignees), Type: r.kind, Milestone: r.milestone, ClosedBy: r.closedBy,
		Replies: int(r.replies), Reactions: int(r.reactions), URL: r.url,
		CreatedAt: timeAt(r.createdAt), UpdatedAt: timeAt(r.updatedAt), ClosedAt: timeAt(r.closedAt),
	}
}

func timeAt(micros int64) time.Time { return time.UnixMicro(micros).UTC() }

func split(list string) []string {
	if list == "" {
		return nil
	}
	return strings.Split(list, separator)
}

// An author is stored as one digit, which holds these bits, and the login.
const (
	botBit = 1 << iota
	maintainerBit
	contributorBit
)

func packAuthor(a thread.Author) string {
	digit := '0'
	if a.Bot {
		digit |= botBit
	}
	if a.Maintainer {
		digit |= maintainerBit
	}
	if a.Contributor {
		digit |= contributorBit
	}
	return string(digit) + a.Login
}

func unpackAuthor(packed string) thread.Author {
	if packed == "" {
		return thread.Author{}
	}
	bits := packed[0]
	return thread.Author{Login: packed[1:], Bot: bits&botBit != 0, Maintainer: bits&maintainerBit != 0, Contributor: bits&contributorBit != 0}
}
