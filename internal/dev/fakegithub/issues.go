package fakegithub

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/docket/docket/internal/rest"
	"github.com/docket/docket/triage/thread"
)

func (c *call) number() int {
	n, _ := strconv.Atoi(c.PathValue("n"))
	return n
}

// change is the body of any write.
type change struct {
	Body, State       string
	Reason            thread.Reason `json:"state_reason"`
	Labels, Assignees []string
	Title             string
	Milestone, Type   json.RawMessage // absent, null or a value
}

type issueRoute func(*call, *thread.Thread, change) (int, any)

func (s api) onIssue(h issueRoute) route {
	return func(c *call) (int, any) {
		th := s.threads[c.number()]
		if th == nil {
			c.header.Set("Location", "http://"+c.Host+strings.Replace(c.URL.EscapedPath(), repoByID, "/repositories/43", 1))
			return refuse(cmp.Or(s.gone[c.number()], http.StatusNotFound))
		}
		var asked change
		if len(c.body) > 0 && json.Unmarshal(c.body, &asked) != nil {
			return refuse(http.StatusBadRequest)
		}
		var status int
		var answer any
		recording(th, c.login, func() { status, answer = h(c, th, asked) })
		return status, answer
	}
}

func foreignIssue(c *call) (int, any) {
	return http.StatusOK, rest.FromIssue(thread.Issue{Number: c.number(), Title: "In another repository"})
}

func (s *Server) wireIssue(th *thread.Thread) rest.Issue {
	wire := rest.FromIssue(th.Issue)
	wire.URL = cmp.Or(wire.URL, s.webURL(th.Number))
	wire.RepositoryURL = "https://api.github.com/repos/" + s.seed.Repo.String()
	i := slices.IndexFunc(s.seed.Pulls, func(p Pull) bool { return p.Number == th.Number })
	if i >= 0 {
		wire.PullRequest = &rest.PullRequest{}
		if s.seed.Pulls[i].merged() {
			wire.PullRequest.MergedAt = th.UpdatedAt
		}
	}
	return wire
}

func (s *Server) wireComment(c thread.Comment) rest.Comment {
	c.URL = cmp.Or(c.URL, fmt.Sprintf("%s#issuecomment-%d", s.webURL(c.Issue), c.ID))
	return rest.FromComment(c)
}

func (s *Server) webURL(number int) string {
	return fmt.Sprintf("https://%s/%s/issues/%d", s.seed.Repo.Host, s.seed.Repo, number)
}

// newestIssues returns the threads that pass a test, the most recently updated first.
func (s *Server) newestIssues(keep func(*thread.Thread) bool) (all []*thread.Thread) {
	for _, th := range s.threads {
		if keep(th) {
			all = append(all, th)
		}
	}
	slices.SortFunc(all, func(a, b *thread.Thread) int { return cmp.Or(b.UpdatedAt.Compare(a.UpdatedAt), b.Number-a.Number) })
	return all
}

func (s api) listIssues(c *call) (int, any) {
	state := cmp.Or(c.URL.Query().Get("state"), "open")
	issues := s.newestIssues(func(th *thread.Thread) bool { return state == "all" || state == th.State() })
	return paged(c, issues, s.wireIssue, func(th *thread.Thread) string {
		return fmt.Sprintf("%d-%d", math.MaxInt64-th.UpdatedAt.Unix(), math.MaxInt64-int64(th.Number))
	})
}

// listComments goes by rising id. As on GitHub, a direction counts only beside a sort.
func (s api) listComments(c *call) (int, any) {
	since, _ := time.Parse(time.RFC3339, c.URL.Query().Get("since"))
	var all []thread.Comment
	for _, th := range s.threads {
		all = append(all, th.Comments...)
	}
	all = slices.DeleteFunc(all, func(c thread.Comment) bool { return c.UpdatedAt.Before(since) })
	slices.SortFunc(all, func(a, b thread.Comment) int { return cmp.Compare(b.ID, a.ID) })
	if c.URL.Query().Get("sort") == "updated" {
		slices.SortStableFunc(all, func(a, b thread.Comment) int { return b.UpdatedAt.Compare(a.UpdatedAt) })
	}
	query := c.URL.Query()
	if !query.Has("sort") || query.Get("direction") != "desc" {
		slices.Reverse(all)
	}
	return paged(c, all, s.wireComment, nil)
}

// search matches all of the quoted words, or with OR any of them.
func (s api) search(c *call) (int, any) {
	terms := strings.Fields(strings.NewReplacer("(", "", ")", "").Replace(c.URL.Query().Get("q")))
	const maxOperators = 5
	tooMany := strings.Count(c.URL.Query().Get("q"), " OR ") > maxOperators
	if tooMany || !slices.Contains(terms, "is:issue") || !slices.Contains(terms, "repo:"+s.seed.Repo.String()) {
		return refuse(http.StatusUnprocessableEntity)
	}
	var strays []rest.Issue
	if slices.Contains(terms, "OR") { // the qualifiers may be taken to bind to the first word alone
		stray := rest.FromIssue(thread.Issue{Number: 1, Title: "In another repository", UpdatedAt: now().Add(time.Hour)})
		stray.RepositoryURL = "https://api.github.com/repos/elsewhere/widget"
		strays = append(strays, stray)
	}
	words := slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return term[0] != '"' })
	found := s.newestIssues(func(th *thread.Thread) bool {
		held, text := 0, th.Title+" "+th.Body
		for _, comment := range th.Comments {
			text += " " + comment.Body
		}
		for _, word := range words {
			if strings.Contains(strings.ToLower(text), strings.Trim(word, `"`)) {
				held++
			}
		}
		return s.wireIssue(th).PullRequest == nil && (held == len(words) || held > 0 && slices.Contains(terms, "OR"))
	})
	return http.StatusOK, map[string][]rest.Issue{"items": append(each(found[:min(len(found), 30)], s.wireIssue), strays...)}
}

