package turn

import (
	"slices"

	"github.com/docket/docket/triage/thread"
)

// Mark is the user's private word that an issue is handled. It holds until
// something new happens. It is stored, so its JSON keys keep their meaning.
type Mark struct {
	Digest uint32 `json:"digest"` // see Turn.Digest
	// Next is above the id of every comment that the user had before them. It is 0 in the first state format's marks.
	Next int64 `json:"next,omitempty"`
	// Implied is set when an approval with no comment made the mark. That may well have asked by label, so it ends no wait.
	Implied bool `json:"implied,omitempty"`
}

// MarkOf returns the mark for a thread as it was seen.
func MarkOf(seen thread.Snapshot, digest uint32) Mark {
	m := Mark{Digest: digest, Next: 1}
	for _, c := range seen.Comments {
		m.Next = max(m.Next, c.ID+1)
	}
	return m
}

// After returns what is left of a turn once it was marked as handled. The mark may be nil.
func (t Turn) After(m *Mark) Turn {
	if m == nil {
		return t
	}
	unchanged := m.Digest == t.Digest
	wasSeen := func(comment int64) bool { return comment < m.Next || (m.Next == 0 && unchanged) }
	t.Calls = slices.DeleteFunc(slices.Clone(t.Calls), func(c Call) bool {
		switch c.Kind {
		case Edit:
			return unchanged
		case Mention:
			return c.Comment < max(1, m.Next)
		default:
			return wasSeen(c.Comment)
		}
	})
	t.Unread = slices.DeleteFunc(slices.Clone(t.Unread), wasSeen)
	t.Handled = t.Handled || unchanged
	if unchanged && !m.Implied && wasSeen(t.Question.Comment) {
		t.Question = Question{}
	}
	return t
}
