package triage

import (
	"context"
	"slices"
	"time"

	"github.com/docket/docket/triage/field"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/extract"
	"github.com/docket/docket/triage/release"
)

// findReleases lists the pull requests, and finds the release of each fix that the card names.
func (r *run) findReleases(ctx context.Context) {
	if r.Code != nil {
		var asOf time.Time
		if r.opts.Replay {
			asOf = r.thread.CreatedAt
		}
		r.versions.Releases = release.Of(r.Code.Tags(ctx), asOf)
	}
	for _, p := range r.thread.Pulls {
		pull := card.PullRequest{Number: p.Number, Title: r.redactor().Text(p.Title), State: p.State(), Closes: p.Fixes(r.thread.Number)}
		if p.Merged() {
			pull.Release = r.releaseOf(ctx, card.Fix{FixedBy: p.Number, FixCommit: p.Commit}, p.MergedAt)
		}
		r.card.PullRequests = append(r.card.PullRequests, pull)
	}
	// Those that say they fix it come first.
	slices.SortStableFunc(r.card.PullRequests, func(a, b card.PullRequest) int {
		return slices.Index([]bool{true, false}, a.Closes) - slices.Index([]bool{true, false}, b.Closes)
	})
	for i, s := range r.card.Similar {
		if s.Relevance != card.Weak && s.Fixed() {
			r.card.Similar[i].Release = r.releaseOf(ctx, s.Fix, s.ClosedAt)
		}
	}
}

func (r *run) releaseOf(ctx context.Context, fix card.Fix, made time.Time) string {
	return r.versions.Releases.FirstWith(ctx, r.Code, fix, made)
}

// compareVersions sets the versions that the report names against the releases.
func (r *run) compareVersions(ctx context.Context) {
	broken := ""
	for _, f := range r.checklist().Fields {
		found := r.card.Completeness.Fields[f.Name]
		if broken == "" && !found.Invalid && extract.KindOf(f) == field.Version {
			broken = found.Value
		}
	}
	if broken != "" {
		r.versions = release.Compare(ctx, r.Code, r.versions.Releases, broken, extract.WorksIn(r.report), r.card.StrongSuspects())
	}
}
