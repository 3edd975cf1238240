package fakegithub

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"time"
)

// repoByID is the path that GitHub gives the repository in links and redirects.
// It is the same for every repository, whatever id its record has.
const repoByID = "/repositories/42"

const jsonType = "application/json; charset=utf-8"

// call is a request on its way to a route.
type call struct {
	*http.Request
	header  http.Header // of the answer
	login   string
	body    []byte
	ignored bool
}

type callKey struct{}

type message struct {
	Message string `json:"message"`
}

// route answers with a status, and bytes or a value to send as JSON.
type route func(*call) (int, any)

func refuse(status int) (int, any) { return status, message{http.StatusText(status)} }

func (h route) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c := r.Context().Value(callKey{}).(*call)
	c.Request, c.header = r, w.Header()
	status, payload := h(c)
	data, raw := payload.([]byte)
	if !raw && payload != nil {
		data, _ = json.Marshal(payload) // our own types always encode
		w.Header().Set("Content-Type", jsonType)
	}
	if r.Method == http.MethodGet && status == http.StatusOK {
		etag := fmt.Sprintf(`W/"%x"`, sha256.Sum256(data))
		w.Header().Set("ETag", etag)
		if r.Header.Get("If-None-Match") == etag {
			status, data = http.StatusNotModified, nil
		}
	}
	w.WriteHeader(status)
	_, _ = w.Write(data)
}

// ServeHTTP logs a request, and answers it or spoils it.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	entry := Request{Method: r.Method, Path: r.URL.Path, Query: r.URL.RawQuery, Body: string(body)}
	var hook func(Request) Fault
	s.locked(func() {
		_, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		hook, entry.Login = s.hook, s.seed.Tokens[token]
	})
	var fault Fault
	if hook != nil {
		fault = hook(entry)
	}
	c, copied := &call{login: entry.Login, body: body, ignored: fault.Ignore}, r.Clone(context.Background())
	answer, silent := httptest.NewRecorder(), fault.Drop || fault.Hang
	switch {
	case fault.After > 0:
		stored := make(chan struct{})
		s.locked(func() { s.late = append(s.late, stored) })
		time.AfterFunc(fault.After, func() { defer close(stored); s.answer(copied, c) })
	case fault.Stored || fault.Status == 0 && !silent:
		answer = s.answer(copied, c)
	}
	if fault.Status != 0 {
		data, _ := json.Marshal(message{cmp.Or(fault.Message, http.StatusText(fault.Status))})
		answer.Code, answer.Body = fault.Status, bytes.NewBuffer(data)
	}
	if !silent {
		entry.Status = answer.Code
	}
	s.locked(func() {
		s.log = append(s.log, entry)
		w.Header().Set("X-RateLimit-Limit", strconv.Itoa(s.seed.Quota))
		w.Header().Set("X-RateLimit-Remaining", strconv.Itoa(s.remaining))
		w.Header().Set("X-RateLimit-Reset", strconv.FormatInt(time.Now().Add(time.Hour).Unix(), 10))
	})
	select {
	case <-time.After(fault.Delay):
	case <-r.Context().Done():
	}
	if fault.Hang {
		<-r.Context().Done()
	}
	if silent {
		panic(http.ErrAbortHandler)
	}
	maps.Copy(w.Header(), answer.Header())
	maps.Copy(w.Header(), fault.Header)
	w.WriteHeader(answer.Code)
	_, _ = w.Write(answer.Body.Bytes())
}

// answer carries out a request.
func (s *Server) answer(r *http.Request, c *call) *httptest.ResponseRecorder {
	s.mu.Lock()
	defer s.mu.Unlock()
	w := httptest.NewRecorder()
	s.admit(r, c).ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), callKey{}, c)))
	if s.observe != nil {
		s.observe(r, c.body, w)
	}
	if w.Code != http.StatusNotModified || c.login == "" {
		s.remaining = max(0, s.remaining-1)
	}
	return w
}

// admit checks the token, the quota and the repository's name, and chooses a handler.
func (s *Server) admit(r *http.Request, c *call) http.Handler {
	only := func(status int, text string) route { return func(*call) (int, any) { return status, message{text} } }
	under := func(root string) (string, bool) {
		rest, ok := strings.CutPrefix(r.URL.EscapedPath(), root)
		return rest, ok && (rest == "" || rest[0] == '/')
	}
	switch {
	case r.URL.Path == archivePath:
		return route(api{s}.archive)
	case c.login == "" && (r.Header.Get("Authorization") != "" || r.Method != http.MethodGet):
		return only(http.StatusUnauthorized, "Bad credentials")
	case s.remaining == 0:
		return only(http.StatusForbidden, "API rate limit exceeded.")
	case c.login == "" && s.seed.Private:
		return only(http.StatusNotFound, "Not Found")
	}
	if _, ok := under("/repos/" + s.seed.Repo.Owner + "/.github"); ok && s.shared != nil {
		return s.shared.admit(r, c)
	}
	if rest, ok := under("/repos/" + s.oldName); ok && s.oldName != "" {
		return http.RedirectHandler("http://"+r.Host+repoByID+rest+strings.TrimSuffix("?"+r.URL.RawQuery, "?"), http.StatusMovedPermanently)
	}
	if _, ok := under("/repos/" + s.seed.Repo.String()); ok {
		name := "/repos/" + s.seed.Repo.String()
		r.URL.Path, r.URL.RawPath = strings.Replace(r.URL.Path, name, repoByID, 1), strings.Replace(r.URL.RawPath, name, repoByID, 1)
	}
	return s.routes
}

