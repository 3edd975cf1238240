// Package card is what the pipeline produces: steps while it runs, and a card
// at the end. The card's JSON is part of docket's contract.
package card

import (
	"fmt"
	"time"
)

// MaxRanked is the most entries in either ranking.
const MaxRanked = 10

// Card is the result of triaging one issue.
type Card struct {
	Repo         string          `json:"repo"` // "owner/name"; empty for fixtures that name none
	Number       int             `json:"number"`
	Title        string          `json:"title"`
	RunID        string          `json:"run_id"`
	Category     string          `json:"category"`
	CategorySure bool            `json:"category_sure"` // if not, the route's labels are withheld
	Severity     Severity        `json:"severity"`
	Decision     Decision        `json:"decision"`
	Round        int             `json:"round"`
	Reasoning    string          `json:"reasoning"`
	Completeness Completeness    `json:"completeness"`
	Similar      []SimilarIssue  `json:"similar_issues"`
	Files        []SuspectedFile `json:"suspected_files"`
	Draft        *Proposal       `json:"draft"` // nil for Wait and None
	Moves        []Move          `json:"moves"` // best first
	Brief        string          `json:"brief"` // for the maintainer, whether or not the draft posts it
	PullRequests []PullRequest   `json:"pull_requests"`
	Warnings     []string        `json:"warnings"`
	Usage        Usage           `json:"usage"`

	Turn       Turn     `json:"turn"`
	Secrets    []string `json:"secrets"`          // the kinds of secret that the thread leaks
	Solved     bool     `json:"solved"`           // the reporter says so: suggest closing
	AreaLabels []string `json:"suggested_labels"` // the best topics that the draft does not add
	Owners     []string `json:"suggested_owners"` // never assigned unasked
	// LabelReasons has the learned labels, in the draft or not, and OwnerReasons the owners. Both have the best first.
	LabelReasons []Suggestion `json:"label_reasons"`
	OwnerReasons []Suggestion `json:"owner_reasons"`
	Type         *Suggestion  `json:"suggested_type,omitempty"` // GitHub's issue type
	Commit       string       `json:"commit,omitempty"`         // what Files were ranked against
	Model        string       `json:"model,omitempty"`
}

// Decision is what to do about an issue now.
type Decision string

// The decisions, in the order in which they are tried.
const (
	None     Decision = "none"
	Wait     Decision = "wait"
	Redirect Decision = "redirect"
	Route    Decision = "route"
	Brief    Decision = "brief"
	Escalate Decision = "escalate"
	Ask      Decision = "ask"
)

// Proposes reports whether the decision comes with something to send.
func (d Decision) Proposes() bool { return d != None && d != Wait }

// Severity is how much harm an issue does.
type Severity string

// The severities.
const (
	SeverityLow      Severity = "low"
	SeverityMedium   Severity = "medium"
	SeverityHigh     Severity = "high"
	SeverityCritical Severity = "critical"
)

// Completeness is how much of its checklist a report covers. Field names are in snake case.
type Completeness struct {
	Score     int              `json:"score"`
	Threshold int              `json:"threshold"`
	Missing   []string         `json:"missing"` // required, and absent or invalid; heaviest first
	Fields    map[string]Field `json:"fields"`
}

// Field is one checklist item that the thread supplies.
type Field struct {
	Value   string `json:"value"`
	Quote   string `json:"quote"`             // occurs in the redacted thread
	Invalid bool   `json:"invalid,omitempty"` // it fails its format validator
}

// Turn is the place in the conversation that a proposal answers.
type Turn struct {
	Participant string `json:"participant"`
	// Comment is the newest comment from the participant or from docket to
	// them, or 0 for the report itself.
	Comment int64    `json:"comment"`
	Digest  uint32   `json:"digest"`           // of what the participants wrote, to notice edits
	Asked   []string `json:"asked"`            // the fields that the draft asks for, in order
	Waived  []string `json:"waived"`           // the fields that a maintainer waived
	Strike  bool     `json:"strike,omitempty"` // the redirect counts as an off-topic strike
}

// Confidence is how likely a suspected file is to need the fix.
type Confidence string

// The confidences.
const (
	High   Confidence = "high"
	Medium Confidence = "medium"
	Low    Confidence = "low"
)

// SuspectedFile is a file that the fix probably touches.
type SuspectedFile struct {
	Path       string     `json:"path"`
	Line       int        `json:"line,omitempty"`
	Confidence Confidence `json:"confidence"`
	Why        string     `json:"why"`
	Commits    []Commit   `json:"recent_commits,omitempty"`
}

// StrongSuspects returns the paths of the suspected files that are worth naming.
func (c Card) StrongSuspects() (paths []string) {
	for _, f := range c.Files {
		if f.Confidence != Low {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

// Commit is an entry in a file's history.
type Commit struct {
	SHA     string    `json:"sha"`
	Subject string    `json:"subject"`
	Author  string    `json:"author"`
	Date    time.Time `json:"date"`
}

// Usage is what model calls consumed.
type Usage struct {
	ModelCalls   int     `json:"model_calls"`
	InputTokens  int     `json:"input_tokens"` // includes CachedTokens
	OutputTokens int     `json:"output_tokens"`
	CachedTokens int     `json:"cached_tokens,omitempty"`
	Cost         float64 `json:"cost_usd,omitempty"`
	CostUnknown  bool    `json:"cost_unknown,omitempty"` // some call had no known price
}

// Plus returns the sum of two usages.
func (u Usage) Plus(v Usage) Usage {
	return Usage{
		u.ModelCalls + v.ModelCalls, u.InputTokens + v.InputTokens, u.OutputTokens + v.OutputTokens,
		u.CachedTokens + v.CachedTokens, u.Cost + v.Cost, u.CostUnknown || v.CostUnknown,
	}
}

// Price is the cost for people to read. An unknown price never shows as zero.
func (u Usage) Price() string {
	switch {
	case u.CostUnknown:
		return "cost unknown"
	case u.Cost > 0 && u.Cost < 0.01:
		return fmt.Sprintf("$%.4f", u.Cost)
	}
	return fmt.Sprintf("$%.2f", u.Cost)
}

// Choice is what a maintainer has decided about an issue, over the rules and the model.
type Choice struct {
	Category string   `json:"category,omitempty"`
	Waived   []string `json:"waived,omitzero"` // nil leaves the conversation's list in force
	// Form is Ask or Brief. Unlike the rest, it holds for one draft and is not stored.
	Form Decision `json:"-"`
}

// List returns items, or an empty list in place of nil: a card's lists are never null.
func List[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}
