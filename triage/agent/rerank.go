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

func (w *worker) rankFiles(ctx context.Context, r *reader, offered []namedFile, check checker) []card.SuspectedFile {
	var picks []card.SuspectedFile
	for _, o := range offered[:min(len(offered), card.MaxRanked)] {
		path := cleanPath(o.Path)
		text, err := r.file(path)
		if err != nil {
			w.remove("a file", vet.Paths)
			continue
		}
		file := card.SuspectedFile{Path: path, Confidence: card.Low, Why: "named by the model, unread"}
		i := slices.IndexFunc(r.Card.Files, func(f card.SuspectedFile) bool { return f.Path == path })
		if i >= 0 {
			file = r.Card.Files[i]
		}
		if _, read := r.excerpts[path]; read {
			why := w.checked(ctx, "a file's reason", oneLine(o.Why, remark.longest), remark, check)
			if why != "" {
				file.Confidence, file.Why = o.Confidence, why
				if o.Line > 0 && o.Line <= strings.Count(text, "\n")+1 {
					file.Line = o.Line
				}
			}
		}
		picks = append(picks, file)
	}
	grades := []card.Confidence{card.High, card.Medium, card.Low}
	return merge(picks, r.Card.Files, func(f card.SuspectedFile) (string, int) { return f.Path, slices.Index(grades, f.Confidence) })
}

func (w *worker) rankIssues(ctx context.Context, r *reader, offered []namedIssue, check checker) []card.SimilarIssue {
	var picks []card.SimilarIssue
	for _, o := range offered[:min(len(offered), card.MaxRanked)] {
		i := slices.IndexFunc(r.Card.Similar, func(known card.SimilarIssue) bool { return known.Number == o.Number })
		_, listed := check.Issues[o.Number]
		if !listed || o.Number == r.Thread.Number {
			w.remove("an issue", vet.References)
			continue
		}
		if !r.opened[o.Number] {
			if i >= 0 {
				picks = append(picks, r.Card.Similar[i])
			}
			continue
		}
		other, err := r.issue(ctx, o.Number)
		why := w.checked(ctx, "an issue's reason", oneLine(o.Why, remark.longest), remark, check)
		if err != nil || why == "" {
			continue
		}
		pick := card.SimilarIssue{Number: other.Number, Title: r.clean(other.Title), State: other.State(), Reason: other.Reason, Relevance: card.Weak}
		if i >= 0 {
			pick = r.Card.Similar[i]
		}
		if o.Relevance == card.Duplicate && !r.mayDuplicate(other, pick.Relevance, o.Shared) {
			o.Relevance = card.Related
			w.remove("a duplicate's grade", vet.References)
		}
		pick.Relevance, pick.Why = o.Relevance, why
		picks = append(picks, pick)
	}
	grades := []card.Relevance{card.Duplicate, card.Related, card.Weak}
	return merge(picks, r.Card.Similar, func(i card.SimilarIssue) (int, int) { return i.Number, slices.Index(grades, i.Relevance) })
}

// mayDuplicate reports whether a model may call the case a duplicate of other.
// Unless the rules already did, it must show words that both reporters wrote.
// The weaker the rules' grade, the more words it needs.
func (c Case) mayDuplicate(other thread.Thread, before card.Relevance, shared string) bool {
	if !older(other.Issue, c.Thread.Issue) {
		return false
	}
	shortest := map[card.Relevance]int{card.Related: 15, card.Weak: 40}[before]
	_, ours := c.participantText().quote(shared)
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
