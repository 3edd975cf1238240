package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/locate"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// gitHubProbe tries each thing that docket assumes of GitHub. It reports counts, and never text.
type gitHubProbe struct {
	*doctor
	opts   desk.Options
	client *ghclient.Client
	repo   ghclient.Repository
	viewer string
	latest ghclient.IssuePage
}

func (d *doctor) examineGitHub(ctx context.Context) {
	p := &gitHubProbe{doctor: d}
	if !d.run(ctx, check{"github", p.connect}) {
		return
	}
	d.run(ctx, check{"scopes", p.scopes}, check{"pack", p.pack})
	if d.run(ctx, check{"paging", p.paging}) {
		d.run(ctx,
			check{"etags", p.etags},
			optional("roles", "maintainers are told by GitHub's association alone", p.roles),
			optional("timeline", "docket cannot see who set a label, or which pull requests name an issue", p.timeline))
	}
	d.run(ctx,
		optional("comments", "threads are read one by one", p.comments),
		optional("events", "labels are learned without knowing who set them", p.events),
		optional("search", "old duplicates are missed until a sync ends", p.search),
		optional("releases", "a fix's release is named only from a clone", counting("release", p.client.Releases)),
		optional("milestones", "none can be chosen", counting("milestone", p.client.Milestones)),
		optional("types", "none can be chosen", counting("issue type", p.client.IssueTypes)),
		optional("teams", "mentions of your teams do not reach the Inbox", p.teams))
}

// optional is a check of something that docket can do without, at a cost.
func optional(name, cost string, run func(context.Context) (string, error)) check {
	return check{name, func(ctx context.Context) (string, error) {
		detail, err := run(ctx)
		if statusOf(err) == card.Failed {
			err = lacking(fmt.Sprintf("%s: %v", cost, err))
		}
		return detail, err
	}}
}

func counting[T any](noun string, list func(context.Context) ([]T, error)) func(context.Context) (string, error) {
	return func(ctx context.Context) (string, error) {
		items, err := list(ctx)
		if errors.Is(err, ghclient.ErrNoRepo) { // the repository itself has been found
			err = errors.New("this server or this token is not offered the list")
		}
		return card.Count(len(items), noun), err
	}
}

func (p *gitHubProbe) connect(ctx context.Context) (detail string, err error) {
	p.opts, err = p.options(ctx)
	switch {
	case errors.Is(err, locate.ErrNoRepo):
		return "", skipped("no repository to test the token on: run this in a clone, or pass -R")
	case err != nil:
		return "", err
	case p.source.offline():
		return "", skipped("the source is offline")
	}
	p.opts.Env.NoModel, p.opts.GitHub.MaxWait = true, time.Second // a rate limit is a finding
	p.private.addHost(p.opts.GitHub.BaseURL)
	p.client, err = ghclient.New(p.opts.GitHub)
	if err != nil {
		return "", err
	}
	p.repo, err = p.client.Repository(ctx, "")
	if err != nil || p.repo.Private || p.opts.GitHub.Repo.Host != "github.com" {
		for _, repo := range []thread.Repo{p.opts.GitHub.Repo, p.client.Repo()} { // they differ after a rename
			p.private[repo.String()], p.private["/"+repo.Name] = "OWNER/REPO", "/REPO"
		}
	}
	if err == nil {
		p.viewer, err = p.client.Viewer(ctx)
	}
	detail = fmt.Sprintf("%s, %s", p.client.Repo(), p.access())
	quota := p.client.Quota()
	if quota.Limit > 0 {
		detail += fmt.Sprintf("; %d of %d requests left", quota.Remaining, quota.Limit)
	}
	return detail, err
}

func (p *gitHubProbe) access() string {
	switch {
	case p.client.Anonymous():
		return "read-only with no token (run `gh auth login`, or set GH_TOKEN)"
	case p.viewer == "":
		return "as an app"
	case !p.repo.CanTriage:
		return "as " + p.viewer + ", who may comment but not label"
	}
	return "as " + p.viewer
}

func (p *gitHubProbe) scopes(context.Context) (string, error) {
	has := func(scope string) bool { return slices.Contains(p.repo.Scopes, scope) }
	listed := cmp.Or(strings.Join(p.repo.Scopes, ", "), "none")
	switch {
	case p.client.Anonymous():
		return "", skipped("there is no token")
	case p.repo.Scopes == nil:
		return "", skipped("GitHub does not list this kind of token's rights; posting needs write access to issues")
	case has("repo") || has("public_repo") && !p.repo.Private:
		return listed, nil
	}
	return "", lacking(listed + "; posting needs `repo`: run `gh auth refresh -s repo`")
}