func (s api) getIssue(_ *call, th *thread.Thread, _ change) (int, any) {
	return http.StatusOK, s.wireIssue(th)
}

func (s api) getComments(c *call, th *thread.Thread, _ change) (int, any) {
	return paged(c, th.Comments, s.wireComment, nil)
}

func (s api) patchIssue(c *call, th *thread.Thread, asked change) (int, any) {
	if !s.mayTriage(c.login) && !th.Author.Is(c.login) {
		return refuse(http.StatusForbidden)
	}
	if asked.State != "" && asked.State != th.State() {
		th.Closed, th.Reason = asked.State == "closed", cmp.Or(asked.Reason, thread.Completed)
	}
	th.Title = cmp.Or(asked.Title, th.Title)
	if asked.Milestone != nil && s.mayTriage(c.login) {
		number, _ := strconv.Atoi(string(asked.Milestone))
		th.Milestone = append([]string{""}, s.seed.Milestones...)[number]
	}
	if asked.Type != nil && s.mayTriage(c.login) && s.role(c.login) != "triage" {
		th.Type = ""
		_ = json.Unmarshal(asked.Type, &th.Type) // null leaves it empty
	}
	s.touch(th)
	return http.StatusOK, s.wireIssue(th)
}

func (s api) postComment(c *call, th *thread.Thread, asked change) (int, any) {
	switch {
	case th.Locked && (!s.mayTriage(c.login) || s.role(c.login) == "triage"):
		return http.StatusForbidden, message{"Unable to create comment because issue is locked."}
	case strings.TrimSpace(asked.Body) == "" || len(asked.Body) > 256<<10:
		return refuse(http.StatusUnprocessableEntity)
	}
	return http.StatusCreated, s.wireComment(s.addComment(th, c.login, asked.Body))
}

func (s api) getComment(c *call) (int, any) {
	id, _ := strconv.ParseInt(c.PathValue("id"), 10, 64)
	th, i := s.findComment(id)
	if th == nil {
		return refuse(http.StatusNotFound)
	}
	return http.StatusOK, s.wireComment(th.Comments[i])
}

func (s api) removeComment(c *call) (int, any) {
	id, _ := strconv.ParseInt(c.PathValue("id"), 10, 64)
	if !s.deleteComment(id) {
		return refuse(http.StatusNotFound)
	}
	return http.StatusNoContent, nil
}

func (s api) addLabels(c *call, th *thread.Thread, asked change) (int, any) {
	archived, _ := thread.Split(asked.Labels, s.seed.Archived)
	switch {
	case !s.mayTriage(c.login):
		return refuse(http.StatusForbidden)
	case len(archived) > 0:
		return refuse(http.StatusUnprocessableEntity)
	case !c.ignored:
		th.Labels = union(th.Labels, asked.Labels)
		s.touch(th)
	}
	return http.StatusOK, s.wireIssue(th).Labels
}

func (s api) removeLabel(c *call, th *thread.Thread, _ change) (int, any) {
	switch {
	case !s.mayTriage(c.login):
		return refuse(http.StatusForbidden)
	case !th.HasLabel(c.PathValue("label")):
		return refuse(http.StatusNotFound)
	}
	th.Labels = without(th.Labels, c.PathValue("label"))
	s.touch(th)
	return http.StatusOK, s.wireIssue(th).Labels
}

func (s api) lock(c *call, th *thread.Thread, _ change) (int, any) {
	if !s.mayTriage(c.login) {
		return refuse(http.StatusForbidden)
	}
	th.Locked = c.Method == http.MethodPut
	s.touch(th)
	return http.StatusNoContent, nil
}

func (s api) unlockOrUnassign(c *call, th *thread.Thread, asked change) (int, any) {
	if c.PathValue("part") == "lock" {
		return s.lock(c, th, asked)
	}
	return s.assign(c, th, asked)
}

func (s api) assign(c *call, th *thread.Thread, asked change) (int, any) {
	switch {
	case !s.mayTriage(c.login) || c.ignored:
	case c.Method == http.MethodDelete:
		th.Assignees = without(th.Assignees, asked.Assignees...)
	default:
		th.Assignees = union(th.Assignees, slices.DeleteFunc(asked.Assignees, func(login string) bool { return !s.assignable(login) }))
	}
	s.touch(th)
	if c.Method == http.MethodPost {
		return http.StatusCreated, s.wireIssue(th)
	}
	return http.StatusOK, s.wireIssue(th)
}

func without(names []string, unwanted ...string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return thread.Has(unwanted, name) })
}
