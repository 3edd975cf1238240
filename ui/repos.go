package ui

import (
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/ui/internal/paint"
)

// narrowMsg asks for the queues of one repository alone, or of all if it is zero.
type narrowMsg thread.Repo

// repoOf is the repository as the refs of a desk's issues have it: zero for an only one.
func repoOf(d *desk.Desk) thread.Repo { return desk.Issue{Desk: d}.Ref().Repo }

// reposByName gives repoOf each desk, under the name that its rows carry.
func reposByName(desks []*desk.Desk) map[string]thread.Repo {
	repos := map[string]thread.Repo{}
	for _, d := range desks {
		repos[d.Repo().String()] = repoOf(d)
	}
	return repos
}

// pickRepo offers each repository, with what waits in it.
func (q *queueModel) pickRepo() tea.Msg {
	w := q.backend.workspace
	if w.Size() == 1 {
		return say("There is one repository. For more, repeat -R, or list them as repos: in the config.")
	}
	waiting := func(repo thread.Repo) string {
		var counts []string
		for i, members := range q.all.members[:2] { // the Inbox, and To triage
			n := 0
			for j, r := range q.all.rows {
				if members[j] && r.isIn(repo) {
					n++
				}
			}
			if n > 0 {
				counts = append(counts, fmt.Sprint(q.queues[i].Name, " ", n))
			}
		}
		return joined(" · ", counts...)
	}
	p := &picker{title: "Repository", choices: []choice{{name: "All", note: waiting(thread.Repo{}), request: narrowMsg{}}}}
	for _, d := range w.Desks() {
		c := choice{name: d.Repo().String(), note: waiting(repoOf(d)), detail: d.Status().Problem, request: narrowMsg(repoOf(d))}
		if c.detail != "" {
			c.note = joined(" · ", "failing", c.note)
		}
		p.choices = append(p.choices, c)
	}
	for _, f := range w.Unopened() {
		p.choices = append(p.choices, choice{name: f.Repo.String(), note: "failing", detail: f.Err.Error(), request: failure(f)})
	}
	p.numbered = !slices.ContainsFunc(p.choices, func(c choice) bool { return startsWithDigit(c.name) })
	return p.start("")
}

// pickIssue asks which repository's issue a bare number means.
func pickIssue(ambiguous *desk.AmbiguousError) *picker {
	p := &picker{title: "Which " + hash(ambiguous.Choices[0].Ref.Number) + "?", numbered: true}
	for _, c := range ambiguous.Choices {
		p.choices = append(p.choices, choice{name: c.Ref.Repo.String(), note: c.Note(), request: jumpMsg(c.Ref)})
	}
	return p.start("")
}

// repoLabel is how a row names its repository: with no owner unless that tells it
// from another, and not at all where there is no doubt.
func (q *queueModel) repoLabel(r *row) string {
	const widest = 20
	if r.repo == q.only {
		return ""
	}
	namesake := func(d *desk.Desk) bool { return d.Repo().Name == r.repo.Name && repoOf(d) != r.repo }
	if slices.ContainsFunc(q.backend.workspace.OpenDesks(), namesake) {
		return paint.Cut(paint.Line(r.repo.String()), 2*widest)
	}
	return paint.Cut(paint.Line(r.repo.Name), widest)
}

// statusOf narrows the workspace's status to the repositories of some issues.
func (b *backend) statusOf(all desk.Status, refs ...thread.Ref) desk.Status {
	repos := map[thread.Repo]bool{}
	for _, ref := range refs {
		repos[ref.Repo] = true
	}
	switch {
	case !b.workspace.Several():
	case len(repos) == 1:
		return b.desk(refs[0]).Status()
	default:
		all.Name = fmt.Sprintf("%d repositories", len(repos))
	}
	return all
}
