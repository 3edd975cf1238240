package rest

import (
	"cmp"
	"net/url"
	"strings"
	"time"

	"github.com/docket/docket/triage/thread"
)

// PullRequest is what marks an entry of the issue list as a pull request.
type PullRequest struct {
	MergedAt    time.Time `json:"merged_at,omitzero"`
	MergeCommit string    `json:"merge_commit_sha,omitempty"`
}

// Pull converts an entry that has PullRequest set.
func (w Issue) Pull() thread.Pull {
	merged := w.PullRequest.MergedAt
	if !merged.IsZero() {
		w.State, w.ClosedAt = "closed", cmp.Or(w.ClosedAt, merged)
	}
	i := w.Issue()
	p := thread.Pull{
		Number: i.Number, Title: i.Title, Body: i.Body, Author: i.Author, Labels: i.Labels, Draft: w.Draft, Closed: i.Closed,
		URL: i.URL, CreatedAt: i.CreatedAt, UpdatedAt: i.UpdatedAt, ClosedAt: i.ClosedAt, MergedAt: w.PullRequest.MergedAt,
	}
	if p.Merged() {
		p.Commit = w.PullRequest.MergeCommit
	}
	repo, _ := SplitURL(w.URL)
	p.Names, p.Closes = thread.References(p.Title+"\n.\n"+p.Body, repo) // the dot keeps a title's last word from being a keyword
	if p.IsRevert() {                                                   // its title repeats that of the fix
		_, p.Closes = thread.References(p.Body, repo)
	}
	return p
}

// FromPull converts to the wire.
func FromPull(p thread.Pull) Issue {
	w := FromIssue(thread.Issue{
		Number: p.Number, Title: p.Title, Body: p.Body, Author: p.Author, Labels: p.Labels, Closed: p.Closed,
		URL: p.URL, CreatedAt: p.CreatedAt, UpdatedAt: p.UpdatedAt, ClosedAt: p.ClosedAt,
	})
	w.Draft, w.PullRequest = p.Draft, &PullRequest{MergedAt: p.MergedAt, MergeCommit: p.Commit}
	return w
}

// SplitURL splits the web address of an issue or a pull request. Kind is "issues" or "pull".
func SplitURL(page string) (repo thread.Repo, kind string) {
	u, err := url.Parse(page)
	if err != nil {
		return repo, ""
	}
	repo.Host = strings.ToLower(u.Host)
	parts := strings.Split(u.Path, "/")
	if len(parts) == 5 {
		repo.Owner, repo.Name, kind = parts[1], parts[2], parts[3]
	}
	return repo, kind
}
