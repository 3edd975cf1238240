package thread

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

// Snapshot is what a draft remembers of the thread that it was written for.
// It holds hashes, not times: GitHub's times move in whole seconds, and our
// own labels move them. Each part has its own hash, so a change can be named.
type Snapshot struct {
	Title    string        `json:"title"`
	Body     string        `json:"body"`
	Closed   bool          `json:"closed"`
	Locked   bool          `json:"locked"`
	Comments []SeenComment `json:"comments"`
	// Labels is nil in the first state format's drafts, which recorded neither it nor Reopened.
	Labels   []string `json:"labels"`
	Reopened bool     `json:"reopened,omitempty"`
	Reverted []int    `json:"reverted,omitempty"` // see Thread.RevertedFixes
}

// SeenComment is a comment in a Snapshot.
type SeenComment struct {
	ID      int64  `json:"id"`
	Hash    string `json:"hash"`
	Matters bool   `json:"matters,omitempty"`
}

// Snapshot records the thread. Only a change to a comment that matters makes a draft stale.
func (t Thread) Snapshot(matters func(Comment) bool) Snapshot {
	s := Snapshot{Title: hash(t.Title), Body: hash(t.Body), Closed: t.Closed, Locked: t.Locked, Reopened: t.Reopened}
	s.Labels, s.Reverted = append([]string{}, t.Labels...), t.RevertedFixes()
	for _, c := range t.Comments {
		s.Comments = append(s.Comments, SeenComment{c.ID, hash(c.Body), matters(c)})
	}
	return s
}

// Changes says, a line each, how the thread's text and state now differ from the snapshot.
func (s Snapshot) Changes(now Thread, matters func(Comment) bool) []string {
	var changes []string
	note := func(changed bool, what string) {
		if changed {
			changes = append(changes, what)
		}
	}
	note(s.Title != hash(now.Title), "the title is now: "+excerpt(now.Title))
	note(s.Body != hash(now.Body), "the report was edited")
	note(s.Closed != now.Closed, "the issue is now "+now.State())
	note(!s.Locked && now.Locked, "the issue was locked")
	note(s.Locked && !now.Locked, "the issue was unlocked")

	unmatched := make(map[int64]SeenComment, len(s.Comments))
	for _, seen := range s.Comments {
		unmatched[seen.ID] = seen
	}
	for _, c := range now.Comments {
		seen, known := unmatched[c.ID]
		delete(unmatched, c.ID)
		switch {
		case !matters(c):
		case !known:
			changes = append(changes, fmt.Sprintf("%s commented: %s", c.Author.Login, excerpt(c.Body)))
		case seen.Hash != hash(c.Body):
			changes = append(changes, fmt.Sprintf("%s edited a comment: %s", c.Author.Login, excerpt(c.Body)))
		}
	}
	note(slices.ContainsFunc(s.Comments, func(seen SeenComment) bool { return unmatched[seen.ID].Matters }), "a comment was deleted")
	return changes
}

// Unrelated reports whether a thread has neither the snapshot's title nor its report.
func (s Snapshot) Unrelated(now Thread) bool {
	return s.Title != hash(now.Title) && (s.Body != hash(now.Body) || now.Body == "")
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

// excerpt cuts between words, so that a secret is never left as a fragment
// that redaction would miss.
func excerpt(text string) string {
	var words []string
	length := 0
	for word := range strings.FieldsSeq(text) {
		length += len(word) + 1
		if length > 200 {
			return strings.Join(append(words, "…"), " ")
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}
