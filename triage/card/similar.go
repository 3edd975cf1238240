package card

import (
	"fmt"
	"slices"
	"time"

	"github.com/docket/docket/triage/thread"
)

// Relevance is how close a similar issue is.
type Relevance string

// The relevances.
const (
	Duplicate Relevance = "duplicate"
	Related   Relevance = "related"
	Weak      Relevance = "weak"
)

// SimilarIssue is another issue that resembles this one.
type SimilarIssue struct {
	// Repo and Private are set for an issue of another repository, which is in no card that the pipeline makes.
	Repo    string `json:"repo,omitempty"`
	Private bool   `json:"private,omitempty"`

	Number    int           `json:"number"`
	Title     string        `json:"title"`
	State     string        `json:"state"`
	Reason    thread.Reason `json:"state_reason,omitempty"`
	Relevance Relevance     `json:"relevance"`
	Chance    float64       `json:"chance,omitempty"` // that this issue repeats it
	Why       string        `json:"why"`
	// SharedWords is set if Why does no more than list them.
	SharedWords []string `json:"shared_words,omitempty"`
	// Differs says why it is not the original, although it is the best match.
	Differs  string    `json:"differs,omitempty"`
	Cited    bool      `json:"cited,omitempty"` // by the reporter, who therefore knows of it
	ClosedAt time.Time `json:"closed_at,omitzero"`
	Ending   string    `json:"ending,omitempty"` // the maintainer's words that ended or answered it
	Fix
}

// Name is "#12", or "acme/widget#12" for an issue of another repository.
func (s SimilarIssue) Name() string { return fmt.Sprintf("%s#%d", s.Repo, s.Number) }

// WithElsewhere returns the card for a person to read, with issues of other
// repositories ahead of the weak ones. Never save it, draft from it or give it to a model.
func (c Card) WithElsewhere(elsewhere []SimilarIssue) Card {
	weak := slices.IndexFunc(c.Similar, func(s SimilarIssue) bool { return s.Relevance == Weak })
	if weak < 0 {
		weak = len(c.Similar)
	}
	all := List(slices.Concat(c.Similar[:weak], elsewhere, c.Similar[weak:]))
	c.Similar = all[:min(len(all), MaxRanked)]
	return c
}

// Fix is what fixed an issue, as far as that is known.
type Fix struct {
	FixedBy   int    `json:"fixed_by,omitempty"` // a merged pull request
	FixCommit string `json:"fix_commit,omitempty"`
	Release   string `json:"release,omitempty"` // the first that holds the fix
}

// Fixed reports whether a pull request or a commit is known.
func (f Fix) Fixed() bool { return f.FixedBy != 0 || f.FixCommit != "" }

// Duplicate returns the issue that this one most likely repeats.
func (c Card) Duplicate() (SimilarIssue, bool) {
	for _, s := range c.Similar {
		if s.Relevance == Duplicate {
			return s, true
		}
	}
	return SimilarIssue{}, false
}