func (s *Server) newRoutes() *http.ServeMux {
	mux := http.NewServeMux()
	for pattern, handler := range (api{s}).routeTable() {
		mux.Handle(fullPattern(pattern), handler)
	}
	return mux
}

func fullPattern(short string) string { return strings.Replace(short, "~", repoByID, 1) }

// api is the server as its clients see it. Its methods are the routes, and run with the lock held.
type api struct{ *Server }

func (s api) routeTable() map[string]route {
	return map[string]route{
		"GET /user/teams":                        s.teams,
		"GET /user":                              s.viewer,
		"GET /search/issues":                     s.search,
		"GET /repositories/43/issues/{n}":        foreignIssue,
		"GET ~":                                  s.repository,
		"GET ~/labels":                           s.labels,
		"GET ~/milestones":                       s.milestones,
		"GET ~/issue-types":                      s.issueTypes,
		"PUT ~/issues/{n}/lock":                  s.onIssue(s.lock),
		"GET ~/assignees":                        s.assignees,
		"GET ~/assignees/{login}":                s.assignee,
		"GET ~/collaborators/{login}/permission": s.permission,
		"GET ~/issues":                           s.listIssues,
		"GET ~/issues/events":                    s.listEvents,
		"GET ~/releases":                         s.releases,
		"GET ~/compare/{range}":                  s.compare,
		"GET ~/issues/comments":                  s.listComments,
		"DELETE ~/issues/comments/{id}":          s.removeComment,
		"GET ~/issues/{n}":                       s.onIssue(s.getIssue),
		"PATCH ~/issues/{n}":                     s.onIssue(s.patchIssue),
		"GET ~/issues/{n}/comments":              s.onIssue(s.getComments),
		"POST ~/issues/{n}/comments":             s.onIssue(s.postComment),
		"POST ~/issues/{n}/labels":               s.onIssue(s.addLabels),
		"DELETE ~/issues/{n}/labels/{label}":     s.onIssue(s.removeLabel),
		"POST ~/issues/{n}/assignees":            s.onIssue(s.assign),
		"GET ~/issues/{n}/timeline":              s.onIssue(s.timeline),
		"GET ~/pulls/{n}":                        s.pull,
		"GET ~/pulls/{n}/files":                  s.pull,
		"GET ~/commits":                          s.onCode(s.commits),
		"GET ~/commits/{ref...}":                 s.onCode(s.head),
		"GET ~/contents":                         s.onCode(s.contents),
		"GET ~/contents/{path...}":               s.onCode(s.contents),
		"GET ~/tarball/{ref...}":                 s.onCode(s.tarball),
		// Wildcards, because ServeMux holds "{n}/LITERAL" to overlap "comments/{id}".
		"DELETE ~/issues/{n}/{part}":   s.onIssue(s.unlockOrUnassign),
		"GET ~/issues/{comments}/{id}": s.getComment,
	}
}

// paged answers with one page of items, and links to the next. Given keys,
// which ascend, it pages by cursor and refuses deep offsets, as the list of issues does.
func paged[T, W any](c *call, items []T, wire func(T) W, key func(T) string) (int, any) {
	query := c.URL.Query()
	size, _ := strconv.Atoi(cmp.Or(query.Get("per_page"), "30"))
	page, _ := strconv.Atoi(cmp.Or(query.Get("page"), "1"))
	size = min(size, 100)
	start := (page - 1) * size
	after := query.Get("after")
	if after != "" {
		start, _ = slices.BinarySearchFunc(items, after+"\x00", func(item T, k string) int { return cmp.Compare(key(item), k) })
	} else if key != nil && start >= 1000 {
		return http.StatusUnprocessableEntity, message{"Please use cursor based pagination"}
	}
	start, end := min(start, len(items)), min(start+size, len(items))
	if end < len(items) {
		query.Set("page", strconv.Itoa(page+1))
		if key != nil {
			query.Del("page")
			query.Set("after", key(items[end-1]))
		}
		c.header.Set("Link", fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, c.Host, c.URL.Path, query.Encode()))
	}
	return http.StatusOK, each(items[start:end], wire)
}

func each[T, W any](items []T, wire func(T) W) []W {
	all := make([]W, len(items))
	for i, item := range items {
		all[i] = wire(item)
	}
	return all
}
