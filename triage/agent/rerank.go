package agent

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/snip"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/triage/vet"
)

// A model may reorder the evidence, but changes the grade only of what it has
// read. Grades decide what a draft shows, and the rules' are calibrated.

func (t *turn) rankFiles(ctx context.Context, s *shelf, offered []namedFile, facts checker) []card.SuspectedFile {
	var picks []card.SuspectedFile
	for _, o := range offered[:min(len(offered), card.MaxRanked)] {
		path := cleanPath(o.Path)
		text, err := s.file(path)
		if err != nil {
			t.remove("a file", vet.Paths)
			continue
		}
		file := card.SuspectedFile{Path: path, Confidence: card.Low, Why: "named by the model, unread"}
		if i := slices.IndexFunc(s.Card.Files, func(f card.SuspectedFile) bool { return f.Path == path }); i >= 0 {
			file = s.Card.Files[i]
		}
		if _, read := s.excerpts[path]; read {
			if why := t.checked(ctx, "a file's reason", o.Why, remark, facts); why != "" {
				file.Confidence, file.Why = o.Confidence, why
				if o.Line > 0 && o.Line <= strings.Count(text, "\n")+1 {
					file.Line = o.Line
				}
			}
		}
		picks = append(picks, file)
	}
	grades := []card.Confidence{card.High, card.Medium, card.Low}
	return merge(picks, s.Card.Files, func(f card.SuspectedFile) (string, int) { return f.Path, slices.Index(grades, f.Confidence) })
}

func (t *turn) rankIssues(ctx context.Context, s *shelf, offered []namedIssue, facts checker) []card.SimilarIssue {
	var picks []card.SimilarIssue
	for _, o := range offered[:min(len(offered), card.MaxRanked)] {
		i := slices.IndexFunc(s.Card.Similar, func(known card.SimilarIssue) bool { return known.Number == o.Number })
		if _, listed := facts.Issues[o.Number]; !listed || o.Number == s.Thread.Number {
			t.remove("an issue", vet.References)
			continue
		}
		if !s.opened[o.Number] {
			if i >= 0 {
				picks = append(picks, s.Card.Similar[i])
			}
			continue
		}
		other, err := s.issue(ctx, o.Number)
		why := t.checked(ctx, "an issue's reason", o.Why, remark, facts)
		if err != nil || why == "" {
			continue
		}
		before := card.Weak
		if i >= 0 {
			before = s.Card.Similar[i].Relevance
		}
		if o.Relevance == card.Duplicate && !s.couldRepeat(other, before, o.Shared) {
			o.Relevance = card.Related
			t.remove("a duplicate's grade", vet.References)
		}
		picks = append(picks, card.SimilarIssue{
			Number: other.Number, Title: other.Title, State: other.State(), Reason: other.Reason, Relevance: o.Relevance, Why: why,
		})
	}
	grades := []card.Relevance{card.Duplicate, card.Related, card.Weak}
	return merge(picks, s.Card.Similar, func(s card.SimilarIssue) (int, int) { return s.Number, slices.Index(grades, s.Relevance) })
}

// couldRepeat reports whether a model may call the case a duplicate of other.
// Unless the rules already did, it must show words that both reporters wrote,
// and a whole error message's worth if the rules saw little likeness.
func (c Case) couldRepeat(other thread.Thread, before card.Relevance, shared string) bool {
	if !older(other.Issue, c.Thread.Issue) {
		return false
	}
	shortest := map[card.Relevance]int{card.Related: 15, card.Weak: 40}[before]
	_, ours := c.said().quote(shared)
	_, theirs := locate(shared, other.Title+"\n"+other.Body)
	return before == card.Duplicate || ours && theirs && len(snip.Flat(shared)) >= shortest
}

// older goes by date, since a transferred issue gets a new number, and else by number.
func older(a, b thread.Issue) bool {
	if a.CreatedAt.IsZero() || b.CreatedAt.IsZero() || a.CreatedAt.Equal(b.CreatedAt) {
		return a.Number < b.Number
	}
	return a.CreatedAt.Before(b.CreatedAt)
}

// merge puts the model's picks before the rules' entries of the same grade. With no pick it returns nil.
func merge[T any, K comparable](picks, rules []T, identify func(T) (key K, grade int)) (merged []T) {
	if len(picks) == 0 {
		return nil
	}
	grades := map[K]int{}
	for _, entry := range slices.Concat(picks, rules) {
		key, grade := identify(entry)
		if _, again := grades[key]; !again {
			grades[key], merged = grade, append(merged, entry)
		}
	}
	slices.SortStableFunc(merged, func(a, b T) int {
		_, first := identify(a)
		_, second := identify(b)
		return cmp.Compare(first, second)
	})
	return merged[:min(len(merged), card.MaxRanked)]
}
