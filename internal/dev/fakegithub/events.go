package fakegithub

import (
	"net/http"
	"slices"

	"github.com/docket/docket/internal/rest"
	"github.com/docket/docket/triage/thread"
)

// recording makes a change to an issue, and adds the events that GitHub would.
func recording(th *thread.Thread, login string, change func()) {
	was := clone(*th)
	change()
	add := func(kind thread.EventKind, name, before string) {
		th.Events = append(th.Events, thread.Event{Kind: kind, Actor: thread.Author{Login: login, Bot: isApp(login)}, At: now(), Name: name, Was: before})
	}
	addMissing := func(kind thread.EventKind, names, from []string) {
		_, missing := thread.Split(names, from)
		for _, name := range missing {
			add(kind, name, "")
		}
	}
	addMissing(thread.Unlabeled, was.Labels, th.Labels)
	addMissing(thread.Labeled, th.Labels, was.Labels)
	addMissing(thread.Unassigned, was.Assignees, th.Assignees)
	addMissing(thread.Assigned, th.Assignees, was.Assignees)
	if th.Title != was.Title {
		add(thread.Renamed, th.Title, was.Title)
	}
	if th.Type != was.Type {
		add(thread.Typed, th.Type, was.Type)
	}
	if th.Closed && !was.Closed {
		add(thread.Closed, "", "")
	} else if was.Closed && !th.Closed {
		add(thread.Reopened, "", "")
	}
}

func (s api) timeline(c *call, th *thread.Thread, _ change) (int, any) {
	var events []rest.Event
	for _, pull := range s.seed.Pulls {
		if pull.Closes == th.Number || pull.Reverts == th.Number {
			source := s.wireIssue(s.threads[pull.Number])
			if th.Closed && pull.Closes == th.Number { // the merge closed it
				source.PullRequest.MergedAt = th.ClosedAt
			}
			events = append(events, rest.Event{Event: string(thread.CrossReferenced), CreatedAt: th.CreatedAt, Source: &rest.Source{Issue: source}})
		}
	}
	for _, e := range th.Events {
		events = append(events, rest.FromEvent(0, e))
	}
	_, told := th.LastEvent(thread.Closed)
	if th.Closed && !told {
		events = append(events, rest.Event{Event: string(thread.Closed), CreatedAt: th.ClosedAt})
	}
	return paged(c, events, func(e rest.Event) rest.Event { return e }, nil)
}

// listEvents has the newest first.
func (s api) listEvents(c *call) (int, any) {
	var all []rest.Event
	for _, th := range s.newestIssues(func(th *thread.Thread) bool { return len(th.Events) > 0 }) {
		for _, e := range slices.Backward(th.Events) {
			all = append(all, rest.FromEvent(th.Number, e))
		}
	}
	slices.SortStableFunc(all, func(a, b rest.Event) int { return b.CreatedAt.Compare(a.CreatedAt) })
	return paged(c, all, func(e rest.Event) rest.Event { return e }, nil)
}

// Release is a published release, with the pull requests that it is the first to hold.
type Release struct {
	Tag   string
	Pulls []int
}

func (s api) releases(c *call) (int, any) {
	return paged(c, s.seed.Releases, func(r Release) object { return object{"tag_name": r.Tag, "published_at": now()} }, nil)
}

// compare knows only how a pull request's merge commit stands to a tag.
func (s api) compare(c *call) (int, any) {
	var merged []int
	for _, r := range s.seed.Releases {
		merged = append(merged, r.Pulls...)
		if slices.ContainsFunc(merged, func(pull int) bool { return c.PathValue("range") == r.Tag+"..."+mergeCommit(pull) }) {
			return http.StatusOK, object{"status": "behind"}
		}
	}
	return http.StatusOK, object{"status": "ahead"}
}