// pack reads the labels, the people and the pack's files, as any sync does.
func (p *gitHubProbe) pack(ctx context.Context) (detail string, err error) {
	err = p.open(ctx, p.opts, func(d *desk.Desk) error {
		if err := d.Sync(ctx, desk.RepoFacts); err != nil {
			return err
		}
		problem := d.Status().Problem
		if problem != "" {
			return errors.New(problem)
		}
		if d.Facts().CodeDenied {
			return lacking("the token may not read the repository's files, so its code and pack are used only from a clone")
		}
		detail = fmt.Sprintf("%s; %s", d.Pack().Origin, card.Count(len(d.Facts().Labels), "label"))
		return nil
	})
	return detail, err
}

func (p *gitHubProbe) paging(ctx context.Context) (detail string, err error) {
	p.latest, err = p.client.ListIssues(ctx, ghclient.AllIssues, "")
	if err != nil {
		return "", err
	}
	last, pages := p.latest, 1
	if p.latest.Next != "" {
		last, err = p.client.ListIssues(ctx, p.latest.Next, "")
		pages++
	}
	switch {
	case err != nil:
		return "", err
	case pages > 1 && len(last.Issues) > 0 && slices.EqualFunc(last.Issues, p.latest.Issues, func(a, b thread.Issue) bool { return a.Number == b.Number }):
		return "", errors.New("the second page repeats the first: check GITHUB_API_URL and any proxy")
	case last.Oldest.After(p.latest.Newest):
		return "", errors.New("the list does not start at the latest update, so a sync would miss changes: check GITHUB_API_URL and any proxy")
	}
	return card.Count(pages, "page") + " of issues, the latest update first", nil
}

func (p *gitHubProbe) etags(ctx context.Context) (string, error) {
	again, err := p.client.ListIssues(ctx, ghclient.AllIssues, p.latest.ETag)
	switch {
	case err != nil || again.Unchanged:
		return `an unchanged list is answered with "not modified"`, err
	case again.Newest.After(p.latest.Newest):
		return "", skipped("an issue changed during the test")
	}
	return "", lacking("an unchanged list was sent again, so each refresh costs quota: check any proxy")
}

const noIssue = skipped("there is no recent issue to try it on")

func (p *gitHubProbe) roles(ctx context.Context) (string, error) {
	login := p.viewer
	if login == "" && len(p.latest.Issues) > 0 {
		login = p.latest.Issues[0].Author.Login
	}
	if login == "" {
		return "", noIssue
	}
	maintainer, err := p.client.IsMaintainer(ctx, login)
	if err == nil && p.viewer != "" && maintainer != p.repo.CanTriage {
		err = errors.New("the look-up and the repository's record disagree about your own role")
	}
	return "people's roles can be looked up", err
}

func (p *gitHubProbe) timeline(ctx context.Context) (string, error) {
	if len(p.latest.Issues) == 0 {
		return "", noIssue
	}
	timeline, err := p.client.Timeline(ctx, p.latest.Issues[0].Number)
	return card.Count(len(timeline.Events), "event") + " on the latest issue", err
}

func (p *gitHubProbe) comments(ctx context.Context) (string, error) {
	comments, _, err := p.client.ListComments(ctx, ghclient.CommentsSince(time.Now().AddDate(0, 0, -7)), "")
	if slices.ContainsFunc(comments, func(c thread.Comment) bool { return c.Issue == 0 }) {
		err = errors.New("a comment does not name its issue")
	}
	return card.Count(len(comments), "comment") + " on the first page of this week's", err
}

func (p *gitHubProbe) events(ctx context.Context) (string, error) {
	page, err := p.client.ListEvents(ctx, ghclient.AllEvents)
	return "the first page is about " + card.Count(len(page.Events), "issue"), err
}

func (p *gitHubProbe) search(ctx context.Context) (string, error) {
	found, err := p.client.SearchIssues(ctx, []string{"error", "crash"}, ghclient.AnyWord)
	return card.Count(len(found), "issue") + ` found for "error" or "crash"`, err
}

func (p *gitHubProbe) teams(ctx context.Context) (string, error) {
	if p.viewer == "" {
		return "", skipped("only a person has any")
	}
	return counting("team", p.client.Teams)(ctx)
}
